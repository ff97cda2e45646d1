"""`learn`: what maximum likelihood makes of data, beside the classifier that the proof constructs."""

from typing import Unpack

from oracle.answer.blank import blank_answer
from oracle.answer.learning import Learning, LearnKeywords, LearnOptions
from oracle.answer.question import Model, Options, Question
from oracle.api import answer_one
from oracle.concept.kinds import Concept
from oracle.concept.table import dense_twin
from oracle.formats.as_concept import as_concept
from oracle.learning.counts import split_counts
from oracle.learning.learner import check_order, learn_beside
from oracle.limits import Budget


def learn(concept: Concept | str, **options: Unpack[LearnKeywords]) -> Learning:
    """The maximum-likelihood classifier for a table's rows, or for each labelled point of a concept once.

    >>> learning = learn("atleast(3, x1..x7)")
    >>> learning.bayesian.errors, learning.constructed.degree
    (21, 1)

    Args:
        concept: a concept, or the text of a formula.
        order: 1, the default, is naive Bayes. On numeric columns it is Gaussian, and 2 is full Gaussians.
        smoothing: added to every count of a level; 0 by default, and 1 is Laplace's rule.
        counts: how often each row of a table occurs: the name of a column, or a number for each row.
        time_limit: in seconds, shared between the fit and the construction; 60 by default.
        memory_limit: in bytes; half of the machine's memory by default.

    Raises:
        InputError: the concept or an option cannot be used.
    """
    return learn_one(as_concept(concept), LearnOptions.of(**options))


def learn_one(concept: Concept, options: LearnOptions) -> Learning:
    budget, half = Budget(options.time_limit, options.memory_limit), options.time_limit / 2
    concept, counts = split_counts(dense_twin(concept, "learning"), options.counts)
    check_order(concept, options.order)
    constructed = answer_one(concept, Options(_question(concept)), budget.part(half))
    return learn_beside(constructed, concept, counts, options, budget.part(max(half, budget.remaining)))


def unlearned(concept: Concept, options: LearnOptions, reason: str) -> Learning:
    """The undecided result for a concept on which no work was done."""
    concept, _ = split_counts(concept, options.counts)
    undecided = blank_answer(concept, _question(concept), reason)
    return Learning(undecided, options.order, options.smoothing, reason=reason)


def _question(concept: Concept) -> Question:
    gaussian = concept.space.all_numeric and concept.variables
    return Question(model=Model.GAUSSIAN if gaussian else Model.POLYNOMIAL)
