"""The check of a Gaussian classifier: its covariances exactly, and its decisions under a rounding bound."""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np

from oracle.answers.classifiers.gaussian import FLOAT_RANGE, GaussianClassifier
from oracle.answers.classifiers.matrices import compact
from oracle.answers.classifiers.numbers import Reals, exact_decimals
from oracle.answers.classifiers.posterior import MOST_FLOOR
from oracle.base.errors import InputError, ProofError
from oracle.base.limits import Budget
from oracle.check.classifier.sums import check_priors
from oracle.concepts.table import Table, dense_twin
from oracle.concepts.terms import Term

_BLOCK_CELLS = 1 << 17


def check_gaussian(table: Table, model: GaussianClassifier, family: Iterable[Term], budget: Budget) -> None:
    """Raise `ProofError` unless the model's log-odds have only the family's terms and get every row right."""
    check_priors(model)
    _check_numbers(table, model)
    _check_shape(model, set(family))
    try:
        check_rows(table, model, budget)
    except (InputError, np.linalg.LinAlgError) as fault:
        raise ProofError(str(fault)) from None


def _check_numbers(table: Table, model: GaussianClassifier) -> None:
    classes, d = len(table.classes), len(table.columns)
    if not table.space.all_numeric:
        raise ProofError("a Gaussian classifier cannot have categorical columns")
    if model.means.shape != (classes, d) or model.covariances.shape != (classes, d, d):
        raise ProofError("the classifier needs a mean and a covariance matrix for each class")
    if not all(
        _usable(numbers, model.high_precision) for numbers in (model.log_priors, model.means, model.covariances)
    ):
        raise ProofError("the classifier's numbers must be all finite decimals, or all floats below 1e100")
    if not (0 < model.scale < np.inf and 0 <= model.floor <= MOST_FLOOR):
        raise ProofError(f"the classifier needs a positive scale, and a floor from 0 to {MOST_FLOOR}")


def _usable(numbers: Reals, precise: bool) -> bool:
    if precise:
        return all(isinstance(number, Decimal) and number.is_finite() for number in numbers.ravel())
    return bool(numbers.dtype == np.float64 and (np.abs(numbers) <= float(FLOAT_RANGE)).all())


def _check_shape(model: GaussianClassifier, family: set[Term]) -> None:
    quadratic = [term for term in family if len(term) == 2]
    if not quadratic and (model.covariances != model.covariances[0]).any():
        raise ProofError("at this rung the classes must share one covariance")
    crossed = any(first != second for first, second in quadratic)
    if quadratic and not crossed and any(compact(covariance).ndim == 2 for covariance in model.covariances):
        raise ProofError("at this rung the covariances must be diagonal")
    if family == {()} and (model.means != model.means[0]).any():
        raise ProofError("at this rung the classes must share one mean")


def check_rows(table: Table, model: GaussianClassifier, budget: Budget) -> None:
    """The true class must lead by twice the errors: once for this evaluation, and once for any other."""
    table = dense_twin(table, "the gaussian model")
    step = 1 + _BLOCK_CELLS // (1 + model.means.size)
    for start in range(0, len(table.labels), step):
        budget.check()
        block = slice(start, start + step)
        scores, errors = model.scores_with_errors(table.values[block])
        with exact_decimals():
            least = np.take_along_axis(scores - 2 * errors, table.labels[block, None], axis=1)
            beaten = (least > scores + 2 * errors).sum(axis=1)
        if len(wrong := table.lines[block][beaten < len(table.classes) - 1]):
            raise ProofError(f"the classifier gets line {wrong[0]} wrong, or right only within rounding error")
