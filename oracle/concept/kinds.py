"""What can be asked about."""

from dataclasses import dataclass
from typing import TypeAlias

from oracle.concept.formula import Formula
from oracle.concept.space import Space
from oracle.concept.table import Table
from oracle.concept.truth_table import TruthTable
from oracle.limits import TRUTH_TABLE_VARIABLES, Budget

Concept: TypeAlias = TruthTable | Table | Formula


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands in for a bad concept in a file of many, so that it gets its own error and the rest go on."""

    name: str
    message: str


def listed(concept: Concept, budget: Budget | None = None) -> Concept:
    """A formula as a truth table, if it is narrow enough. A `Formula` that comes back is a wide one."""
    if isinstance(concept, Formula) and len(concept.variables) <= TRUTH_TABLE_VARIABLES:
        return concept.truth_table(budget)
    return concept


def space_of(concept: Concept) -> Space:
    return concept.space if isinstance(concept, Table) else Space(concept.variables)
