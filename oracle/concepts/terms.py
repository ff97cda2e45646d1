"""Sequences of terms. A term is a sorted tuple of factor numbers; `Space` says what a factor is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TypeAlias, overload

import numpy as np

from oracle.base.arithmetic.integers import Ints

Term: TypeAlias = tuple[int, ...]


def bits_of(mask: int) -> Term:
    """The positions of the ones."""
    return tuple(i for i in range(mask.bit_length()) if mask >> i & 1)


def in_order(terms: Iterable[Term]) -> list[Term]:
    """Lower degrees first, and within a degree by their factors."""
    return sorted(terms, key=lambda term: (len(term), term))


@cache
def _halves() -> tuple[list[Term], list[Term]]:
    low = [bits_of(mask) for mask in range(1 << 12)]
    return low, [tuple(i + 12 for i in term) for term in low]


class Terms(Sequence[Term]):
    """An immutable sequence of terms.

    A polynomial on a truth table can have millions, so those are held as bit masks in one array.
    """

    __slots__ = ("_held",)

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self._held: tuple[Term, ...] | Ints = tuple(terms)

    @classmethod
    def from_masks(cls, masks: Ints) -> Terms:
        """Products of up to 24 variables: bit i of a mask stands for variable i."""
        terms = cls()
        terms._held = masks
        return terms

    def masks(self) -> Ints:
        """The inverse of `from_masks`."""
        if isinstance(self._held, tuple):
            return np.array([sum(1 << i for i in set(term)) for term in self._held], np.int64)
        return self._held

    def degrees(self) -> Ints:
        """The number of factors in each term."""
        if isinstance(self._held, tuple):
            return np.array([len(term) for term in self._held], np.int64)
        return np.asarray(np.bitwise_count(self._held))

    @property
    def degree(self) -> int:
        if isinstance(self._held, tuple):
            return max(map(len, self._held), default=0)
        return int(self.degrees().max(initial=0))

    def fit_cube(self, n: int) -> bool:
        """Whether every term is a sorted product of distinct variables below n."""
        if isinstance(self._held, tuple):
            return all(a < b for term in self._held for a, b in zip((-1, *term), (*term, n), strict=True))
        return not (self._held >> n).any()

    def distinct(self) -> bool:
        if isinstance(self._held, tuple):
            return len(set(self._held)) == len(self._held)
        ordered = np.sort(self._held)
        return not (ordered[1:] == ordered[:-1]).any()

    def select(self, indices: Ints) -> Terms:
        if isinstance(self._held, tuple):
            return Terms(self._held[i] for i in indices.tolist())
        return Terms.from_masks(self._held[indices])

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Iterator[Term]:
        if isinstance(self._held, tuple):
            return iter(self._held)
        if len(self._held) < 1000:
            return map(bits_of, self._held.tolist())
        low, high = _halves()
        return (low[mask & 4095] + high[mask >> 12] for mask in self._held.tolist())

    @overload
    def __getitem__(self, index: int) -> Term: ...
    @overload
    def __getitem__(self, index: slice) -> Terms: ...
    def __getitem__(self, index: int | slice) -> Term | Terms:
        if isinstance(index, slice):
            return self.select(np.arange(len(self))[index])
        return self._held[index] if isinstance(self._held, tuple) else bits_of(int(self._held[index]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"Terms({list(self)})" if len(self) <= 32 else f"<{len(self):,} terms of degree {self.degree}>"
