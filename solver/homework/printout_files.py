"""Builds the bytes of a worked solution, or of a homework worksheet and its answer key, as PDF,
LaTeX, JSON or Moodle XML. The file's extension chooses the format, and the caller writes it."""

from collections.abc import Callable
from pathlib import Path

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import comma_list, quoted
from marginlab.solver.files.latex import is_printable
from marginlab.solver.files.overwriting import SIGNATURE
from marginlab.solver.solution import Solution

from .exercises import EXERCISE_KINDS
from .marking_files import key_json
from .moodle import moodle_xml
from .printout_latex import printout_latex
from .printouts import Printout, key_printout, worked_solution_printout, worksheet_printout
from .worksheets import MAX_WORKED_VARIANTS, WorksheetPlan, make_exercises

MakePdf = Callable[[Printout], bytes]
"""A function that draws a printout as a PDF. It needs Qt, so the caller supplies it."""
HasFont = Callable[[str], bool]
"""A function that says whether a PDF can show a text."""

PRINT_FORMATS = (".pdf", ".tex")
WORKSHEET_FORMATS = (*PRINT_FORMATS, ".json", ".xml")


def worked_solution_bytes(solution: Solution, path: Path, make_pdf: MakePdf) -> bytes:
    """The worked solution, in the format that the path's extension names."""
    return _render(worked_solution_printout(solution), path, make_pdf)


def key_paths(path: Path) -> list[Path]:
    """The paths of a printed worksheet's answer keys: one to print, and one in JSON for marking."""
    key = path.with_stem(f"{path.stem}-key")
    return [key, key.with_suffix(".json")] if path.suffix.lower() in PRINT_FORMATS else []


def omission_warnings(plan: WorksheetPlan, extension: str, has_font: HasFont) -> list[str]:
    """Warnings of what the files will omit. Raises InputError for an unprintable student ID."""
    if extension.lower() not in PRINT_FORMATS:
        return []
    remarks = []
    if plan.workings is None and not plan.has_workings:
        remark = "A key for more than {} variants has workings only if you ask for them."
        remarks.append(remark.format(MAX_WORKED_VARIANTS))
    cause = "No font for its script is installed. Install one."
    if extension.lower() == ".tex":
        has_font, cause = is_printable, "pdflatex has no font for its script. Choose PDF."
    if ids := [each.id for each in plan.students if not has_font(each.id)]:
        raise InputError(f"The ID {quoted(ids[0])} cannot be printed. {cause}")
    if ids := [each.id for each in plan.students if not has_font(each.name)]:
        remarks.append(f"The name is left blank for these IDs: {comma_list(ids)}. {cause}")
    return remarks


def worksheet_files(plan: WorksheetPlan, path: Path, make_pdf: MakePdf) -> dict[Path, bytes]:
    """The content of `path` and of its keys. All are made before any is written, so that an
    interruption leaves no sheet beside an older one's key."""
    exercises = make_exercises(plan)
    if path.suffix.lower() == ".json":
        return {path: key_json(exercises, signed=False)}
    if path.suffix.lower() == ".xml":
        category = f"{EXERCISE_KINDS[plan.kind].title}, seed {plan.seed}"
        return {path: moodle_xml(exercises, category)}
    to_read, to_mark_by = key_paths(path)
    return {
        path: _render(worksheet_printout(exercises), path, make_pdf),
        to_read: _render(key_printout(exercises, plan.has_workings), path, make_pdf),
        to_mark_by: key_json(exercises, signed=True),
    }


def _render(printout: Printout, path: Path, make_pdf: MakePdf) -> bytes:
    """The printout as PDF or as LaTeX, by the path's extension."""
    if path.suffix.lower() == ".pdf":
        return make_pdf(printout)
    return f"% {SIGNATURE}\n{printout_latex(printout)}".encode()
