"""Writes and reads records as protobuf messages, by the types of their fields (see `answers.schema`).

A record's message has fields of the same names. A `BigInt` is a string there, `Examples` are `Integers`, and
a `tuple[X, ...] | None` is a message with repeated `values`, since None must differ from empty.
"""

from collections.abc import Callable, Container
from typing import Any

from google.protobuf.message import Message

from oracle.answers.annotations import AxisPairs, BigInt, BigInts, ExamplePair, Examples, PointText, Variable
from oracle.answers.codec import Codec, Form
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
from oracle.answers.schema import FieldSpec, Scope, entry_kind

_NUMBERS = (int, float, bool, Variable)


class _Protobuf(Codec):
    """Its writers take a third argument, which says whether to pack arrays."""

    def record_writer(self) -> Callable[..., dict[str, Any]]:
        return record_to_proto

    def names_in(self, given: Message) -> Container[str]:
        return {described.name for described, _ in given.ListFields()}

    def read_field(self, given: Message, name: str, read: Callable[[Any, Scope], Any], scope: Scope) -> Any:
        return within(name, read, getattr(given, name), scope)

    def is_optional(self, spec: FieldSpec) -> bool:
        """Protobuf does not tell a number that is 0 from one that is not set, unless the field is optional."""
        return spec.nullable or not (spec.required or spec.kind in _NUMBERS)

    def field_form(self, spec: FieldSpec) -> Form:
        form = self.form_of(spec.kind)
        if not spec.nullable or entry_kind(spec.kind) is None:
            return form
        return Form(
            lambda values, scope, packed: {"values": form.write(values, scope, packed)},
            lambda given, scope: field(given, "values", form.read, scope),
        )

    def list_form(self, entry: Form) -> Form:
        return Form(
            lambda values, scope, packed: [entry.write(value, scope, packed) for value in values],
            lambda given, scope: tuple(
                within(f"[{i}]", entry.read, each, scope) for i, each in enumerate(given)
            ),
        )

    def enum_form(self, kind: Any) -> Form:
        return _converted(choice_to_proto, lambda number: choice_from_proto(number, kind))


def record_to_proto(record: Any, scope: Scope, packed: bool, skip: tuple[str, ...] = ()) -> dict[str, Any]:
    """Return the arguments for the record's message. The caller writes the fields in `skip` itself."""
    return {
        spec.name: form.write(value, scope, packed)
        for spec, form, _ in _PROTOBUF.fields_of(record.__class__, skip)
        if (value := getattr(record, spec.name)) is not None and (value or spec.default != ())
    }


def _converted(write: Callable[[Any], Any], read: Callable[[Any], Any]) -> Form:
    """For a type that needs no scope and has no arrays."""
    return Form(lambda value, _, __: write(value), lambda given, _: read(given))


def _as_integers(read: Callable[[Any], Any]) -> Form:
    return Form(lambda values, _, packed: list_to_proto(values, packed), lambda given, _: read(given))


_PROTOBUF = _Protobuf(
    {
        **dict.fromkeys((*_NUMBERS, str, PointText), Form(lambda value, _, __: value, lambda given, _: given)),
        BigInt: _converted(integer_to_proto, integer_from_proto),
        BigInts: _as_integers(list_from_proto),
        Examples: _as_integers(list_from_proto),
        ExamplePair: _as_integers(lambda pair: tuple(integers_from_proto(pair, 2).ravel().tolist())),
        AxisPairs: _as_integers(pairs_from_proto),
        Polynomial: Form(polynomial_to_proto, polynomial_from_proto),
        Witness: Form(witness_to_proto, witness_from_proto),
    }
)
record_from_proto, register = _PROTOBUF.read_record, _PROTOBUF.register
