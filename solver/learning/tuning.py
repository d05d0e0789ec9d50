"""Choosing C, γ and the degree by the errors on rows that were kept back.

    search = Search(data, model, Grid(C=(0.1, 1, 10)), Validation(folds=10))
    tally = search.advance()                # all of it; or, to show it as it fills in,
    tally = search.advance(tally, 0.2)      # again and again, until tally.done

Standardising, γ = "scale" and balanced weights are fitted inside each fold.
"""

import math
import time
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.watch import checkpoint
from marginlab.solver.scene.data import UNLABELLED, Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.subproblem import Solutions
from marginlab.solver.solution import Status

from .grid import SCALE, Grid, Setting, check_fits, fastest, scale_gamma
from .leave_one_out import all_rows_matter, leave_one_out
from .splits import holding_out, stratified_folds, stratified_sample
from .trained_model import TrainedModel, train, truth_of

KINDS = {
    "folds": "Folds",
    "loo": "Leave one out",
    "share": "A share kept back",
    "test": "The test points",
}


@dataclass(frozen=True)
class Validation:
    """Which rows judge a setting. Only "test" looks at the test rows, and then they have
    served as a validation set: their error is no longer a fair test of the choice."""

    kind: str = "folds"
    folds: int = 10
    repeats: int = 1
    """How many times the folds are dealt afresh."""
    share: float = 0.3
    seed: int = 0

    @property
    def in_words(self) -> str:
        again = f", dealt {self.repeats:,} times" * (self.repeats > 1)
        return {
            "folds": f"{self.folds:,} folds{again}, with seed {self.seed}",
            "loo": "leaving out each point",
            "share": f"{self.share:.0%} of the points, kept back with seed {self.seed}",
            "test": "the test points",
        }[self.kind]


@dataclass(eq=False)
class Tally:
    """The errors so far. Each array has a row for each of `settings`."""

    settings: list[Setting]
    order: Rows
    """The settings by C, then γ, then degree: a tie goes to the earliest."""
    by_repeat: NDArray[np.int64]
    """The errors, with a column for each repeat."""
    counts: NDArray[np.int64]
    """How many times a row has been judged."""
    training: NDArray[np.int64]
    """The errors on the rows that trained, and their count."""
    fits: NDArray[np.int64]
    """How many of the `splits` have been done."""
    squares: Floats
    failures: dict[int, Status]
    """The settings at which some fit has no optimum. They have no error, and cannot be best."""
    splits: int
    steps: int = 0

    @property
    def progress(self) -> float:
        return self.steps / (self.splits * len(self.settings))

    @property
    def done(self) -> bool:
        return self.progress == 1

    @property
    def errors(self) -> NDArray[np.int64]:
        return np.asarray(self.by_repeat.sum(axis=1))

    @property
    def complete(self) -> Mask:
        """Elsewhere, `rates` are estimates from the folds done so far."""
        return np.equal(self.fits, self.splits)

    @property
    def rates(self) -> Floats:
        """The validation error. NaN where a setting has failed, or is not yet begun."""
        return self._share(self.errors, self.counts)

    @property
    def training_rates(self) -> Floats:
        return self._share(*self.training.T)

    @property
    def deviations(self) -> Floats:
        """How far the folds' own error rates spread about `rates`."""
        return np.sqrt(np.maximum(self._share(self.squares, self.counts) - self.rates**2, 0))

    @property
    def best(self) -> int | None:
        """The setting with the lowest error so far, if any has one."""
        rates = self.rates[self.order]
        return None if np.isnan(rates).all() else int(self.order[np.nanargmin(rates)])

    @property
    def ranking(self) -> Rows:
        """The settings that have an error, from the lowest up."""
        able = self.order[~np.isnan(self.rates[self.order])]
        return able[self.rates[able].argsort(kind="stable")]

    @property
    def tied(self) -> Rows:
        """The best, and after it those with the same error."""
        rates, best = self.rates, self.best
        return self.order.compress(rates[self.order] == (np.nan if best is None else rates[best]))

    @property
    def merits(self) -> Floats:
        """From 1 for the lowest error to 0 for the highest, spaced so that the good ones differ."""
        logs = np.log(self.rates + 0.01)
        low, high = np.fmin.reduce(logs), np.fmax.reduce(logs)
        return np.asarray(((high - logs) / (high - low)) ** 2 if high > low else logs * 0 + 1)

    @property
    def table(self) -> Rows:
        """The settings, with a column for each C and a row for each γ and degree, all rising."""
        return self.order.reshape(len({setting.C for setting in self.settings}), -1).T

    @property
    def repeats(self) -> int:
        return len(self.by_repeat.T)

    @property
    def picks(self) -> Rows:
        """When all is done, how many of the repeats each setting was the best of."""
        able = self.order[~np.isnan(self.rates[self.order])]
        winners = able[self.by_repeat[able].argmin(axis=0)] if len(able) else able
        return np.bincount(winners, minlength=len(self.settings))

    def _share(self, part: NDArray[np.int64] | Floats, whole: NDArray[np.int64]) -> Floats:
        shares: Floats = part / np.where(whole > 0, whole, np.nan)
        shares[list(self.failures)] = np.nan
        return shares

    def add(self, cell: int, repeat: int, errors: int, count: int, trained: TrainedModel) -> None:
        self.by_repeat[cell, repeat] += errors
        self.counts[cell] += count
        self.squares[cell] += errors**2 / count
        self.fits[cell] += 1
        rows = trained.rows_for(Use.TRAINING)
        self.training[cell] += trained.wrong[rows].sum(), len(rows)


class _Step(NamedTuple):
    repeat: int
    fold: int
    cell: int


