"""Checks a polynomial exactly on a concept too wide to list. A decision diagram is the last resort.

Where the weights have few binary digits, as in a decision list, the digits are added from the highest down. The
points with each partial sum form a decision diagram, and are dropped as soon as the digits still to come cannot
change their sign. If the higher digits outweigh the lower ones, only a few partial sums are ever open.

On a grid of counts, a quick first pass leaves few cells for long integers. It cuts the weights to their leading
bits so that every sum is an integer below 2^53, which float64 holds exactly. Cutting a weight changes a cell's
value by less than its term's largest value.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import and_, or_

import numpy as np
from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.arithmetic.integers import Bools, Ints, product, total
from oracle.base.arithmetic.transforms import along_axes, merge_axes
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.base.wording import listed
from oracle.check.wide.diagrams import checked_diagram, plain_nodes
from oracle.check.wide.gates import checked_network
from oracle.check.wide.points import classes_on_grid, counts_at, listed_points
from oracle.check.wide.sign_steps import is_near_sign_form
from oracle.check.wide.sweep import Sweep
from oracle.concepts.formula import Formula
from oracle.concepts.space import Group, Space, counts_of
from oracle.concepts.terms import Term, Terms
from oracle.concepts.truth_table import unpack_points
from oracle.concepts.wide.diagram import Diagram, within_capacity
from oracle.concepts.wide.listing import GRID_CELLS, grid_cells
from oracle.concepts.wide.network import Network
from oracle.concepts.wide.sampling import labelled_points

_BLOCK_CELLS = 1 << 20

_DIGITS_PER_TERM = 2
_FEW_VARIABLES = 18
_MOST_SUMS = 300
_GARBAGE_NODES = 200_000


def check_signs(formula: Formula, space: Space, polynomial: Polynomial, margin: int, budget: Budget) -> None:
    """Raise `ProofError` unless label · polynomial > margin at every labelled point, and none has two labels.

    The space's groups, if it has any, must have passed `check_groups`.
    """
    network = checked_network(formula, budget)
    if not space.grouped:
        if is_near_sign_form(network, polynomial, margin, budget):
            return
        if (points := listed_points(network, budget)) is not None:
            for label, rows in zip((-1, 1), points, strict=True):
                _check_points(space, polynomial, rows, label, margin, budget)
            return
        if has_few_digits(polynomial) and _passes_by_digits(network, space, polynomial, margin, budget):
            return
        space, polynomial = _on_used_variables(network, space, polynomial)
    if grid_cells(space.groups or ()) <= GRID_CELLS:
        _check_on_grid(network, space, polynomial, margin, budget)
    else:
        with within_capacity():
            _check_on_diagram(network, space, polynomial, margin, budget)


def has_both_labels(formula: Formula, budget: Budget) -> bool:
    """Whether the search can show a negative point and a positive one."""
    points = labelled_points(formula, budget)
    positive, negative = formula.evaluate(list(points.T == 1), len(points))
    return bool((positive & ~negative).any() and (negative & ~positive).any())


def _passes_by_digits(
    network: Network, space: Space, polynomial: Polynomial, margin: int, budget: Budget
) -> bool:
    """False if the digits leave the question open. A wrong sign raises `ProofError`."""
    with within_capacity():
        diagram = checked_diagram(network, budget)
    if (wrong := wrong_points(diagram, polynomial, margin, budget)) is None:
        return False
    if wrong.satisfiable():
        point = diagram.point(wrong)
        assert point is not None
        raise _wrong_at(space, point)
    return True


def _check_on_grid(
    network: Network,
    space: Space,
    polynomial: Polynomial,
    margin: int,
    budget: Budget,
    base: Ints | None = None,
) -> None:
    """On the counts of the space's groups, with the other variables as in `base`."""
    classes = classes_on_grid(network, space.groups or (), budget, base)
    for label, cells in zip((-1, 1), doubtful_cells(space, polynomial, classes, margin), strict=True):
        for start in range(0, len(cells), _BLOCK_CELLS):
            counts = counts_at(cells[start : start + _BLOCK_CELLS], space.sizes)
            _check_points(space, polynomial, counts, label, margin, budget, base)


def _check_on_diagram(
    network: Network, space: Space, polynomial: Polynomial, margin: int, budget: Budget
) -> None:
    """Shortest paths may leave in doubt only a face that is small enough to list. Else branch and bound."""
    diagram, groups = checked_diagram(network, budget), space.groups or ()
    sweeps = []
    for label, function in ((-1, diagram.negative), (1, diagram.positive)):
        weights = [((), -margin), *((term, label * weight) for term, weight in polynomial.items())]
        sweeps.append(Sweep(diagram, plain_nodes(diagram, function, budget), groups, weights, budget))
    if not (doubtful := sweeps[0].open_values() | sweeps[1].open_values()):
        return
    tested = {diagram.order[level] for sweep in sweeps for level, _, _ in sweep.nodes[2:]}
    used = set().union(*polynomial.terms)
    base = np.array([(variable, 0) not in doubtful for variable in range(network.n)], np.int64)
    free = [
        axis
        for axis, group in enumerate(groups)
        if (axis in used or tested.intersection(group.members))
        and any({(member, 0), (member, 1)} <= doubtful for member in group.members)
    ]
    if grid_cells([groups[axis] for axis in free]) <= GRID_CELLS:
        _check_on_grid(network, *_on_face(space, polynomial, free, base), margin, budget, base)
        return
    for sweep in sweeps:
        if (point := sweep.failure()) is not None:
            raise _wrong_at(space, unpack_points(np.array([point], object), network.n)[0])


