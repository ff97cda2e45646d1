"""Writes and reads records as JSON objects, by the types of their fields (see `answers.schema`)."""

from collections.abc import Callable, Container, Sequence
from typing import Any

from oracle.answers.annotations import AxisPairs, BigInt, BigInts, PointText, Variable
from oracle.answers.codec import Codec, Form
from oracle.answers.json.values import Field
from oracle.answers.schema import Scope
from oracle.answers.validate import validated


class _Json(Codec):
    def record_writer(self) -> Callable[..., dict[str, Any]]:
        return write_record

    def names_in(self, given: Field) -> Container[str]:
        return given.given_keys()

    def read_field(self, given: Field, name: str, read: Callable[[Any, Scope], Any], scope: Scope) -> Any:
        return read(given[name], scope)

    def checked(self, given: Field, kind: Any, value: Any, scope: Scope) -> Any:
        return given.passing(validated, kind, value, scope)

    def list_form(self, entry: Form) -> Form:
        return Form(
            lambda values, scope: [entry.write(value, scope) for value in values],
            lambda field, scope: tuple(entry.read(each, scope) for each in field.entries()),
        )

    def enum_form(self, kind: Any) -> Form:
        return _plain(lambda field: field.choice(kind))


def write_record(record: Any, scope: Scope, first: Sequence[str] = ()) -> dict[str, Any]:
    """Write every field, with null for None. The keys in `first` lead, and the rest keep the record's order."""
    data: dict[str, Any] = dict.fromkeys(first)
    for spec, form, _ in _JSON.fields_of(record.__class__):
        value = getattr(record, spec.name)
        data[spec.name] = None if value is None else form.write(value, scope)
    return data


def write_changed(record: Any, scope: Scope) -> dict[str, Any]:
    """Write only the fields that differ from their defaults."""
    return {
        spec.name: form.write(value, scope)
        for spec, form, _ in _JSON.fields_of(record.__class__)
        if (value := getattr(record, spec.name)) != spec.default
    }


def _plain(read: Callable[[Field], Any]) -> Form:
    """The form of a value that JSON holds as it is."""
    return Form(lambda value, _: value, lambda field, _: read(field))


def _read_index_pairs(field: Field) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(end.index() for end in pair.entries(2)) for pair in field.entries())


_JSON = _Json(
    {
        str: _plain(Field.text),
        tuple[str, ...]: _plain(Field.texts),
        bool: _plain(Field.flag),
        float: _plain(Field.number),
        int: _plain(Field.index),
        BigInt: _plain(Field.integer),
        BigInts: _plain(lambda field: tuple(field.integers().tolist())),
        Variable: _plain(Field.index),
        PointText: _plain(Field.text),
        AxisPairs: _plain(_read_index_pairs),
    }
)
form_of, read_record, register = _JSON.form_of, _JSON.read_record, _JSON.register
