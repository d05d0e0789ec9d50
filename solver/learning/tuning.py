"""Grid search: choosing a model's parameters by its loss on rows that it did not train on.

    search = GridSearch(data, model, ParameterGrid(C=(0.1, 1, 10)), Validation(folds=10))
    results = search.advance()                # all of it; or, to show it as it fills in,
    results = search.advance(results, 0.2)    # again and again, until results.done

Standardising, γ = "scale" and balanced weights are fitted inside each fold.
"""

import math
import time
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from marginlab.solver.basics.arrays import ClassCodes, Floats, Mask, Rows
from marginlab.solver.basics.errors import InputError
from marginlab.solver.basics.progress import report_progress
from marginlab.solver.scene.data import Data, Use
from marginlab.solver.scene.model import Model
from marginlab.solver.scene.study_settings import VALIDATIONS
from marginlab.solver.scene.subproblem import SolutionCache
from marginlab.solver.solution import Status
from marginlab.solver.tasks import UNLABELLED

from .leave_one_out import all_rows_matter, leave_one_out
from .param_grid import SCALE, GridPoint, ParameterGrid, check_fit_count, with_default_method
from .splits import stratified_folds, stratified_sample, with_held_out_rows
from .trained_model import train, true_classes_of


@dataclass(frozen=True)
class Validation:
    """How a setting is scored: `kind` is one of `VALIDATIONS`. Only "test" looks at the test set,
    whose error is then no longer a fair estimate."""

    kind: str = "folds"
    folds: int = 10
    repeats: int = 1
    """How many times the rows are shuffled and split into folds."""
    fraction: float = 0.3
    """Of the training rows, for a validation set."""
    seed: int = 0

    @property
    def sentence(self) -> str:
        if self.kind == "folds" and self.repeats > 1:
            return (
                f"The scores come from {self.folds:,}-fold cross-validation, "
                f"repeated {self.repeats:,} times, with seed {self.seed}."
            )
        return {
            "folds": f"The scores come from {self.folds:,}-fold cross-validation, "
            f"with seed {self.seed}.",
            "loo": "The scores come from leave-one-out cross-validation.",
            "holdout": f"The validation set is {self.fraction:.0%}, drawn with seed {self.seed}.",
            "test": "The scores come from the test set.",
        }[self.kind]


