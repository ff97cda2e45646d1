"""The one interface of a reduction: a smaller concept, and the way back from its proofs to the whole's."""

from typing import Protocol, TypeAlias

from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness

Proof: TypeAlias = Polynomial | Witness
"""What settles one degree: a polynomial if it is enough, and a witness if it is not."""


class Reduction(Protocol):
    """To *lift* a proof about the smaller concept is to rewrite it as one about the whole.

    `Bounds.through` applies the lifts, and carries over each proof's `method`.
    """

    @property
    def gain(self) -> int:
        """How much the whole concept's degree exceeds the smaller one's, if the smaller has both labels."""

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial: ...

    def lift_witness(self, witness: Witness) -> Witness: ...
