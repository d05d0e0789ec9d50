"""A lesson as it was written, told once for paper."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from marginlab.solver.basics.watch import stage
from marginlab.solver.scene.parts import Part
from marginlab.solver.scene.subproblem import Name, Solutions
from marginlab.solver.solution import Solution

from .lesson import Beat, Lesson
from .quantities import Facts
from .telling import Asked, Told, tell

_UNDRAWN = (Part.W, Part.B, Part.WIDTH, Part.OBJECTIVE, Part.KEY_NUMBERS)
"""Numbers that are not worth a picture of their own."""


@dataclass(frozen=True, eq=False)
class Moment:
    """What the class sees at one beat."""

    beat: Beat
    solutions: Mapping[Name, Solution]
    told: list[Told]
    """The beats of its step so far."""
    asked: Asked | None
    """The question that it answers."""
    blank: bool
    """Whether it is an answer that is left for the reader to fill in."""


def moments(lesson: Lesson, answers: bool) -> list[Moment]:
    found: list[Moment] = []
    cache = Solutions()
    for index, beat in enumerate(lesson.beats):
        first = lesson.step_at(index).start
        with stage(f"Working out beat {index + 1} of {len(lesson.beats)}"):
            solutions = cache.solve(beat.scene.problems())
            told = tell(lesson.so_far(index), Facts(beat.scene, solutions, beat.selection))
        blanks = [not answers and lesson.answers(place) for place in range(first, index + 1)]
        told = [_unanswered(t) if blank else t for t, blank in zip(told, blanks, strict=True)]
        asked = found[-1].told[-1].question if lesson.answers(index) else None
        found.append(Moment(beat, solutions, told, asked, blanks[-1]))
    return found


def _unanswered(told: Told) -> Told:
    return replace(told, say="", math="", why="", numbers="")


def passages(step: list[Moment]) -> Iterator[tuple[list[Moment], Moment | None]]:
    """Runs of beats that one picture can serve, each with the beat that it is taken from.

    A run ends where something is taken away or replaced, and where an answer would appear beside
    its question. A picture that would repeat the last is left out.
    """
    runs: list[list[Moment]] = []
    pictured: list[Moment] = []
    unanswered = False
    for moment in step:
        unanswered |= moment.blank
        if unanswered and not moment.beat.question:  # its picture might hold the answer
            runs[-1].append(moment)
        elif runs and not unanswered and _adds_to(runs[-1], moment):
            runs[-1].append(moment)
            pictured[-1] = moment
        else:
            runs.append([moment])
            pictured.append(moment)
    for run, last, moment in zip(runs, [None, *pictured], pictured, strict=False):
        yield run, None if last and _same_picture(last.beat, moment.beat) else moment


def _adds_to(run: list[Moment], moment: Moment) -> bool:
    old, new = run[-1].beat, moment.beat
    if any(each.beat.question for each in run):
        return _same_picture(old, new)
    was, now = old.scene.display, new.scene.display
    rest = new.scene.but(hidden=was.hidden, overlays=was.overlays)
    more = was.overlays <= now.overlays and was.hidden >= now.hidden
    return more and _view_of(old) == _view_of(new) and rest.same_as(old.scene)


def _same_picture(one: Beat, other: Beat) -> bool:
    ours, theirs = (b.scene.but(display=b.scene.display.hiding(*_UNDRAWN)) for b in (one, other))
    return _view_of(one) == _view_of(other) and ours.same_as(theirs)


def _view_of(beat: Beat) -> tuple[str, ...]:
    return beat.picture, beat.tab, beat.tab_view