@dataclass(eq=False)
class SearchResults:
    """The validation losses so far. A loss is 1 for an error or, in regression, a squared error. A
    split is one fold of one repeat, one point that is left out, or the one validation set."""

    settings: list[GridPoint]
    order: Rows
    """The settings by their values, from the smallest up. A tie goes to the earliest."""
    losses: Floats
    """(settings, splits): the total loss on a split's held-out rows, or NaN until it is known."""
    sizes: NDArray[np.intp]
    """(splits,): how many rows each split holds out."""
    training_losses: Floats
    """(settings, splits): the mean loss on the rows that trained."""
    repeats: int
    total_steps: int
    """A step fits one setting on one split, and `steps` counts those that are done."""
    failures: dict[int, Status] = field(default_factory=dict)
    """The settings at which some fit has no answer. They have no losses, and cannot be best."""
    unproved: set[int] = field(default_factory=set)
    """The settings at which some fit is not convex, and so is not proved optimal."""
    steps: int = 0

    @property
    def progress(self) -> float:
        return self.steps / self.total_steps

    @property
    def done(self) -> bool:
        return self.steps == self.total_steps

    @property
    def total_losses(self) -> Floats:
        """Each setting's total loss."""
        return np.asarray(np.nansum(self.losses, axis=1))

    @property
    def row_counts(self) -> NDArray[np.intp]:
        """How many predictions each total is over."""
        return np.asarray(~np.isnan(self.losses) @ self.sizes)

    @property
    def is_complete(self) -> Mask:
        """The settings whose splits are all done."""
        return np.asarray(~np.isnan(self.losses).any(axis=1))

    @property
    def mean_losses(self) -> Floats:
        """The validation error rate, or the MSE. NaN where a setting has no losses."""
        return self.total_losses / np.where(self.row_counts > 0, self.row_counts, np.nan)

    @property
    def split_means(self) -> Floats:
        """(settings, splits): the error rate, or the MSE, on each split."""
        return self.losses / self.sizes

    @property
    def std_losses(self) -> Floats:
        """The standard deviation of `split_means`. Like scikit-learn's, it divides by n."""
        return np.asarray(np.ma.masked_invalid(self.split_means).std(axis=1).filled(np.nan))

    @property
    def mean_training_losses(self) -> Floats:
        return np.asarray(np.ma.masked_invalid(self.training_losses).mean(axis=1).filled(np.nan))

    @property
    def ranking(self) -> Rows:
        """The settings that have losses, from the best down."""
        scored = self.order[~np.isnan(self.mean_losses[self.order])]
        return scored[self.mean_losses[scored].argsort(kind="stable")]

    @property
    def best(self) -> int | None:
        """The index of the setting with the least mean loss, or None if none has a loss."""
        return int(ranking[0]) if len(ranking := self.ranking) else None

    @property
    def tied_for_best(self) -> Rows:
        """The best setting, and after it those that are exactly as good."""
        ranking, rates = self.ranking, self.mean_losses
        return ranking.compress(rates[ranking] == rates[ranking[:1]])

    @property
    def relative_scores(self) -> Floats:
        """Each setting's shade in the map, from 1 (best) to 0 (worst), on a logarithmic scale."""
        logs = np.log(self.mean_losses + (np.fmax.reduce(self.mean_losses) / 50 or 1))
        low, high = np.fmin.reduce(logs), np.fmax.reduce(logs)
        return np.asarray(((high - logs) / (high - low)) ** 2 if high > low else logs * 0 + 1)

    @property
    def varied_parameters(self) -> list[str]:
        """The parameters that have more than one value or, if none has, the first."""
        names = list(self.settings[0].texts)
        return [name for name in names if len(self._values(name)) > 1] or names[:1]

    @property
    def layout(self) -> Rows:
        """The settings' indices as a 2-D grid, with a column for each value of the first varied
        parameter. Values rise along the rows and down the columns."""
        return self.order.reshape(len(self._values(self.varied_parameters[0])), -1).T

    @property
    def win_counts(self) -> Rows:
        """When all is done, how many of the repeats each setting was the best of."""
        scored = self.order[~np.isnan(self.mean_losses[self.order])]
        by_repeat = self.losses.reshape(len(self.settings), self.repeats, -1).sum(axis=2)
        winners = scored[by_repeat[scored].argmin(axis=0)] if len(scored) else scored
        return np.bincount(winners, minlength=len(self.settings))

    def _values(self, name: str) -> set[object]:
        return {getattr(setting, name) for setting in self.settings}