def _on_face(space: Space, polynomial: Polynomial, free: list[int], base: Ints) -> tuple[Space, Polynomial]:
    """The polynomial on the free groups alone, where the others have the counts that they have in `base`."""
    groups, places = space.groups or (), {axis: place for place, axis in enumerate(free)}
    counts = counts_of(groups, base[None])[0].tolist()
    weights: dict[Term, int] = defaultdict(int)
    for term, weight in polynomial.items():
        held = math.prod(math.comb(counts[axis], term.count(axis)) for axis in set(term) - places.keys())
        weights[tuple(places[axis] for axis in term if axis in places)] += weight * held
    return Space(space.variables, groups=tuple(groups[axis] for axis in free)), Polynomial.of(weights)


def _on_used_variables(network: Network, space: Space, polynomial: Polynomial) -> tuple[Space, Polynomial]:
    """The same polynomial with a group for each variable that it or the formula reads."""
    read = {max(x, ~x) for x in (network.negative, network.positive)}
    read.update(*(gate.weights for gate in network.gates.values()))
    used = {node for node in read if node < network.n}.union(*polynomial.terms)
    axes = {variable: axis for axis, variable in enumerate(sorted(used))}
    terms = Terms(tuple(axes[variable] for variable in term) for term in polynomial.terms)
    groups = tuple(Group((variable,)) for variable in axes)
    return Space(space.variables, groups=groups), Polynomial(terms, polynomial.weights)


def _check_points(
    space: Space,
    polynomial: Polynomial,
    points: Ints,
    label: int,
    margin: int,
    budget: Budget,
    base: Ints | None = None,
) -> None:
    step = 1 + _BLOCK_CELLS // (1 + len(polynomial.terms))
    for start in range(0, len(points), step):
        budget.check()
        block = points[start : start + step].astype(np.int64)
        wrong = block[label * polynomial.scores(space, block)[:, 1] <= margin]
        if len(wrong):
            row = space.representatives(wrong[:1])[0]
            if base is not None:
                members = [member for group in space.groups or () for member in group.members]
                row = np.where(np.isin(np.arange(len(row)), members), row, base)
            raise _wrong_at(space, row)


def _wrong_at(space: Space, row: Ints) -> ProofError:
    true = [space.variables[variable] for variable in np.flatnonzero(row)]
    return ProofError(
        f"the polynomial has the wrong sign where the true variables are: {listed(true, 40) or 'none'}"
    )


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
    for weight, term in zip(weights, products, strict=True):
        budget.check()
        least_to_come, most_to_come = least_to_come - min(weight, 0), most_to_come - max(weight, 0)
        following: dict[int, BDDFunction] = {}
        for before, some in open_sums.items():
            for value, part in ((before, some & ~term), (before + weight, some & term)):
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


def doubtful_cells(space: Space, polynomial: Polynomial, classes: Bools, margin: int) -> list[Ints]:
    """The negative and the positive cells at which label · polynomial > margin is not yet certain."""
    peaks = space.design(np.array([space.sizes], np.int64) - 1, polynomial.terms)[0]
    orders = [[term.count(axis) for term in polynomial.terms] for axis in range(len(space.sizes))]
    shape = [max(along, default=0) + 1 for along in orders]
    # C(m, j) is largest at j = m / 2, so the bases may hold entries larger than any term's peak.
    entries = math.prod(
        math.comb(size - 1, min(n - 1, size // 2)) for size, n in zip(space.sizes, shape, strict=True)
    )
    if total(peaks) >> 50 or entries >> 1000:
        return [np.flatnonzero(cells) for cells in classes]
    shift = max(0, (int(product(np.abs(polynomial.weights), peaks)) + margin).bit_length() - 52)
    table = np.zeros(math.prod(shape))
    places = np.cumprod([1, *shape])[:-1] @ np.array(orders, np.int64).reshape(len(shape), len(peaks))
    np.add.at(table, places, (polynomial.weights >> shift).astype(float))
    bases = [
        np.array([[math.comb(c, j) for j in range(n)] for c in range(size)], float)
        for size, n in zip(space.sizes, shape, strict=True)
    ]
    values = along_axes(table, merge_axes(bases))
    needed = (margin >> shift) + (total(peaks) + 1 if shift else 0)
    return [np.flatnonzero(classes[0] & (values >= -needed)), np.flatnonzero(classes[1] & (values <= needed))]
