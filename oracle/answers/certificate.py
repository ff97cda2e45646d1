"""The proof that an objective cannot be lower. docs/answers.md defines it, and `check` checks it."""

from dataclasses import dataclass

from oracle.answers.annotations import BigInt, BigInts, Examples
from oracle.answers.proof.witness import Witness


@dataclass(frozen=True, slots=True)
class Node:
    """A node of a branching tree over the unknowns of an integer program.

    A branch names an `unknown`, which is `at_most` some number in its first subtree and above it in its second.
    A leaf names none. It has `multipliers` for some `rows` of the program, over the denominator `scale`.
    """

    unknown: int | None = None
    at_most: BigInt = 0
    rows: BigInts = ()
    multipliers: BigInts = ()
    scale: BigInt = 0


@dataclass(frozen=True, slots=True)
class Certificate:
    """Rows that some best separator of this `degree` satisfies, and a `tree` that bounds the cost of doing so.

    The tree lists each branch before its two subtrees. For least weights, the rows come from the `order` of a
    game's weights and from `examples`. For fewest terms or errors, there is one for each of the `witnesses`.
    """

    degree: int
    tree: tuple[Node, ...]
    order: BigInts = ()
    examples: Examples = ()
    witnesses: tuple[Witness, ...] = ()
