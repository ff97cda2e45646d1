"""An upper bound from a decision list: "if this cube holds, say +; otherwise if that one holds, say −; …".

If no cube has more than k literals, the list is a polynomial of degree k: weigh each rule so that it outweighs
all later rules of the other class. Any cube on which the undecided points agree may come next, so taking such
cubes greedily finds a list whenever there is one (Rivest, 1987). The weights grow exponentially. That is
just where methods in floating point fail, as they do on many circuits and regulatory rules.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from operator import and_
from random import Random
from typing import Generic, Protocol, Self, TypeAlias, TypeVar

from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.concepts.terms import Term
from oracle.search.bounds import Bounds
from oracle.search.grid.counts import multiplied_out

Cube: TypeAlias = tuple[int, ...]
"""Literals that must all hold. Literal 2v + b says that variable v has the value b."""
Rule: TypeAlias = tuple[int, Cube]
"""A class, 0 or 1, for the points of a cube that no earlier rule has decided."""


class PointSet(Protocol):
    def __and__(self, other: Self, /) -> Self: ...

    def __or__(self, other: Self, /) -> Self: ...

    def __invert__(self) -> Self: ...


_Points = TypeVar("_Points", bound=PointSet)


@dataclass(frozen=True)
class Sets(Generic[_Points]):
    """A concept as sets of points, such as decision diagrams or the bits of a truth table.

    Attributes:
        classes: the negative points, and the positive ones.
        literals: the points at which each literal holds, for the variables that matter.
        example: values of the variables at one point of a set, with None for any value; None if it is empty.
        cost: about how many seconds one operation on sets takes.
    """

    classes: tuple[_Points, _Points]
    literals: dict[int, _Points]
    example: Callable[[_Points], Mapping[int, bool | None] | None]
    cost: float


class _OutOfWork(Exception):
    pass


@dataclass
class _Undecided(Generic[_Points]):
    """The points of one class that no rule has decided, with a sample of them as the bits of integers."""

    points: _Points
    sample: int = 0
    with_literal: dict[int, int] = field(default_factory=lambda: defaultdict(int))
    examples: list[list[int]] = field(default_factory=list)


def search_decision_list(sets: Sets[_Points], bounds: Bounds, seconds: float, budget: Budget) -> None:
    """Record the list whose longest cube is as short as can be, if that improves the upper bound.

    The search gives up after work that is estimated at so many `seconds`; the clock has no say in that.
    """
    most = len(sets.literals) // 2 if bounds.upper is None else bounds.upper - 1
    search, length = _Search(sets, seconds, budget), 1
    with suppress(_OutOfWork):
        while (default := search.only_class_left()) is None:
            if length > (most if bounds.asked is None else bounds.asked):
                return
            length = 1 if search.add_rules(length) else length + 1
        bounds.record(_as_polynomial(search.needed_rules(default)), Finder.DECISION_LIST)


class _Search(Generic[_Points]):
    """A cube is tried against a sample first, and against all points only if it excludes the sample."""

    def __init__(self, sets: Sets[_Points], seconds: float, budget: Budget) -> None:
        self._rules: list[tuple[Rule, _Points]] = []
        """Each with the points that it decides."""
        self._sets, self._seconds, self._budget, self._random = sets, seconds, budget, Random(0)
        self._classes = [_Undecided(points) for points in sets.classes]

    def only_class_left(self) -> int | None:
        empty = [self._sets.example(each.points) is None for each in self._classes]
        return 0 if empty[1] else 1 if empty[0] else None

    def add_rules(self, length: int) -> bool:
        """Add every rule of up to so many literals for one class, then the other. Says if there was any."""
        before = len(self._rules)
        for label in (0, 1):
            self._extend(label, (), length, frozenset())
        return len(self._rules) > before

    def needed_rules(self, default: int) -> list[Rule]:
        """The list from its end backwards, without the rules whose points the later ones get right anyway."""
        needed: list[Rule] = [(default, ())]
        # The points that the rules still to be looked at decide, and those of them that `needed` gets wrong.
        earlier = [whole & ~left.points for whole, left in zip(self._sets.classes, self._classes, strict=True)]
        wrong = [points & ~points if label == default else points for label, points in enumerate(earlier)]
        for (label, cube), decided in reversed(self._rules):
            self._budget.check()
            earlier[label] &= ~decided
            if self._sets.example(decided & wrong[label]) is not None:
                needed.append((label, cube))
                inside = reduce(and_, map(self._sets.literals.__getitem__, cube))
                wrong[label] &= ~inside
                wrong[1 - label] |= inside & earlier[1 - label]
        return needed

    def _extend(self, label: int, cube: Cube, room: int, barred: frozenset[int]) -> None:
        """Take a point of the other class in the cube. A rule needs a literal that excludes it: try each."""
        other = self._classes[1 - label]
        self._spend(1e-7 * len(self._sets.literals))
        inside = reduce(and_, map(other.with_literal.__getitem__, cube), other.sample)
        if not inside and not (inside := self._draw(other, cube)):
            self._add(label, cube)
            return
        if not room:
            return
        for literal in other.examples[inside.bit_length() - 1]:
            opposite = literal ^ 1
            if opposite not in barred and literal not in cube:
                if room > 1 or not inside & other.with_literal[opposite]:
                    self._extend(label, (*cube, opposite), room - 1, barred)
                barred = barred | {opposite} if room > 1 else barred

    def _draw(self, source: _Undecided[_Points], cube: Cube) -> int:
        """Add one of its points in the cube to the sample, and give its bit; 0 if there is none."""
        if (values := self._sets.example(self._within(cube, source.points))) is None:
            return 0
        point = [
            literal + (self._random.getrandbits(1) if (value := values[literal >> 1]) is None else value)
            for literal in self._sets.literals
            if not literal & 1
        ]
        bit = 1 << len(source.examples)
        source.examples.append(point)
        source.sample |= bit
        for literal in point:
            source.with_literal[literal] |= bit
        return bit

    def _add(self, label: int, cube: Cube) -> None:
        own = self._classes[label]
        if cube and self._sets.example(decided := self._within(cube, own.points)) is not None:
            self._rules.append(((label, cube), decided))
            own.points &= ~decided
            own.sample &= ~reduce(and_, map(own.with_literal.__getitem__, cube), own.sample)

    def _within(self, cube: Cube, points: _Points) -> _Points:
        self._spend(self._sets.cost * (1 + len(cube)))
        self._budget.check()
        return reduce(and_, [*map(self._sets.literals.__getitem__, cube), points])

    def _spend(self, seconds: float) -> None:
        self._seconds -= seconds
        if self._seconds < 0:
            raise _OutOfWork


def _as_polynomial(rules: list[Rule]) -> Polynomial:
    """Weigh the rules, given last first. Neighbours of one class share a power of 2, for a quick check."""
    weights: dict[Term, int] = defaultdict(int)
    totals = [0, 0]
    for label, run in groupby(rules, key=lambda rule: rule[0]):
        weight = 1 << totals[1 - label].bit_length()
        for _, cube in run:
            totals[label] += weight
            negated = {literal >> 1 for literal in cube if not literal & 1}
            for term, sign in multiplied_out(sorted(literal >> 1 for literal in cube), negated):
                weights[term] += sign * (weight if label else -weight)
    return Polynomial.of(weights)
