"""What the codecs know about a record, which is any dataclass that is saved or sent: its annotations.

`answers.codec` writes and reads a record field by field, for JSON and for protobuf, choosing the form of
each by its type. They know plain values, enums, `X | None`, `tuple[X, ...]`, other records, the names in
`answers.annotations`, polynomials and witnesses. So a new field of such a type needs no code here: it has the
same name in the dataclass, in JSON and in the proto. Any other type is given a form with `register`.
"""

from dataclasses import MISSING, dataclass, fields
from functools import cache, reduce
from operator import or_
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from oracle.concepts.space import BOOLEAN_CLASSES, Classes, Space


@dataclass(slots=True)
class Scope:
    """What gives the terms, examples and indices inside a result their meaning."""

    space: Space
    classes: Classes = BOOLEAN_CLASSES


NO_SCOPE = Scope(Space(()))
"""For a record that holds nothing which needs one, such as a question."""


class FieldSpec(NamedTuple):
    """A field of a record. `kind` is its annotation without `| None`; `default` may be `MISSING`."""

    name: str
    kind: Any
    nullable: bool
    default: Any

    @property
    def required(self) -> bool:
        return self.default is MISSING and not self.nullable

    @property
    def when_absent(self) -> Any:
        return None if self.nullable else self.default


@cache
def field_specs(record: Any) -> tuple[FieldSpec, ...]:
    annotations, specs = get_type_hints(record, include_extras=True), []
    for field in fields(record):
        kind = annotations[field.name]
        options = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        kind = reduce(or_, [option for option in options if option is not NoneType])
        specs.append(FieldSpec(field.name, kind, NoneType in options, field.default))
    return tuple(specs)


def entry_kind(kind: Any) -> Any:
    """X for `tuple[X, ...]`, and None for any other type."""
    return get_args(kind)[0] if get_origin(kind) is tuple and get_args(kind)[-1] is ... else None


def plain_label(name: str, label: object) -> str | int | float:
    """A caller's label as it can be saved.

    One that is no text, truth value or short number becomes its class.
    """
    if isinstance(label, str) and type(label) is str:
        return label
    return (
        label
        if isinstance(label, int | float) and type(label) in (bool, int, float) and abs(label) < 2**63
        else name
    )
