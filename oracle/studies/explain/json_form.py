"""An explanation as one line of JSON, and back. docs/explain.md describes the format."""

from dataclasses import astuple
from functools import partial

from oracle.answers.annotations import ExamplePair, Variable
from oracle.answers.json.answer import FORMAT, read_nested_answer
from oracle.answers.json.records import form_of, read_record, register, write_changed, write_record
from oracle.answers.json.values import Field, json_line
from oracle.answers.schema import Scope
from oracle.base.errors import InputError
from oracle.studies.explain.result import Explanation, OrderFit, Step, Unateness


def explanation_to_json(explanation: Explanation) -> str:
    """One line, without a line end. Every key is always there; what was not worked out is null or empty."""
    answer = explanation.answer
    data = write_record(explanation, Scope(answer.space, answer.classes))
    return json_line({"format": FORMAT, "name": answer.name} | data)


def explanation_from_json(line: str | bytes) -> Explanation:
    """The explanation that a line of JSON holds.

    Raises:
        InputError: naming the first field that is malformed.
    """
    field = Field.parse(line)
    if (version := field["format"].index()) != FORMAT:
        raise InputError(f"the explanation has format {version}, but this version reads {FORMAT}")
    answer = read_nested_answer(field["answer"])
    return read_record(Explanation, field, Scope(answer.space, answer.classes), answer=answer)


register(Unateness, write_changed, partial(read_record, Unateness))
register(
    Step,
    lambda step, scope: form_of(ExamplePair).write(astuple(step), scope),
    lambda field, scope: Step(*form_of(ExamplePair).read(field, scope)),
)
register(
    tuple[Variable, Variable],
    lambda pair, _: pair,
    lambda field, scope: tuple(form_of(Variable).read(each, scope) for each in field.entries(2)),
)
register(OrderFit, write_changed, partial(read_record, OrderFit))
