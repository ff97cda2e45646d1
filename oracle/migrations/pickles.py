"""Converts the objects that 1.0 and 1.1 pickled into today's, as they are loaded."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np

from oracle.concepts.space import Column, Space
from oracle.migrations.readings import recover_reading

_ESTIMATOR_DEFAULTS: dict[str, dict[str, Any]] = {
    "MinimalOrderClassifier": {"keep_rows": True, "_floor": 0.0},
    "RegularisedOrderClassifier": {"keep_rows": True},
}
"""What an old estimator lacks. It holds its training rows, and still does if it is pickled again."""


@cache
def loader_of(kind: Any) -> Any:
    """Return what an old pickle gets in place of a class: a subclass that converts the state, if need be.

    Once an object has its state, it becomes an instance of the class itself.
    """
    if kind.__name__ == "Columns":
        return _converting(kind, _columns_state)
    if kind.__name__ in _ESTIMATOR_DEFAULTS:
        return _with_defaults(kind, _ESTIMATOR_DEFAULTS[kind.__name__])
    if is_dataclass(kind) and "__slots__" in vars(kind) and kind.__reduce__ is object.__reduce__:
        return _converting(kind, lambda state: _padded_state(kind, state))
    return kind


def _converting(kind: Any, convert: Callable[[Any], dict[str, Any]]) -> type:
    def restore(self: Any, state: Any) -> None:
        values = convert(state)
        object.__setattr__(self, "__class__", kind)
        for name, value in values.items():
            object.__setattr__(self, name, value)
        if "space" in values and "notes" in values:
            recover_reading(self)

    return type(kind.__name__, (kind,), {"__slots__": (), "__setstate__": restore})


def _with_defaults(kind: Any, defaults: dict[str, Any]) -> type:
    def restore(self: Any, state: dict[str, Any]) -> None:
        self.__class__ = kind
        self.__setstate__(defaults | state)

    return type(kind.__name__, (kind,), {"__setstate__": restore})


def _padded_state(kind: Any, state: Any) -> dict[str, Any]:
    """A frozen record with slots is pickled as a list of values. Later fields come last, and have defaults."""
    defaults = {field.name: field.default for field in fields(kind)}
    return defaults | (dict(zip(defaults, state, strict=False)) if isinstance(state, list) else state[1])


def _columns_state(state: dict[str, Any]) -> dict[str, Any]:
    """`RegularisedOrderClassifier` worked out the layout of its matrix from the columns, each time."""
    state = state if "space" in state else _with_space(state)
    space, also_levels = state["space"], state["also_levels"]
    levels = {axis: np.arange(size, dtype=float) for axis, size in enumerate(space.sizes) if size}
    for axis, own in also_levels.items():
        levels[axis] = np.array([np.nan if level == "?" else float(level) for level in own])
    return {"space": space, "layout": (np.array(space.numeric_axes, np.int64), dict(sorted(levels.items())))}


def _with_space(state: dict[str, Any]) -> dict[str, Any]:
    """It once kept its own record of X's columns, with None for the missing level."""
    levels = {
        axis: tuple("?" if level is None else str(level).strip() or "?" for level in own)
        for axis, own in state["levels"].items()
    }
    also_levels = {axis: levels.pop(axis) for axis in state.get("ambiguous", ())}
    columns = tuple(Column(name, levels.get(axis, ())) for axis, name in enumerate(state["names"]))
    return {"space": Space(tuple(state["names"]), columns), "also_levels": also_levels}
