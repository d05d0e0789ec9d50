"""Marks every student's homework answers, and summarises the marks for the lecturer. The key holds
each student's own problem (a variant). A part is one of w, b, α and the margin."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import progress_stage
from marginlab.solver.basics.user_text import quoted
from marginlab.solver.boundary import Boundary
from marginlab.solver.checking.answer_parts import ALPHA, BIAS, MARGIN, WEIGHTS, mark_parts
from marginlab.solver.checking.hyperplane import hyperplane_from_weights
from marginlab.solver.checking.verdict import BoundaryVerdict, Fault, Verdict
from marginlab.solver.files.cells import SHEET_ERROR
from marginlab.solver.pipeline import solve
from marginlab.solver.problem import Problem

from .worksheets import Student

PART_NAMES = {WEIGHTS: "w", BIAS: "b", ALPHA: "α", MARGIN: "Margin"}
"""The columns that a table of answers can have, and their names for people."""
_TOO_MANY_CELLS = Fault("Its row has more cells than there are headings.")
_MAX_QUOTED = 200  # characters of one message, which may quote a student's text


@dataclass(frozen=True)
class Submission:
    """One row of the table of answers."""

    id: str
    line: int
    answers: Mapping[str, str]
    """The text under each heading."""
    has_extra_cells: bool = False
    """Whether it has more cells than there are headings, so that none can be trusted."""


@dataclass(frozen=True, eq=False)
class StudentMarks:
    """One student's answers, with a verdict on each part."""

    student: Student
    problem: Problem
    parts: Sequence[str]
    submissions: Sequence[Submission]
    """The rows with this student's ID. The last one was marked."""
    marks: Mapping[str, Verdict]
    """A part that was left blank has none."""

    def is_right(self, part: str) -> bool:
        return part in self.marks and self.marks[part].is_optimal

    @property
    def score(self) -> float:
        return sum(map(self.is_right, self.parts)) / len(self.parts)

    @property
    def is_readable(self) -> bool:
        return all(mark.is_readable for mark in self.marks.values())

    @property
    def feedback(self) -> str:
        """Whole sentences about each part that is not right."""
        if not self.submissions:
            return "No answers were handed in."
        sentences = []
        if (count := len(self.submissions)) > 1:
            sentences.append(f"Check by hand: {count} rows have this ID, and the last was marked.")
        for part in self.parts:
            name, mark = PART_NAMES[part], self.marks.get(part)
            if mark is None:
                sentences.append(f"{name} was left blank.")
            elif SHEET_ERROR.fullmatch(text := self.submissions[-1].answers[part]):
                sentences.append(f"Check by hand: the spreadsheet has the error {text} for {name}.")
            elif not mark.is_readable:
                cause = mark.summary[:_MAX_QUOTED] + ("…" if mark.summary[_MAX_QUOTED:] else "")
                sentences.append(f"Check by hand: {name} cannot be read. {cause}")
            elif not mark.is_optimal:
                sentences.append(mark.summary)
        return " ".join(dict.fromkeys(sentences)) or "All right."

    def boundary_to_draw(self) -> tuple[Boundary, str, tuple[int, ...]] | None:
        """The boundary that the answer gives, a label for it, and the points that it gets wrong.
        Of two such answers, a wrong one is preferred."""
        found = [
            (mark.is_optimal, mark.boundary, label, mark.points)
            for part, label in ((WEIGHTS, "the student's w and b"), (ALPHA, "from the student's α"))
            if isinstance(mark := self.marks.get(part), BoundaryVerdict)
        ]
        w = self.marks.get(WEIGHTS)
        alone = w and w.is_readable and not isinstance(w, BoundaryVerdict)
        if w and alone and (optimum := solve(self.problem).optimum):
            boundary = hyperplane_from_weights(optimum, self.submissions[-1].answers[WEIGHTS])
            found.append((w.is_optimal, boundary, "the student's w, without their b", ()))
        return min(found, key=lambda each: each[0])[1:] if found else None

    def json(self) -> dict[str, object]:
        rights = {part: self.is_right(part) for part in self.parts}
        return {"id": self.student.id, **rights, "score": self.score, "feedback": self.feedback}


