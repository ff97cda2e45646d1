"""JSON Lines: an object on each line, with a `formula`, `hex`, `truth`, or `positive` and `negative` points."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import orjson

from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.boolean.values import from_hex, from_points, from_truth_table
from oracle.concepts.formats.formula.parser import read_formula
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Unreadable
from oracle.concepts.truth_table import TruthTable

_BODIES = ("formula", "hex", "truth", "positive")
_KEYS = {"name", "variables", "negative", *_BODIES}


def has_signature(lines: list[str]) -> bool:
    return lines[0].startswith("{") and lines[0][1:].lstrip().startswith('"')


def read_json_lines(text: Text) -> Iterator[TruthTable | Formula | Unreadable]:
    for index, (number, line) in enumerate(text.statements()):
        if index == 0 and line.strip() in ("[", "{"):
            raise text.error("this is JSON, not JSON Lines; put one object on each line, as `jq -c '.[]'` does")
        name = text.name_of(index)
        try:
            record = _record(line)
            if not isinstance(given := record.get("name", name), str | int):
                raise InputError('"name" must be text')
            name = str(given)
            yield _concept(record, name, text.lenient)
        except InputError as error:
            yield text.unreadable(name, error, number)


def _record(line: str) -> dict[str, Any]:
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        raise InputError(f"each line must be one whole JSON object ({error.msg})", column=error.colno) from None
    if not isinstance(record, dict):
        raise InputError('each line must be one JSON object, such as {"name": "xor", "formula": "a ^ b"}')
    return {key: value for key, value in record.items() if value is not None}


@lru_cache
def _misspelt(key: str) -> str | None:
    return next(iter(get_close_matches(key[:20].lower(), _KEYS, cutoff=0.85)), None)


def _concept(record: dict[str, Any], name: str, lenient: bool) -> TruthTable | Formula:
    if "status" in record and "bounds" in record:
        raise InputError("this is an answer, not a concept; to check answers use `oracle verify`")
    for key in record.keys() - _KEYS:
        if meant := _misspelt(key):  # a misspelt "negative" would silently change the concept
            raise InputError(f'unknown key {quote(key)}; was "{meant}" meant?')
    bodies = [key for key in _BODIES if key in record]
    if not bodies and "negative" not in record:
        raise InputError(
            'expected one of "formula", "hex", "truth" or "positive", as each line is a whole concept;'
            " save the rows of a table as CSV"
        )
    if len(bodies) != 1 or ("negative" in record and bodies != ["positive"]):
        raise InputError('expected exactly one of "formula", "hex", "truth", or "positive" with its "negative"')
    key, variables = bodies[0], record.get("variables")
    if not isinstance(variables, list | None):
        raise InputError('"variables" must be a list of names')
    try:
        if key == "formula":
            return read_formula(record[key], variables, name, lenient)
        if key == "positive":
            return from_points(record[key], record.get("negative"), variables=variables, name=name)
        return (from_hex if key == "hex" else from_truth_table)(record[key], variables=variables, name=name)
    except InputError as error:
        raise InputError(str(InputError(error.cause, f'in "{key}"', error.line, error.column))) from None
