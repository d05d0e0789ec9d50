"""Writes a worked solution, or a worksheet and its key, in the form that the extension names."""

import json
from collections.abc import Callable, Collection
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.exact.papers import Paper, key_paper, worked_paper, worksheet_paper
from marginlab.solver.exact.worksheets import worksheet
from marginlab.solver.solution import Solution

from .atomic import write_atomically
from .overwriting import SIGNATURE, check_outputs
from .paper_latex import paper_latex

MakePdf = Callable[[Paper], bytes]
"""It needs Qt, so the caller brings it."""

PAPER_FORMATS = (".pdf", ".tex")


def check_extension(path: Path, known: Collection[str] = PAPER_FORMATS) -> None:
    if path.suffix.lower() not in known:
        raise InputError(f"{path.name}: The name must end in one of {' '.join(known)}.")


def key_path(path: Path) -> Path:
    return path.with_stem(f"{path.stem}-key")


def write_worked(solution: Solution, path: Path, make_pdf: MakePdf) -> None:
    write_atomically(path, _content(worked_paper(solution), path, make_pdf))


def write_worksheet(kind: str, variants: int, seed: int, path: Path, make_pdf: MakePdf) -> None:
    check_extension(path, (*PAPER_FORMATS, ".json"))
    if path.suffix.lower() != ".json":
        check_outputs(path, beside=[key_path(path)])
    exercises = worksheet(kind, variants, seed)
    if path.suffix.lower() == ".json":
        listed = ",\n".join(json.dumps(each.json()) for each in exercises)
        write_atomically(path, f"[\n{listed}\n]\n".encode())
        return
    # Both are made first, so that an interruption leaves no sheet beside an older one's key.
    sheet, key = (_content(f(exercises), path, make_pdf) for f in (worksheet_paper, key_paper))
    write_atomically(path, sheet)
    write_atomically(key_path(path), key)


def _content(paper: Paper, path: Path, make_pdf: MakePdf) -> bytes:
    if path.suffix.lower() == ".pdf":
        return make_pdf(paper)
    return f"% {SIGNATURE}\n{paper_latex(paper)}".encode()
