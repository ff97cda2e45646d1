"""Whether a degree is more than memory: by Cover's count, by shuffled labels, and by held-out errors."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from oracle.answers.annotations import BigInt

LIKELY = 0.05
"""From this probability on, a fit is called no better than chance."""


@dataclass(frozen=True, slots=True)
class Chance:
    """Cover's count for one answer. It is a guide to reading the answer, and no part of its proof.

    Attributes:
        rows: how many distinct rows or labelled points there are.
        terms: how many of the terms that the polynomial could use are independent on those rows.
        terms_is_bound: the rank was not worked out, so `terms` and `probability` are upper bounds.
        probability: that so many terms fit random labels.
        uneven: there are over two classes, or one has over two thirds of the rows. Such labels can be
            easier to fit than a fair coin's.
    """

    rows: int
    terms: int
    terms_is_bound: bool
    probability: float
    uneven: bool

    @classmethod
    def of(cls, class_sizes: list[int], terms: int, terms_is_bound: bool) -> Chance:
        rows, classes = sum(class_sizes), sum(map(bool, class_sizes))
        terms, uneven = min(terms, rows), classes > 2 or 3 * max(class_sizes) > 2 * rows
        return cls(rows, terms, terms_is_bound, cover_probability(rows, terms), uneven)

    @property
    def likely(self) -> bool:
        """Whether random labels would often be fitted too, so that the fit is no better than chance."""
        return self.probability >= LIKELY


def cover_probability(rows: int, terms: int) -> float:
    """That so many independent terms separate so many points in general position, labelled by a fair coin.

    Cover (1965) shows it to be P(Binomial(rows − 1, ½) < terms), which passes ½ at rows = 2 · terms. It is
    rounded to six significant digits, so that machines agree on it.
    """
    if terms >= rows:
        return 1.0
    heads = np.arange(1, terms)
    log_binomials = np.append(0, np.cumsum(np.log((rows - heads) / heads)))
    return float(f"{np.exp(log_binomials - (rows - 1) * math.log(2)).sum():.6g}")


@dataclass(frozen=True, slots=True)
class DegreeRange:
    """Proved bounds on a least degree. They are equal unless a limit was reached."""

    lower: int
    upper: int | None


@dataclass(frozen=True, slots=True)
class Shuffles:
    """The least degree with the `actual` labels, and with each shuffle of them among the distinct examples.

    Of equal rows with different labels, the commonest label is taken.
    """

    actual: DegreeRange
    shuffled: tuple[DegreeRange, ...] = ()

    @property
    def higher(self) -> int:
        """How many shuffles are proved to need a higher degree than the actual labels."""
        upper = self.actual.upper
        return 0 if upper is None else sum(each.lower > upper for each in self.shuffled)

    @property
    def no_higher(self) -> int:
        """How many are proved not to."""
        return sum(each.upper is not None and each.upper <= self.actual.lower for each in self.shuffled)


@dataclass(frozen=True, slots=True)
class OrderFit:
    """How a regularised classifier of one order does.

    Attributes:
        parameters: a weight for each term up to that order, in each class but one.
        training_errors: when it is fitted to all the examples.
        held_out_errors: summed over the folds, each predicted by a fit to the others.
        standard_error: of that sum.
    """

    order: int
    parameters: BigInt
    training_errors: BigInt
    held_out_errors: BigInt
    standard_error: float


@dataclass(frozen=True, slots=True)
class CrossValidation:
    """Regularised classifiers of each order from 0, on so many `examples` in so many `folds`.

    `order_to_use` is the lowest whose held-out errors are within one standard error of the fewest.
    """

    folds: int
    examples: BigInt
    order_to_use: int
    fits: tuple[OrderFit, ...] = ()
