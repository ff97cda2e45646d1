"""The exact checks for a concept too wide to list. Each tries what is cheap before a decision diagram."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from oracle.arithmetic.integers import Ints
from oracle.check.wide.grid_signs import doubtful_cells
from oracle.check.wide.sweep import Sweep
from oracle.concept.formula import Formula
from oracle.concept.space import Group, Space, counts_of
from oracle.concept.terms import Term, Terms
from oracle.concept.truth_table import unpack_points
from oracle.concept.wide.diagram import Diagram, diagram_of, within_capacity
from oracle.concept.wide.listing import GRID_CELLS, coordinates, examples, grid_cells, on_grid
from oracle.concept.wide.network import Network, network_of
from oracle.concept.wide.sign_form import sign_form
from oracle.errors import ProofError
from oracle.formats.wording import listed
from oracle.limits import Budget
from oracle.proof.polynomial import Polynomial

_BLOCK_CELLS = 1 << 20


def check_groups(formula: Formula, groups: Sequence[Group], budget: Budget) -> None:
    """Raise `ProofError` unless a point's label, or its lack of one, depends only on its counts.

    Swaps of neighbouring members generate all the permutations of a group, so only those are checked.
    """
    names, members = formula.variables, [member for group in groups for member in group.members]
    if len(set(members)) < len(members) or not set(members) <= set(range(len(names))):
        raise ProofError("the groups must be disjoint sets of the concept's variables")
    if not all(group.members and set(group.negated) <= set(group.members) for group in groups):
        raise ProofError("a group is empty, or negates a variable that is not its member")
    network = network_of(formula, budget)
    evident, claimed = _places(network.groups), _places(groups)
    with within_capacity():
        for variable in sorted(evident.keys() - claimed.keys()):
            if not is_irrelevant(diagram_of(network, budget), variable, budget):
                raise ProofError(f"{names[variable]} matters to the concept, but is in no group")
        for first, second in (pair for group in groups for pair in pairwise(group.members)):
            negated = claimed[first][1] != claimed[second][1]
            (here, flipped), (there, other) = (evident.get(v, (-1, claimed[v][1])) for v in (first, second))
            if here == there and (flipped != other) == negated:
                continue
            if not can_swap(diagram_of(network, budget), first, second, negated, budget):
                raise ProofError(f"{names[first]} and {'!' * negated}{names[second]} are not interchangeable")


def _places(groups: Sequence[Group]) -> dict[int, tuple[int, bool]]:
    """Each member's group, and whether it is negated."""
    places = {member: (axis, False) for axis, group in enumerate(groups) for member in group.members}
    return places | {member: (axis, True) for axis, group in enumerate(groups) for member in group.negated}


def is_irrelevant(diagram: Diagram, variable: int, budget: Budget) -> bool:
    budget.check()
    return diagram.restricted({variable: 0}).classes == diagram.classes


def can_swap(diagram: Diagram, first: int, second: int, negated: bool, budget: Budget) -> bool:
    """Whether `first` is interchangeable with `second`, or with its negation."""
    budget.check()
    one_way = diagram.restricted({first: 0, second: not negated})
    return one_way.classes == diagram.restricted({first: 1, second: negated}).classes


def check_signs(formula: Formula, space: Space, polynomial: Polynomial, margin: int, budget: Budget) -> None:
    """Raise `ProofError` unless label · polynomial > margin at every labelled point, and none has two labels.

    The space's groups, if it has any, must have passed `check_groups`.
    """
    network = network_of(formula, budget)
    if not space.grouped:
        if _near_sign_form(network, polynomial, margin, budget):
            return
        if (points := examples(network, budget)) is not None:
            for label, rows in zip((-1, 1), points, strict=True):
                _check_points(space, polynomial, rows, label, margin, budget)
            return
        space, polynomial = _on_used_variables(network, space, polynomial)
    if grid_cells(space.groups or ()) <= GRID_CELLS:
        _check_on_grid(network, space, polynomial, margin, budget)
    else:
        with within_capacity():
            _check_on_diagram(network, space, polynomial, margin, budget)


def _check_on_grid(
    network: Network,
    space: Space,
    polynomial: Polynomial,
    margin: int,
    budget: Budget,
    base: Ints | None = None,
) -> None:
    """On the counts of the space's groups, with the other variables as in `base`."""
    classes = on_grid(network, space.groups or (), budget, base)
    for label, cells in zip((-1, 1), doubtful_cells(space, polynomial, classes, margin), strict=True):
        for start in range(0, len(cells), _BLOCK_CELLS):
            counts = coordinates(cells[start : start + _BLOCK_CELLS], space.sizes)
            _check_points(space, polynomial, counts, label, margin, budget, base)


def _check_on_diagram(
    network: Network, space: Space, polynomial: Polynomial, margin: int, budget: Budget
) -> None:
    """Shortest paths may leave in doubt only a face that is small enough to list. Else branch and bound."""
    diagram, groups = diagram_of(network, budget), space.groups or ()
    sweeps = []
    for label, function in zip((-1, 1), diagram.classes, strict=True):
        weights = [((), -margin), *((term, label * weight) for term, weight in polynomial.items())]
        sweeps.append(Sweep(diagram, diagram.nodes(function, budget), groups, weights, budget))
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


def _near_sign_form(network: Network, polynomial: Polynomial, margin: int, budget: Budget) -> bool:
    """Whether p = α · s + r, where label · s ≥ 1 by the formula's shape and α − Σ|r| > margin."""
    if not (form := sign_form(network, budget)):
        return False
    weights: dict[Term, int] = defaultdict(int)
    for term, weight in polynomial.items():
        weights[term] += weight
    leading = max(form, key=lambda term: (term != (), abs(form[term])))
    above, below = Fraction(weights[leading], form[leading]).as_integer_ratio()
    residue = sum(abs(below * weights[term] - above * form.get(term, 0)) for term in {*weights, *form})
    return above - residue > below * margin


def _on_used_variables(network: Network, space: Space, polynomial: Polynomial) -> tuple[Space, Polynomial]:
    """The same polynomial with a group for each variable that it or the formula reads."""
    used = {node for node in network.readers if node < network.n}.union(*polynomial.terms)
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