@dataclass(frozen=True, eq=False)
class GridSearch:
    """A search that is ready to run. Making one checks it, and solves nothing."""

    data: Data
    model: Model
    grid: ParameterGrid
    validation: Validation = Validation()

    def __post_init__(self) -> None:
        kind, repeats = self.validation.kind, self.validation.repeats
        if kind not in VALIDATIONS:
            raise InputError(f"Validation must be one of {', '.join(VALIDATIONS)}, not “{kind}”.")
        if repeats < 1:
            raise InputError(f"The repeats must be 1 or more, not {repeats}.")
        if self.data.task.has_classes and len(np.unique(self._true_classes[self.rows])) < 2:
            raise InputError("Tuning needs training points of at least two classes.")
        if len(self.rows) < 2:
            raise InputError("Tuning needs at least two training points.")
        test_classes = self._true_classes[self.data.rows_for(Use.TEST)]
        if kind == "test" and (test_classes == UNLABELLED).all():
            raise InputError("There is no test set to score on. Use cross-validation instead.")
        self._data_for_split(0)
        problems = len(self.model.class_pairs(len(self.data.classes)))
        fits = len(self.settings) * self._split_count * problems
        if kind == "loo":
            # At most, each row is left out of the problems that its class takes part in.
            own = self.model.multiclass == "ovo" and problems > 1
            every = any(all_rows_matter(self.data, self.model, s) for s in self.settings)
            each = len(self.data.classes) - 1 if own and not every else problems
            fits = len(self.settings) * len(self.rows) * each
        check_fit_count(fits, "Try fewer values, folds or repeats.")

    @cached_property
    def settings(self) -> list[GridPoint]:
        return self.grid.settings(self.model, self.data)

    @cached_property
    def rows(self) -> Rows:
        """The training rows that take part."""
        return np.flatnonzero((self.data.uses == Use.TRAINING) & (self._true_classes != UNLABELLED))

    def folds(self, repeat: int = 0) -> Rows | None:
        """The fold of each of `rows`, from 0. None for a validation set."""
        how = self.validation
        if how.kind == "folds":
            return stratified_folds(self._true_classes[self.rows], how.folds, how.seed, repeat)
        return np.arange(len(self.rows)) if how.kind == "loo" else None

    def advance(
        self, results: SearchResults | None = None, seconds: float = math.inf
    ) -> SearchResults:
        """New results, further on by about this many seconds and by at least one fit."""
        results = deepcopy(results) if results else self._empty_results()
        deadline, cache, held_out = time.perf_counter() + seconds, SolutionCache(), {}
        for split, cell in islice(self._steps(results.layout), results.steps, None):
            report_progress(f"Trying values: {results.progress:.0%} done")
            results.steps += 1
            if cell in results.failures:
                continue
            if split not in held_out:
                held_out = {split: self._data_for_split(split)}
            self._score_on_split(results, cell, split, held_out[split], cache)
            if time.perf_counter() >= deadline:
                break
        return results

    def _score_on_split(
        self, results: SearchResults, cell: int, split: int, data: Data, cache: SolutionCache
    ) -> None:
        """Train one setting on one split, and record its losses."""
        setting, model = results.settings[cell], with_default_method(self.model)
        loo = leave_one_out(data, model, setting, cache) if self.validation.kind == "loo" else None
        trained = loo.trained if loo else train(data, setting.applied_to(model, data), cache)
        if failed := (loo or trained).failure:
            results.failures[cell] = failed.status
            results.losses[cell] = results.training_losses[cell] = np.nan
            return
        if trained.status == Status.NOT_CONVEX:
            results.unproved.add(cell)
        results.training_losses[cell, split] = trained.losses(trained.rows_for(Use.TRAINING)).mean()
        if loo:
            results.losses[cell] = loo.losses
        else:
            losses = trained.losses(trained.rows_for(Use.TEST))
            results.losses[cell, split], results.sizes[split] = losses.sum(), len(losses)

    def _steps(self, layout: Rows) -> Iterator[tuple[int, int]]:
        """Each (split, setting), split by split. The first split starts with every other value, so
        that a rough map appears soon. C rises within a split, and each fit starts from the last."""
        cells, coarse = layout.ravel().tolist(), set(layout[::2, ::2].ravel().tolist())
        yield from product([0], sorted(cells, key=lambda cell: cell not in coarse))
        yield from product(range(1, self._split_count), cells)

    def _data_for_split(self, split: int) -> Data:
        """The data in which this split's held-out rows are the test set."""
        how = self.validation
        if how.kind == "folds":
            repeat, fold = divmod(split, how.folds or 1)
            return with_held_out_rows(self.data, self.rows[self.folds(repeat) == fold])
        if how.kind == "holdout":
            kept = stratified_sample(self._true_classes[self.rows], how.fraction, how.seed)
            return with_held_out_rows(self.data, self.rows[kept])
        return self.data

    def _empty_results(self) -> SearchResults:
        settings, scale = self.settings, self.model.scale_gamma(self.data)

        def values(cell: int) -> tuple[float, ...]:
            each = settings[cell]
            gamma = scale if each.gamma == SCALE else each.gamma
            given = (each.C, each.nu, each.epsilon, gamma, each.degree)
            return tuple(value or 0 for value in given)

        splits = len(self.rows) if self.validation.kind == "loo" else self._split_count
        return SearchResults(
            settings,
            order=np.array(sorted(range(len(settings)), key=values)),
            losses=np.full((len(settings), splits), np.nan),
            sizes=np.ones(splits, np.intp),
            training_losses=np.full((len(settings), splits), np.nan),
            repeats=self.validation.repeats if self.validation.kind == "folds" else 1,
            total_steps=len(settings) * self._split_count,
        )

    @cached_property
    def _true_classes(self) -> ClassCodes:
        return true_classes_of(self.data, self.model)

    @property
    def _split_count(self) -> int:
        """How many times each setting is fitted. Leave-one-out counts as once."""
        how = self.validation
        return how.repeats * how.folds if how.kind == "folds" else 1


def advance_search(
    data: Data,
    model: Model,
    grid: ParameterGrid,
    validation: Validation,
    before: SearchResults | None,
    seconds: float,
) -> SearchResults:
    """`GridSearch.advance` as one job, so that a worker does the checking too."""
    return GridSearch(data, model, grid, validation).advance(before, seconds)
