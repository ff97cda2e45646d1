"""Lists every cut of every node of a netlist, as a truth table.

A *cut* of a node is a set of signals, its *leaves*, that every path from an input to the node passes through.
A mapper may replace the logic between the leaves and the node by one gate, and that can be a threshold gate if
the cut's function has degree 1. A node's cuts are unions of a cut of each of its inputs, where a signal also
counts as a cut of itself. A cut that contains another is left out.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from itertools import product
from operator import and_, or_, xor
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from oracle.base.errors import InputError
from oracle.base.variants import variants
from oracle.base.wording import count, quote
from oracle.concepts.formats.netlist.netlist import Logic, Netlist, Node
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, TruthTable

_MOST_PAIRS = 20_000_000
"""How many pairs of cuts one step may compare, which takes a second or two."""
_FEW_PAIRS = 100
_CACHED = 1 << 16

_log = logging.getLogger(__name__)


_Cut: TypeAlias = tuple[tuple[int, ...], int]
"""The leaves in increasing order, and a table whose bit x is the node's value at point x."""


def cut_concepts(netlist: Netlist, size: int, name: str) -> Iterator[TruthTable]:
    """The cuts of up to `size` leaves, node by node, the smallest first. The variables are the leaves."""
    notes = (*netlist.notes, "a node as a function of one of its cuts")
    concept = variants(TruthTable(_labels(0, 0), (), notes=notes), "labels", "variables", "name")
    name_of, uncut = netlist.names.__getitem__, 0
    for signal, cuts in _cuts_by_node(netlist, size):
        prefix = f"{name}:{name_of(signal)}:cut"
        uncut += not cuts
        for number, (leaves, table) in enumerate(cuts, 1):
            yield concept(_labels(table, len(leaves)), tuple(map(name_of, leaves)), f"{prefix}{number}")
    if uncut:
        _log.warning(
            "%s: no cut of up to %s was found for %s", name, count(size, "input"), count(uncut, "node")
        )


def _cuts_by_node(netlist: Netlist, size: int) -> Iterator[tuple[int, list[_Cut]]]:
    """A node's cuts are kept only until its last reader has been through. A constant is never a leaf."""
    readers = Counter(source for node in netlist.nodes.values() for source in node.inputs)
    kept: dict[int, list[_Cut]] = {}
    for signal, node in netlist.nodes.items():
        choices = [kept.get(source) or [_itself(source)] for source in node.inputs]
        cuts = sorted(_cuts(node, choices, size, netlist.names[signal]), key=lambda c: (len(c[0]), c[0]))
        if readers[signal]:
            kept[signal] = cuts if any(not leaves for leaves, _ in cuts[:1]) else [_itself(signal), *cuts]
        for source in node.inputs:
            readers[source] -= 1
            if not readers[source]:
                kept.pop(source, None)
        if node.inputs:
            yield signal, cuts


def _itself(signal: int) -> _Cut:
    return (signal,), 0b10


def _cuts(node: Node, choices: list[list[_Cut]], size: int, name: str) -> Iterator[_Cut]:
    """`choices` holds the cuts of each input. A set of leaves is a bit mask over the signals in them."""
    signals = {leaf for cuts in choices for leaves, _ in cuts for leaf in leaves}
    bit_of = {signal: 1 << i for i, signal in enumerate(signals)}.__getitem__
    unions: dict[int, tuple[_Cut, ...]] = {0: ()}
    for cuts in choices:
        _check_work(len(unions) * len(cuts), name)
        masks, so_far = [sum(map(bit_of, leaves)) for leaves, _ in cuts], list(unions)
        unions = {
            union: (*unions[so_far[i]], cuts[j])
            for i, j in _promising_pairs(so_far, masks, size)
            if (union := so_far[i] | masks[j]).bit_count() <= size
        }
        _check_work(len(unions) ** 2 // 16, name)
        unions = {union: unions[union] for union in _minimal(list(unions))}
    for parts in unions.values():
        leaves = tuple(sorted({leaf for own, _ in parts for leaf in own}))
        place, n = leaves.index, len(leaves)
        inputs = tuple([_spread(table, tuple(map(place, own)), n) for own, table in parts])
        yield leaves, _apply(node.logic, inputs, n)


def _promising_pairs(first: list[int], second: list[int], size: int) -> Iterable[tuple[int, int]]:
    """The positions of two sets whose union may be small enough. NumPy rules out most, by 64 of their bits."""
    if len(first) * len(second) < _FEW_PAIRS:
        return product(range(len(first)), range(len(second)))
    a, b = (np.array([_folded(mask) for mask in masks], np.uint64) for masks in (first, second))
    rows, columns = np.nonzero(np.bitwise_count(a[:, None] | b) <= size)
    return zip(rows.tolist(), columns.tolist(), strict=True)


def _folded(mask: int) -> int:
    """Bit i moves to bit i mod 64, so a union of folded sets is never larger than that of the sets."""
    while mask >> 64:
        mask = mask >> 64 | mask & 0xFFFF_FFFF_FFFF_FFFF
    return mask


def _check_work(pairs: int, name: str) -> None:
    if pairs > _MOST_PAIRS:
        raise InputError(f"the node {quote(name)} has too many cuts to list; ask for smaller ones")


def _minimal(masks: list[int]) -> list[int]:
    """The sets that contain no other."""
    kept: list[int] = []
    for size in sorted(set(map(int.bit_count, masks))):
        kept += [mask for mask in masks if mask.bit_count() == size and mask not in map(mask.__or__, kept)]
    return kept


@lru_cache(_CACHED)
def _spread(table: int, places: tuple[int, ...], n: int) -> int:
    """The same function on n variables, of which its own are those at `places`."""
    own_points = _points(n)[:, places] @ (1 << np.arange(len(places)))
    bits = np.packbits(_labels(table, len(places))[own_points] == POSITIVE, bitorder="little")
    return int.from_bytes(bits.tobytes(), "little")


@lru_cache(_CACHED)
def _apply(logic: Logic, inputs: tuple[int, ...], n: int) -> int:
    true = (1 << (1 << n)) - 1

    def conjunction(cube: str) -> int:
        marked = zip(inputs, cube, strict=True)
        return reduce(and_, (x if mark == "1" else ~x for x, mark in marked if mark != "-"), true)

    value = reduce(xor, inputs, 0) if logic.cubes is None else reduce(or_, map(conjunction, logic.cubes), 0)
    return value ^ true if logic.negated else value


@lru_cache(_CACHED)
def _labels(table: int, n: int) -> NDArray[np.int8]:
    """Read-only, since all cuts with one function share the array."""
    packed = np.frombuffer(table.to_bytes((1 << n) // 8 + 1, "little"), np.uint8)
    bits = np.unpackbits(packed, count=1 << n, bitorder="little")
    labels = np.array([NEGATIVE, POSITIVE], np.int8)[bits]
    labels.flags.writeable = False
    return labels


@cache
def _points(n: int) -> NDArray[np.int64]:
    return np.arange(1 << n)[:, None] >> np.arange(n) & 1
