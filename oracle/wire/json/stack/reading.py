"""Lines of JSON as stacks of answers, which can then be checked many at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import orjson

from oracle.answer.stack import MOST_VARIABLES, AnswerStack, masks_up_to
from oracle.arithmetic.integers import Ints
from oracle.concept.terms import bits_of
from oracle.concept.truth_table import point_text
from oracle.errors import InputError
from oracle.wire.json.answer import read_nested_answer
from oracle.wire.json.stack.writing import stack_lines
from oracle.wire.json.values import Field

_LONGEST_LINE = 150_000
_FEWEST_LINES = 4
"""Fewer are read as quickly one by one."""
_MALFORMED = (InputError, LookupError, TypeError, ValueError, OverflowError, AttributeError)


def read_stacks(lines: Sequence[str]) -> Iterator[tuple[dict[int, int], AnswerStack, list[str]]]:
    """Stacks that hold some of the lines: the row for each such line's index, the stack, and its rows' names.

    Nothing is validated on the way in. A line counts only if its row is written out again as the same text,
    and so means just what `from_json` would read. All other lines are left to that.
    """
    groups: defaultdict[object, dict[int, Any]] = defaultdict(dict)
    for index, line in enumerate(lines):
        try:
            data = orjson.loads(line) if len(line) <= _LONGEST_LINE else {}
            if 0 < len(data["variables"]) <= MOST_VARIABLES and ("polynomial" in data or "witness" in data):
                groups[len(data["variables"]), data["bounds"][1], "classifier" in data][index] = data
        except _MALFORMED:
            continue
    for group in groups.values():
        if len(group) < _FEWEST_LINES:
            continue
        try:
            names = [data["name"] for data in group.values()]
            with np.errstate(all="ignore"):
                again = stack_lines(stack := _stack_of(list(group.values())), names)
        except _MALFORMED:
            continue
        yield {index: row for row, index in enumerate(group) if lines[index] == again[row]}, stack, names


def _stack_of(answers: list[dict[str, Any]]) -> AnswerStack:
    """Of answers that have the same number of variables and the same upper bound. It takes them apart."""
    n, count = len(answers[0]["variables"]), len(answers)
    polynomials, witnesses, models = (
        [data.pop(part, {}) for data in answers] for part in ("polynomial", "witness", "classifier")
    )
    kinds: dict[bytes, int] = {}
    choices = [kinds.setdefault(orjson.dumps(data | {"name": ""}), len(kinds)) for data in answers]
    verdicts = tuple(read_nested_answer(Field.parse(text)) for text in kinds)
    if not all(each.space.boolean and each.question == verdicts[0].question for each in verdicts):
        raise InputError("they are not of one kind")
    masks = masks_up_to(n, verdicts[0].bounds[1] or 0)
    columns = {bits_of(mask): column for column, mask in enumerate(masks.tolist())}

    def places(parts: list[dict[str, Any]], key: str) -> tuple[Ints, Ints]:
        lists = [part.get(key, ()) for part in parts]
        entries = chain.from_iterable(lists)
        found = (
            map(_points(n).__getitem__, entries)
            if key == "points"
            else map(columns.__getitem__, map(tuple, entries))
        )
        return np.repeat(np.arange(count), list(map(len, lists))), np.fromiter(found, np.int64)

    def weights(parts: list[dict[str, Any]], key: str, width: int) -> Ints:
        table = np.zeros((count, width), np.int64)
        table[places(parts, key)] = np.fromiter(
            chain.from_iterable(part.get("weights", ()) for part in parts), np.int64
        )
        return table

    parameters = log_tables = None
    if models[0]:
        parameters, log_tables = np.zeros((count, 2, len(masks))), np.zeros((count, n, 2, 2))
        used = places(models, "terms")
        for label in (0, 1):
            parameters[:, label][used] = np.fromiter(
                chain.from_iterable(model["parameters"][label] for model in models), float
            )
        if naive := [row for row, model in enumerate(models) if "tables" in model]:
            logs = [table["log_probabilities"] for row in naive for table in models[row]["tables"]]
            log_tables[naive] = np.array(logs, float).reshape(-1, n, 2, 2)
    methods: dict[str, int] = {}
    finders = [
        [methods.setdefault(str(part.get("method")), len(methods)) for part in parts]
        for parts in (polynomials, witnesses)
    ]
    return AnswerStack(
        verdicts,
        choices,
        masks,
        weights(polynomials, "terms", len(masks)),
        weights(witnesses, "points", 1 << n),
        parameters,
        log_tables,
        tuple(methods),
        np.array(finders).T if set(methods) != {"None"} else None,
    )


@cache
def _points(n: int) -> dict[str, int]:
    return {point_text(point, n): point for point in range(1 << n)}
