"""Checks a sign form: a polynomial that is ≥ 1 where a formula is true, and ≤ −1 where it is false.

The search says which step gives each gate its sign. Here the steps are checked and carried out again, on the
exact 0/1 polynomials v of the gates, which are found by cases. There are four steps:

| gate | its sign | provided that |
|---|---|---|
| any | 2·v − 1 | |
| a vote | 2·(Σ w·v − quota) + 1 | |
| a parity | −Π (−sign), over its inputs | |
| an AND | one input's sign − weight · Σ (1 − v) over the others | the weight is above all values of that sign |
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.check.multiples import is_near_multiple
from oracle.check.wide.gates import by_cases, confirmed, is_conjunction
from oracle.concepts.wide.network import Network, Sum
from oracle.concepts.wide.sign_form import SignClaim, Veto, sign_claim

_Form: TypeAlias = dict[frozenset[int], int]
_ONE: _Form = {frozenset(): 1}


def is_near_sign_form(network: Network, polynomial: Polynomial, margin: int, budget: Budget) -> bool:
    """Whether p = α · s + r, where label · s ≥ 1 everywhere and α − Σ|r| > margin."""
    if network.negative != ~network.positive or (claim := sign_claim(network, budget)) is None:
        return False
    return is_near_multiple(polynomial, claim.form, margin) and confirmed(
        claim, network, lambda: _follows(claim, network, budget)
    )


def _follows(claim: SignClaim, network: Network, budget: Budget) -> bool:
    """Whether the claim's steps are valid, and end in its form."""
    signed, valued = _needs(claim, network)
    forms = _Forms(budget)
    for node, gate in network.gates.items():
        if node in valued:
            forms.values[node] = by_cases(gate, list(gate.weights)[::-1], forms.choose, ({}, _ONE))
        if node in signed and node in claim.steps:
            if (sign := forms.step(gate, claim.steps[node])) is None:
                return False
            # A sign that is never below 0, or never above it, is that of a constant.
            constant = 1 if _highest(_sum([(-1, sign)])) <= 0 else -1 if _highest(sign) <= 0 else 0
            forms.signs[node] = _sum([(constant, _ONE)]) or sign
    return claim.form == {tuple(sorted(term)): weight for term, weight in forms.sign(network.positive).items()}


def _needs(claim: SignClaim, network: Network) -> tuple[set[int], set[int]]:
    """The nodes whose signs the steps lead through, and those whose 0/1 polynomials they use."""
    signed, valued = {max(network.positive, ~network.positive)}, set[int]()
    for node, gate in reversed(network.gates.items()):
        if node in signed and node not in claim.steps:
            valued.add(node)
        elif node in signed:
            veto = claim.steps[node]
            leads = set(gate.weights) if gate.quota is None else {veto.lead} if veto else set()
            signed |= leads
            valued |= gate.weights.keys() - leads
        if node in valued:
            valued.update(gate.weights)
    return signed, valued


class _Forms:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.values: dict[int, _Form] = {}
        self.signs: dict[int, _Form] = {}

    def value(self, node: int) -> _Form:
        """A node that has none yet is a variable."""
        return self.values.get(node, {frozenset([node]): 1})

    def sign(self, literal: int) -> _Form:
        if literal < 0:
            return _sum([(-1, self.sign(~literal))])
        return self.signs.get(literal) or _sum([(2, self.value(literal)), (-1, _ONE)])

    def choose(self, source: int, if_true: _Form, if_false: _Form) -> _Form:
        if not if_false:
            return self.product(self.value(source), if_true)
        change = self.product(self.value(source), _sum([(1, if_true), (-1, if_false)]))
        return _sum([(1, if_false), (1, change)])

    def step(self, gate: Sum, veto: Veto | None) -> _Form | None:
        """The gate's sign, or None if the step is not valid."""
        if gate.quota is None:
            even = _ONE
            for source in gate.weights:
                even = self.product(even, self.sign(~source))
            return _sum([(-1, even)])
        if veto is None:
            votes = [(2 * weight, self.value(source)) for source, weight in gate.weights.items()]
            return _sum([*votes, (1 - 2 * gate.quota, _ONE)])
        if veto.lead not in gate.weights or not is_conjunction(gate):
            return None
        sign = self.sign(veto.lead if gate.weights[veto.lead] > 0 else ~veto.lead)
        if veto.weight <= max(0, _highest(sign)):
            return None
        parts = [(1, sign)]
        for source, weight in gate.weights.items():
            if source != veto.lead:
                value = self.value(source)
                parts += [(veto.weight, value), (-veto.weight, _ONE)] if weight > 0 else [(-veto.weight, value)]
        return _sum(parts)

    def product(self, left: _Form, right: _Form) -> _Form:
        self.budget.check()
        self.budget.reserve(200 * len(left) * len(right), "checking the formula's sign form")
        weights: _Form = defaultdict(int)
        for first, a in left.items():
            for second, b in right.items():
                weights[first | second] += a * b  # x·x = x
        return {term: weight for term, weight in weights.items() if weight}


def _sum(multiples: Iterable[tuple[int, _Form]]) -> _Form:
    weights: _Form = defaultdict(int)
    for factor, form in multiples:
        for term, weight in form.items():
            weights[term] += factor * weight
    return {term: weight for term, weight in weights.items() if weight}


def _highest(form: _Form) -> int:
    """No value of the form is above this."""
    return sum(max(weight, 0) if term else weight for term, weight in form.items())
