"""Choose and run the search for a best separator, or for a tree of pairs."""

from oracle.answers.answer import Answer
from oracle.answers.question import Basis, Minimise, Model, Options
from oracle.base.limits import Budget
from oracle.concepts.kinds import Concept, ListedOrWide, is_wide
from oracle.concepts.table import dense_twin
from oracle.search.optimise.errors.fewest_errors import answer_errors
from oracle.search.optimise.fewest_terms import answer_terms
from oracle.search.optimise.optimum import check_categorical, check_closed, too_wide
from oracle.search.optimise.tan import answer_tan
from oracle.search.optimise.weights.least_weights import answer_weights


def optimise(concept: ListedOrWide, options: Options, budget: Budget, written: Concept) -> Answer:
    """Find the unchecked answer, without a classifier. `written` is the concept before it was listed.

    A limit gives the best separator so far with a bound, or an undecided answer if there is none yet.
    """
    question = options.question
    concept = dense_twin(
        concept, "a tree" if question.model is Model.TAN else f"minimising {question.minimise}"
    )
    if question.model is Model.TAN:
        return answer_tan(concept, options, budget)
    if question.basis is Basis.SIGN:
        check_categorical(concept, "the ±1 basis")
        check_closed(question)
    if question.all_degrees:
        check_categorical(concept, "minimising over all degrees")
        if is_wide(concept):
            raise too_wide(concept, "minimising over all degrees")
    if question.minimise is Minimise.WEIGHTS:
        return answer_weights(concept, options, budget, written)
    if is_wide(concept):
        raise too_wide(concept, f"minimising {question.minimise}")
    if question.minimise is Minimise.TERMS:
        return answer_terms(concept, options, budget)
    return answer_errors(concept, options, budget)
