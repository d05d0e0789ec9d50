"""Reads and writes the files for marking homework: the roster of students, the answer key (JSON,
with one variant of the exercise for each student), their answers, and the marks (CSV)."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.user_text import clean_text, match_key, quoted
from marginlab.solver.files.cells import csv_text, escape_formulas, unescape_formulas
from marginlab.solver.files.limits import as_input_error, first_bytes, read_bytes
from marginlab.solver.files.overwriting import SIGNATURE
from marginlab.solver.files.raw_table import ReadOptions
from marginlab.solver.files.reading import errors_name_file, read_table
from marginlab.solver.kernels import Kernel
from marginlab.solver.problem import Problem
from marginlab.solver.study.needs import SOLVABLE_BY_HAND, require

from .marking import PART_NAMES, MarkSheet, Submission, mark_students
from .worksheets import MAX_VARIANTS, Exercise, Student, exercise_scene

_MAX_KEY_BYTES = 10_000_000
_NOT_A_KEY = "This is not a worksheet's key, the .json file that was written with the sheets."


def _read_student_rows(path: Path, wanted: Iterable[str]) -> list[Submission]:
    """Each row's ID, and its text under those of the wanted headings that the table has."""
    options = ReadOptions(headings=("id",), allows_one_column=True, has_comments=False)
    table = read_table(path, options)
    names = [re.sub("^α$", "alpha", match_key(column.name)) for column in table.columns]
    if names[:2] == ["id", "start time"]:  # Microsoft Forms numbers the responses, not the students
        names[0] = ""
    # A form or a spreadsheet adds a digit to a heading that it has already used.
    ids = r"id ?\d?" if "id" in names else r"(student ?)?id( number| ?\d)?"
    names = ["id" if re.fullmatch(ids, name) else name for name in names]
    with errors_name_file(path):
        if "id" not in names:
            raise InputError("It needs the students' IDs in a column with the heading id.")
        places = {name: names.index(name) for name in ("id", *wanted) if name in names}
        if twice := [name for name in places if names.count(name) > 1]:
            raise InputError(f"Two columns have the heading {twice[0]}.")
    rows = []
    for line, cells in table.cells_by_line().items():
        if any(cells):
            padded = [*map(clean_text, map(unescape_formulas, cells)), *[""] * len(names)]
            texts = {name: padded[k] for name, k in places.items()}
            rows.append(Submission(texts.pop("id"), line, texts, len(cells) > len(names)))
    return rows


def read_roster(path: Path) -> list[Student]:
    rows = _read_student_rows(path, ["name"])
    with errors_name_file(path):
        for row in rows:
            if row.has_extra_cells:
                raise InputError(f"Line {row.line} has more cells than there are headings.")
            if not row.id:
                raise InputError(f"The student on line {row.line} has no ID.")
        students = [Student(row.id, **row.answers) for row in rows]
        _require_different_ids(students)
        return students


def _require_different_ids(students: Sequence[Student]) -> None:
    if not 1 <= len(students) <= MAX_VARIANTS:
        raise InputError(f"There must be from 1 to {MAX_VARIANTS:,} IDs, not {len(students):,}.")
    [(commonest, count)] = Counter(student.id for student in students).most_common(1)
    if count > 1:
        raise InputError(f"The ID {quoted(commonest)} occurs {count} times.")


def key_json(exercises: Sequence[Exercise], signed: bool) -> bytes:
    """The answer key as JSON. `signed` marks it as MarginLab's, so an export may overwrite it."""
    variants = [each.json() for each in exercises]
    if signed:
        variants[0] = {"note": SIGNATURE} | variants[0]
    return ("[\n" + ",\n".join(map(json.dumps, variants)) + "\n]\n").encode()


def is_key_file(path: Path) -> bool:
    """Whether the file begins as a worksheet's JSON does."""
    head = first_bytes(path)
    return head.lstrip().startswith(b"[") and b'"points"' in head and b'"kernel"' in head


def read_variant(path: Path, id: str | None) -> Problem:
    """The problem that a key holds for this ID. A key of one variant needs none."""
    problems = {student.id: problem for student, problem in read_key(path)}
    first, *others = problems
    with errors_name_file(path):
        if others and not id:
            raise InputError(f"It has {len(problems):,} variants. Choose one, as in --id {first}.")
        if id and id not in problems:
            raise InputError(f"No variant has the ID {quoted(id)}. The first has {quoted(first)}.")
    return problems[id or first]


def read_key(path: Path) -> list[tuple[Student, Problem]]:
    """Each variant of a worksheet's JSON. Its answers are not read: they are solved afresh."""
    key = []
    with errors_name_file(path), as_input_error(_NOT_A_KEY):
        for number, variant in enumerate(json.loads(read_bytes(path, _MAX_KEY_BYTES)), 1):
            points = np.array(variant["points"], dtype=np.float64)
            kind = {name: variant[name] for name in ("type", "epsilon") if name in variant}
            kernel = Kernel(**variant["kernel"])
            problem = Problem(points[:, :-1], points[:, -1], variant["C"], kernel, **kind)
            require(exercise_scene(problem), SOLVABLE_BY_HAND)
            names = (variant.get("id", number), variant.get("name", ""))
            key.append((Student(*(clean_text(str(each)) for each in names)), problem))
        _require_different_ids([student for student, _ in key])
    return key


def mark_files(key: Path, answers: Path) -> MarkSheet:
    problems, rows = read_key(key), _read_student_rows(answers, PART_NAMES)
    if not (rows and rows[0].answers):
        with errors_name_file(answers):
            raise InputError(f"It needs answers under one of the headings {', '.join(PART_NAMES)}.")
    return mark_students(problems, rows)


def marks_csv(marks: MarkSheet) -> str:
    rows = [each.json() for each in marks.students]
    return csv_text([rows[0], *(map(_csv_cell, row.values()) for row in rows)])


def _csv_cell(value: object) -> str:
    return escape_formulas(value) if isinstance(value, str) else json.dumps(value)
