"""The methods that propose proofs. Whichever one found a proof, it is checked in the same exact way."""

from enum import StrEnum


class Finder(StrEnum):
    """A proof holds its method as plain text, so that answers from a later release with more methods open."""

    LP = "lp"
    """A linear program on OR-Tools' GLOP."""
    INTEGER_PROGRAM = "integer_program"
    """A search for a best separator."""
    FIT = "fit"
    """Minimising the squared hinge loss on labelled rows."""
    WIDEST_MARGIN = "widest_margin"
    """The separator that stays furthest from a table's rows, on all of its columns or on a few."""
    NEAREST_POINT = "nearest_point"
    """Non-negative least squares."""
    INTERIOR_POINT = "interior_point"
    SPECTRAL = "spectral"
    """The iteration on a truth table's Walsh–Hadamard transform."""
    SIMPLEX = "simplex"
    """The dual simplex method on a small unate truth table."""
    RATIONAL = "rational"
    """The search in exact arithmetic that follows when floating point fails."""
    DECISION_LIST = "decision_list"
    """A list of rules, each of which outweighs the later ones."""
    STRUCTURE = "structure"
    """Read off the concept, with no solver: a constant, a parity on a subcube, the shape of a formula."""
    TRADE = "trade"
    """A search for two points against two."""
