"""The sign of each regulator in a network's rule. It is read off the function, not off how that is written."""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum

import numpy as np

from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.base.wording import listed
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import regulators_of

LISTED_REGULATORS = 16
"""A rule with more has its signs read off a decision diagram, if a small one is found quickly."""
_DIAGRAM_SECONDS, _DIAGRAM_BYTES = 2.0, 8 << 20


class Sign(StrEnum):
    ACTIVATES = "+"
    INHIBITS = "-"
    DUAL = "+/-"
    NO_EFFECT = "no effect"
    UNKNOWN = "?"


_SIGNS = {
    (True, False): Sign.ACTIVATES,
    (False, True): Sign.INHIBITS,
    (True, True): Sign.DUAL,
    (False, False): Sign.NO_EFFECT,
}
"""By whether switching the regulator on can switch the target on, and whether it can switch it off."""


def with_signs(rule: Formula, declared: Mapping[str, Sign] | None = None) -> Formula:
    """The rule with a note of its regulators' signs, and another if the file has `declared` different ones."""
    signs = dict(zip(rule.variables, _signs(rule), strict=True))
    rule = replace(rule, signs=tuple(map(str, signs.values())))
    notes = [*rule.notes, str(regulators_of(rule))]
    differing = [
        f"{name} ({sign})"
        for name, sign in (declared or {}).items()
        if Sign.UNKNOWN not in (sign, found := signs.get(name, Sign.NO_EFFECT)) and found is not sign
    ]
    if differing:
        notes.append(f"the rule does not bear out these declared signs: {listed(differing)}")
    return replace(rule, notes=tuple(notes))


def _signs(rule: Formula) -> list[Sign]:
    n = len(rule.variables)
    if n > LISTED_REGULATORS:
        try:
            return _signs_by_diagram(rule)
        except LimitError:
            return [Sign.UNKNOWN] * n
    labels = rule.truth_table().labels
    steps = (np.diff(labels.reshape(-1, 2, 1 << i), axis=1) for i in range(n))
    return [_SIGNS[bool(step.max() == 2), bool(step.min() == -2)] for step in steps]


def _signs_by_diagram(rule: Formula) -> list[Sign]:
    from oracle.concepts.wide.diagram import diagram_of, within_capacity
    from oracle.concepts.wide.network import network_of

    budget, signs = Budget(_DIAGRAM_SECONDS, _DIAGRAM_BYTES), []
    with within_capacity():
        diagram = diagram_of(network_of(rule, budget), budget)
        for i in range(len(rule.variables)):
            budget.check()
            off, on = diagram.restricted({i: 0}), diagram.restricted({i: 1})
            rises, falls = off.negative & on.positive, off.positive & on.negative
            signs.append(_SIGNS[rises.satisfiable(), falls.satisfiable()])
    return signs
