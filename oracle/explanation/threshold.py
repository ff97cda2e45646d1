"""A linear concept as a unate formula (Jaeger 2003, Theorem 4.2).

Once variables with negative weights are negated, the concept is Σ weight · literal ≥ quota with positive
weights. It is then monotone in each literal, so it equals `literal & (if true) | (if false)`, which negates
nothing further. That is shorter than the paper's formula (8). Literals of one weight can be taken as a block.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from oracle.concept.space import Space
from oracle.errors import LimitError
from oracle.formats.tokens import FORMULAS, Kind, tokens
from oracle.formats.wording import quote
from oracle.limits import FORMULA_NESTING, Budget
from oracle.proof.polynomial import Polynomial

_PLAIN_LITERALS = 100
"""A formula of only & and | is preferred up to this length."""

_MOST_LITERALS = 20_000
_MOST_BRANCHES = 500_000
_FALSE, _TRUE = 0, 1


@dataclass(frozen=True, slots=True)
class Literal:
    variable: int
    negated: bool
    weight: int


@dataclass(frozen=True, slots=True)
class Threshold:
    """True where Σ weight · literal ≥ quota. The heaviest literal comes first."""

    literals: tuple[Literal, ...]
    quota: int

    @classmethod
    def of(cls, space: Space, polynomial: Polynomial) -> Threshold:
        """Where a polynomial of degree at most 1, on two-valued variables or their groups, is above 0."""
        literals, quota = [], 1
        for term, weight in polynomial.items():
            if not term:
                quota -= weight
                continue
            axis = space.factors[term[0]][0]
            group = space.groups[axis] if space.groups else None
            members, negated = (group.members, set(group.negated)) if group else ((axis,), set())
            literals += [Literal(i, (i in negated) != (weight < 0), abs(weight)) for i in members if weight]
            quota -= min(weight, 0) * len(members)
        return cls(tuple(sorted(literals, key=lambda literal: (-literal.weight, literal.variable))), quota)

    def blocks(self) -> list[tuple[Literal, ...]]:
        return [tuple(run) for _, run in groupby(self.literals, lambda literal: literal.weight)]


@dataclass(frozen=True, slots=True)
class _Node:
    """True if, for some (count, rest) in `cases`, node `rest` and at least `count` of the block are."""

    block: tuple[Literal, ...] = ()
    cases: tuple[tuple[int, int], ...] = ()


def unate_formula(threshold: Threshold, names: Sequence[str], budget: Budget) -> str:
    """With & and | alone where that is short; else with `atleast` for literals of equal weight.

    Raises:
        LimitError: either form would be too long to read or to parse, or a name cannot be written in one.
    """
    nodes, root = _diagram(threshold.blocks(), threshold.quota, budget)
    if len(threshold.literals) <= _PLAIN_LITERALS and _extent(nodes, root)[0] <= _PLAIN_LITERALS:
        plain = _diagram([(literal,) for literal in threshold.literals], threshold.quota, budget)
        if _extent(*plain)[0] <= _PLAIN_LITERALS:
            nodes, root = plain
    literals, depth = _extent(nodes, root)
    if literals > _MOST_LITERALS or depth >= FORMULA_NESTING:
        raise LimitError(f"it would have over {_MOST_LITERALS:,} literals or {FORMULA_NESTING:,} levels")
    names, texts = _spelt(names), [("0", False), ("1", False)]
    for node in nodes[2:]:
        texts.append(_text(node, names, texts))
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


def _diagram(blocks: list[tuple[Literal, ...]], quota: int, budget: Budget) -> tuple[list[_Node], int]:
    """Nodes, each after those that it reads and no two for the same function; and the whole concept's."""
    reach = [*accumulate((len(block) * block[0].weight for block in reversed(blocks)), initial=0)][::-1]
    layers, branches = [{quota} if 0 < quota <= reach[0] else set()], 0
    for block, rest in zip(blocks, reach[1:], strict=True):
        budget.check()
        if (branches := branches + len(layers[-1]) * (len(block) + 1)) > _MOST_BRANCHES:
            raise LimitError("the weights have too many different partial sums")
        lefts = (need - count * block[0].weight for need in layers[-1] for count in range(len(block) + 1))
        layers.append({left for left in lefts if 0 < left <= rest})

    numbers: dict[_Node, int] = {}
    below: dict[int, int] = {}

    def node_for(need: int) -> int:
        return below.get(need, _TRUE if need <= 0 else _FALSE)

    for block, needs in zip(reversed(blocks), reversed(layers[:-1]), strict=True):
        budget.check()
        layer = {}
        for need in sorted(needs):
            rests = [node_for(need - count * block[0].weight) for count in range(len(block) + 1)]
            cases = tuple((c, rest) for c, rest in enumerate(rests) if rest != (rests[c - 1] if c else _FALSE))
            alike = rests[0] == rests[-1]
            layer[need] = rests[0] if alike else numbers.setdefault(_Node(block, cases), len(numbers) + 2)
        below = layer
    return [_Node(), _Node(), *numbers], node_for(quota)


def _extent(nodes: list[_Node], root: int) -> tuple[int, int]:
    """How many literals the text would have, and a bound on how deeply it would nest."""
    extents = [(0, 0), (0, 0)]
    for node in nodes[2:]:
        literals = sum(len(node.block) * (count > 0) + extents[rest][0] for count, rest in node.cases)
        extents.append((literals, 1 + max(extents[rest][1] for _, rest in node.cases)))
    return extents[root]


def _text(node: _Node, names: Sequence[str], texts: list[tuple[str, bool]]) -> tuple[str, bool]:
    """The node's formula, and whether its outermost operator is |."""
    words = ["!" * literal.negated + names[literal.variable] for literal in node.block]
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
