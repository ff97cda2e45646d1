"""Recognise games: Boolean concepts in which every coalition wins or loses, and a new member never hurts."""

import numpy as np

from oracle.base.arithmetic.transforms import halves
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula
from oracle.concepts.kinds import Concept
from oracle.concepts.truth_table import TruthTable
from oracle.concepts.wide.network import network_of


def is_game(concept: Concept) -> bool:
    """Whether the concept is a game. A formula is judged by its gates: no variable may count against it."""
    if isinstance(concept, TruthTable):
        pairs = (halves(concept.labels, variable) for variable in range(len(concept.variables)))
        return bool(concept.labels.all()) and all(np.less_equal(*pair).all() for pair in pairs)
    if not isinstance(concept, Formula) or not (network := network_of(concept, Budget())).total:
        return False
    helpful = {network.positive}
    for node, gate in reversed(network.gates.items()):
        if gate.quota is None:
            return False
        if node in helpful:
            helpful.update(gate.literals)
        if ~node in helpful:
            helpful.update(~literal for literal in gate.literals)
    return not any(~variable in helpful for variable in range(network.n))
