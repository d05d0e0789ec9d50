"""The kinds of SVM that have exact values, a worked solution and a check of one's own answer."""

from marginlab.solver.problem import Problem

from .values import NoExactForm

COVERED_TYPES = ("c-svc", "epsilon-svr")


def require_covered(problem: Problem) -> None:
    """Raise `NoExactForm` for any kind but the two that are set by hand."""
    if problem.type not in COVERED_TYPES:
        raise NoExactForm(
            "Exact values, the worked solution and Check My Answer cover C-SVC and ε-SVR. "
            f"They do not apply to {problem.kind.title}."
        )


def is_regression(problem: Problem) -> bool:
    return problem.kind.task == "regression"
