"""The state of estimators that 1.1 pickled."""

from typing import Any

from oracle.concepts.space import Column, Space


def columns_state(state: dict[str, Any]) -> dict[str, Any]:
    """`RegularisedOrderClassifier` kept its own record of X's columns, with None for the missing level."""
    if "space" in state:
        return state
    levels = {
        axis: tuple("?" if level is None else str(level).strip() or "?" for level in own)
        for axis, own in state["levels"].items()
    }
    also_levels = {axis: levels.pop(axis) for axis in state.get("ambiguous", ())}
    columns = tuple(Column(name, levels.get(axis, ())) for axis, name in enumerate(state["names"]))
    return {"space": Space(tuple(state["names"]), columns), "also_levels": also_levels}
