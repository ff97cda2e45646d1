"""Counts the Boolean functions of n variables by degree: all of them by NPN class, or a random sample."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from oracle.answers.answer import Answer
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.batch.npn import npn_classes
from oracle.concepts.truth_table import TruthTable, check_listable, default_variables, unpack_points
from oracle.report.lines import Item, Saved

MOST_VARIABLES = 5

CONFIDENCE = 0.95

_BLOCK = 4096


@dataclass(frozen=True, slots=True)
class Counts:
    """Counts by degree from 0 to n, and of the functions that a limit left `undecided`.

    A sample has no `classes`.
    """

    functions: list[int]
    classes: list[int] | None
    undecided: int

    @property
    def total(self) -> int:
        return sum(self.functions) + self.undecided

    def intervals(self) -> list[tuple[float, float]]:
        """Clopper–Pearson intervals for each degree's share. An undecided function may have any degree."""
        from scipy.special import betaincinv

        tail, total = (1 - CONFIDENCE) / 2, self.total

        def lowest(hits: int) -> float:
            return float(betaincinv(hits, total - hits + 1, tail)) if hits else 0.0

        return [(lowest(hits), 1 - lowest(total - hits - self.undecided)) for hits in self.functions]


class NpnClasses:
    """Every function of n variables, through the least member of each NPN class."""

    def __init__(self, n: int) -> None:
        if n > MOST_VARIABLES:
            raise InputError(
                f"above {MOST_VARIABLES} variables there are too many classes to list; "
                "estimate the shares with --sample 10000"
            )
        self._n = n
        self._members, self._sizes = npn_classes(n)

    def __len__(self) -> int:
        return len(self._members)

    def __iter__(self) -> Iterator[TruthTable]:
        """Yield the least member of each class, named by its truth table."""
        variables, points = default_variables(self._n), 1 << self._n
        spelling = f"0x{{:0{points // 4}x}}" if points >= 4 else f"{{:0{points}b}}"
        for start in range(0, len(self), _BLOCK):
            members = self._members[start : start + _BLOCK]
            labels = (2 * unpack_points(members, points) - 1).astype(np.int8)
            for member, row in zip(members.tolist(), labels, strict=True):
                yield TruthTable(row, variables, spelling.format(member))

    def counts(self, degrees: Ints) -> Counts:
        functions = [int(self._sizes[degrees == k].sum()) for k in range(self._n + 1)]
        return Counts(functions, _by_degree(degrees, self._n), int(self._sizes[degrees < 0].sum()))


class RandomFunctions:
    """Functions of n variables drawn uniformly and independently."""

    def __init__(self, n: int, size: int, seed: int) -> None:
        check_listable(n)
        self._n, self._size, self._seed = n, size, seed

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[TruthTable]:
        source, variables, points = random.Random(self._seed), default_variables(self._n), 1 << self._n
        rows = max(1, 16 * _BLOCK // points)
        for start in range(0, self._size, rows):
            bits = np.unpackbits(np.frombuffer(source.randbytes(rows * points // 8), np.uint8))
            labels = (2 * bits.view(np.int8) - 1).reshape(rows, points)
            for number, row in enumerate(labels[: self._size - start], start):
                yield TruthTable(row, variables, f"sample:{number}")

    def counts(self, degrees: Ints) -> Counts:
        return Counts(_by_degree(degrees, self._n), None, int((degrees < 0).sum()))


def degrees_of(answers: Iterable[Answer | Saved]) -> Ints:
    """Return the degree of each answer, or −1 if it has none."""
    return np.fromiter((-1 if answer.degree is None else answer.degree for answer in answers), np.int8)


def render_degrees(_: Sequence[Item], answers: Sequence[Answer]) -> Ints:
    return degrees_of(answers)


def _by_degree(degrees: Ints, n: int) -> list[int]:
    return [int((degrees == k).sum()) for k in range(n + 1)]
