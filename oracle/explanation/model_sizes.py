"""How many free parameters each model has, from naive Bayes to the full table."""

import math

from oracle.answer.answer import Answer
from oracle.answer.explanation import ModelSize
from oracle.classifier.base import free_parameters

_ORDERS_LISTED = 4


def model_sizes(answer: Answer) -> tuple[ModelSize, ...]:
    """The lowest orders, the concept's own, and the full table; or the Gaussian models, for numbers."""
    space, classes = answer.space.ungrouped, len(answer.classes)
    varying, numeric = sum(size > 1 for size in space.sizes), len(space.numeric_axes)
    cells, covariances = math.prod(filter(None, space.sizes)), math.comb(numeric + 1, 2)

    def size(model: str, order: int | None, each: int, shared: int = 0) -> ModelSize:
        return ModelSize(model, order, free_parameters(classes, each, shared))

    if numeric and not varying:
        return (
            size("shared covariance", 1, numeric, covariances),
            size("Gaussian naive Bayes", 2, 2 * numeric),
            size("full covariance", 2, numeric + covariances),
        )
    if numeric:
        naive = sum(levels - 1 if levels else 2 for levels in space.sizes)
        full = cells * (1 + numeric + covariances) - 1
        return size("naive Bayes", None, naive), size("full table of Gaussians", None, full)
    orders = sorted({*range(1, _ORDERS_LISTED + 1), answer.degree or 1} & set(range(1, varying)))
    lower = [size("naive Bayes" if k == 1 else f"order {k}", k, space.count_terms(k) - 1) for k in orders]
    return *lower, size("full table", varying, cells - 1)
