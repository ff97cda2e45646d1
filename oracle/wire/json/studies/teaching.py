"""What `teach` returns, as one line of JSON, and back. docs/teaching.md describes the format."""

from functools import partial

from oracle.answer.teaching import Example, Lesson, Outcome, Teaching
from oracle.concept.truth_table import is_point_text
from oracle.wire.json.answer import FORMAT, read_nested_answer, write_answer
from oracle.wire.json.studies.learning import parse_current
from oracle.wire.json.values import Field, json_line


def teaching_to_json(teaching: Teaching) -> str:
    """One line, without a line end."""
    data = {
        "format": FORMAT,
        "name": teaching.name,
        "variables": teaching.variables,
        "status": teaching.status,
        "kind": teaching.kind,
        "order": teaching.order,
        "rows": teaching.rows,
        "examples": [
            {"point": point, "label": label, "count": count} for point, label, count in teaching.examples
        ],
        "misclassified": teaching.misclassified,
        "answer": teaching.answer and write_answer(teaching.answer),
        "reason": teaching.reason,
        "notes": teaching.notes,
    }
    return json_line(data)


def teaching_from_json(line: str | bytes) -> Teaching:
    """The inverse of `teaching_to_json`.

    Raises:
        InputError: naming the first field that is malformed or contradicts another.
    """
    field = parse_current(line)
    variables = field["variables"].texts()
    teaching = Teaching(
        name=field["name"].text(),
        variables=variables,
        kind=field["kind"].choice(Lesson),
        status=field["status"].choice(Outcome),
        examples=field.each("examples", partial(_read_example, len(variables))),
        order=field["order"].index(),
        misclassified=field.optional("misclassified", partial(_read_point, len(variables))),
        answer=field.optional("answer", read_nested_answer),
        reason=field.optional("reason", Field.text),
        notes=field.each("notes", Field.text),
    )
    field.agrees("rows", Field.integer, teaching.rows, "the examples' counts")
    return teaching


def _read_example(n: int, field: Field) -> Example:
    if (count := field["count"].integer()) < 1:
        field["count"].expected("at least 1")
    return Example(_read_point(n, field["point"]), field["label"].index(2), count)


def _read_point(n: int, field: Field) -> str:
    point = field.text()
    return point if is_point_text(point, n) else field.expected(f"{n} characters, each 0 or 1")
