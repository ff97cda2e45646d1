"""Cover's count: how likely random labels are to be fitted by as many terms as an answer's."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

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
