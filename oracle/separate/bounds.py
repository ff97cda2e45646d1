"""What has been proved about a concept's degree so far."""

from dataclasses import dataclass

from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness


@dataclass(slots=True)
class Bounds:
    """A search records its best polynomial and witness here, so they outlive a `LimitError`.

    With `asked`, the search is over once that one degree is settled.
    """

    asked: int | None = None
    polynomial: Polynomial | None = None
    witness: Witness | None = None

    @property
    def lower(self) -> int:
        return 0 if self.witness is None or self.witness.degree is None else self.witness.degree + 1

    @property
    def upper(self) -> int | None:
        return None if self.polynomial is None else self.polynomial.degree

    @property
    def settled(self) -> bool:
        upper = self.upper
        if self.asked is None:
            return self.lower == upper
        return self.lower > self.asked or (upper is not None and upper <= self.asked)

    def record(self, proof: Polynomial | Witness) -> None:
        """Keep the proof if it improves on the one held."""
        if isinstance(proof, Polynomial):
            if self.polynomial is None or proof.degree < self.polynomial.degree:
                self.polynomial = proof
        elif self.witness is None or proof.degree is None or proof.degree >= self.lower:
            self.witness = proof
