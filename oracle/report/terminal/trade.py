"""Show a game's trade as voting theory does: two coalitions win; they swap some members, and both lose."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from oracle.answers.answer import Answer
from oracle.answers.proof.examples import example_classes, example_values
from oracle.answers.proof.trade import coalitions_with_counts, is_trade
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Minimise
from oracle.base.arithmetic.integers import Bools
from oracle.concepts.formula import Formula, Op
from oracle.concepts.games import is_game
from oracle.concepts.kinds import Concept
from oracle.report.phrases import found_by
from oracle.report.terminal.layout import Block, Run, Section

_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")
_SHORTEST_RUN = 4
_MOST_NAMES = 100


def game_trade(answer: Answer, concept: Concept) -> Witness | None:
    """The answer's trade, or its witness if that is one, for a game that was given or asked about as a vote."""
    trade, question = answer.trade or answer.witness, answer.question
    has_sums = isinstance(concept, Formula) and any(gate.op is Op.AT_LEAST for gate in concept.gates)
    is_vote = has_sums or question.degree == 1 or question.minimise is Minimise.WEIGHTS
    return trade if is_vote and trade is not None and is_trade(trade) and is_game(concept) else None


def trade_section(answer: Answer, trade: Witness, concept: Concept) -> Section:
    a, b, c, d = _coalitions(answer, trade, concept)
    if np.count_nonzero(a != d) < np.count_nonzero(a != c):
        c, d = d, c

    def listing(title: str, members: Bools) -> Run:
        names = _names([answer.variables[voter] for voter in np.flatnonzero(members)])
        return Run([title, *(f"{name}," for name in names[:-1]), names[-1]])

    blocks: list[Block] = [
        "This is not a weighted vote. These two coalitions win:",
        listing("A: ", a),
        listing("B: ", b),
        "Swap these members:",
        listing("from A to B:", a & ~c),
        listing("from B to A:", c & ~a),
        "Now both lose:",
        listing("A′:", c),
        listing("B′:", d),
        "Under any weights the two pairs have the same total,"
        " so no quota lets the first win and the second lose.",
        *found_by(trade.method),
    ]
    return Section("Why degree 1 will not do", blocks)


def _coalitions(answer: Answer, trade: Witness, concept: Concept) -> Bools:
    """Whether each voter is in each of the four coalitions, the winning ones first."""
    space, points = answer.space, np.repeat(trade.points, trade.weights.tolist(), axis=0)
    points = points[np.argsort(-example_classes(concept, space, points), kind="stable")]
    rows = coalitions_with_counts(space, points) if space.grouped else example_values(concept, space, points)
    return rows.astype(bool)


def _names(voters: Sequence[str]) -> list[str]:
    """The voters' names, with numbered ones in runs such as h1…h218."""

    def run_of(entry: tuple[int, str]) -> object:
        numbered = _NUMBERED.fullmatch(entry[1])
        return (numbered[1], int(numbered[2]) - entry[0]) if numbered else entry

    texts: list[str] = []
    for _, entries in groupby(enumerate(voters), run_of):
        run = [name for _, name in entries]
        texts += [f"{run[0]}…{run[-1]}"] if len(run) >= _SHORTEST_RUN else run
    return texts if len(texts) <= _MOST_NAMES else [*texts[:_MOST_NAMES], f"… ({len(voters):,} in all)"]
