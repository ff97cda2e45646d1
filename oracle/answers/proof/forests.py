"""Forests of pairs of axes, which are the structures that tree-augmented naive Bayes can have."""

from collections.abc import Iterable
from typing import TypeAlias

from oracle.base.limits import Budget

Pair: TypeAlias = tuple[int, int]


def trees_of(pairs: Iterable[Pair]) -> dict[int, int] | None:
    """For each axis in a pair, a name for its tree; or None if the pairs close a cycle."""
    tree: dict[int, int] = {}
    for first, second in pairs:
        old, new = tree.setdefault(first, first), tree.setdefault(second, second)
        if old == new:
            return None
        tree = {axis: new if name == old else name for axis, name in tree.items()}
    return tree


def forest_meeting(sets: Iterable[Iterable[Pair]], budget: Budget) -> tuple[Pair, ...] | None:
    """A forest with a pair from each set, by an exhaustive search that branches on the tightest one."""
    stack: list[tuple[tuple[Pair, ...], list[frozenset[Pair]]]] = [((), list(map(frozenset, sets)))]
    while stack:
        budget.check()
        forest, unmet = stack.pop()
        if not unmet:
            return forest
        tree = trees_of(forest) or {}
        closing = {(a, b) for a, b in frozenset().union(*unmet) if tree.get(a, a) == tree.get(b, b)}
        unmet = [pairs - closing for pairs in unmet]
        tightest = min(unmet, key=len)
        for pair in sorted(tightest):
            stack.append(((*forest, pair), [pairs for pairs in unmet if pair not in pairs]))
            unmet = [pairs - {pair} for pairs in unmet]  # the branch above covers every forest with it
    return None
