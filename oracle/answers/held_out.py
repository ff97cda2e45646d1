"""How a table's classifier does on rows that it has not seen."""

import math
from dataclasses import dataclass

from oracle.answers.annotations import BigInt


@dataclass(frozen=True, slots=True)
class HeldOut:
    """The result of fitting the separator again without some rows, and then classifying those.

    It is an estimate made in floating point, and no part of the proof.

    Attributes:
        rows: how many rows were held out, over all the folds.
        accuracy: the share of them that the separator got right.
        commonest_accuracy: the share that the commonest class has.
        lower_accuracy: the best share of a fit of lower degree, which may get training rows wrong.
        lower_degree: that fit's degree. At 0 it always gives the commonest class.
    """

    rows: BigInt
    accuracy: float
    commonest_accuracy: float
    lower_accuracy: float
    lower_degree: int

    @property
    def is_memory(self) -> bool:
        """Whether a lower degree predicts as well, so that the degree only serves to remember the rows."""
        return self.accuracy <= self.lower_accuracy

    @property
    def is_structure(self) -> bool:
        """Whether the separator makes fewer errors than any lower degree, by over two standard errors."""
        own, lower = 1 - self.accuracy, 1 - self.lower_accuracy
        return lower - own > 2 * math.sqrt((own * (1 - own) + lower * (1 - lower)) / min(self.rows, 10**18))
