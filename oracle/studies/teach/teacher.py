"""Data sets that teach a concept, or mislead about it. Each is learned from, and the result checked, first.

Noisy data that teach an order-k classifier: a representative sample of each of its distributions.

The fit to the exact distributions is the classifier itself, and the fit is continuous in the frequencies,
so a large enough sample teaches the concept (Jaeger 2003, section 3).

Rows in which each variable is true as often as given frequencies say.

Equal rows are held as one block with a count. Each variable splits at most one block of each class, so there
are few distinct rows.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count, pairwise
from typing import TypeAlias

import numpy as np

from oracle.answers.answer import Answer, Status
from oracle.answers.classifiers.log_linear import LogLinearClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import integers
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget
from oracle.concepts.kinds import Concept
from oracle.concepts.space import BOOLEAN_CLASSES, Space
from oracle.concepts.truth_table import POSITIVE, TruthTable, pack_points, point_text, unpack_points
from oracle.studies.learn.closed_form import fit_naive_bayes
from oracle.studies.learn.fitted import FittedNaiveBayes
from oracle.studies.learn.iterative import fit_log_linear
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.sample import Sample, sample_of_rows, sample_of_truth_table
from oracle.studies.teach.boolean import LISTED_VARIABLES, completed
from oracle.studies.teach.linear import Frequencies, Threshold
from oracle.studies.teach.misleading import misleading_counts, why_none_misleads
from oracle.studies.teach.proposals import proposals
from oracle.studies.teach.recognition import recognises
from oracle.studies.teach.result import Example, Lesson, Outcome, Teaching

_CONSTANT = (
    "the concept is constant, and one distribution cannot be above another at every point, "
    "so no data teach it to the classical learner without a tie"
)

RowCounts: TypeAlias = Counter[tuple[int, int]]
"""How many rows there are of each label and point. Bit i of a point is variable i."""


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


def noise_free_rows(rule: Threshold, wanted: Frequencies, budget: Budget) -> RowCounts | None:
    """Pack the frequencies into rows that the rule labels rightly. Returns None if greedy packing finds none.

    Negatives start from the lowest point and gain weight; positives start from the highest and lose it.
    """
    highest = rule.negated ^ ((1 << len(rule.weights)) - 1)
    lacking = [wanted.rows - count for count in wanted.positive]
    rows: RowCounts = Counter()
    for label, start, flips, room in (
        (0, rule.negated, wanted.negative, rule.quota - 1),
        (1, highest, lacking, rule.spare),
    ):
        if (blocks := _pack(rule.weights, flips, wanted.rows, room, budget)) is None:
            return None
        for _, flipped, copies in blocks:
            rows[label, start ^ flipped] += copies
    return rows


def _pack(
    weights: Sequence[int], flips: Sequence[int], rows: int, room: int, budget: Budget
) -> list[tuple[int, int, int]] | None:
    """Blocks of (load, flipped variables, rows). Each variable, heaviest first, takes the lightest rows."""
    blocks = [(0, 0, rows)]
    for variable in sorted(range(len(weights)), key=lambda i: -weights[i]):
        budget.check()
        left, packed = flips[variable], []
        for load, flipped, copies in blocks:
            if taken := min(left, copies):
                packed.append((load + weights[variable], flipped | 1 << variable, taken))
            if taken < copies:
                packed.append((load, flipped, copies - taken))
            left -= taken
        blocks = sorted(packed)
        if blocks[-1][0] > room:
            return None
    return blocks


def nested_rows(rule: Threshold, wanted: Frequencies) -> RowCounts:
    """Pack the frequencies into rows regardless of the rule: row r has each variable that is true in over r."""
    rows: RowCounts = Counter()
    for label, counts in enumerate((wanted.negative, wanted.positive)):
        steps = sorted({0, *counts, wanted.rows})
        for low, high in pairwise(steps):
            rows[label, rule.negated ^ sum(1 << i for i, count in enumerate(counts) if count > low)] = (
                high - low
            )
    return rows
