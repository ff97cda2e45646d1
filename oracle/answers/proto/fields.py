"""Reading the fields of a protobuf message, with errors that give the path to the one at fault."""

import re
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache
from typing import Any, TypeVar

from google.protobuf import descriptor_pool
from google.protobuf.message import DecodeError, Message

from oracle.answers.validate import FieldError, path_to
from oracle.base.errors import InputError

_Value = TypeVar("_Value")
_Choice = TypeVar("_Choice", bound=Enum)
_Message = TypeVar("_Message", bound=Message)


def within(name: str, read: Callable[..., _Value], *arguments: Any) -> _Value:
    """`read(*arguments)`, with any fault laid at the field of this name."""
    try:
        return read(*arguments)
    except FieldError as fault:
        raise FieldError(fault.cause, path_to(name, fault.source)) from None
    except InputError as fault:
        raise FieldError(str(fault), name) from None


def field(message: Message, name: str, read: Callable[..., _Value], *context: Any) -> _Value:
    return within(name, read, getattr(message, name), *context)


def optional(message: Message, name: str, read: Callable[..., _Value], *context: Any) -> _Value | None:
    return field(message, name, read, *context) if message.HasField(name) else None


def repeated(message: Message, name: str, read: Callable[..., _Value], *context: Any) -> tuple[_Value, ...]:
    entries: Iterable[Any] = getattr(message, name)
    return tuple(within(f"{name}[{i}]", read, entry, *context) for i, entry in enumerate(entries))


def if_any(part: object, write: Callable[..., _Value], *context: Any) -> _Value | None:
    """The counterpart of `optional`, for writing."""
    return None if part is None else write(part, *context)


def at_most(limit: int, count: int, what: str, name: str) -> None:
    if count > limit:
        raise FieldError(f"there may be {limit:,} {what}, but there are {count:,}", name)


def parsed(kind: type[_Message], data: bytes) -> _Message:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise InputError(f"not a valid {kind.DESCRIPTOR.name} message, or nested too deeply") from None


def choice_to_proto(choice: Enum) -> str:
    """A library enum's member is named in protobuf by its class and value: `Detail.FULL` is DETAIL_FULL."""
    return _prefix(type(choice)) + str(choice.value).upper()


def choice_from_proto(number: int, kind: type[_Choice]) -> _Choice:
    """The unspecified value is refused, so read the field only if it is set or is required."""
    if not number:
        raise InputError("is required")
    if number not in (choices := _choices(kind)):
        raise InputError(f"must be one of {', '.join(map(choice_to_proto, choices.values()))}, not {number}")
    choice: _Choice = choices[number]
    return choice


@cache
def _choices(kind: Any) -> dict[int, Any]:
    """By their numbers in the proto's enum of the same name."""
    values = descriptor_pool.Default().FindEnumTypeByName(f"oracle.v1.{kind.__name__}").values
    return {each.number: kind(each.name.removeprefix(_prefix(kind)).lower()) for each in values if each.number}


@cache
def _prefix(kind: type) -> str:
    return "".join(f"{word}_" for word in re.findall("[A-Z][a-z]*", kind.__name__)).upper()
