"""Exact integers and reals to and from protobuf: listed while they are few enough to read, else packed."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from oracle.answers.classifiers.numbers import Reals
from oracle.answers.proto.fields import within
from oracle.answers.validate import FieldError
from oracle.base.arithmetic.integers import Ints, from_digits, integers, largest, to_digits
from oracle.base.errors import InputError
from oracle.v1 import numbers_pb2 as pb

READABLE = 1024
"""The most entries that are listed one by one."""

_DIGITS = 1_000_000
_INTEGER = re.compile(r"-?[0-9]+")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]{1,6})?")
_WIDTHS = (1, 2, 4, 8)
_LONGEST_AXIS = 1 << 25


def integer_to_proto(value: int) -> str:
    return to_digits(int(value))


def integer_from_proto(text: str) -> int:
    if len(text) > _DIGITS or not _INTEGER.fullmatch(text):
        raise InputError(f"expected an integer of up to {_DIGITS:,} digits, not {text[:40]!r}")
    return from_digits(text)


def integers_to_proto(values: Ints, packed: bool) -> pb.Integers:
    shape = values.shape if values.ndim != 1 else None
    if packed or values.size > READABLE:
        bits = largest(values).bit_length()
        for width in _WIDTHS:
            if bits < 8 * width:
                return pb.Integers(packed=values.astype(f"<i{width}").tobytes(), width=width, shape=shape)
    return pb.Integers(values=map(integer_to_proto, values.ravel().tolist()), shape=shape)


def integers_from_proto(message: pb.Integers, size: int | None = None) -> Ints:
    """With `size`, there must be that many entries."""
    data, width = message.packed, message.width
    if data and message.values:
        raise InputError("give values or packed, not both")
    if data and (width not in _WIDTHS or len(data) % width):
        raise FieldError(f"must be 1, 2, 4 or 8 and divide the {len(data):,} packed bytes", "width")
    count = len(data) // width if data else len(message.values)
    if size is not None and count != size:
        raise InputError(f"expected {size:,} integers, not {count:,}")
    shape = _shape(message.shape, count)
    if not data:
        return integers(map(integer_from_proto, message.values)).reshape(shape)
    values = np.frombuffer(data, f"<i{width}").astype(np.int64).reshape(shape)
    return integers(values) if width == 8 else values


def list_to_proto(values: Iterable[Any], packed: bool) -> pb.Integers:
    """Of integers, or of equally long rows of them."""
    return integers_to_proto(integers(values), packed)


def list_from_proto(message: pb.Integers) -> tuple[int, ...]:
    return tuple(integers_from_proto(message).ravel().tolist())


def pairs_from_proto(message: pb.Integers) -> tuple[tuple[int, int], ...]:
    if len(values := list_from_proto(message)) % 2:
        raise InputError("expected two integers for each pair")
    return tuple(zip(values[::2], values[1::2], strict=True))


def reals_to_proto(values: Reals, packed: bool) -> pb.Reals:
    shape = values.shape if values.ndim != 1 else None
    if values.dtype == object:
        return pb.Reals(decimals=map(str, values.ravel().tolist()), shape=shape)
    if packed or values.size > READABLE:
        return pb.Reals(packed=values.astype("<f8", copy=False).tobytes(), shape=shape)
    return pb.Reals(values=values.ravel().tolist(), shape=shape)


def reals_from_proto(message: pb.Reals, dimensions: int) -> Reals:
    data = message.packed
    if sum(map(bool, (data, message.values, message.decimals))) > 1:
        raise InputError("give only one of values, packed and decimals")
    if len(data) % 8:
        raise FieldError("must hold 8 bytes for each number", "packed")
    shape = _shape(message.shape, len(data) // 8 or len(message.values) or len(message.decimals))
    if len(shape) != dimensions:
        raise FieldError(f"expected {dimensions} dimensions, not {len(shape)}", "shape")
    if message.decimals:
        return np.array(
            [within("decimals", decimal_from_proto, text) for text in message.decimals], object
        ).reshape(shape)
    return np.array(np.frombuffer(data, "<f8") if data else message.values, np.float64).reshape(shape)


def decimal_from_proto(text: str) -> Decimal:
    if len(text) > _DIGITS or not _DECIMAL.fullmatch(text):
        raise InputError(f"expected a decimal number of up to {_DIGITS:,} digits, not {text[:40]!r}")
    return Decimal(text)


def _shape(given: Sequence[int], count: int) -> tuple[int, ...]:
    if not given:
        return (count,)
    if len(given) > 3 or math.prod(given) != count or (not count and sum(given) > _LONGEST_AXIS):
        raise FieldError(f"must be up to 3 lengths whose product is the number of entries, {count:,}", "shape")
    return tuple(given)
