"""A proof of degree 0 or 1 on groups of variables, rewritten on the single variables."""

from collections import Counter
from dataclasses import replace

from oracle.answer.answer import Answer
from oracle.concept.space import Space
from oracle.concept.terms import Term
from oracle.concept.truth_table import pack_points
from oracle.proof.polynomial import Polynomial


def ungrouped(answer: Answer) -> Answer:
    """A count is the sum of its members x, with 1 − x for a negated one."""
    space, witness = answer.space, answer.witness
    if space.groups is None or answer.polynomial is None:
        return answer
    weights: Counter[Term] = Counter()
    for term, weight in answer.polynomial.items():
        if not term:
            weights[()] += weight
            continue
        group = space.groups[term[0]]
        weights.update({(member,): weight for member in group.members})
        weights.update({(member,): -2 * weight for member in group.negated})
        weights[()] += weight * len(group.negated)
    if witness is not None:
        witness = replace(witness, points=pack_points(space.representatives(witness.points)))
    return replace(answer, space=Space(space.variables), polynomial=Polynomial.of(weights), witness=witness)
