"""Chooses the order and the penalty by held-out log-loss, for `fit`, `explain` and the estimator alike."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.concepts.space import Space
from oracle.studies.fit.expansion import Expansion
from oracle.studies.fit.features import OrderFeatures
from oracle.studies.fit.interactions import Gains, find_gains
from oracle.studies.fit.layout import Layout, Matrix
from oracle.studies.fit.result import HIGHEST_ORDER, Gain
from oracle.studies.fit.sample import Sample
from oracle.studies.fit.validation import NEGLIGIBLE_LOSS, PENALTIES, Trial, cross_validate, folds_of

ALWAYS_TRIED = 3
_CLEAR, _SLIGHT = 1.5, 0.01
_ENOUGH_HELD_OUT = 5000
"""Once so many distinct rows are held out, further folds would cost much and tell little."""


@dataclass(frozen=True, eq=False)
class Training:
    """Labelled rows in each form that the fit needs: as cells (see `model`), and as a scaled sample."""

    space: Space
    cells: Matrix
    layout: Layout
    sample: Sample
    expansion: Expansion

    @classmethod
    def of(cls, space: Space, cells: Matrix, labels: Ints, classes: int, weights: Floats) -> Training:
        """Prepare some rows. `labels` are indices below `classes`, and the `weights` are positive."""
        layout = Layout.of(space, cells)
        sample = Sample.of(layout.matrix(cells), labels, classes, weights)
        return cls(space, cells, layout, sample, Expansion.of(space, layout, cells, sample))


@dataclass(eq=False)
class Selection:
    """Cross-validates one order after another on the same folds.

    Attributes:
        any_size: whether to try models that have too many terms to write out.
        held_out: the weight that each fold holds out, for each class and row.
        observations: how many separate observations the rows are.
        trials: the best trial of each order so far.
        gains: the interactions and the curved columns that help.
        notes: what a limit left out of the orders.
        limited: a note for each order whose products could not join all the columns.
    """

    training: Training
    held_out: Floats
    observations: int
    penalties: Sequence[float] = PENALTIES
    any_size: bool = False
    trials: dict[int, Trial] = field(default_factory=dict)
    gains: Gains = field(default_factory=Gains)
    notes: list[str] = field(default_factory=list)
    limited: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, training: Training, folds: int, budget: Budget, every_fold: bool = False) -> Selection:
        """Split the rows into folds. Of a tall table's only the first few are used, unless `every_fold`."""
        budget.reserve(64 * folds * training.sample.counts.size, "the folds")
        held_out, observations = folds_of(training.sample, folds)
        enough = math.ceil(_ENOUGH_HELD_OUT * len(held_out) / len(training.sample.rows))
        return cls(training, held_out if every_fold else held_out[:enough], observations)

    @property
    def held_observations(self) -> float:
        """How many separate observations the folds hold out."""
        return float(self.observations * self.held_out.sum() / self.training.sample.counts.sum())

    def named_gains(self, single: bool) -> tuple[Gain, ...]:
        """Return the curved columns or else the interactions, by name and best first."""
        names = self.training.space.variables
        return tuple(
            Gain(tuple(names[axis] for axis in axes), gain) for axes, gain in self.gains.ranked(single)
        )

    def choose(self, budget: Budget, least: int = ALWAYS_TRIED, most: int = HIGHEST_ORDER) -> Trial:
        """Try the orders up to `least`, then higher ones while the last is the one to use, and return that one.

        A limit ends the search with a note. It raises `LimitError` only if it comes before order 1 is tried.
        """
        self.start(budget)
        for order in range(2, min(most, self.training.expansion.highest_order) + 1):
            chosen = self.chosen()
            if chosen.loss < NEGLIGIBLE_LOSS or (order > least and chosen.features.order < order - 1):
                break
            try:
                self.add(order, budget.share(0.7 if order < least else 1))
            except (LimitError, MemoryError) as limit:
                self.notes.append(f"{limit_reason(limit)}, so only orders below {order} were tried")
                break
            if self.trials[order].cut_short:  # a higher order would be slower still
                break
        return self.chosen()

    def at_order(self, order: int, budget: Budget) -> Trial:
        """Cross-validate just this order, besides orders 0 and 1."""
        self.start(budget)
        trial = self.trials[order] if order in self.trials else self.add(order, budget)
        self.notes += self.limited.values()
        return trial

    def start(self, budget: Budget, last: bool = False) -> None:
        """Try orders 0 and 1, and find the interactions. Unless this is the `last` step, leave some time."""
        self.add(0, budget)
        self.add(1, budget.share(0.5))
        own = self.training
        try:
            find_gains(
                self.gains,
                own.space,
                own.layout,
                own.cells,
                self.trials[1],
                self.held_out,
                self.observations,
                budget.share(1 if last else 0.35),
            )
        except (LimitError, MemoryError) as limit:
            self.gains.limit = limit_reason(limit)

    def add(self, order: int, budget: Budget) -> Trial:
        """Try an order: with products of just the columns that help, and of all columns. Keep the better."""
        expansion, choices = self.training.expansion, list[Ints | None]()
        whole = order < 2 or self.any_size or expansion.can_write(order)
        if order > 1:
            helpful = [axes for single in (False, True) for axes, _ in self.gains.ranked(single)]
            joined = expansion.columns_of(helpful, order)
            choices += [joined] * (0 < len(joined) <= (0.5 if whole else 1) * len(expansion.axes))
        if not whole:
            which = "only the columns that interact" if choices else "no columns, as none was found to interact"
            self.limited[order] = f"order {order} has too many terms to write out, so its products join {which}"
        if not (choices := choices + [None] * whole):
            self.trials[order] = replace(self.trials[1], features=replace(self.trials[1].features, order=order))
        for at, columns in enumerate(choices):
            part = budget.share(1 if at == len(choices) - 1 else 0.3)
            try:
                trial = cross_validate(
                    OrderFeatures.of(self.training.sample, order, part, columns),
                    self.held_out,
                    part,
                    self.penalties,
                )
            except LimitError:
                if at == len(choices) - 1 and order not in self.trials:
                    raise
                continue
            if order not in self.trials or trial.loss < self.trials[order].loss:
                self.trials[order] = trial
        if self.trials[order].cut_short and order:
            self.notes.append(
                f"{budget.spent()} while order {order} was being tuned, so it may do better with more time"
            )
        return self.trials[order]

    def chosen(self) -> Trial:
        """Return the lowest order whose held-out log-loss is not clearly above the least.

        A clear difference is over `_CLEAR` of its standard errors, and over the share `_SLIGHT` of the loss.
        """
        best, shares = (
            min(self.trials.values(), key=lambda trial: trial.loss),
            self.held_out / self.held_out.sum(),
        )

        def is_close(trial: Trial) -> bool:
            behind = trial.loss - best.loss
            variance = np.vdot(shares, (best.log_probabilities - trial.log_probabilities - behind) ** 2)
            return bool(
                behind <= max(_CLEAR * math.sqrt(variance / self.held_observations), _SLIGHT * best.loss)
            )

        return next(trial for _, trial in sorted(self.trials.items()) if is_close(trial))
