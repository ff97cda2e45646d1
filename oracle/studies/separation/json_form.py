"""A diagnosis of separation as one line of JSON, and back. docs/separation.md describes the format."""

from functools import partial

from oracle.answers.json.answer import FORMAT, parse_result
from oracle.answers.json.records import read_record, register, write_changed, write_record
from oracle.answers.json.space import read_space, write_space
from oracle.answers.json.values import Field, json_line
from oracle.answers.schema import Scope, field_specs
from oracle.concepts.regression import Regressor
from oracle.concepts.space import Space
from oracle.studies.separation.result import Coefficient, Separation

_FIRST = ("format", "name", "status", "separation", "reason", "variables", "columns")
_ONLY_IF_SET = ("family", "trials", "regression", "sparse_directions", "overlaps")


def separation_to_json(found: Separation) -> str:
    """One line, without a line end."""
    data = write_record(found, Scope(found.space, found.classes), _FIRST)
    data |= data.pop("space") | {"format": FORMAT, "status": found.status, "variables": found.space.variables}
    return json_line({key: value for key, value in data.items() if value or key not in _ONLY_IF_SET})


def separation_from_json(line: str | bytes) -> Separation:
    """The inverse of `separation_to_json`. The result is well formed, but not yet verified.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    field = parse_result(line)
    space, classes = read_space(field), field["classes"].texts()
    found = read_record(Separation, field, Scope(space, classes), space=space, classes=classes)
    field.agrees("status", Field.text, found.status, "the separation and the coefficients")
    return found


def unknown_separation_fields(field: Field) -> tuple[str, ...]:
    """The keys that reading passes over, such as a later release may add."""
    known = {*_FIRST, "reading", *(spec.name for spec in field_specs(Separation))} - {"space"}
    return tuple(sorted(field.given_keys() - known))


register(Space, lambda space, _: write_space(space))
register(Regressor, write_changed, partial(read_record, Regressor))
register(Coefficient, write_changed, partial(read_record, Coefficient))
