"""A linear concept as a unate formula (Jaeger 2003, Theorem 4.2).

Once variables with negative weights are negated, the concept is Σ weight · literal ≥ quota with positive
weights. It is then monotone in each literal, so it equals `literal & (if true) | (if false)`, which negates
nothing further. That is shorter than the paper's formula (8). Literals of one weight can be taken as a block.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.base.wording import quote
from oracle.concepts.formats.formula.tokens import FORMULAS, Kind, tokens
from oracle.studies.teach.linear import Threshold

_PLAIN_LITERALS = 100
"""A formula of only & and | is preferred up to this length."""

_MOST_LITERALS = 20_000
_MOST_LEVELS = 1_000
_MOST_BRANCHES = 500_000
_FALSE, _TRUE = 0, 1


@dataclass(frozen=True, slots=True)
class _Block:
    """Variables of one weight."""

    variables: tuple[int, ...]
    weight: int

    def lefts(self, need: int) -> range:
        """The weight still needed once 0, 1 … all of them are true."""
        return range(need, need - self.weight * len(self.variables) - 1, -self.weight)


@dataclass(frozen=True, slots=True)
class _Node:
    """True if, for some (count, rest) in `cases`, node `rest` and at least `count` of the block are."""

    block: tuple[int, ...] = ()
    cases: tuple[tuple[int, int], ...] = ()


def unate_formula(threshold: Threshold, names: Sequence[str], budget: Budget) -> str:
    """Write a threshold rule with & and | where that is short; else with `atleast` for equal weights.

    Raises:
        LimitError: either form would be too long to read or to parse, or a name cannot be written in one.
    """
    weight_of = threshold.weights.__getitem__
    used = sorted(filter(weight_of, range(len(names))), key=weight_of, reverse=True)
    blocks = [_Block(tuple(run), weight) for weight, run in groupby(used, weight_of)]
    nodes, root = _diagram(blocks, threshold.quota, budget)
    if len(used) <= _PLAIN_LITERALS and _extent(nodes, root)[0] <= _PLAIN_LITERALS:
        plain = _diagram([_Block((i,), weight_of(i)) for i in used], threshold.quota, budget)
        if _extent(*plain)[0] <= _PLAIN_LITERALS:
            nodes, root = plain
    literals, depth = _extent(nodes, root)
    if literals > _MOST_LITERALS or depth >= _MOST_LEVELS:
        raise LimitError(f"it would have over {_MOST_LITERALS:,} literals or {_MOST_LEVELS:,} levels")
    words = ["!" * (threshold.negated >> i & 1) + name for i, name in enumerate(_spelt(names))]
    texts = [("0", False), ("1", False)]
    for node in nodes[2:]:
        texts.append(_text(node, [words[i] for i in node.block], texts))
    return texts[root][0]


def _spelt(names: Sequence[str]) -> list[str]:
    """The names as a formula must write them: bare where they read as names, else in quotes."""
    if len(set(names)) < len(names):
        raise LimitError("two variables have one name")
    spelt = []
    for name in names:
        readable = (
            text for text in (name, f'"{name}"') if list(tokens(text, FORMULAS)) == [(Kind.NAME, name, 0)]
        )
        spelt.append(next(readable, ""))
        if not spelt[-1]:
            raise LimitError(f"a formula cannot spell the name {quote(name)}")
    return spelt


def _diagram(blocks: list[_Block], quota: int, budget: Budget) -> tuple[list[_Node], int]:
    """Nodes, each after those that it reads and no two for the same function; and the whole concept's."""
    reach = [*accumulate((len(block.variables) * block.weight for block in reversed(blocks)), initial=0)][::-1]
    layers, branches = [{quota} if 0 < quota <= reach[0] else set()], 0
    for block, rest in zip(blocks, reach[1:], strict=True):
        budget.check()
        if (branches := branches + len(layers[-1]) * (len(block.variables) + 1)) > _MOST_BRANCHES:
            raise LimitError("the weights have too many different partial sums")
        layers.append({left for need in layers[-1] for left in block.lefts(need) if 0 < left <= rest})

    numbers: dict[_Node, int] = {}
    below: dict[int, int] = {}

    def node_for(need: int) -> int:
        return below.get(need, _TRUE if need <= 0 else _FALSE)

    for block, needs in zip(reversed(blocks), reversed(layers[:-1]), strict=True):
        budget.check()
        layer = {}
        for need in sorted(needs):
            rests = list(map(node_for, block.lefts(need)))
            cases = tuple((c, rest) for c, rest in enumerate(rests) if rest != (rests[c - 1] if c else _FALSE))
            node = _Node(block.variables, cases)
            layer[need] = rests[0] if rests[0] == rests[-1] else numbers.setdefault(node, len(numbers) + 2)
        below = layer
    return [_Node(), _Node(), *numbers], node_for(quota)


def _extent(nodes: list[_Node], root: int) -> tuple[int, int]:
    """How many literals the text would have, and a bound on how deeply it would nest."""
    extents = [(0, 0), (0, 0)]
    for node in nodes[2:]:
        literals = sum(len(node.block) * (count > 0) + extents[rest][0] for count, rest in node.cases)
        extents.append((literals, 1 + max(extents[rest][1] for _, rest in node.cases)))
    return extents[root]


def _text(node: _Node, words: list[str], texts: list[tuple[str, bool]]) -> tuple[str, bool]:
    """The node's formula in its block's literals, and whether its outermost operator is |."""
    options = []
    for count, rest in reversed(node.cases):
        factors = [_at_least(count, words)] * (count > 0) + [texts[rest]] * (rest != _TRUE)
        product = " & ".join(f"({text})" if loose else text for text, loose in factors)
        options.append(factors[0] if len(factors) == 1 else (product, False))
    return options[0] if len(options) == 1 else (" | ".join(text for text, _ in options), True)


def _at_least(count: int, words: list[str]) -> tuple[str, bool]:
    if count == len(words):
        return " & ".join(words), False
    if count == 1:
        return " | ".join(words), True
    return f"atleast({count}, {', '.join(words)})", False
