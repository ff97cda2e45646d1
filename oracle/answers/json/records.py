"""Records to and from JSON objects, by the types of their fields. `wire.schema` says which types are known."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import is_dataclass
from enum import StrEnum
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from oracle.answers.annotations import AxisPairs, BigInt, BigInts, ExamplePair, Examples, PointText, Variable
from oracle.answers.json.proof import read_polynomial, read_witness, write_polynomial, write_witness
from oracle.answers.json.space import read_examples, write_examples
from oracle.answers.json.values import Field
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.schema import FieldSpec, Scope, entry_kind, field_specs
from oracle.answers.validate import validated

_Record = TypeVar("_Record")


class Form(NamedTuple):
    """How values of one type are written, as data for `json_line`, and how they are read."""

    write: Callable[[Any, Scope], Any]
    read: Callable[[Field, Scope], Any]


def _read_by_caller(field: Field, _: Scope) -> Any:
    raise TypeError(f"{field.path} must be read before its record, and passed to read_record")


def register(
    kind: Any, write: Callable[[Any, Scope], Any], read: Callable[[Field, Scope], Any] = _read_by_caller
) -> None:
    """Gives a type its own form, where going field by field would not give the JSON that is wanted.

    Leave `read` out if reading needs other fields of the record.
    """
    _FORMS[kind] = Form(write, read)


def write_record(record: Any, scope: Scope, first: Sequence[str] = ()) -> dict[str, Any]:
    """Every field, with null for None. The keys in `first` come first, and the rest in the record's order."""
    data: dict[str, Any] = dict.fromkeys(first)
    for spec in field_specs(record.__class__):
        value = getattr(record, spec.name)
        data[spec.name] = None if value is None else form_of(spec.kind).write(value, scope)
    return data


def write_changed(record: Any, scope: Scope) -> dict[str, Any]:
    """Only the fields that differ from their defaults."""
    return {
        spec.name: form_of(spec.kind).write(value, scope)
        for spec in field_specs(record.__class__)
        if (value := getattr(record, spec.name)) != spec.default
    }


def read_record(record: type[_Record], field: Field, scope: Scope, /, **values: Any) -> _Record:
    """`values` are the fields that the caller has read itself. An absent or null key gives the default."""
    given = field.given_keys()
    for spec, read in _readers(cast(Hashable, record), tuple(values)):
        present = spec.name in given or spec.required
        values[spec.name] = read(field[spec.name], scope) if present else spec.when_absent
    found: _Record = field.passing(validated, record, record(**values), scope)
    return found


@cache
def _readers(record: Any, skip: tuple[str, ...]) -> list[tuple[FieldSpec, Callable[[Field, Scope], Any]]]:
    return [(spec, form_of(spec.kind).read) for spec in field_specs(record) if spec.name not in skip]


@cache
def form_of(kind: Any) -> Form:
    """Its reader applies the type's rule in `wire.validate`."""
    if kind in _FORMS:
        write, read = _FORMS[kind]
        return Form(write, lambda field, scope: field.passing(validated, kind, read(field, scope), scope))
    if (entry := entry_kind(kind)) is not None:
        return Form(
            lambda values, scope: [form_of(entry).write(value, scope) for value in values],
            lambda field, scope: tuple(form_of(entry).read(each, scope) for each in field.entries()),
        )
    if isinstance(kind, type) and issubclass(kind, StrEnum):
        return _plain(lambda field: field.choice(kind))
    if isinstance(kind, type) and is_dataclass(kind):
        return Form(write_record, partial(read_record, kind))
    raise TypeError(f"no JSON form is registered for {kind}")


def _plain(read: Callable[[Field], Any]) -> Form:
    """For a value that JSON holds as it is."""
    return Form(lambda value, _: value, lambda field, _: read(field))


def _write_examples(examples: Examples, scope: Scope) -> object:
    return write_examples(scope.space, examples)


def _read_example_pair(field: Field, scope: Scope) -> tuple[int, ...]:
    field.raw_entries(2)
    return read_examples(scope.space, field)


def _read_index_pairs(field: Field) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(end.index() for end in pair.entries(2)) for pair in field.entries())


_FORMS: dict[Any, Form] = {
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
    Examples: Form(_write_examples, lambda field, scope: read_examples(scope.space, field)),
    ExamplePair: Form(_write_examples, _read_example_pair),
    Polynomial: Form(write_polynomial, read_polynomial),
    Witness: Form(write_witness, read_witness),
}
