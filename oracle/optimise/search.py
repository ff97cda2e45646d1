"""The way in: questions that ask for a best separator, or for a tree of pairs."""

from oracle.answer.answer import Answer
from oracle.answer.question import Minimise, Model, Options
from oracle.concept.kinds import ListedOrWide, is_wide
from oracle.concept.table import dense_twin
from oracle.limits import Budget
from oracle.optimise.errors.answer import answer_errors
from oracle.optimise.refusals import too_wide
from oracle.optimise.tan.answer import answer_tan
from oracle.optimise.terms.answer import answer_terms
from oracle.optimise.weights.answer import answer_weights


def optimise(concept: ListedOrWide, options: Options, budget: Budget) -> Answer:
    """The unchecked answer, without a classifier.

    A limit gives the best separator so far with a bound, or an undecided answer if there is none yet.
    """
    question = options.question
    concept = dense_twin(
        concept, "a tree" if question.model is Model.TAN else f"minimising {question.minimise}"
    )
    if question.model is Model.TAN:
        return answer_tan(concept, options, budget)
    if question.minimise is Minimise.WEIGHTS:
        return answer_weights(concept, options, budget)
    if is_wide(concept):
        raise too_wide(concept, f"minimising {question.minimise}")
    if question.minimise is Minimise.TERMS:
        return answer_terms(concept, options, budget)
    return answer_errors(concept, options, budget)
