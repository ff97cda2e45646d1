"""A polynomial with a formula's signs, read off its gates with no search.

A node's *value* is its 0/1 polynomial, kept while that is small. Its *sign* is a polynomial that is at least 1
where the node is true and at most −1 where it is false. A vote's sign is 2 · (Σ w · value − quota) + 1; a
parity multiplies signs; and an AND may use one input's sign, which any other input outweighs when it is false.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from oracle.base.limits import Budget
from oracle.concepts.terms import Term
from oracle.concepts.wide.network import Network, Sum, remembering_last

_Form: TypeAlias = dict[frozenset[int], int]

_ONE: frozenset[int] = frozenset()
_VALUE_TERMS = 256
_VALUE_DEGREE = 24
_VALUE_VOTERS = 6
_PRODUCTS = 4096
"""The most pairs of terms in one multiplication."""
_VETO_BITS = (
    16_000  # enough for a chain that reads each variable once; a longer one is better left to a diagram
)
_WORK = 20_000_000
"""The terms that all nodes may hold between them."""


class Veto(NamedTuple):
    """An AND has the sign of its input `lead`, less `weight` for each other input that is false."""

    lead: int
    weight: int


@dataclass(frozen=True, eq=False)
class SignClaim:
    """A sign form, and for the checker (`check.wide.sign_steps`) the steps that lead to it.

    A gate that is in `steps` has the sign of a vote or a parity, or its veto. Any other has 2 · value − 1.
    """

    form: dict[Term, int]
    steps: dict[int, Veto | None]


def sign_form(network: Network, budget: Budget) -> dict[Term, int] | None:
    """A polynomial that is ≥ 1 on positive points and ≤ −1 on all others, if a small one is found."""
    return None if (claim := sign_claim(network, budget)) is None else claim.form


@remembering_last
def sign_claim(network: Network, budget: Budget) -> SignClaim | None:
    if not network.total:
        return None
    forms = _Forms({v: {frozenset([v]): 1} for v in network.readers if v < network.n})
    held = 0
    for node, gate in network.gates.items():
        budget.check()
        held += forms.add(node, gate)
        if held > min(_WORK, budget.memory // 200):
            return None
    if (sign := forms.sign(network.positive)) is None:
        return None
    return SignClaim({tuple(sorted(term)): weight for term, weight in sign.items()}, forms.steps)


class _Forms:
    def __init__(self, values: dict[int, _Form]) -> None:
        self._values = values
        self._signs: dict[int, _Form] = {}
        self.steps: dict[int, Veto | None] = {}

    def value(self, literal: int) -> _Form | None:
        form = self._values.get(max(literal, ~literal))
        return form if form is None or literal >= 0 else _sum([(-1, form)], 1)

    def sign(self, literal: int) -> _Form | None:
        node, direction = (literal, 1) if literal >= 0 else (~literal, -1)
        if node in self._signs:
            return _sum([(direction, self._signs[node])], 0)
        return _sum([(2 * direction, self._values[node])], -direction) if node in self._values else None

    def add(self, node: int, gate: Sum) -> int:
        """Work out the gate's forms, and say how many terms they have."""
        if gate.quota is None:
            sign = _product((self.sign(~source) for source in gate.weights), _PRODUCTS)
            sign = sign and _sum([(-1, sign)], 0)
            even = _product((self._centred(source) for source in gate.weights), _VALUE_TERMS)
            value = even and {term: weight // 2 for term, weight in _sum([(-1, even)], 1).items()}
        elif gate.unanimous:
            sign = self._and_sign(node, gate.literals)
            value = _product(map(self.value, gate.literals), _VALUE_TERMS)
        else:
            sign, value = self._vote_sign(gate.weights, gate.quota), self._vote_value(gate.weights, gate.quota)
        if sign is not None:
            self._signs[node] = _constant_if_possible(sign)
            self.steps.setdefault(node)
        if value is not None:
            self._values[node] = value
        return len(sign or ()) + len(value or ())

    def _centred(self, node: int) -> _Form | None:
        """1 − 2 · value, which is ±1, so that a product of these gives a parity."""
        return _sum([(-2, self._values[node])], 1) if node in self._values else None

    def _vote_sign(self, weights: dict[int, int], quota: int) -> _Form | None:
        if not weights.keys() <= self._values.keys():
            return None
        return _sum([(2 * weight, self._values[node]) for node, weight in weights.items()], 1 - 2 * quota)

    def _vote_value(self, weights: dict[int, int], quota: int) -> _Form | None:
        """By cases on one voter v: v · (the rest, with the quota lowered) + (1 − v) · (the rest)."""
        if len(weights) > _VALUE_VOTERS:
            return None
        if not weights:
            return {_ONE: 1} if quota <= 0 else {}
        (node, weight), *others = weights.items()
        with_it, without = (
            _product([self.value(literal), self._vote_value(dict(others), need)], _VALUE_TERMS)
            for literal, need in ((node, quota - weight), (~node, quota))
        )
        return None if with_it is None or without is None else _sum([(1, with_it), (1, without)], 0)

    def _and_sign(self, node: int, literals: list[int]) -> _Form | None:
        if not literals:
            return {_ONE: 1}
        values = {literal: self.value(literal) for literal in literals}
        hardest = max(values, key=lambda literal: _degree(values[literal]))
        sign = self.sign(hardest)
        others = [value for literal, value in values.items() if literal != hardest and value is not None]
        if sign is None or len(others) < len(literals) - 1:
            return None
        veto = 1 + max(0, _extreme(sign, 1))
        if veto.bit_length() > _VETO_BITS:
            return None
        self.steps[node] = Veto(max(hardest, ~hardest), veto)
        return _sum([(1, sign), *((veto, value) for value in others)], -veto * len(others))


def _degree(form: _Form | None) -> int:
    return _VALUE_DEGREE + 1 if form is None else max(map(len, form), default=0)


def _extreme(form: _Form, direction: int) -> int:
    """A bound from above (1) or from below (−1), which is attained if the form is linear."""
    return sum(weight for term, weight in form.items() if not term or weight * direction > 0)


def _constant_if_possible(sign: _Form) -> _Form:
    return {_ONE: 1} if _extreme(sign, -1) > -1 else {_ONE: -1} if _extreme(sign, 1) < 1 else sign


def _sum(multiples: Iterable[tuple[int, _Form]], constant: int) -> _Form:
    weights = defaultdict(int, {_ONE: constant})
    for factor, form in multiples:
        for term, weight in form.items():
            weights[term] += factor * weight
    return {term: weight for term, weight in weights.items() if weight}


def _product(factors: Iterable[_Form | None], most: int) -> _Form | None:
    """With x · x = x. None if a factor is, or if the product is too large."""
    result = {_ONE: 1}
    for factor in factors:
        if factor is None or len(result) * len(factor) > _PRODUCTS:
            return None
        weights: _Form = defaultdict(int)
        for left, a in result.items():
            for right, b in factor.items():
                weights[left | right] += a * b
        result = {term: weight for term, weight in weights.items() if weight}
        if len(result) > most or _degree(result) > _VALUE_DEGREE:
            return None
    return result
