"""Lines of JSON as stacks of answers, which can then be checked many at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import orjson

from oracle.answers.json.answer import read_nested_answer
from oracle.answers.json.stack_writing import stack_lines
from oracle.answers.json.values import Field
from oracle.answers.stack import MOST_VARIABLES, AnswerStack, masks_up_to
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import InputError

_LONGEST_LINE = 150_000
_FEWEST_LINES = 4
"""Fewer are read as quickly one by one."""
_MALFORMED = (InputError, LookupError, TypeError, ValueError, OverflowError, AttributeError)
_BIT_OF_DIGIT = np.bincount(np.arange(10) + ord("0"), 1 << np.arange(10), 256).astype(np.int64)


def read_stacks(lines: Sequence[str]) -> Iterator[tuple[dict[int, int], AnswerStack, list[str]]]:
    """Stacks that hold some of the lines: the row for each such line's index, the stack, and its rows' names.

    Nothing is validated on the way in. A line counts only if its row is written out again as the same text,
    and so means just what `from_json` would read. All other lines are left to that.
    """
    groups: defaultdict[object, dict[int, Any]] = defaultdict(dict)
    for index, line in enumerate(lines):
        try:
            data = orjson.loads(_with_terms_as_text(line)) if len(line) <= _LONGEST_LINE else {}
            proved = ("polynomial" in data or "witness" in data) and "objective" not in data
            if proved and 0 < len(data["variables"]) <= MOST_VARIABLES:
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
    weights, multipliers = np.zeros((count, len(masks)), np.int64), np.zeros((count, 1 << n), np.int64)
    weights[_term_places(polynomials, masks)] = _numbers(part.get("weights", ()) for part in polynomials)
    multipliers[_point_places(witnesses, n)] = _numbers(part.get("weights", ()) for part in witnesses)
    parameters = log_tables = None
    if models[0]:
        parameters, log_tables = np.zeros((count, 2, len(masks))), np.zeros((count, n, 2, 2))
        used = _term_places(models, masks)
        for label in (0, 1):
            parameters[:, label][used] = _numbers((model["parameters"][label] for model in models), float)
        if naive := [row for row, model in enumerate(models) if "tables" in model]:
            logs = [table["log_probabilities"] for row in naive for table in models[row]["tables"]]
            log_tables[naive] = np.array(logs, float).reshape(-1, n, 2, 2)
    methods: dict[str, int] = {}
    finders = [
        [methods.setdefault(str(part.get("method")), len(methods)) for part in parts]
        for parts in (polynomials, witnesses)
    ]
    named = np.array(finders).T if set(methods) != {"None"} else None
    return AnswerStack(
        verdicts, choices, masks, weights, multipliers, parameters, log_tables, tuple(methods), named
    )


def _with_terms_as_text(line: str) -> str:
    """Each list of terms becomes one string, `"[],[0],[0,1]"`: so many little lists would be slow to parse."""
    opened = line.replace('"terms":[[', '"terms":"[')
    return opened.replace(']],"weights"', ']","weights"', 1).replace(']],"parameters"', ']","parameters"', 1)


def _term_places(parts: list[dict[str, Any]], masks: Ints) -> tuple[Ints, Ints]:
    """The row of each term, and its index in `masks`. A variable's number has one digit."""
    texts = [part.get("terms", "") for part in parts]
    characters = np.frombuffer("".join(texts).encode(), np.uint8)
    ends = np.flatnonzero(characters == ord("]"))
    rows = np.cumsum(list(map(len, texts))).searchsorted(ends, "right")
    columns = np.zeros(1 << MOST_VARIABLES, np.int64)
    columns[masks] = np.arange(len(masks))
    return rows, columns[np.diff(_BIT_OF_DIGIT.take(characters).cumsum().take(ends), prepend=0)]


def _point_places(witnesses: list[dict[str, Any]], n: int) -> tuple[Ints, Ints]:
    """The row of each point, and its index."""
    texts = ["".join(witness.get("points", ())) for witness in witnesses]
    bits = np.frombuffer("".join(texts).encode(), np.uint8).reshape(-1, n) & 1
    return np.repeat(np.arange(len(texts)), [len(text) // n for text in texts]), bits @ (1 << np.arange(n))


def _numbers(lists: Iterable[Sequence[float]], kind: type = np.int64) -> Ints | Floats:
    return np.fromiter(chain.from_iterable(lists), kind)
