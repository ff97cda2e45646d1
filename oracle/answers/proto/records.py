"""Records to and from protobuf messages, by the types of their fields (see `wire.schema`).

A record's message has fields of the same names. A `BigInt` is a string there, `Examples` are `Integers`, and
a `tuple[X, ...] | None` is a message with repeated `values`, since None must differ from empty.
"""

from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

from google.protobuf.message import Message

from oracle.answers.annotations import AxisPairs, BigInt, BigInts, ExamplePair, Examples, PointText, Variable
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.proto.fields import choice_from_proto, choice_to_proto, field, within
from oracle.answers.proto.numbers import (
    integer_from_proto,
    integer_to_proto,
    integers_from_proto,
    list_from_proto,
    list_to_proto,
    pairs_from_proto,
)
from oracle.answers.proto.proof import (
    polynomial_from_proto,
    polynomial_to_proto,
    witness_from_proto,
    witness_to_proto,
)
from oracle.answers.schema import FieldSpec, Scope, entry_kind, field_specs
from oracle.answers.validate import validated

_Record = TypeVar("_Record")
_Write: TypeAlias = Callable[[Any, Scope, bool], Any]
"""From a value, its scope and whether to pack arrays, to what a message's constructor takes for the field."""
_Read: TypeAlias = Callable[[Any, Scope], Any]

_NUMBERS = (int, float, bool, Variable)


class Form(NamedTuple):
    write: _Write
    read: _Read


def register(kind: Any, write: _Write, read: _Read) -> None:
    """Gives a type its own form, where its message does not mirror it field by field."""
    _FORMS[kind] = Form(write, read)


def record_to_proto(record: Any, scope: Scope, packed: bool, skip: tuple[str, ...] = ()) -> dict[str, Any]:
    """The arguments for the record's message, but for the fields in `skip`, which the caller writes itself."""
    return {
        spec.name: form.write(value, scope, packed)
        for spec, form in _forms_of_fields(record.__class__, skip)
        if (value := getattr(record, spec.name)) is not None and (value or spec.default != ())
    }


def record_from_proto(record: type[_Record], message: Message, scope: Scope, /, **values: Any) -> _Record:
    """`values` are the fields that the caller has read itself. A field that is not set gives the default."""
    present = {described.name for described, _ in message.ListFields()}
    absent, readers = _readers_of_fields(cast(Hashable, record), tuple(values))
    values |= absent
    for name, read in readers:
        if name in present or name not in absent:
            values[name] = field(message, name, read, scope)
    found: _Record = validated(record, record(**values), scope)
    return found


@cache
def _readers_of_fields(record: Any, skip: tuple[str, ...]) -> tuple[dict[str, Any], list[tuple[str, _Read]]]:
    """The values of the fields that may be absent, and a reader for each field.

    Protobuf does not tell a number that is 0 from one that is not set, unless the field is optional.
    """
    forms = _forms_of_fields(record, skip)
    optional = [spec for spec, _ in forms if spec.nullable or not (spec.required or spec.kind in _NUMBERS)]
    return {spec.name: spec.when_absent for spec in optional}, [(spec.name, form.read) for spec, form in forms]


@cache
def _forms_of_fields(record: Any, skip: tuple[str, ...]) -> list[tuple[FieldSpec, Form]]:
    forms = []
    for spec in field_specs(record):
        if spec.name not in skip:
            optional_list = spec.nullable and entry_kind(spec.kind) is not None
            forms.append((spec, _wrapped(_form_of(spec.kind)) if optional_list else _form_of(spec.kind)))
    return forms


def _form_of(kind: Any) -> Form:
    """Its reader applies the type's rule in `wire.validate`."""
    if kind in _FORMS:
        write, read = _FORMS[kind]
        return Form(write, lambda given, scope: validated(kind, read(given, scope), scope))
    if (entry := entry_kind(kind)) is not None:
        return _repeated(_form_of(entry))
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _converted(choice_to_proto, lambda number: choice_from_proto(number, kind))
    if isinstance(kind, type) and is_dataclass(kind):
        return Form(record_to_proto, partial(record_from_proto, kind))
    raise TypeError(f"no protobuf form is registered for {kind}")


def _repeated(entry: Form) -> Form:
    return Form(
        lambda values, scope, packed: [entry.write(value, scope, packed) for value in values],
        lambda given, scope: tuple(within(f"[{i}]", entry.read, each, scope) for i, each in enumerate(given)),
    )


def _wrapped(entries: Form) -> Form:
    return Form(
        lambda values, scope, packed: {"values": entries.write(values, scope, packed)},
        lambda given, scope: field(given, "values", entries.read, scope),
    )


def _converted(write: Callable[[Any], Any], read: Callable[[Any], Any]) -> Form:
    """For a type that needs no scope and has no arrays."""
    return Form(lambda value, _, __: write(value), lambda given, _: read(given))


def _as_integers(read: Callable[[Any], Any]) -> Form:
    return Form(lambda values, _, packed: list_to_proto(values, packed), lambda given, _: read(given))


_FORMS: dict[Any, Form] = {
    **dict.fromkeys((*_NUMBERS, str, PointText), Form(lambda value, _, __: value, lambda given, _: given)),
    BigInt: _converted(integer_to_proto, integer_from_proto),
    BigInts: _as_integers(list_from_proto),
    Examples: _as_integers(list_from_proto),
    ExamplePair: _as_integers(lambda pair: tuple(integers_from_proto(pair, 2).ravel().tolist())),
    AxisPairs: _as_integers(pairs_from_proto),
    Polynomial: Form(polynomial_to_proto, polynomial_from_proto),
    Witness: Form(witness_to_proto, witness_from_proto),
}
