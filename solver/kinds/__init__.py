"""The kinds of SVM. Each is one file here, and one entry in KINDS."""

from marginlab.solver.tasks import LearningTask

from .c_svc import CSVC
from .epsilon_svr import EpsilonSVR
from .kind import Kind
from .nu_svc import NuSVC
from .nu_svr import NuSVR
from .one_class import OneClass

KINDS: dict[str, Kind] = {
    kind.identifier: kind for kind in (CSVC(), NuSVC(), EpsilonSVR(), NuSVR(), OneClass())
}


def types_for(task: LearningTask) -> list[str]:
    """The identifiers of the kinds of SVM that do this task, with the usual one first."""
    return [name for name, kind in KINDS.items() if kind.task is task]
