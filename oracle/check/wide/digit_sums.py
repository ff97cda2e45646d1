"""The signs of a polynomial whose weights have few binary digits, as those of a decision list do.

The digits are added from the highest down. The points with each partial sum form a decision diagram, and they
are dropped as soon as the digits still to come cannot change their sign. If the higher digits outweigh the
lower ones, as they do in a decision list, only a few partial sums are ever open.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import and_, or_

from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.concepts.wide.diagram import Diagram

_DIGITS_PER_TERM = 2
_FEW_VARIABLES = 18
_MOST_SUMS = 300
_GARBAGE_NODES = 200_000


def has_few_digits(polynomial: Polynomial) -> bool:
    """Whether this check is the one to try. Small or linear polynomials have quicker ones."""
    digits = sum(1 for weight in polynomial.weights.tolist() for _ in _signed_digits(weight))
    many_variables = len(set().union(*polynomial.terms)) > _FEW_VARIABLES
    return polynomial.degree > 1 and many_variables and digits <= _DIGITS_PER_TERM * len(polynomial.terms)


def wrong_points(diagram: Diagram, polynomial: Polynomial, margin: int, budget: Budget) -> BDDFunction | None:
    """Some labelled points at which label · polynomial ≤ margin. The set is empty only if there is none.

    None if too many sums stay open, which proves nothing.
    """
    digits = [(digit, term) for term, weight in polynomial.items() for digit in _signed_digits(weight)]
    manager = diagram.manager
    digits.sort(key=lambda pair: (-abs(pair[0]), sorted(map(diagram.levels.__getitem__, pair[1]))))
    with suppress(DDMemoryError):
        products = [
            reduce(and_, (manager.var(manager.level_to_var(diagram.levels[v])) for v in term), manager.true())
            for _, term in digits
        ]
        for label, points in ((-1, diagram.negative), (1, diagram.positive)):
            wrong = _too_low(points, [label * digit for digit, _ in digits], products, margin, budget)
            if wrong is None or wrong.satisfiable():
                return wrong
        return manager.false()
    return None


def _signed_digits(weight: int) -> Iterator[int]:
    """As few numbers ±2^e as can sum to the weight."""
    while weight:
        lowest = weight & -weight
        yield (digit := -lowest if weight & 2 * lowest else lowest)
        weight -= digit


def _too_low(
    points: BDDFunction, weights: list[int], products: list[BDDFunction], margin: int, budget: Budget
) -> BDDFunction | None:
    """As `wrong_points`, for Σ weight · product on these points."""
    least_to_come, most_to_come = sum(min(w, 0) for w in weights), sum(max(w, 0) for w in weights)
    manager, open_sums, collect_at = points.manager, {0: points}, _GARBAGE_NODES
    for weight, product in zip(weights, products, strict=True):
        budget.check()
        least_to_come, most_to_come = least_to_come - min(weight, 0), most_to_come - max(weight, 0)
        following: dict[int, BDDFunction] = {}
        for before, some in open_sums.items():
            for value, part in ((before, some & ~product), (before + weight, some & product)):
                if value + least_to_come > margin or not part.satisfiable():
                    continue
                if value + most_to_come <= margin:
                    return part
                following[value] = following[value] | part if value in following else part
        if len(open_sums := following) > _MOST_SUMS:
            return None
        if manager.approx_num_inner_nodes() > collect_at:
            manager.gc()
            collect_at = manager.num_inner_nodes() + _GARBAGE_NODES
    return reduce(or_, open_sums.values(), manager.false())
