"""The lower half of a proof: weighted points on which no allowed polynomial can have the right signs.

If every allowed term has the same weighted sum on the positives as on the negatives, so has every
polynomial made of them; but a separator's sum is above 0 on one side and below 0 on the other.
"""

from dataclasses import dataclass

import numpy as np

from oracle.base.arithmetic.integers import Ints


@dataclass(frozen=True, eq=False, slots=True)
class Witness:
    """Positive integer `weights` on labelled `points`, against every term of at most `degree` factors.

    `degree` is None where the answer names another family of terms. `points` are indices (bit i is
    variable i) for a Boolean concept, lines for a table, and rows of counts where there are groups.
    With three or more classes, each weight sets a line's own class against the class in `rivals`.
    `method` says what found the witness, and is no part of the proof.
    """

    degree: int | None
    points: Ints
    weights: Ints
    rivals: Ints | None = None
    method: str | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Witness) and all(
            np.array_equal(getattr(self, name), getattr(other, name))
            for name in ("degree", "points", "weights", "rivals")
        )
