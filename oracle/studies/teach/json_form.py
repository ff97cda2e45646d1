"""What `teach` returns, as one line of JSON, and back. docs/teaching.md describes the format."""

from oracle.answers.json.answer import FORMAT, parse_result
from oracle.answers.json.records import read_record, register, write_record
from oracle.answers.json.values import Field, json_line
from oracle.answers.schema import Scope
from oracle.concepts.space import Space
from oracle.studies.teach.result import Example, Teaching

_FIRST = ("format", "name", "variables", "status", "kind", "order", "rows")


def teaching_to_json(teaching: Teaching) -> str:
    """One line, without a line end."""
    data = write_record(teaching, Scope(Space(teaching.variables)), _FIRST)
    return json_line(data | {"format": FORMAT, "rows": teaching.rows})


def teaching_from_json(line: str | bytes) -> Teaching:
    """The inverse of `teaching_to_json`.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    field = parse_result(line)
    teaching = read_record(
        Teaching, field, Scope(Space(field["variables"].texts())), order=field["order"].index()
    )
    field.agrees("rows", Field.integer, teaching.rows, "the examples' counts")
    return teaching


register(
    Example,
    lambda example, _: {"point": example.point, "label": example.label, "count": example.copies},
    lambda field, _: Example(field["point"].text(), field["label"].index(), field["count"].integer()),
)
