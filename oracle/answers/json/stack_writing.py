"""Writes a stack of answers as lines of JSON. Writing them singly would cost more than solving them.

The lines are those of `to_json`. One answer of each kind is written by it, with holes where the others differ.
What fills the holes is written for all rows at once.
"""

import re
from collections.abc import Sequence
from functools import cache
from operator import mod
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from oracle.answers.answer import Answer
from oracle.answers.json.answer import write_answer
from oracle.answers.json.values import json_line
from oracle.answers.stack import AnswerStack, numbered
from oracle.base.arithmetic.integers import Bools, Floats, Ints
from oracle.concepts.terms import bits_of
from oracle.concepts.truth_table import point_text

_HOLE = orjson.Fragment("\0")
_PROOF_HOLES = (
    ("polynomial", "terms", "[\0]"),
    ("polynomial", "weights", "[\0]"),
    ("witness", "points", "[\0]"),
    ("witness", "weights", "[\0]"),
    ("classifier", "terms", "[\0]"),
    ("classifier", "parameters", "[[\0],[\0]]"),
    ("classifier", "tables", "\0"),
)
"""In the order of a line. JSON text never holds a bare zero byte, so that can mark a hole."""
_CERTIFICATE_HOLES = (
    '[{"degree":1,"tree":[{"rows":[\0],"multipliers":[\0],"scale":\0}],"order":[\0],"examples":[\0]}]'
)
_PLAIN_NAMES = re.compile(r"[ !#-\[\]-~]*")
"""Printable ASCII that JSON does not escape."""


def stack_lines(stack: AnswerStack, names: Sequence[str]) -> list[str]:
    """`to_json` of each row's answer, under these names. The verdicts must be for one question and bound."""
    plain = _PLAIN_NAMES.fullmatch("".join(names))
    fillings: list[Sequence[str]] = [
        names if plain else [json_line(name)[1:-1] for name in names],
        _variable_texts(stack),
    ]
    by_verdict, _ = numbered(
        [(each.bounds, each.notes, each.chance, each.objective) for each in stack.verdicts]
    )
    kinds: list[Any] = list(map(by_verdict.__getitem__, stack.choices))
    if stack.polynomials is not None:
        fillings += [*_proof_texts(stack), *_certificate_texts(stack)]
        kinds = list(zip(kinds, *stack.finders, stack.orders, strict=True))
    examples = dict(zip(kinds, range(len(kinds)), strict=True))
    templates = {kind: _template(stack.answer(row, "")) for kind, row in examples.items()}
    return list(map(mod, map(templates.__getitem__, kinds), zip(*fillings, strict=True)))


def _variable_texts(stack: AnswerStack) -> list[str]:
    if stack.variables is None:
        texts = [json_line(verdict.variables) for verdict in stack.verdicts]
        return list(map(texts.__getitem__, stack.choices))
    return list(map(json_line, stack.variables))


def _template(answer: Answer) -> str:
    """The line, with `%s` for each filling. That of a part which the answer lacks is swallowed by `%.0s`."""
    data: dict[str, Any] = write_answer(answer) | {"name": orjson.Fragment('"\0"'), "variables": _HOLE}
    filled = [True, True]
    if answer.polynomial is not None or answer.witness is not None:
        for part, key, holes in _PROOF_HOLES:
            if present := key in data.get(part, ()):
                data[part][key] = orjson.Fragment(holes)
            filled += [present] * holes.count("\0")
        if answer.certificates:
            data["certificates"] = orjson.Fragment(_CERTIFICATE_HOLES)
        filled += [bool(answer.certificates)] * _CERTIFICATE_HOLES.count("\0")
    pieces = iter(json_line(data).replace("%", "%%").split("\0"))
    return "".join(next(pieces) + "%s" if hole else "%.0s" for hole in filled) + next(pieces)


