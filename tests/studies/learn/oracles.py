"""Naive Bayes straight from the paper's definitions, in fractions, sharing no code with the library."""

import math
from fractions import Fraction

import numpy as np

from oracle.concepts.truth_table import TruthTable, default_variables


def cube(n):
    return np.arange(1 << n)[:, None] >> np.arange(n) & 1


def table_of(positive):
    n = len(positive).bit_length() - 1
    return TruthTable(np.where(positive, 1, -1).astype(np.int8), default_variables(n))


def index_of(point):
    return int(point[::-1], 2)


def learned_signs(examples, points):
    """The sign of the log-odds at each point: under the Bayesian rule, then under the classical."""
    n, odds, sizes = points.shape[1], [], []
    for label in (0, 1):
        own = [(point, count) for point, mark, count in examples if mark == label]
        size = sum(count for _, count in own)
        ones = np.array([sum(count for point, count in own if point[i] == "1") for i in range(n)], object)
        odds.append(np.where(points, ones, size - ones).prod(axis=1))
        sizes.append(size)
    return [np.sign(odds[1] * sizes[0] ** power - odds[0] * sizes[1] ** power) for power in (n - 1, n)]


def teaches(examples, points, positive):
    return all((signs == np.where(positive, 1, -1)).all() for signs in learned_signs(examples, points))


def is_noise_free(examples, positive):
    return all(count > 0 and label == positive[index_of(point)] for point, label, count in examples)


def likelihood(rows, point, sizes, smoothing=0):
    """P(point) under naive Bayes fitted to one class's rows."""
    return math.prod(
        Fraction(sum(row[i] == value for row in rows) + smoothing, len(rows) + smoothing * size)
        for i, (value, size) in enumerate(zip(point, sizes, strict=True))
    )
