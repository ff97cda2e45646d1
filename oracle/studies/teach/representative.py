"""Noisy data that teach an order-k classifier: a representative sample of each of its distributions.

The fit to the exact distributions is the classifier itself, and the fit is continuous in the frequencies,
so a large enough sample teaches the concept (Jaeger 2003, section 3).
"""

from fractions import Fraction

import numpy as np

from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Concept
from oracle.concepts.truth_table import TruthTable
from oracle.studies.learn.iterative import fit_log_linear
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.sample import Sample, sample_of_truth_table
from oracle.studies.teach.boolean import LISTED_VARIABLES


def representative_sample(model: LogLinearClassifier, concept: Concept, budget: Budget) -> Sample:
    """Each point has both labels at least once, so the fit has no zero and converges quickly."""
    n = len(concept.variables)
    if not isinstance(concept, TruthTable) or n > LISTED_VARIABLES:
        raise LimitError(
            f"a sample for order {model.order} lists every point, so it may have {LISTED_VARIABLES} variables; "
            f"this concept has {n}"
        )
    truth, _ = sample_of_truth_table(concept)
    probabilities = np.exp(model.on_cube())
    for bits in range(n, 60, 1 + n // 6):
        sample = Sample(truth.space, truth.classes, np.maximum(np.rint(probabilities * 2**bits), 1).astype(int))
        fitted, convergence = fit_log_linear(sample, model.order, Fraction(0), budget)
        if convergence.converged and not any(m.errors or m.ties for m in count_mistakes(fitted, truth, budget)):
            return sample
        budget.check()
    raise LimitError("the classifier's margins are too fine for a fit in float64 to confirm a sample")
