"""Add to an answer the classifier that suits it. Each is checked before it is added."""

from dataclasses import replace

from oracle.answers.answer import Answer, AnyClassifier, Status
from oracle.answers.classifiers.posterior import MOST_FLOOR, PosteriorClassifier
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.question import Model
from oracle.base.errors import LimitError, ProofError
from oracle.base.limits import Budget, limit_reason
from oracle.check.verify import check_answer_classifier, without_wrong
from oracle.concepts.kinds import ListedOrWide
from oracle.concepts.table import Table
from oracle.construct.calibration import Calibration
from oracle.construct.log_linear import construct
from oracle.construct.mixed import construct_mixed
from oracle.construct.posterior import scale_for

_UNFITTED_LOG_ODDS = 4.0


def with_classifier(
    answer: Answer, concept: ListedOrWide, budget: Budget, fitted: Calibration | None = None
) -> Answer:
    """A checked answer, completed with class distributions if it is solved and they can be built in time.

    Any other answer with a polynomial gets the posterior of its polynomial, which is cheap.

    The probabilities follow the calibration that was `fitted` on held-out rows, if there is one.
    """
    polynomial = answer.polynomial
    if polynomial is None or not _predicts(answer):
        return answer
    if answer.status is Status.SOLVED and (answer.rung is not None or answer.space.finite):
        try:
            return _with_distributions(answer, polynomial, concept, budget, fitted)
        except (LimitError, MemoryError) as limit:
            answer = _noted(answer, f"the classifier's distributions are left out: {limit_reason(limit)}")
    try:
        return _with_posterior(answer, polynomial, concept, budget, fitted or _unfitted(answer, concept))
    except MemoryError as limit:
        return _noted(answer, f"the classifier is left out: {limit_reason(limit)}")


def with_quick_posterior(answer: Answer, concept: ListedOrWide, budget: Budget) -> Answer:
    """A checked answer with the posterior of its polynomial, which stands if the work is stopped."""
    if answer.polynomial is None or not _predicts(answer):
        return answer
    posterior = _posterior(answer, answer.polynomial, concept, _unfitted(answer, concept))
    return _adding(posterior, answer, concept, budget)


def _predicts(answer: Answer) -> bool:
    return answer.status is not Status.INSEPARABLE or answer.space.tabular


def _with_distributions(
    answer: Answer, polynomial: Polynomial, concept: ListedOrWide, budget: Budget, fitted: Calibration | None
) -> Answer:
    budget.check()
    kept = without_wrong(answer, concept)
    if answer.rung is not None and isinstance(kept, Table):
        from oracle.construct.gaussian import construct_gaussian

        gaussian = construct_gaussian(kept, polynomial, fitted or _unfitted(answer, concept), budget)
        return _adding(gaussian, answer, concept, budget)
    tree = answer.question.model is Model.TAN
    model = construct(
        kept, answer.space, answer.classes, polynomial, budget, tree, fitted.log_odds if fitted else None
    )
    return _adding(model, answer, concept, budget)


def _unfitted(answer: Answer, concept: ListedOrWide) -> Calibration:
    """Cautious numbers for want of held-out rows. A table's floor follows Laplace's rule for its errors.

    An exact fit that random labels would have had too is half as sure.
    """
    if not isinstance(concept, Table) or (classes := len(answer.classes)) < 2:
        return Calibration(_UNFITTED_LOG_ODDS, 0.0)
    errors = (len(answer.wrong) + len(answer.set_aside) + 1) / (len(concept.labels) + len(answer.set_aside) + 2)
    is_doubtful = answer.status is not Status.SOLVED or (answer.chance is not None and answer.chance.likely)
    floor = min(MOST_FLOOR, max(errors * classes / (classes - 1), is_doubtful / 2))
    return Calibration(_UNFITTED_LOG_ODDS, float(f"{floor:.2g}"))


def _posterior(
    answer: Answer, polynomial: Polynomial, concept: ListedOrWide, calibration: Calibration
) -> PosteriorClassifier:
    scale = scale_for(without_wrong(answer, concept), answer.space, polynomial, calibration.log_odds)
    return PosteriorClassifier(answer.space, answer.classes, polynomial, scale, floor=calibration.floor)


def _with_posterior(
    answer: Answer, polynomial: Polynomial, concept: ListedOrWide, budget: Budget, calibration: Calibration
) -> Answer:
    kept, posterior = without_wrong(answer, concept), _posterior(answer, polynomial, concept, calibration)
    if answer.status is Status.SOLVED and posterior.order <= 1 and isinstance(kept, Table):
        try:
            mixed = replace(posterior, naive_bayes=construct_mixed(kept, posterior))
            return _adding(mixed, answer, concept, budget)
        except (ArithmeticError, ProofError):
            answer = _noted(answer, "the naive Bayes model is left out, as float64 cannot hold it")
    return _adding(posterior, answer, concept, budget)


def _adding(classifier: AnyClassifier, answer: Answer, concept: ListedOrWide, budget: Budget) -> Answer:
    complete = replace(answer, classifier=classifier)
    check_answer_classifier(complete, concept, budget)
    return complete


def _noted(answer: Answer, note: str) -> Answer:
    return replace(answer, notes=(*answer.notes, note))
