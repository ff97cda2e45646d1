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
from itertools import accumulate, pairwise, repeat
from operator import and_, or_, xor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.base.errors import InputError
from oracle.base.variants import variants
from oracle.base.wording import count, quote
from oracle.concepts.formats.netlist.netlist import Logic, Netlist, Node
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, TruthTable

_MOST_PAIRS = 20_000_000
"""How many pairs of cuts one step may compare, which takes a second or two."""
_ROWS_AT_ONCE = 512
_CACHED = 1 << 16

_log = logging.getLogger(__name__)


class _Cuts(NamedTuple):
    """The cuts of one node, with a row of `leaves` for each.

    Attributes:
        signals: those that the columns of `leaves` stand for, in increasing order.
        leaves: 1 where the signal is a leaf of the cut. They are floats so that BLAS can count common leaves.
        tables: bit x of each is the node's value at point x of the cut's leaves.
    """

    signals: Ints
    leaves: Floats
    tables: list[int]


def cut_concepts(netlist: Netlist, size: int, name: str) -> Iterator[TruthTable]:
    """The cuts of up to `size` leaves, node by node, the smallest first. The variables are the leaves."""
    notes = (*netlist.notes, "a node as a function of one of its cuts")
    concept = variants(TruthTable(_labels(0, 0), (), notes=notes), "labels", "variables", "name")
    names, uncut = np.array(netlist.names, object), 0
    for signal, cuts, sizes in _cuts_by_node(netlist, size):
        prefix = f"{name}:{netlist.names[signal]}:cut"
        uncut += not sizes
        leaves = tuple(names[cuts.signals[cuts.leaves.nonzero()[1]]].tolist())
        variables = [leaves[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
        numbered = [f"{prefix}{number}" for number in range(1, len(sizes) + 1)]
        yield from map(concept, map(_labels, cuts.tables, sizes), variables, numbered)
    if uncut:
        _log.warning(
            "%s: no cut of up to %s was found for %s", name, count(size, "input"), count(uncut, "node")
        )


def _cuts_by_node(netlist: Netlist, size: int) -> Iterator[tuple[int, _Cuts, list[int]]]:
    """Each node with its cuts and their sizes.

    A node's cuts are kept only until its last reader has been through. A constant is never a leaf.
    """
    readers = Counter(source for node in netlist.nodes.values() for source in node.inputs)
    kept: dict[int, _Cuts] = {}
    for signal, node in netlist.nodes.items():
        choices = [kept.get(source) or _with_itself(source, _NO_CUTS) for source in node.inputs]
        cuts, sizes = _cuts(node, choices, size, netlist.names[signal])
        if readers[signal]:
            kept[signal] = cuts if sizes == [0] else _with_itself(signal, cuts)
        for source in node.inputs:
            readers[source] -= 1
            if not readers[source]:
                kept.pop(source, None)
        if node.inputs:
            yield signal, cuts, sizes


_NO_CUTS = _Cuts(np.zeros(0, np.int64), np.zeros((0, 0), np.float32), [])


def _with_itself(signal: int, cuts: _Cuts) -> _Cuts:
    """The signal as a cut of itself, and then its other cuts. It comes after all their leaves."""
    used = np.flatnonzero(cuts.leaves.any(axis=0))
    leaves = np.zeros((len(cuts.tables) + 1, len(used) + 1), np.float32)
    leaves[0, -1], leaves[1:, :-1] = 1, cuts.leaves.take(used, axis=1)
    return _Cuts(np.concatenate([cuts.signals[used], [signal]]), leaves, [0b10, *cuts.tables])


def _cuts(node: Node, choices: list[_Cuts], size: int, name: str) -> tuple[_Cuts, list[int]]:
    """A node's cuts and their sizes, ordered by size and then by leaves. `choices` are its inputs' cuts."""
    signals = np.array(sorted({signal for cuts in choices for signal in cuts.signals.tolist()}), np.int64)
    parts = [np.zeros((len(cuts.tables), len(signals)), np.float32) for cuts in choices]
    for cuts, part in zip(choices, parts, strict=True):
        part[:, signals.searchsorted(cuts.signals)] = cuts.leaves
    unions = parts[0] if parts else np.zeros((1, 0), np.float32)
    chosen = [np.arange(len(unions))] if parts else []
    for part in parts[1:]:
        unions, left, right = _small_unions(unions, part, size, name)
        chosen = [*(rows[left] for rows in chosen), right]

    sizes = unions.sum(axis=1).astype(np.int64)
    order = np.lexsort([*np.packbits(unions == 0, axis=1).T[::-1], sizes])
    bits = np.ldexp(
        np.float32(0.5), unions.astype(np.int32).cumsum(axis=1, dtype=np.int32)
    )  # of each leaf, in its cut
    inputs: list[Iterable[int]] = []
    for cuts, part, rows in zip(choices, parts, chosen, strict=True):
        places = np.vecdot(part.take(rows, axis=0), bits)[order].astype(np.int64)
        inputs += [map(cuts.tables.__getitem__, rows[order].tolist()), places.tolist()]
    ordered = sizes[order].tolist()
    tables = list(map(_table, repeat(node.logic), ordered, *inputs))
    return _Cuts(signals, unions.take(order, axis=0), tables), ordered


def _small_unions(first: Floats, second: Floats, size: int, name: str) -> tuple[Floats, Ints, Ints]:
    """The unions of a row of each that have at most `size` leaves and contain no other; and those two rows.

    The smallest come first. Where several pairs have one union, the last pair is named.
    """
    _check_work(len(first) * len(second), name)
    sizes = ((1 - first) @ second.T + first.sum(axis=1, keepdims=True)).ravel()
    (pairs,) = (sizes <= size).nonzero()
    left, right = np.divmod(pairs, len(second))
    unions = np.maximum(first.take(left, axis=0), second.take(right, axis=0))
    packed = np.packbits(unions != 0, axis=1)
    keys = packed.view(f"V{packed.shape[1]}").ravel().tolist() if packed.size else [b""] * len(packed)
    rows = np.fromiter(dict(zip(keys, range(len(keys)), strict=True)).values(), np.int64)
    _check_work(len(rows) ** 2 // 16, name)
    rows = rows[sizes[pairs[rows]].argsort(kind="stable")]
    rows = rows[_is_minimal(unions.take(rows, axis=0))]
    return unions.take(rows, axis=0), left[rows], right[rows]


def _is_minimal(sets: Floats) -> Bools:
    """Which of these distinct sets contain no other. They are in order of size."""
    minimal = np.empty(len(sets), bool)
    for start in range(0, len(sets), _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        outside = (1 - sets[start:end]) @ sets[:end].T
        minimal[start:end] = outside.argmin(axis=1) == np.arange(start, start + len(outside))
    return minimal


def _check_work(pairs: int, name: str) -> None:
    if pairs > _MOST_PAIRS:
        raise InputError(f"the node {quote(name)} has too many cuts to list; ask for smaller ones")


@lru_cache(_CACHED)
def _spread(table: int, places: int, n: int) -> int:
    """The same function on n variables, of which its own are those in the bit mask `places`."""
    own = [place for place in range(n) if places >> place & 1]
    own_points = _points(n)[:, own] @ (1 << np.arange(len(own)))
    bits = np.packbits(_labels(table, len(own))[own_points] == POSITIVE, bitorder="little")
    return int.from_bytes(bits.tobytes(), "little")


@lru_cache(_CACHED)
def _table(logic: Logic, n: int, *parts: int) -> int:
    """A node's table on n leaves. `parts` are each input's table, followed by the mask of its own leaves."""
    inputs = list(map(_spread, parts[::2], parts[1::2], repeat(n)))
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
