"""Frequencies from which naive Bayes learns a threshold concept, by the theorem of docs/teaching.md."""

from collections.abc import Iterator
from dataclasses import dataclass

from oracle.base.errors import LimitError
from oracle.studies.teach.linear import Threshold

_MOST_BITS = 1 << 14


@dataclass(frozen=True, slots=True)
class Frequencies:
    """Each class has `rows` rows. Variable i is true, after negation, in so many of each class's."""

    rows: int
    negative: tuple[int, ...]
    positive: tuple[int, ...]


def guaranteed(rule: Threshold, noise_free: bool) -> Iterator[Frequencies]:
    """The theorem's frequencies for t = 1, 2, 4 …. The last has a t that is proved large enough."""
    n, total, twice_threshold = len(rule.weights), sum(rule.weights), 2 * rule.quota - 1
    shift = (2 * n - 1).bit_length()
    for doubling in range((2 * n * (shift + 1) + 2).bit_length() + 1):
        lacking, holding = (
            [shift - (-(weight * share << doubling) // (2 * total)) for weight in rule.weights]
            for share in (twice_threshold, 2 * total - twice_threshold)
        )
        if (bits := max(*lacking, *holding)) > _MOST_BITS:
            raise LimitError(f"no small teaching set was found, and the theorem's has over 2^{_MOST_BITS} rows")
        rows, negative, positive = 1 << bits, [], []
        for weight, u, v in zip(rule.weights, lacking, holding, strict=True):
            u, v = (u, v) if weight else (1, 1)  # even shares keep a variable without weight out of the odds
            negative.append(0 if noise_free and weight >= rule.quota else rows >> v)
            positive.append(rows if noise_free and weight > rule.spare else rows - (rows >> u))
        yield Frequencies(rows, tuple(negative), tuple(positive))
