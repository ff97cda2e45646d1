"""Stacks of answers to and from protobuf. Converting such answers singly would cost as much as solving them."""

from typing import Any

import numpy as np

from oracle.answers.answer import Answer, fields_beyond
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from oracle.answers.proto.fields import field, if_any, optional, repeated
from oracle.answers.proto.numbers import (
    integers_from_proto,
    integers_to_proto,
    reals_from_proto,
    reals_to_proto,
)
from oracle.answers.question import Detail
from oracle.answers.stack import MOST_VARIABLES, AnswerStack
from oracle.answers.validate import FieldError
from oracle.base.arithmetic.integers import Floats, Ints
from oracle.base.errors import InputError
from oracle.v1 import answer_pb2 as pb
from oracle.v1 import numbers_pb2

_NOT_IN_A_VERDICT = {*fields_beyond(Detail.DEGREE), "classes"}


def stack_to_proto(stack: AnswerStack) -> pb.AnswerStack:
    """The message has no place for certificates, so a stack that has them is sent as single answers."""
    assert stack.certificates is None
    stack = stack.with_named_verdicts()
    tables = None if stack.log_tables is None else stack.log_tables.reshape(len(stack.choices), -1, 2)
    return pb.AnswerStack(
        verdicts=[answer_to_proto(verdict, packed=True) for verdict in stack.verdicts],
        choices=stack.choices,
        term_masks=if_any(stack.masks, integers_to_proto, True),
        polynomials=if_any(stack.polynomials, integers_to_proto, True),
        witnesses=if_any(stack.witnesses, integers_to_proto, True),
        parameters=if_any(stack.parameters, reals_to_proto, True),
        log_tables=if_any(tables, reals_to_proto, True),
        methods=stack.methods,
        method_choices=if_any(stack.method_choices, integers_to_proto, True),
    )


def stack_from_proto(message: pb.AnswerStack, rows: int) -> AnswerStack:
    verdicts, choices = repeated(message, "verdicts", _verdict), message.choices[:]
    if len(sizes := {len(verdict.variables) for verdict in verdicts}) != 1:
        raise FieldError("expected some, all with the same number of variables", "verdicts")
    if len(choices) != rows or max(choices, default=0) >= len(verdicts):
        raise FieldError(f"expected {rows:,} numbers below {len(verdicts):,}", "choices")
    if not message.HasField("polynomials"):
        return AnswerStack(verdicts, choices)
    [n], masks = sizes, field(message, "term_masks", _integers, -1)
    if (masks >> n).any():
        raise FieldError(f"each must be below {1 << n}", "term_masks")
    polynomials = field(message, "polynomials", _integers, rows, len(masks))
    witnesses = field(message, "witnesses", _integers, rows, 1 << n)
    parameters = tables = None
    if message.HasField("parameters"):
        parameters = field(message, "parameters", _reals, rows, 2, len(masks))
        tables = field(message, "log_tables", _reals, rows, 2 * n, 2).reshape(rows, n, 2, 2)
    methods, found_by = tuple(message.methods), optional(message, "method_choices", _integers, rows, 2)
    if found_by is not None and ((found_by < 0) | (found_by >= len(methods))).any():
        raise FieldError(f"each must be an index into the {len(methods):,} methods", "method_choices")
    return AnswerStack(verdicts, choices, masks, polynomials, witnesses, parameters, tables, methods, found_by)


def _verdict(message: pb.Answer) -> Answer:
    """Many answers are made from one verdict, so it must hold nothing that can be changed."""
    if extra := _NOT_IN_A_VERDICT.intersection(described.name for described, _ in message.ListFields()):
        raise FieldError("must be left out of a verdict", min(extra))
    verdict = answer_from_proto(message)
    if not verdict.space.boolean or len(verdict.variables) > MOST_VARIABLES:
        raise FieldError(f"expected up to {MOST_VARIABLES} Boolean variables", "space")
    return verdict


def _integers(message: numbers_pb2.Integers, *shape: int) -> Ints:
    return _shaped(integers_from_proto(message), shape)


def _reals(message: numbers_pb2.Reals, *shape: int) -> Floats:
    return _shaped(reals_from_proto(message, len(shape)), shape)


def _shaped(values: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A length of -1 stands for that of the first axis."""
    if values.dtype == object or values.shape != tuple(len(values) if size < 0 else size for size in shape):
        raise InputError(f"expected numbers of at most 64 bits, in the shape {shape}")
    return np.asarray(values)
