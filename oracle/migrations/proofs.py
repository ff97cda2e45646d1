"""Says what the answers of 1.0 are excused. Every later answer names the method that found its polynomial."""


def predates_full_proofs(method: str | None) -> bool:
    """Whether an answer whose polynomial has this `method` was saved by 1.0.

    That release kept no polynomials for the other degrees of an error curve, and it took the normalisers of
    wide classifiers as running sums, which lose a little to rounding.
    """
    return method is None
