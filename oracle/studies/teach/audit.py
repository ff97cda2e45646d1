"""The check of what `teach` reports: naive Bayes is fitted to the examples, and held to the concept."""

from fractions import Fraction

import numpy as np

from oracle.answers.answer import Status
from oracle.answers.question import LEAST_DEGREE, Question
from oracle.base.arithmetic.integers import Bools
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.coverage import COVERAGE, Coverage, Trust
from oracle.check.verify import check_answer, require
from oracle.concepts.kinds import ListedOrWide
from oracle.concepts.space import BOOLEAN_CLASSES, Space
from oracle.concepts.truth_table import POSITIVE, TruthTable, is_point_text, pack_points
from oracle.studies.learn.closed_form import fit_naive_bayes
from oracle.studies.learn.mistakes import count_mistakes
from oracle.studies.learn.sample import sample_of_rows
from oracle.studies.teach.misleading import why_none_misleads
from oracle.studies.teach.recognition import recognises
from oracle.studies.teach.result import Lesson, Outcome, Teaching


def check_teaching(teaching: Teaching, concept: ListedOrWide, budget: Budget) -> None:
    """The concept is Boolean, or a table whose columns all have the levels 0 and 1."""
    answer, noisy = teaching.answer, teaching.kind is Lesson.NOISY
    require(teaching.variables == concept.variables, "the teaching is about other variables")
    if answer is not None:
        questions = [LEAST_DEGREE] if noisy else [LEAST_DEGREE, Question(degree=1)]
        require(answer.question in questions, "its answer is to another question")
        check_answer(answer, concept, budget)
    solved, misleading = teaching.status is Outcome.SOLVED, teaching.kind is Lesson.MISLEADING
    degree = answer.polynomial.degree if answer and answer.polynomial else None
    require(teaching.order == (degree if solved and noisy else 1), "the learner's order is not the one needed")
    require((teaching.misclassified is not None) == (solved and misleading), "`misclassified` is out of place")
    if teaching.status is Outcome.INSEPARABLE:
        proved = answer is not None and answer.status is Status.INSEPARABLE and not misleading
        require(proved, "nothing proves the concept inseparable")
    elif teaching.status is Outcome.IMPOSSIBLE and misleading:
        require(why_none_misleads(_positive_points(concept)) is not None, "some description does mislead")
    elif teaching.status is Outcome.IMPOSSIBLE:
        require(degree == 0, "nothing proves the concept constant")
    elif solved and teaching.order == 1:
        _check_examples(teaching, concept, budget)


def _check_examples(teaching: Teaching, concept: ListedOrWide, budget: Budget) -> None:
    n = len(teaching.variables)
    require(
        all(
            is_point_text(point, n) and label in (0, 1) and copies > 0
            for point, label, copies in teaching.examples
        ),
        "an example is not a labelled point with a positive count",
    )
    points, labels, counts = teaching.arrays()
    sample = sample_of_rows(Space(teaching.variables), BOOLEAN_CLASSES, points, labels, counts)
    model = fit_naive_bayes(sample, Fraction(0), budget)
    if teaching.kind in (Lesson.DESCRIPTION, Lesson.MISLEADING):
        positive, named = _positive_points(concept), pack_points(points)
        complete = len(np.unique(named)) == len(positive) and (positive[named] == labels).all()
        require(bool(complete), "the examples are not every point with its label")
    if (victim := teaching.misclassified) is not None:
        require(is_point_text(victim, n), "`misclassified` is not a point")
        row = np.array([list(map(int, victim))])
        label = int(_positive_points(concept)[pack_points(row)[0]])
        require(not any(rule[0, label] for rule in model.leaders(row)), f"a learner gets {victim} right")
        return
    space = teaching.answer.space if teaching.answer else concept.space
    require(
        recognises(model, concept, space, budget), "naive Bayes does not learn the concept from the examples"
    )
    if teaching.kind is not Lesson.NOISY:  # the model is right about the concept, so it can judge the labels
        require(not any(rule.errors for rule in count_mistakes(model, sample, budget)), "a label is wrong")


def _positive_points(concept: ListedOrWide) -> Bools:
    if not isinstance(concept, TruthTable) or not concept.labels.all():
        raise ProofError("a description needs a truth table in which every point has one label")
    return np.asarray(concept.labels == POSITIVE)


COVERAGE.update(
    {
        Teaching: Coverage(
            "variables kind status examples order misclassified answer",
            remarks="name reason notes",
            trusted={
                "examples": Trust(
                    "a learner of this order learns the concept", lambda lesson, _: lesson.order != 1
                )
            },
        ),
    }
)