@dataclass(frozen=True, eq=False)
class MarkSheet:
    """The marks of all the students."""

    students: Sequence[StudentMarks]
    """One for each variant, in the key's order."""
    unknown_rows: Sequence[Submission]
    """The rows whose ID is not in the key."""

    @property
    def mistake_counts(self) -> list[tuple[str, int]]:
        """Each kind of mistake and how many students made it, the commonest first."""
        counts = Counter[str]()
        for each in self.students:
            wrong = [mark for mark in each.marks.values() if mark.is_readable and mark.faults]
            counts.update([*dict.fromkeys(mark.faults[0].category for mark in wrong)])
        return counts.most_common()

    def summary(self) -> list[str]:
        """Lines for the lecturer: the mean score, the rows to look at, and the commonest slips."""
        marked = [each for each in self.students if each.submissions]
        lines = [f"Marked: {len(marked):,} of {len(self.students):,}."]
        if marked:
            lines[0] += f" Their mean score is {sum(s.score for s in marked) / len(marked):.0%}."
        unknown = [f"{quoted(row.id)} (line {row.line})" for row in self.unknown_rows]
        changed = [s.student.id for s in marked if s.submissions[-1].id != s.student.id]
        for heading, ids in (
            ("Missing IDs", [s.student.id for s in self.students if not s.submissions]),
            ("Duplicate IDs", [s.student.id for s in marked if len(s.submissions) > 1]),
            ("Unknown IDs, which were not marked", unknown),
            ("IDs that were matched despite capitals or leading zeros", changed),
            ("Answers that cannot be read", [s.student.id for s in marked if not s.is_readable]),
        ):
            if ids:
                lines.append(f"{heading}: {', '.join(ids)}.")
        if slips := self.mistake_counts:
            lines += ["The commonest slips:", *(f"{count:>5} × {kind}" for kind, count in slips)]
        return lines


def mark_students(key: Sequence[tuple[Student, Problem]], rows: Sequence[Submission]) -> MarkSheet:
    """Judge each student's last row against their own problem."""
    handed_in: dict[str, list[Submission]] = {student.id: [] for student, _ in key}
    unknown: list[Submission] = []
    restored = _ids_by_loose_form(handed_in, {row.id for row in rows})
    for row in rows:
        handed_in.get(restored.get(_loose_id(row.id), row.id), unknown).append(row)
    students = []
    for number, (student, problem) in enumerate(key, 1):
        own, marks = handed_in[student.id], {}
        parts = [part for part in rows[0].answers if part != MARGIN or not problem.is_regression]
        if not parts:
            raise InputError("Regression has no margin to mark. Add a column w, b or alpha.")
        if own and own[-1].has_extra_cells:
            marks = dict.fromkeys(parts, Verdict([_TOO_MANY_CELLS], is_readable=False))
        elif own:
            with progress_stage(f"Marking {number:,} of {len(key):,}", number, len(key)):
                if (solution := solve(problem)).optimum is None:
                    raise InputError(f"The key's problem for {student.id} has no solution.")
                marks = mark_parts(solution, {part: own[-1].answers[part] for part in parts})
        students.append(StudentMarks(student, problem, parts, own, marks))
    return MarkSheet(students, unknown)


def _loose_id(id: str) -> str:
    """The ID without what people and spreadsheets change: capitals, and a number's first zeros."""
    return (id.lstrip("0") or "0") if id.isdecimal() else id.casefold()


def _ids_by_loose_form(known: Collection[str], given: Collection[str]) -> dict[str, str]:
    """The key's IDs by their loose forms. One is left out if another ID has the same form, or if
    it was also handed in exactly."""
    counts = Counter(map(_loose_id, known))
    return {_loose_id(id): id for id in known if counts[_loose_id(id)] == 1 and id not in given}
