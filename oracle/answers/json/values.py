"""Plain values to and from JSON, with no loss: integers of any size, and errors that name the field."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NoReturn, TypeVar

import numpy as np
import orjson

from oracle.answers.validate import FieldError, path_to
from oracle.base.arithmetic.integers import FLOAT_EXACT, Ints, from_digits, integers, to_digits
from oracle.base.errors import InputError

_Choice = TypeVar("_Choice", bound=StrEnum)
_Value = TypeVar("_Value")

_INTEGER = re.compile(r"-?[0-9]+")
_CONTROLS = re.compile("[\x7f-\x9f\u2028\u2029]")
"""JSON allows these unescaped, but terminals obey some and `str.splitlines` breaks at others."""


def json_line(data: object) -> str:
    """One line of JSON. Integers beyond ±2^53 become decimal strings; NumPy arrays are for floats only."""
    try:
        line = orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_STRICT_INTEGER).decode()
    except orjson.JSONEncodeError:
        line = orjson.dumps(_portable(data), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return line if line.isascii() else _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", line)


def _portable(data: object) -> object:
    if isinstance(data, int):
        return data if abs(data) <= FLOAT_EXACT else to_digits(data)
    if isinstance(data, str):
        return data.encode(errors="backslashreplace").decode()  # file names need not be Unicode
    if isinstance(data, dict):
        return {key: _portable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_portable(value) for value in data]
    return data


@dataclass(frozen=True, slots=True)
class Field:
    """A parsed JSON value and the path to it. Each method reads it as one type, or raises `InputError`."""

    value: Any
    path: str = ""

    @classmethod
    def parse(cls, line: str | bytes) -> Field:
        try:
            return cls(orjson.loads(line))
        except orjson.JSONDecodeError as error:
            raise InputError(f"not valid JSON ({error.msg} at character {error.pos + 1})") from None

    def refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self.path or 'the line'} {cause}")

    def passing(self, rule: Callable[..., _Value], *arguments: Any) -> _Value:
        """Applies a rule of `answers.validate` to what was read from this field."""
        try:
            return rule(*arguments)
        except FieldError as fault:
            Field(None, path_to(self.path, fault.source)).refuse(fault.cause)

    def expected(self, what: str) -> NoReturn:
        try:
            found = orjson.dumps(self.value).decode()
        except orjson.JSONEncodeError:
            found = "a deeply nested value"
        self.refuse(f"must be {what}, not {found[:40]}{'…' * (len(found) > 40)}")

    def __contains__(self, key: str) -> bool:
        """Whether this object has the key, with a value other than null."""
        if type(self.value) is not dict:
            self.expected("an object")
        return self.value.get(key) is not None

    def given_keys(self) -> set[str]:
        """All the keys that are `in` this object."""
        if type(self.value) is not dict:
            self.expected("an object")
        return {key for key, value in self.value.items() if value is not None}

    def __getitem__(self, key: str) -> Field:
        if key not in self:
            self.refuse(f'has no "{key}"')
        return Field(self.value[key], path_to(self.path, key))

    def optional(self, key: str, read: Callable[[Field], _Value]) -> _Value | None:
        return read(self[key]) if key in self else None

    def each(self, key: str, read: Callable[[Field], _Value]) -> tuple[_Value, ...]:
        """The entries of a list that may be left out when it is empty."""
        return tuple(map(read, self[key].entries())) if key in self else ()

    def raw_entries(self, length: int | None = None) -> list[Any]:
        if type(self.value) is not list:
            self.expected("a list")
        if length is not None and len(self.value) != length:
            self.refuse(f"must have {length:,} entries, not {len(self.value):,}")
        return self.value

    def entries(self, length: int | None = None) -> list[Field]:
        return [Field(value, f"{self.path}[{i}]") for i, value in enumerate(self.raw_entries(length))]

    def text(self) -> str:
        return self.value if type(self.value) is str else self.expected("a string")

    def texts(self) -> tuple[str, ...]:
        if set(map(type, self.raw_entries())) <= {str}:
            return tuple(self.value)
        return tuple(entry.text() for entry in self.entries())

    def number(self) -> float:
        return float(self.value) if type(self.value) in (int, float) else self.expected("a number")

    def flag(self) -> bool:
        return self.value if type(self.value) is bool else self.expected("true or false")

    def choice(self, kind: type[_Choice]) -> _Choice:
        try:
            return kind(self.text())
        except ValueError:
            self.expected(f"one of {', '.join(kind)}")

    def integer(self) -> int:
        if type(self.value) is int:
            return self.value
        if type(self.value) is not str or not _INTEGER.fullmatch(self.value):
            self.expected("an integer (as a string, beyond ±2^53)")
        return from_digits(self.value)

    def index(self, size: int = 2**31) -> int:
        """A whole number below `size`."""
        if type(self.value) is not int or not 0 <= self.value < size:
            self.expected(f"a whole number from 0 to {size - 1}")
        return self.value

    def integers(self, length: int | None = None) -> Ints:
        if set(map(type, self.raw_entries(length))) <= {int}:
            return integers(np.array(self.value, object))
        return integers(entry.integer() for entry in self.entries())

    def agrees(self, key: str, read: Callable[[Field], object], derived: object, source: str) -> None:
        """A field that follows from others may be left out, but must not contradict them."""
        if key in self and read(self[key]) != derived:
            self[key].refuse(f"disagrees with {source}")
