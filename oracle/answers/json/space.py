"""Spaces, and the points and terms that they give meaning to, to and from JSON.

Each kind of space spells them its own way:

| space | a term | a point |
|---|---|---|
| Boolean | `[0, 2]` | `"101"` |
| table | `[{"column": "sky", "level": "grey"}, {"column": "heat", "power": 2}]` | a line's number |
| groups | `[1, 0, 2]`, the vector j | `[3, 0, 5]`, the vector c |
"""

from collections import Counter
from functools import cache, partial
from itertools import chain, groupby
from typing import Any

import numpy as np
from orjson import Fragment

from oracle.answers import validate
from oracle.answers.annotations import ExamplePair, Examples
from oracle.answers.json.records import read_record, register, write_changed
from oracle.answers.json.values import Field
from oracle.answers.schema import NO_SCOPE, Scope, plain_label
from oracle.base.arithmetic.integers import Ints, integers
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.concepts.reading import Lines, OwnLabels, Reading
from oracle.concepts.space import Column, Group, Space
from oracle.concepts.terms import Term, Terms, bits_of
from oracle.concepts.truth_table import is_point_text, pack_points, point_text

_TABULATED = 12
"""Terms and points on up to this many variables are looked up ready-made."""

_MOST_PLACES = 100_000
_HIGHEST_POWER = 10_000


def write_space(space: Space) -> dict[str, Any]:
    """What an answer needs beside `variables`."""
    if space.columns is not None:
        reading = {} if space.reading is None else {"reading": _write_reading(space.reading)}
        return {"columns": list(map(_write_column, space.columns))} | reading
    if space.groups is not None:
        return {"groups": [{"members": group.members, "negated": group.negated} for group in space.groups]}
    return {}


def _write_column(column: Column) -> dict[str, Any]:
    if column.numeric:
        return {"name": column.name, "places": column.places}
    written = {"name": column.name, "levels": column.levels}
    return written if column.indicates is None else written | {"indicates": column.indicates}


def read_space(answer: Field) -> Space:
    variables = answer["variables"].texts()
    if "columns" in answer:
        if "groups" in answer:
            answer["groups"].refuse("cannot be given for a table")
        columns, reading = answer.each("columns", _read_column), answer.optional("reading", _read_reading)
        return answer.passing(validate.table_space, variables, columns, reading)
    if "groups" in answer:
        groups = answer.each("groups", partial(_read_group, Scope(Space(variables))))
        return answer.passing(validate.grouped_space, variables, groups)
    return Space(variables)


def _read_column(field: Field) -> Column:
    if "levels" not in field:
        return Column(field["name"].text(), places=field["places"].index(_MOST_PLACES))
    levels = field["levels"].texts()
    if not levels or len(set(levels)) < len(levels):
        field["levels"].expected("one or more distinct levels")
    return Column(field["name"].text(), levels, indicates=field.optional("indicates", Field.text))


def _read_group(scope: Scope, field: Field) -> Group:
    group = Group(field.each("members", Field.index), field.each("negated", Field.index))
    return field.passing(validate.group, group, scope)


def write_terms(space: Space, terms: Terms) -> object:
    if space.columns is not None:
        return [_write_table_term(space, space.columns, term) for term in terms]
    if space.groups is not None:
        return [[term.count(group) for group in range(len(space.groups))] for term in terms]
    n = len(space.variables)
    if n > TRUTH_TABLE_VARIABLES:
        return list(terms)
    masks = terms.masks()
    texts = _term_texts(min(n, _TABULATED))
    if n <= _TABULATED:
        spelt = [texts[mask] for mask in masks.tolist()]
    else:
        low, high = masks & (1 << _TABULATED) - 1, masks >> _TABULATED
        halves = np.array(texts, object)[low], _term_endings()[(low > 0).astype(int), high]
        spelt = np.add(*halves).tolist()
    return Fragment(f"[[{'],['.join(spelt)}]]" if spelt else "[]")


@cache
def _term_texts(n: int) -> list[str]:
    return [",".join(map(str, bits_of(mask))) for mask in range(1 << n)]


@cache
def _term_endings() -> Ints:
    """The high half of each mask: in row 0 on its own, in row 1 after a low half."""
    endings = ["".join(f",{i + _TABULATED}" for i in bits_of(mask)) for mask in range(1 << _TABULATED)]
    return np.array([[ending[1:] for ending in endings], endings], object)


def _write_table_term(space: Space, columns: tuple[Column, ...], term: Term) -> list[dict[str, Any]]:
    return [
        {"column": columns[axis].name, "power": len(list(run))}
        if level is None
        else {"column": columns[axis].name, "level": columns[axis].levels[level]}
        for (axis, level), run in groupby(term, space.factors.__getitem__)
    ]


