"""Data sets that teach a concept, or mislead about it. Each is learned from, and the result checked, first."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.classifiers.fitted_naive import FittedNaiveBayes
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import integers
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Concept
from oracle.concepts.space import BOOLEAN_CLASSES, Space
from oracle.concepts.truth_table import POSITIVE, TruthTable, pack_points, point_text, unpack_points
from oracle.studies.learn.closed_form import fit_naive_bayes
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.sample import Sample, sample_of_rows
from oracle.studies.teach.boolean import completed
from oracle.studies.teach.frequencies import Frequencies
from oracle.studies.teach.linear import Threshold
from oracle.studies.teach.misleading import misleading_counts, why_none_misleads
from oracle.studies.teach.proposals import proposals
from oracle.studies.teach.recognition import recognises
from oracle.studies.teach.representative import representative_sample
from oracle.studies.teach.result import Example, Lesson, Outcome, Teaching
from oracle.studies.teach.rows import RowCounts, nested_rows, noise_free_rows

_CONSTANT = (
    "the concept is constant, and one distribution cannot be above another at every point, "
    "so no data teach it to the classical learner without a tie"
)


def teach_from(answer: Answer, concept: Concept, blank: Teaching, budget: Budget) -> Teaching:
    """Fills in `blank` with a data set of the kind that it names, or with the reason why there is none.

    `answer` is the checked answer about the least degree, or about degree 1.
    """
    blank = replace(blank, answer=replace(answer, classifier=None))
    if answer.status is Status.INSEPARABLE:
        reason = "a point has both labels, so no classifier recognises the concept"
        if not answer.conflicts:
            reason = "the concept is not linearly separable, so no naive Bayes classifier recognises it"
        return replace(blank, status=Outcome.INSEPARABLE, reason=reason)
    if answer.polynomial is None or answer.status is not Status.SOLVED:
        raise LimitError(answer.reason)
    if answer.polynomial.degree == 0:
        return replace(blank, status=Outcome.IMPOSSIBLE, reason=_CONSTANT)
    if (order := answer.polynomial.degree) > 1:
        if not isinstance(answer.classifier, LogLinearClassifier):
            raise LimitError(
                "the classifier to draw the sample from could not be constructed within the limits"
            )
        sample = representative_sample(answer.classifier, concept, budget)
        return replace(blank, status=Outcome.SOLVED, examples=_examples_of(sample), order=order)
    examples = _linear_lesson(answer.space, answer.polynomial, concept, blank.kind, budget)
    return replace(blank, status=Outcome.SOLVED, examples=examples)


def _linear_lesson(
    space: Space, polynomial: Polynomial, concept: Concept, kind: Lesson, budget: Budget
) -> tuple[Example, ...]:
    rule = Threshold.of(space, polynomial)
    concept = completed(concept, rule)

    def first_that_teaches(samples: Iterable[Sample]) -> Sample:
        for sample in samples:
            if recognises(_learned(sample, budget), concept, space, budget):
                return sample
        raise ProofError("no data set passed its check, though the theorem promises one; please report this")

    sample = first_that_teaches(_sample_of(space, rows) for rows in _candidates(rule, kind, budget))
    if kind is Lesson.DESCRIPTION and isinstance(concept, TruthTable):
        sample = first_that_teaches(_descriptions(concept, sample))
    if kind is not Lesson.NOISY:
        _check_noise_free(sample, _learned(sample, budget), budget)
    return _examples_of(sample)


def _candidates(rule: Threshold, kind: Lesson, budget: Budget) -> Iterator[RowCounts]:
    if kind is Lesson.NOISY:
        return (nested_rows(rule, wanted) for wanted in chain(_m_of_n(rule), proposals(rule, False, budget)))
    return filter(None, (noise_free_rows(rule, wanted, budget) for wanted in proposals(rule, True, budget)))


def _m_of_n(rule: Threshold) -> Iterator[Frequencies]:
    """For an m-of-n concept, the frequencies (m − 1)/n and m/n of Example 2.2 in Jaeger (2003)."""
    if (n := len(rule.weights)) > 1 and set(rule.weights) == {1}:
        yield Frequencies(n, (rule.quota - 1,) * n, (rule.quota,) * n)


def _descriptions(concept: TruthTable, taught: Sample) -> Iterator[Sample]:
    """Every point once, plus ever more copies of a teaching set, whose frequencies prevail in the end."""
    enumeration = np.stack([concept.labels != POSITIVE, concept.labels == POSITIVE]).astype(np.int64)
    assert taught.points is not None
    places = pack_points(taught.points)
    for copies in chain([0], (1 << doubling for doubling in count())):
        added = integers(taught.counts.astype(object) * copies)
        counts = enumeration.astype(added.dtype)
        counts[:, places] += added
        yield Sample(taught.space, BOOLEAN_CLASSES, counts)


def mislead(concept: TruthTable, blank: Teaching, budget: Budget) -> Teaching:
    """A description of a fully labelled concept, on which both learners get one point strictly wrong."""
    positive, n = concept.labels == POSITIVE, len(concept.variables)
    if reason := why_none_misleads(positive):
        return replace(blank, status=Outcome.IMPOSSIBLE, reason=reason)
    counts, victim = misleading_counts(positive)
    sample = Sample(concept.space, concept.classes, np.stack([~positive, positive]) * counts)
    leaders = _learned(sample, budget).leaders(unpack_points(np.array([victim]), n))
    if any(rule[0, int(positive[victim])] for rule in leaders):
        raise ProofError(
            "the description failed to mislead, though the theorem says it must; please report this"
        )
    return replace(
        blank, status=Outcome.SOLVED, examples=_examples_of(sample), misclassified=point_text(victim, n)
    )


def _learned(sample: Sample, budget: Budget) -> FittedNaiveBayes:
    return fit_naive_bayes(sample, Fraction(0), budget)


def _sample_of(space: Space, rows: RowCounts) -> Sample:
    labels, points = (integers(part) for part in zip(*rows, strict=True))
    bits = unpack_points(points, len(space.variables))
    return sample_of_rows(space.ungrouped, BOOLEAN_CLASSES, bits, labels, integers(rows.values()))


def _examples_of(sample: Sample) -> tuple[Example, ...]:
    """Positives first, and the commonest first among them."""
    n = len(sample.space.variables)
    labels, places = np.nonzero(sample.counts)
    points = places if sample.points is None else pack_points(sample.points)[places]
    rows = zip(points.tolist(), labels.tolist(), sample.counts[labels, places].tolist(), strict=True)
    examples = [Example(point_text(point, n), label, copies) for point, label, copies in rows]
    return tuple(sorted(examples, key=lambda example: (-example.label, -example.copies)))


def _check_noise_free(sample: Sample, model: FittedNaiveBayes, budget: Budget) -> None:
    """The model is proved to recognise the concept, so a row that it gets right has the concept's label."""
    if any(mistakes.errors for mistakes in count_mistakes(model, sample, budget)):
        raise ProofError("an example has the wrong label; please report this")
