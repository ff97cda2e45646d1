"""Spaces and their columns to and from protobuf."""

from collections.abc import Sequence
from typing import Any

from oracle.answers import validate
from oracle.answers.proto.fields import at_most, optional, repeated
from oracle.answers.proto.records import record_from_proto, record_to_proto, register
from oracle.answers.schema import NO_SCOPE, Scope, plain_label
from oracle.answers.validate import FieldError
from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_VARIABLES, SPARSE_COLUMNS
from oracle.concepts.formats.cells.decimals import DIGITS
from oracle.concepts.reading import Lines, OwnLabels, Reading
from oracle.concepts.space import Column, Group, Space
from oracle.v1 import answer_pb2 as pb
from oracle.v1 import concept_pb2


def names_from_proto(given: Sequence[str]) -> tuple[str, ...]:
    names = tuple(given)
    if len(set(names)) < len(names):
        raise InputError("a name is repeated")
    return names


def column_to_proto(column: Column) -> concept_pb2.Column:
    return concept_pb2.Column(
        name=column.name, levels=column.levels, places=column.places, indicates=column.indicates
    )


def column_from_proto(message: concept_pb2.Column) -> Column:
    at_most(0 if message.levels else DIGITS, message.places, "decimal places", "places")
    return Column(
        message.name, names_from_proto(message.levels), message.places, optional(message, "indicates", str)
    )


def space_to_proto(space: Space) -> pb.Space:
    if space.columns is not None:
        columns = map(column_to_proto, space.columns)
        return pb.Space(
            axes=pb.AXES_COLUMNS,
            variables=space.variables,
            columns=columns,
            reading=reading_to_proto(space.reading),
        )
    if space.groups is not None:
        groups = (pb.Group(members=group.members, negated=group.negated) for group in space.groups)
        return pb.Space(axes=pb.AXES_GROUPS, variables=space.variables, groups=groups)
    return pb.Space(variables=space.variables)


def space_from_proto(message: pb.Space) -> Space:
    most = SPARSE_COLUMNS if message.axes == pb.AXES_COLUMNS else FORMULA_VARIABLES
    at_most(most, len(message.variables), "variables", "variables")
    variables = tuple(message.variables)
    if message.axes == pb.AXES_COLUMNS:
        at_most(len(variables), len(message.columns), "columns", "columns")
        return validate.table_space(
            variables,
            repeated(message, "columns", column_from_proto),
            optional(message, "reading", reading_from_proto),
        )
    if message.axes == pb.AXES_GROUPS:
        at_most(len(variables), len(message.groups), "groups", "groups")
        return validate.grouped_space(variables, repeated(message, "groups", _group, Scope(Space(variables))))
    if message.axes != pb.AXES_UNSPECIFIED or message.columns or message.groups:
        raise FieldError("must be AXES_COLUMNS or AXES_GROUPS, or be left out for Boolean variables", "axes")
    return Space(variables)


def _group(message: pb.Group, scope: Scope) -> Group:
    return validate.group(Group(tuple(message.members), tuple(message.negated)), scope)


def reading_to_proto(reading: Reading | None) -> concept_pb2.Reading | None:
    return None if reading is None else concept_pb2.Reading(**record_to_proto(reading, NO_SCOPE, packed=False))


def reading_from_proto(message: concept_pb2.Reading) -> Reading:
    return record_from_proto(Reading, message, NO_SCOPE)


def _labels_to_proto(labels: OwnLabels, _: Scope, __: bool) -> list[dict[str, Any]]:
    plain = [(name, plain_label(name, label)) for name, label in labels]
    return [{"name": name, _LABEL_FORMS[type(label)]: label} for name, label in plain]


def _labels_from_proto(given: Sequence[concept_pb2.Label], _: Scope) -> OwnLabels:
    return tuple((label.name, getattr(label, label.WhichOneof("value") or "name")) for label in given)


_LABEL_FORMS = {str: "text", int: "integer", float: "number", bool: "truth"}
register(OwnLabels, _labels_to_proto, _labels_from_proto)
register(Lines, lambda lines, _, __: lines, lambda given, _: tuple(given))