def _proof_texts(stack: AnswerStack) -> list[Sequence[str]]:
    """For each of the `_PROOF_HOLES`, every row's text."""
    assert stack.masks is not None and stack.polynomials is not None and stack.witnesses is not None
    n, blank = len(stack.verdicts[0].variables), [""] * len(stack.choices)
    terms = _term_texts(n)[stack.masks]
    texts: list[Sequence[str]] = []
    for names, weights in ((terms, stack.polynomials), (_point_texts(n), stack.witnesses)):
        used = _not_empty(weights != 0)
        texts += [_chosen(names, used), _numbers(weights, used)]
    if stack.parameters is None or stack.log_tables is None:
        return [*texts, *[blank] * 4]
    used = _not_empty(stack.classifier_terms.copy())
    texts += [_chosen(terms, used), *(_numbers(stack.parameters[:, label], used) for label in (0, 1))]
    return [*texts, _tables(stack.log_tables) if min(stack.orders) <= 1 else blank]


def _certificate_texts(stack: AnswerStack) -> list[Sequence[str]]:
    """For each of the `_CERTIFICATE_HOLES`, every row's text."""
    if stack.certificates is None:
        return [[""] * len(stack.choices)] * _CERTIFICATE_HOLES.count("\0")
    orders, multipliers, scales = stack.certificates
    n, used = orders.shape[1], multipliers != 0
    examples = _not_empty(used[:, n - 1 :])
    # The examples that are used are numbered on from the order's steps.
    rows = np.hstack([used[:, : n - 1], np.arange(1 << n) < examples.sum(axis=1, keepdims=True)])
    return [
        _numbers(np.broadcast_to(np.arange(rows.shape[1]), rows.shape), rows),
        _numbers(multipliers, used),
        list(map(str, scales.tolist())),
        _numbers(orders + 1, np.ones(orders.shape, bool)),
        _chosen(_point_texts(n), examples),
    ]


def _not_empty(used: Bools) -> Bools:
    """A row that uses nothing has no hole to fill, but needs some text, to keep its place among the others."""
    used[:, 0] |= ~used.any(axis=1)
    return used


def _chosen(texts: NDArray[np.bytes_], used: Bools) -> list[str]:
    """For each row, the texts that it uses. Each ends with a comma, and is padded with zeros."""
    joined = bytearray(np.broadcast_to(texts, used.shape)[used].tobytes().translate(None, b"\0"))
    return _split(joined, used.dot(np.strings.str_len(texts)).cumsum() - 1)


def _numbers(values: Ints | Floats, used: Bools) -> list[str]:
    """For each row, the numbers that it uses."""
    joined = bytearray(orjson.dumps(values[used], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b",")
    commas = np.flatnonzero(np.frombuffer(joined, np.uint8) == ord(","))
    return _split(joined, commas[np.count_nonzero(used, axis=1).cumsum() - 1])


def _split(joined: bytearray, ends: Ints) -> list[str]:
    np.frombuffer(joined, np.uint8)[ends] = ord("\n")
    return joined.decode().split("\n")[:-1]


def _tables(logs: Floats) -> list[str]:
    n = logs.shape[1]
    both = np.stack([np.exp(logs), logs], axis=2)[:, :, :, :, None].reshape(-1, 2, 1, 2)
    texts = iter(orjson.dumps(both, option=orjson.OPT_SERIALIZE_NUMPY)[4:-4].decode().split("]]],[[["))
    template = (
        f"""[{",".join(['{"parent":null,"probabilities":[[[%s]]],"log_probabilities":[[[%s]]]}'] * n)}]"""
    )
    return [template % row for row in zip(*[texts] * (2 * n), strict=True)]


@cache
def _term_texts(n: int) -> NDArray[np.bytes_]:
    return np.array([json_line(bits_of(mask)) + "," for mask in range(1 << n)], np.bytes_)


@cache
def _point_texts(n: int) -> NDArray[np.bytes_]:
    return np.array([f'"{point_text(point, n)}",' for point in range(1 << n)], np.bytes_)
