"""The check that tree-augmented naive Bayes will do, or that its obstructions rule out every tree."""

from oracle.answers.answer import Answer, Status
from oracle.answers.proof.forests import forest_meeting, trees_of
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.polynomial import has_two_classes
from oracle.check.witness import check_witness
from oracle.concepts.kinds import (
    Concept,
    ListedOrWide,
    is_wide,
)
from oracle.concepts.space import Space


def check_tan(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    if answer.obstructions:
        _check_obstructions(answer, concept, budget)
    elif answer.status is Status.SOLVED and answer.polynomial is not None:
        _check_tree(answer.space, answer.polynomial, answer.degree or 0)
        _check_tree_degree(answer, concept, budget)


def _check_tree(space: Space, polynomial: Polynomial, degree: int) -> None:
    pairs = {
        (space.factors[term[0]][0], space.factors[term[1]][0]) for term in polynomial.terms if len(term) == 2
    }
    if degree > 2 or not space.finite or (pairs and space.grouped) or trees_of(pairs) is None:
        raise ProofError("the polynomial's terms are not those of a forest of categorical variables")


def _check_tree_degree(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """The degree is the least, as for a polynomial. A wide concept's two labels show that 0 is too low."""
    lower = answer.bounds[0]
    if is_wide(concept) and (lower, answer.degree) == (0, 1):
        lower = int(has_two_classes(concept, budget))
    if lower != answer.degree:
        raise ProofError(f"no witness proves that degree {answer.degree} is the least")


def _check_obstructions(answer: Answer, concept: Concept, budget: Budget) -> None:
    space = answer.space
    if space.grouped or not space.finite:
        raise ProofError("obstructions need single categorical variables")
    for obstruction in answer.obstructions:
        pairs = set(obstruction.pairs)
        others = (term for term in space.terms_up_to(2) if space.axes_of(term) not in pairs)
        check_witness(concept, space, obstruction.witness, budget, others)
    if forest_meeting((obstruction.pairs for obstruction in answer.obstructions), budget) is not None:
        raise ProofError("a forest holds a pair from each obstruction, so they do not rule out a tree")
