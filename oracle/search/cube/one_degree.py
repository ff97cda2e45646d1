"""Decide whether one degree separates a truth table, by trying several methods from the cheapest up.

Each step returns a proof, or None if it does not apply or finds nothing. All that passes from one step to the
next is the spectral search, whose rough witness shows where an exact one is likely to be.

One step looks in *minors*: smaller concepts inside the table, whose witnesses lift to the whole. A *face* fixes
one variable. A *difference* keeps the edges along one variable on which the label flips: there a separator's
difference has the sign of the label, and one degree less. Unlike a reduction, a minor may be easier than the
whole, so a polynomial for it proves nothing.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeAlias

import numpy as np

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.base.arithmetic.integers import FLOAT_EXACT, Floats, Ints
from oracle.base.arithmetic.transforms import degrees_of_masks, halves
from oracle.base.limits import Budget
from oracle.search.bounds import Proof
from oracle.search.cube.reductions import Xor
from oracle.search.cube.spectral import (
    PATIENCE,
    SMALL_RESIDUAL,
    SpectralSearch,
    real_polynomial,
    rounding_scale,
    whole_witness,
)
from oracle.search.cube.witness_repair import repaired_witness
from oracle.search.grid.decide import is_narrow, probe, program_bytes
from oracle.search.grid.grid import Face, Grid, heaviest_faces
from oracle.search.grid.system import GridSystem

_QUICK_LP_TERMS = 1200
"""A linear program with this many terms takes about a second."""
_SLOW_LP_TERMS = 4000
"""And one with this many, about ten."""
_MINORS_AT_ONCE = 6
_TIDY_POINTS = 1 << 16
"""On a larger cube it takes too long to look for smaller weights."""

Minor: TypeAlias = Face | Xor

_RACE_STEPS = 80
"""After these, the minor that is ahead goes on alone."""


class Trial:
    """The question whether one degree separates a truth table, and the spectral search on it so far."""

    def __init__(self, labels: Ints, degree: int, budget: Budget, begun: SpectralSearch | None = None) -> None:
        self.labels, self.degree, self.budget = labels, degree, budget
        self.grid = Grid.cube(labels)
        self.width = int(np.count_nonzero(degrees_of_masks(len(self.grid.sizes)) <= degree))
        self.spectral = begun or SpectralSearch(labels[None], degree)

    @property
    def witness_is_likely(self) -> bool:
        return bool(self.spectral.steps and self.spectral.residuals()[0] < SMALL_RESIDUAL)


_Step: TypeAlias = Callable[[Trial], Proof | None]


def try_quickly(trial: Trial) -> Proof | None:
    """Try the cheap steps only. On the way up the degrees, a costly witness is wasted if the next fails too."""
    steps = (
        _narrow_program,  # with few terms, a linear program is the fastest of all
        _short_spectral_search,  # settles most degrees outright
        _quick_program,  # if neither proof is in sight the margin is thin, and higher degrees would be as slow
    )
    return _first_proof(steps, trial)


def settle(trial: Trial) -> Proof:
    """Find a polynomial or a witness, or raise `LimitError`. It goes on from where `try_quickly` stopped."""
    steps = (
        _narrow_program,
        _short_spectral_search,
        _early_repair,  # a minor's witness is smaller, but with many terms it may need a slow program itself
        _witness_on_a_minor,  # half the points, and far fewer terms
        _long_spectral_search,  # needs little memory, and often ends sooner than the program would
    )
    return _first_proof(steps, trial) or _linear_program(trial)


def _first_proof(steps: Iterable[_Step], trial: Trial) -> Proof | None:
    return next((proof for step in steps if (proof := step(trial))), None)


def _linear_program(trial: Trial) -> Proof:
    return probe(trial.grid, trial.degree, trial.budget).exact_proof(trial.budget)


def _narrow_program(trial: Trial) -> Proof | None:
    return _linear_program(trial) if is_narrow(trial.width, len(trial.labels)) else None


def _quick_program(trial: Trial) -> Proof | None:
    return _linear_program(trial) if trial.width <= _QUICK_LP_TERMS and not trial.witness_is_likely else None


def _short_spectral_search(trial: Trial) -> Proof | None:
    """Iterate until the search stalls, or until a witness is likely: a minor is then the quicker way to one."""
    while trial.spectral.steps < PATIENCE and not trial.witness_is_likely:
        if proof := _iterate(trial, until=max(24, trial.spectral.steps + 8)):
            return proof
    return None


def _long_spectral_search(trial: Trial) -> Proof | None:
    """Iterate for about a fifth of the linear program's time, or without end if that has no room."""
    affordable = program_bytes(trial.width) <= trial.budget.memory
    allowed = trial.width**3 / 80 / (len(trial.labels) + 4000) if affordable else math.inf
    while trial.spectral.steps < allowed:
        until = min(allowed, max(PATIENCE, 2 * trial.spectral.steps))
        if proof := _iterate(trial, until) or _repair(trial):
            return proof
    return None


