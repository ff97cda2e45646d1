"""The record of how a table was read, to and from JSON. A field that has its default value is left out."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

from oracle.answers.json.values import Field
from oracle.answers.schema import field_specs, plain_label
from oracle.concepts.reading import Lines, OwnLabels, Reading

_READERS: dict[Any, Callable[[Field], Any]] = {
    str: Field.text,
    int: Field.index,
    bool: Field.flag,
    tuple[str, ...]: Field.texts,
    Lines: lambda field: tuple(map(Field.index, field.entries())),
    OwnLabels: lambda field: tuple(map(_read_label, field.entries())),
}


def write_reading(reading: Reading) -> dict[str, Any]:
    data = {
        spec.name: value
        for spec in field_specs(Reading)
        if (value := getattr(reading, spec.name)) != spec.default
    }
    labels = [(name, plain_label(name, label)) for name, label in reading.labels]
    return {"target": reading.target} | data | ({"labels": labels} if labels else {})


def read_reading(field: Field) -> Reading:
    def read(kind: Any, given: Field) -> Any:
        return (
            given.choice(kind)
            if isinstance(kind, type) and issubclass(kind, StrEnum)
            else _READERS[kind](given)
        )

    return Reading(
        **{spec.name: read(spec.kind, field[spec.name]) for spec in field_specs(Reading) if spec.name in field}
    )


def _read_label(pair: Field) -> tuple[str, Any]:
    name, label = pair.entries(2)
    return name.text(), label.value if isinstance(label.value, str | int | float) else label.expected("a label")