@dataclass(frozen=True, eq=False)
class Search:
    """Making one checks it, and refuses too many fits, without solving anything."""

    data: Data
    model: Model
    grid: Grid
    validation: Validation = Validation()

    def __post_init__(self) -> None:
        kind, repeats = self.validation.kind, self.validation.repeats
        if kind not in KINDS:
            raise InputError(f"Validation must be one of {', '.join(KINDS)}, not “{kind}”.")
        if repeats < 1:
            raise InputError(f"The repeats must be 1 or more, not {repeats}.")
        if len(np.unique(self._truth[self.rows])) < 2:
            raise InputError("Choosing C needs training points of at least two classes.")
        if kind == "test" and not (self._truth[self.data.rows_for(Use.TEST)] != UNLABELLED).any():
            raise InputError("There are no test points to validate on. Add some, or use folds.")
        self._held_out(0, 0)
        problems = len(self.model.class_pairs(len(self.data.classes)))
        fits = len(self.settings) * self._repeats * self._folds * problems
        if kind == "loo":
            # At most, each row is left out of the problems that its class takes part in.
            own = self.model.multiclass == "ovo" and problems > 1
            every = any(all_rows_matter(self.data, self.model, s) for s in self.settings)
            each = len(self.data.classes) - 1 if own and not every else problems
            fits = len(self.settings) * len(self.rows) * each
        check_fits(fits, "Try fewer values, folds or repeats.")

    @cached_property
    def settings(self) -> list[Setting]:
        return self.grid.settings(self.model, self.data)

    @cached_property
    def rows(self) -> Rows:
        """The training rows that take part."""
        return np.flatnonzero((self.data.uses == Use.TRAINING) & (self._truth != UNLABELLED))

    def folds(self, repeat: int = 0) -> Rows | None:
        """The fold of each of `rows`, from 0. None for a validation set."""
        how = self.validation
        if how.kind == "folds":
            return stratified_folds(self._truth[self.rows], how.folds, how.seed, repeat)
        return np.arange(len(self.rows)) if how.kind == "loo" else None

    def advance(self, tally: Tally | None = None, seconds: float = math.inf) -> Tally:
        """A new tally, further on by about this long and by at least one fit."""
        tally = deepcopy(tally) if tally else self._empty_tally()
        deadline, model = time.perf_counter() + seconds, fastest(self.model)
        cache, split, data = Solutions(), None, self.data
        for repeat, fold, cell in islice(self._steps(tally.order), tally.steps, None):
            checkpoint(f"Trying values: {tally.progress:.0%} done")
            tally.steps += 1
            if cell in tally.failures:
                continue
            if split != (repeat, fold):
                split, data = (repeat, fold), self._held_out(repeat, fold)
            setting = tally.settings[cell]
            if self.validation.kind == "loo":
                left = leave_one_out(data, model, setting, cache)
                trained, failed = left.trained, left.failed
            else:
                trained = train(data, setting.applied(model, data), cache)
                failed = trained.failed
            if failed:
                tally.failures[cell] = failed.status
            elif self.validation.kind == "loo":
                tally.add(cell, repeat, left.errors, left.count, trained)
            else:
                judges = trained.rows_for(Use.TEST)
                tally.add(cell, repeat, int(trained.wrong[judges].sum()), len(judges), trained)
            if time.perf_counter() >= deadline:
                break
        return tally

    def _steps(self, order: Rows) -> Iterator[_Step]:
        """Fold by fold, so that the whole map is soon there in rough. Within a fold C rises, and
        each fit starts from the last. The very first take every other value, to be sooner still."""
        runs: dict[object, list[int]] = {}
        for cell in order.tolist():
            setting = self.settings[cell]
            runs.setdefault((setting.gamma, setting.degree), []).append(cell)
        cells = [cell for run in runs.values() for cell in run]
        coarse = {cell for run in list(runs.values())[::2] for cell in run[::2]}
        first = sorted(cells, key=lambda cell: cell not in coarse)
        for repeat in range(self._repeats):
            for fold in range(self._folds):
                yield from (_Step(repeat, fold, c) for c in (cells if repeat or fold else first))

    def _held_out(self, repeat: int, fold: int) -> Data:
        how = self.validation
        if how.kind == "folds":
            return holding_out(self.data, self.rows[self.folds(repeat) == fold])
        if how.kind == "share":
            kept = stratified_sample(self._truth[self.rows], how.share, how.seed)
            return holding_out(self.data, self.rows[kept])
        return self.data

    def _empty_tally(self) -> Tally:
        settings, scale = self.settings, scale_gamma(self.data, self.model)
        keys = [(s.C, scale if s.gamma == SCALE else s.gamma or 0, s.degree or 0) for s in settings]
        n = len(settings)
        return Tally(
            settings,
            order=np.array(sorted(range(n), key=keys.__getitem__)),
            by_repeat=np.zeros((n, self._repeats), np.int64),
            counts=np.zeros(n, np.int64),
            training=np.zeros((n, 2), np.int64),
            fits=np.zeros(n, np.int64),
            squares=np.zeros(n),
            failures={},
            splits=self._repeats * self._folds,
        )

    @cached_property
    def _truth(self) -> NDArray[np.int32]:
        return truth_of(self.data, self.model)

    @property
    def _repeats(self) -> int:
        return self.validation.repeats if self.validation.kind == "folds" else 1

    @property
    def _folds(self) -> int:
        return self.validation.folds if self.validation.kind == "folds" else 1


def search(
    data: Data, model: Model, grid: Grid, how: Validation, before: Tally | None, seconds: float
) -> Tally:
    """For a worker, which then does the checking too."""
    return Search(data, model, grid, how).advance(before, seconds)