def read_terms(space: Space, field: Field) -> Terms:
    if space.columns is not None:
        factors = {
            (space.variables[axis], None if level is None else space.columns[axis].levels[level]): factor
            for factor, (axis, level) in enumerate(space.factors)
        }
        return Terms(_checked(space, _read_table_term(factors, term), term) for term in field.entries())
    if space.grouped:
        return Terms(
            tuple(Counter(dict(enumerate(_read_counts(space, term)))).elements()) for term in field.entries()
        )
    n = len(space.variables)
    if n <= TRUTH_TABLE_VARIABLES and (masks := _masks_if_sound(field.raw_entries(), n)) is not None:
        return Terms.from_masks(masks)
    return Terms(_checked(space, [i.index(n) for i in term.entries()], term) for term in field.entries())


def _masks_if_sound(terms: list[Any], n: int) -> Ints | None:
    """The quick way to read millions of terms. On a fault the slow way follows, and names it."""
    if not set(map(type, terms)) <= {list}:
        return None
    factors = list(chain.from_iterable(terms))
    if not (set(map(type, factors)) <= {int} and set(factors) <= set(range(n))):
        return None
    lengths = np.fromiter(map(len, terms), np.int64, len(terms))
    sums = np.concatenate([[0], np.cumsum(1 << np.array(factors, np.int64))])
    masks = np.diff(sums[np.cumsum(lengths)], prepend=0)
    return masks if (np.bitwise_count(masks) == lengths).all() else None


def _read_table_term(factors: dict[tuple[str, str | None], int], term: Field) -> list[int]:
    found: list[int] = []
    for part in term.entries():
        factor = factors.get((part["column"].text(), part.optional("level", Field.text)))
        if factor is None:
            part.expected("a numeric column, or a column and one of its levels after the first")
        if factor in found:
            term.refuse("uses a variable twice")
        power = part["power"].index(_HIGHEST_POWER) if "power" in part else 1
        found += [factor] * (power or part["power"].expected("at least 1"))
    return found


def _checked(space: Space, factors: list[int], field: Field) -> Term:
    term = tuple(sorted(factors))
    return term if space.holds(term) else field.refuse("uses a variable twice")


def _read_counts(space: Space, field: Field) -> list[int]:
    return [count.index(size) for count, size in zip(field.entries(len(space.sizes)), space.sizes, strict=True)]


def write_points(space: Space, points: Ints) -> object:
    if not space.boolean:
        return points.tolist()
    n = len(space.variables)
    if n <= _TABULATED:
        texts = _point_texts(n)
        return [texts[point] for point in points.tolist()]
    if n > TRUTH_TABLE_VARIABLES:
        return [point_text(point, n) for point in points.tolist()]
    bits = np.unpackbits(points.astype("<u4").view(np.uint8).reshape(-1, 4), axis=1, count=n, bitorder="little")
    characters = np.tile(np.frombuffer(f'"{"0" * n}",'.encode(), np.uint8), (len(points), 1))
    characters[:, 1:-2] += bits
    return Fragment(b"[%b]" % characters.ravel()[:-1].tobytes())


@cache
def _point_texts(n: int) -> list[str]:
    return [point_text(point, n) for point in range(1 << n)]


def read_points(space: Space, field: Field) -> Ints:
    if space.tabular:
        return integers(line.index(2**62) for line in field.entries())
    if space.groups is not None:
        counts = [_read_counts(space, point) for point in field.entries()]
        return np.array(counts, np.int64).reshape(len(counts), len(space.groups))
    n, texts = len(space.variables), field.texts()
    bits = np.frombuffer("".join(texts).encode(), np.uint8) - ord("0")
    if not set(map(len, texts)) <= {n} or (bits > 1).any():
        faulty = next(point for point in field.entries() if not is_point_text(point.value, n))
        faulty.expected(f"{n} characters, each 0 or 1")
    return pack_points(bits.reshape(len(texts), n))


def write_examples(space: Space, examples: tuple[int, ...]) -> object:
    """Lines of a table, or whole Boolean points even where the proof is by groups."""
    return write_points(space.ungrouped, integers(examples))


def read_examples(space: Space, field: Field) -> tuple[int, ...]:
    return tuple(read_points(space.ungrouped, field).tolist())


def _read_example_pair(field: Field, scope: Scope) -> tuple[int, ...]:
    field.raw_entries(2)
    return read_examples(scope.space, field)


def _write_reading(reading: Reading) -> dict[str, Any]:
    return {"target": reading.target} | write_changed(reading, NO_SCOPE)


def _read_reading(field: Field) -> Reading:
    return read_record(Reading, field, NO_SCOPE)


def _read_label(pair: Field) -> tuple[str, Any]:
    name, label = pair.entries(2)
    return name.text(), label.value if isinstance(label.value, str | int | float) else label.expected("a label")


register(
    Examples,
    lambda examples, scope: write_examples(scope.space, examples),
    lambda field, scope: read_examples(scope.space, field),
)
register(ExamplePair, lambda pair, scope: write_examples(scope.space, pair), _read_example_pair)
register(Lines, lambda lines, _: lines, lambda field, _: tuple(map(Field.index, field.entries())))
register(
    OwnLabels,
    lambda labels, _: [(name, plain_label(name, label)) for name, label in labels],
    lambda field, _: tuple(map(_read_label, field.entries())),
)
