"""An explanation as one line of JSON, and back. docs/explain.md describes the format."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any, TypeVar

from oracle.answer.explanation import (
    Dependence,
    Explanation,
    ModelSize,
    Omission,
    Part,
    Region,
    Step,
    Trend,
    Unateness,
)
from oracle.concept.space import Space
from oracle.errors import InputError
from oracle.wire.json.answer import read_nested_answer, read_objective, write_answer, write_objective
from oracle.wire.json.space import read_examples, read_group, write_examples
from oracle.wire.json.values import Field, json_line

FORMAT = 1

_Value = TypeVar("_Value")


def explanation_to_json(explanation: Explanation) -> str:
    """One line, without a line end. Every key is always there; what was not worked out is null or empty."""
    space, groups, unateness = explanation.answer.space, explanation.interchangeable, explanation.unateness
    return json_line(
        {
            "format": FORMAT,
            "name": explanation.answer.name,
            "answer": write_answer(explanation.answer),
            "irrelevant": explanation.irrelevant,
            "interchangeable": groups and [asdict(group) for group in groups],
            "unateness": unateness and [_write_unateness(space, entry) for entry in unateness],
            "unate": explanation.unate,
            "unate_formula": explanation.unate_formula,
            "general": explanation.general,
            "regions": [_write_region(space, region) for region in explanation.regions],
            "unlabelled": explanation.unlabelled,
            "dependences": [asdict(pair) for pair in explanation.dependences],
            "model_sizes": [asdict(size) for size in explanation.model_sizes],
            "errors": [write_objective(objective) for objective in explanation.errors],
            "left_out": [asdict(omission) for omission in explanation.left_out],
        }
    )


def _write_unateness(space: Space, entry: Unateness) -> dict[str, Any]:
    data: dict[str, Any] = {"trend": entry.trend}
    if entry.counterexample:
        data["counterexample"] = [write_examples(space, (s.negative, s.positive)) for s in entry.counterexample]
    if entry.order:
        data["order"] = entry.order
    return data


def _write_region(space: Space, region: Region) -> dict[str, Any]:
    return asdict(region) | {"detour": region.detour and write_examples(space, region.detour)}


def explanation_from_json(line: str | bytes) -> Explanation:
    """The explanation that a line of JSON holds.

    Raises:
        InputError: naming the first field that is malformed.
    """
    field = Field.parse(line)
    if (version := field["format"].index()) != FORMAT:
        raise InputError(f"the explanation has format {version}, but this version reads {FORMAT}")
    answer = read_nested_answer(field["answer"])
    space, count = answer.space, len(answer.variables)
    variable = partial(Field.index, size=count)
    regions = field.each("regions", partial(_read_region, space))
    if regions:
        field["regions"].raw_entries(len(answer.classes))
    return Explanation(
        answer=answer,
        irrelevant=_listed(field, "irrelevant", variable),
        interchangeable=_listed(field, "interchangeable", lambda group: read_group(group, count)),
        unateness=_listed(field, "unateness", partial(_read_unateness, space), count),
        unate=field.optional("unate", Field.flag),
        unate_formula=field.optional("unate_formula", Field.text),
        general=_listed(field, "general", variable),
        regions=regions,
        unlabelled=field.optional("unlabelled", Field.integer),
        dependences=field.each("dependences", partial(_read_dependence, count)),
        model_sizes=field.each("model_sizes", _read_model_size),
        errors=field.each("errors", partial(read_objective, None)),
        left_out=field.each("left_out", lambda gap: Omission(gap["part"].choice(Part), gap["reason"].text())),
    )


def _listed(
    field: Field, key: str, read: Callable[[Field], _Value], length: int | None = None
) -> tuple[_Value, ...] | None:
    """A list in which null, for "not worked out", differs from empty."""
    return tuple(map(read, field[key].entries(length))) if key in field else None


def _read_pair(space: Space, field: Field) -> tuple[int, int]:
    field.raw_entries(2)
    first, second = read_examples(space, field)
    return first, second


def _read_unateness(space: Space, field: Field) -> Unateness:
    steps = field.each("counterexample", lambda step: Step(*_read_pair(space, step)))
    return Unateness(field["trend"].choice(Trend), steps, field.each("order", Field.text))


def _read_region(space: Space, field: Field) -> Region:
    return Region(
        field.optional("size", Field.integer),
        field.optional("components", Field.integer),
        field.optional("geodetic", Field.flag),
        field.optional("detour", partial(_read_pair, space)),
    )


def _read_dependence(count: int, field: Field) -> Dependence:
    first, second = (column.index(count) for column in field["columns"].entries(2))
    return Dependence((first, second), field["bits"].number(), field["chance"].number())


def _read_model_size(field: Field) -> ModelSize:
    return ModelSize(field["model"].text(), field.optional("order", Field.index), field["parameters"].integer())