def _early_repair(trial: Trial) -> Witness | None:
    return _repair(trial) if trial.width > _SLOW_LP_TERMS else None


def _repair(trial: Trial) -> Witness | None:
    """Make the rough witness exact. The iteration only comes close to one that must be 0 somewhere."""
    if trial.spectral.residuals()[0] > SMALL_RESIDUAL / 10:
        return None
    return repaired_witness(trial.labels, trial.degree, trial.spectral, trial.budget)


def _witness_on_a_minor(trial: Trial) -> Witness | None:
    """Settle the degree on the minors that hold most of the rough witness."""
    weights = np.square(np.maximum(trial.spectral.dual[0], 0))
    kinds = heaviest_differences(trial.labels, weights), heaviest_faces(trial.grid, weights)
    at_once = max(2, min(_MINORS_AT_ONCE, (1 << 17) // len(trial.labels)))
    # If a witness is likely and the program that would make it exact is slow, every minor gets its turn.
    thorough = trial.width > _SLOW_LP_TERMS and trial.witness_is_likely
    for start in range(0, len(trial.grid.sizes) if thorough else 1, at_once):
        for minors in kinds:
            if winner := most_promising(minors[start : start + at_once], trial.degree, trial.budget):
                minor, begun = winner
                proof = settle(Trial(minor.rest, trial.degree - minor.gain, trial.budget, begun))
                if isinstance(proof, Witness):
                    return replace(minor.lift_witness(proof), method=proof.method)
    return None


def _iterate(trial: Trial, until: float) -> Proof | None:
    """Run the spectral search until it has taken so many steps in all, or a part rounds to a proof."""
    while trial.spectral.steps < until:
        trial.budget.check()
        separated, refuted = trial.spectral.step()
        if (
            proof := _rounded_polynomial(trial)
            if separated[0]
            else _rounded_witness(trial)
            if refuted[0]
            else None
        ):
            return proof
    return None


def _rounded_polynomial(trial: Trial) -> Polynomial | None:
    if (real := real_polynomial(trial.spectral.primal[0], trial.labels, trial.degree)) is None:
        return None
    system = GridSystem(trial.grid, trial.degree)
    tidy = len(trial.labels) <= _TIDY_POINTS
    return system.rounded_polynomial(
        real[system.places] * rounding_scale(system.width), Finder.SPECTRAL, trial.budget, tidy
    )


def _rounded_witness(trial: Trial) -> Witness | None:
    weights = whole_witness(trial.spectral.dual[0], trial.labels, trial.degree)
    if weights is None or weights.min() < 1 or weights.max() * len(weights) ** 0.5 >= FLOAT_EXACT:
        return None
    return Witness(trial.degree, np.arange(len(weights)), weights.astype(np.int64), method=Finder.SPECTRAL)


def heaviest_differences(labels: Ints, weights: Floats) -> list[Xor]:
    """The difference along each variable. Those that hold most of the points' weights come first."""
    found = []
    for variable in range(len(labels).bit_length() - 1):
        low, high = halves(labels, variable)
        rest = (low * (low == -high)).ravel()
        on_edges = np.minimum(*halves(weights, variable)).ravel()
        found.append((min(on_edges @ (rest > 0), on_edges @ (rest < 0)), Xor(rest, variable)))
    return [minor for _, minor in sorted(found, key=lambda entry: -entry[0])]


def most_promising(minors: Sequence[Minor], degree: int, budget: Budget) -> tuple[Minor, SpectralSearch] | None:
    """Of minors of one kind, the likeliest to give a witness against this degree; None if all are separable.

    The spectral search runs on all at once, and drops each for which it finds a polynomial. The winner
    comes with its search, which can go on from there.
    """
    race = SpectralSearch(np.stack([minor.rest for minor in minors]), degree - minors[0].gain)
    while minors:
        budget.check()
        separated, refuted = race.step()
        if refuted.any():
            return _winner(minors, race, int(refuted.argmax()))
        if separated.any():
            race.keep(np.flatnonzero(~separated))
            minors = list(compress(minors, ~separated))
        elif race.steps % 8 == 0:
            residuals = race.residuals()
            if residuals.min() < SMALL_RESIDUAL or race.steps >= _RACE_STEPS:
                return _winner(minors, race, int(residuals.argmin()))
    return None


def _winner(minors: Sequence[Minor], race: SpectralSearch, row: int) -> tuple[Minor, SpectralSearch]:
    race.keep(np.array([row]))
    race.step()
    return minors[row], race
