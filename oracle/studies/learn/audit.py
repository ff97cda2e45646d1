"""The check of what `learn` reports. Whatever is a count is counted again; no iterative fit is repeated."""

import numpy as np

from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage, Trust
from oracle.check.verify import check_answer, require
from oracle.concepts.kinds import ListedOrWide
from oracle.concepts.table import Table
from oracle.studies.learn.closed_form import fit_naive_bayes
from oracle.studies.learn.fitted import FittedNaiveBayes
from oracle.studies.learn.learn import question_for, sample_of
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.result import Learning, Mistakes


def check_learning(learning: Learning, concept: ListedOrWide, budget: Budget) -> None:
    """Raise `ProofError` unless the construction is proved and every count is right."""
    require(learning.constructed.question == question_for(concept), "the construction answers another question")
    check_answer(learning.constructed, concept, budget)
    fitted, mistakes = learning.fitted, (learning.bayesian, learning.classical)
    require(learning.reason is not None or None not in mistakes, "the mistakes are missing, with no reason")
    require(fitted is not None or mistakes == (None, None), "there are mistakes, but no fitted model")
    if fitted is None and learning.kind is None and learning.rows is None:
        return  # a limit came first
    counts, lines = (concept.counts, concept.lines) if isinstance(concept, Table) else (None, None)
    sample, kind = sample_of(concept, counts, budget)
    rows = sum(sample.class_counts.tolist())
    require((learning.kind, learning.rows) == (kind, rows), f"the data are {rows:,} rows of the kind {kind}")
    if fitted is None:
        return
    require(
        fitted.space in (concept.space, sample.space) and fitted.classes == concept.classes,
        "the fitted model is for other data",
    )
    if isinstance(fitted, FittedNaiveBayes):
        require(
            learning.order == 1 or len(concept.variables) <= 1 <= learning.order,
            "naive Bayes is not of the order stated",
        )
        own = fit_naive_bayes(sample, learning.smoothing, budget)
        pairs = zip((own.class_counts, *own.counts), (fitted.class_counts, *fitted.counts), strict=False)
        same = len(own.counts) == len(fitted.counts) and all(np.array_equal(*pair) for pair in pairs)
        require(same and own.smoothing == fitted.smoothing, "the fitted model does not hold the data's counts")
    if mistakes != (None, None):
        require(mistakes == count_mistakes(fitted, sample, budget, lines), "the model makes other mistakes")


COVERAGE.update(
    {
        Learning: Coverage(
            "constructed order smoothing kind rows fitted bayesian classical",
            remarks="reason notes",
            trusted={
                "fitted": Trust(
                    "this model has the greatest likelihood at its order",
                    lambda learning, _: not isinstance(learning.fitted, FittedNaiveBayes),
                ),
                "convergence": Trust("how near the fit came to the maximum"),
            },
        ),
        FittedNaiveBayes: Coverage("space classes log_priors class_counts counts smoothing"),
        Mistakes: Coverage("errors ties first_wrong"),
    }
)
