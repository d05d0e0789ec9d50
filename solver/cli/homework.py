"""The commands for homework: `check`, `worksheet` and `mark`."""

from argparse import Namespace

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.numbers import show, show_fixed
from marginlab.solver.basics.user_text import comma_list
from marginlab.solver.checking.answer_parts import ALPHA, HYPERPLANE, MARGIN, mark_parts
from marginlab.solver.checking.verdict import BoundaryVerdict, Verdict
from marginlab.solver.files.atomic import write_files
from marginlab.solver.files.overwriting import check_overwriting, checked_extension
from marginlab.solver.homework import printout_files as files
from marginlab.solver.homework.marking_files import mark_files, marks_csv, read_roster
from marginlab.solver.homework.worksheets import WorksheetPlan
from marginlab.solver.problem import Problem
from marginlab.solver.study.needs import SOLVABLE_BY_HAND, require
from marginlab.solver.text.status_messages import status_sentence

from .commands import EXIT_STATUS, open_scene, solve_or_refuse
from .json_report import json_text
from .terminal import format_table, print_remarks, showing_progress

_PART_TITLES = {ALPHA: "α", HYPERPLANE: "The hyperplane", MARGIN: "The margin"}


def run_check(args: Namespace) -> int:
    """Judge the typed answer and print the verdict. Returns 0 if it is right, and 1 if not."""
    answers = {part: text for part in _PART_TITLES if (text := getattr(args, part)) is not None}
    if not answers:
        raise InputError("Give at least one of --alpha, --line and --margin.")
    if blank := [part for part, text in answers.items() if not text.strip()]:
        raise InputError(f"--{blank[0]} is empty. Type its numbers with commas between them.")
    scene, remarks = open_scene(args)
    require(scene, SOLVABLE_BY_HAND)
    solution = solve_or_refuse(scene, args.file, remarks)
    if not (solution.optimum or solution.hull_overlap):
        print_remarks([*remarks, status_sentence(solution, scene.names)])
        return EXIT_STATUS[solution.status]

    marks = mark_parts(solution, answers)
    if unreadable := [mark for mark in marks.values() if not mark.is_readable]:
        raise InputError(unreadable[0].summary)
    right = all(mark.is_optimal for mark in marks.values())
    if args.json:
        parts = {part: mark.json() for part, mark in marks.items()}
        whole = parts.get(HYPERPLANE) or next(iter(parts.values()))
        if len(parts) > 1:
            faults = [fault for mark in marks.values() for fault in mark.messages]
            whole = whole | {"optimal": right, "faults": faults, "parts": parts}
        print(json_text(whole))
    else:
        titles = {part: f"{_PART_TITLES[part]}: " if len(marks) > 1 else "" for part in marks}
        print("\n\n".join(titles[p] + _verdict_text(solution.problem, p, marks[p]) for p in marks))
    print_remarks(remarks)
    return 0 if right else 1


def _verdict_text(problem: Problem, part: str, mark: Verdict) -> str:
    words = mark.summary if mark.is_optimal else "\n".join(["Not optimal.", *mark.messages])
    if not isinstance(mark, BoundaryVerdict):
        return words
    scores, f = mark.scores, mark.boundary
    values = [f"b = {show(f.b)}", f"{'D' if part == ALPHA else 'P'} = {show(mark.objective)}"]
    if f.weights is not None:
        values.insert(0, f"w = ({', '.join(map(show, f.weights.tolist()))})")
    if problem.is_regression:
        columns = {"t − f(x)": problem.y - scores.f, "ξ + ξ*": scores.xi}
    else:
        columns = {"y·f(x)": scores.margins, "distance": scores.distances, "ξ": scores.xi}
    shown = {name: v for name, v in ({"f(x)": scores.f} | columns).items() if not np.isnan(v).all()}
    rows = enumerate(np.column_stack([*shown.values()]).tolist(), 1)
    table = format_table([["#", *shown], *([str(n), *map(show_fixed, row)] for n, row in rows)], ())
    return f"{words}\n\nYours has {comma_list(values)}.\n\n{table}"


def run_worksheet(args: Namespace, make_pdf: files.MakePdf, has_font: files.HasFont) -> int:
    extension = checked_extension(args.out, files.WORKSHEET_FORMATS)
    check_overwriting(args.out, [args.roster], files.key_paths(args.out))
    roster = read_roster(args.roster) if args.roster else ()
    variants = 1 if args.variants is None else args.variants
    sizes = args.points, args.support_vectors
    plan = WorksheetPlan(args.kind, variants, args.seed, roster, *sizes, args.workings)
    remarks = files.omission_warnings(plan, extension, has_font)
    with showing_progress():
        write_files(files.worksheet_files(plan, args.out, make_pdf))
    print_remarks(remarks)
    return 0


def run_mark(args: Namespace) -> int:
    marks = mark_files(args.key, args.answers)
    print_remarks(marks.summary())
    rows = [each.json() for each in marks.students]
    print(json_text(rows) + "\n" if args.json else marks_csv(marks), end="")
    return 0
