"""A fitted classifier's errors and ties on a sample, under the Bayesian rule and the classical."""

import numpy as np

from oracle.answers.classifiers.base import best_classes
from oracle.base.arithmetic.integers import Ints
from oracle.base.limits import Budget
from oracle.concepts.truth_table import pack_points
from oracle.studies.learn.fitted import FittedClassifier, FittedLogLinear
from oracle.studies.learn.result import Mistakes
from oracle.studies.learn.sample import Sample

_NAMED = 10


def count_mistakes(
    model: FittedClassifier, sample: Sample, budget: Budget, lines: Ints | None = None
) -> tuple[Mistakes, Mistakes]:
    """The mistakes of the Bayesian rule, then of the classical. Rows are named by `lines`, or as points."""
    space = sample.space
    width = (
        len(model.terms) if isinstance(model, FittedLogLinear) else len(space.variables) * len(model.classes)
    )
    found = [Mistakes(0, 0, ()), Mistakes(0, 0, ())]
    for start, points, counts in sample.chunks(width, budget):
        asked = points if model.space.grouped else space.representatives(points)
        present = counts.sum(axis=0)
        for rule, leaders in enumerate(model.leaders(asked)):
            wrong = present - counts[best_classes(leaders, classical=bool(rule)), np.arange(len(points))]
            first = np.flatnonzero(wrong)[: _NAMED - len(found[rule].first_wrong)]
            names = pack_points(space.representatives(points[first])) if lines is None else lines[start + first]
            found[rule] = Mistakes(
                found[rule].errors + int(wrong.sum()),
                found[rule].ties + int(present[leaders.sum(axis=1) > 1].sum()),
                (*found[rule].first_wrong, *names.tolist()),
            )
    return found[0], found[1]
