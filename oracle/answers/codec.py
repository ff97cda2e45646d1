"""Walks a record field by field, for both JSON and protobuf. Each format supplies only its own spellings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from oracle.answers.schema import FieldSpec, Scope, entry_kind, field_specs
from oracle.answers.validate import RULES, validated
from oracle.concepts.formats.recorded import Saved
from oracle.migrations.readings import recover_reading

_Record = TypeVar("_Record")


class Form(NamedTuple):
    """How the values of one type are written and read. Both take the value, then its `Scope`."""

    write: Callable[..., Any]
    read: Callable[[Any, Scope], Any]


def _read_by_caller(given: Any, scope: Scope) -> Any:
    raise TypeError("this field must be read before its record, and passed in with it")


class Codec(ABC):
    """Chooses each field's form by its type, and applies the rules of `validate` to whatever is read."""

    def __init__(self, forms: dict[Any, Form]) -> None:
        self._forms = forms
        self.form_of = cache(self._form_of)
        self.fields_of: Callable[..., list[tuple[FieldSpec, Form, bool]]] = cache(self._fields_of)

    def register(
        self, kind: Any, write: Callable[..., Any], read: Callable[[Any, Scope], Any] = _read_by_caller
    ) -> None:
        """Give a type its own form, in place of going field by field.

        Leave `read` out if reading needs other fields of the record.
        """
        self._forms[kind] = Form(write, read)

    def read_record(self, record: type[_Record], given: Any, scope: Scope, /, **values: Any) -> _Record:
        """Read a record. `values` are the fields that the caller has read itself; absent ones get defaults."""
        present, read_field = self.names_in(given), self.read_field
        for spec, form, optional in self.fields_of(record, tuple(values)):
            absent = optional and spec.name not in present
            values[spec.name] = spec.when_absent if absent else read_field(given, spec.name, form.read, scope)
        found: _Record = self.checked(given, record, record(**values), scope)
        if "space" in values and "notes" in values:
            recover_reading(cast(Saved, found))
        return found

    def _fields_of(self, record: Any, skip: tuple[str, ...] = ()) -> list[tuple[FieldSpec, Form, bool]]:
        """Each field that is not skipped, with its form and whether it may be absent."""
        specs = (spec for spec in field_specs(record) if spec.name not in skip)
        return [(spec, self.field_form(spec), self.is_optional(spec)) for spec in specs]

    def _form_of(self, kind: Any) -> Form:
        if kind in self._forms:
            write, read = self._forms[kind]
            if kind not in RULES:
                return Form(write, read)
            return Form(write, lambda given, scope: self.checked(given, kind, read(given, scope), scope))
        if (entry := entry_kind(kind)) is not None:
            return self.list_form(self.form_of(entry))
        if isinstance(kind, type) and issubclass(kind, Enum):
            return self.enum_form(kind)
        if isinstance(kind, type) and is_dataclass(kind):
            return Form(self.record_writer(), partial(self.read_record, kind))
        raise TypeError(f"{type(self).__name__} has no form for {kind}")

    def field_form(self, spec: FieldSpec) -> Form:
        return self.form_of(spec.kind)

    def is_optional(self, spec: FieldSpec) -> bool:
        return not spec.required

    def checked(self, given: Any, kind: Any, value: Any, scope: Scope) -> Any:
        """The value that was read from `given`, if it passes the rule for its type."""
        return validated(kind, value, scope)

    @abstractmethod
    def record_writer(self) -> Callable[..., dict[str, Any]]:
        """The function that writes a record's fields, by name."""

    @abstractmethod
    def names_in(self, given: Any) -> Container[str]:
        """The fields that a written record has."""

    @abstractmethod
    def read_field(self, given: Any, name: str, read: Callable[[Any, Scope], Any], scope: Scope) -> Any:
        """Read one field of a written record, so that any error names it."""

    @abstractmethod
    def list_form(self, entry: Form) -> Form:
        """The form of `tuple[X, ...]`, given that of X."""

    @abstractmethod
    def enum_form(self, kind: Any) -> Form:
        """The form of an enum's members."""
