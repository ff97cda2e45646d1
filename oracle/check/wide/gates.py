"""Checks a network, which is the search's rewriting of a formula in votes and parities.

The other checks of wide concepts start from a network that has passed here. They read only its data (`n`,
`gates`, `positive` and `negative`), and none of its methods, which belong to the search.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar
from weakref import ReferenceType, WeakKeyDictionary, ref

from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.wide.network import Network, Sum, network_of

_Function = TypeVar("_Function")
_CONFIRMED: WeakKeyDictionary[object, ReferenceType[object]] = WeakKeyDictionary()


def confirmed(claim: object, subject: object, check: Callable[[], bool]) -> bool:
    """`check()`, unless this very claim about this very subject has passed before. One answer asks often."""
    if (known := _CONFIRMED.get(claim)) is None or known() is not subject:
        if not check():
            return False
        _CONFIRMED[claim] = ref(subject)
    return True


def checked_network(formula: Formula, budget: Budget) -> Network:
    network = network_of(formula, budget)
    if not confirmed(network, formula, lambda: _is_rewriting(network, formula, budget)):
        raise ProofError("the formula was rewritten wrongly, by a fault in this program; please report it")
    return network


def _is_rewriting(network: Network, formula: Formula, budget: Budget) -> bool:
    """Whether each gate of the network is the formula's gate of that number, or else its negation."""
    n = len(formula.variables)
    literals, matched = list(range(n)), dict.fromkeys(range(n))
    for node, gate in enumerate(formula.gates, n):
        budget.check()
        if gate.op is Op.NOT:
            literals.append(~literals[gate.inputs[0]])
        elif (claim := network.gates.get(node)) is None:
            literals.append(node)  # left out, so no gate or output may depend on it
        else:
            same = _is_same(claim, gate, [literals[source] for source in gate.inputs])
            if same is None or not claim.weights.keys() <= matched.keys():
                return False
            literals.append(node if same else ~node)
            matched[node] = None
    positive = literals[formula.positive]
    negative = ~positive if formula.negative is None else literals[formula.negative]
    return (
        (network.n, network.positive, network.negative) == (n, positive, negative)
        and list(network.gates) == list(matched)[n:]
        and {max(positive, ~positive), max(negative, ~negative)} <= matched.keys()
    )


def _is_same(claim: Sum, gate: Gate, inputs: list[int]) -> bool | None:
    """True if the claim is the gate, False if it is the gate's negation, and None if it is neither."""
    slopes: dict[int, int] = defaultdict(int)
    at_zero = 0
    for literal, weight in zip(inputs, gate.weights or [1] * len(inputs), strict=True):
        slopes[max(literal, ~literal)] += weight if literal >= 0 else -weight
        at_zero += weight if literal < 0 else 0
    if gate.op is Op.XOR:
        odd = {node: 1 for node, slope in slopes.items() if slope % 2}
        return at_zero % 2 == 0 if (claim.weights, claim.quota) == (odd, None) else None
    needed = {Op.AND: len(inputs), Op.OR: 1, Op.AT_LEAST: gate.threshold}[gate.op] - at_zero
    for sign, quota in ((1, needed), (-1, 1 - needed)):  # a sum is not at least q when its negative is above −q
        if claim.quota == quota and claim.weights == {node: sign * w for node, w in slopes.items() if w}:
            return sign == 1
    return None


def is_conjunction(gate: Sum) -> bool:
    """Whether the gate is true just when its inputs of positive weight are true, and the others false."""
    return gate.quota == sum(max(weight, 0) for weight in gate.weights.values())


def by_cases(
    gate: Sum,
    sources: Sequence[int],
    choose: Callable[[int, _Function, _Function], _Function],
    constants: tuple[_Function, _Function],
) -> _Function:
    """A gate as a function, built by cases on its inputs in this order. Cases with the same sum so far are one.

    `choose(source, a, b)` is the function "a if the source is true, else b". `constants` are false and true.
    """
    quota, weights = gate.quota, [gate.weights[source] for source in sources]
    least, most = (
        [*accumulate((extreme(weight, 0) for weight in reversed(weights)), initial=0)][::-1]
        for extreme in (min, max)
    )
    open_sums = [{0}]
    for step, weight in enumerate(weights):
        if quota is None:
            sums = {total % 2 for total in open_sums[step]}
        else:
            sums = {total for total in open_sums[step] if total + least[step] < quota <= total + most[step]}
        open_sums[step:] = sums, sums | {total + weight for total in sums}

    def rest(step: int, total: int, known: dict[int, _Function]) -> _Function:
        if quota is None:
            return known[total % 2]
        if total + least[step] < quota <= total + most[step]:
            return known[total]
        return constants[total + least[step] >= quota]

    known = dict(enumerate(constants))
    for step, weight in reversed(list(enumerate(weights))):
        known = {
            total: choose(sources[step], rest(step + 1, total + weight, known), rest(step + 1, total, known))
            for total in open_sums[step]
        }
    return rest(0, 0, known)
