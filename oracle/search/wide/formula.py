"""Find the degree of a formula that has more variables than a truth table can list, cheapest steps first."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from oracle.answers.answer import Answer, Status, blank_answer
from oracle.answers.families import named_family
from oracle.answers.proof.finder import Finder
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Method, Question
from oracle.base.arithmetic.integers import Bools, Ints
from oracle.base.errors import LimitError
from oracle.base.limits import TRUTH_TABLE_VARIABLES, Budget, limit_reason
from oracle.concepts.formula import Formula
from oracle.concepts.space import Group, Space
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import pack_points
from oracle.concepts.wide.diagram import Diagram, diagram_of, within_capacity
from oracle.concepts.wide.listing import GRID_CELLS, coordinates, examples, grid_cells, grid_sizes, on_grid
from oracle.concepts.wide.network import Network, network_of
from oracle.concepts.wide.sampling import sampled_points
from oracle.concepts.wide.sign_form import sign_form
from oracle.search.bounds import Bounds, Proof, with_bounds
from oracle.search.cube.truth_table import search_cells
from oracle.search.grid.counts import (
    averaged_polynomial,
    grouped_witness,
    sampled_orbits,
    ungrouped_polynomial,
    ungrouped_size,
    ungrouped_witness,
)
from oracle.search.grid.grid import Grid
from oracle.search.rows.data import Family, Rows
from oracle.search.rows.race import search_rows, separate_rows
from oracle.search.short.formula_trades import trade_in_formula
from oracle.search.wide.diagram_program import PointPool
from oracle.search.wide.groups import merged_groups
from oracle.search.wide.peeling import Peeling
from oracle.search.wide.quick_bounds import search_list, search_parities, search_windows

_FEW_TERMS = 100
_GROWTH = 4
"""Groups help if a polynomial would otherwise have more than a few terms, and this many times as many."""
_WITNESS_POINTS = 1000
_THINNED_TERMS, _POINTS_PER_TERM = 1500, 12

_SMALL_GRID = 1 << 18
"""A grid of up to this many cells is searched at once, with no diagram to reduce it further."""
_QUICK_GRID = 1 << 16
"""On a larger grid the search may be long, so a decision list gives an upper bound first."""


class WideBounds:
    """What has been proved on the variables and, after `count_in`, on the counts of `space`; and any conflicts.

    Proofs on the variables are easier to read and to check, so they are reported unless they are much longer.
    """

    def __init__(self, variables: tuple[str, ...], asked: int | None) -> None:
        self.variables, self.space = variables, Space(variables)
        self.on_variables, self._on_counts = Bounds(asked), Bounds(asked)
        self.conflicts: list[int] = []
        self._expandable = False
        self._earlier: Answer | None = None

    def start_from(self, proved: Answer) -> None:
        """Take a checked answer's proofs. Those on counts are taken once the search finds the same groups."""
        self._earlier = proved
        if proved.space.groups is None:
            self.on_variables.polynomial, self.on_variables.witness = proved.polynomial, proved.witness

    def follow(self, improved: Callable[[object], None]) -> None:
        """Have it called whenever either kind of bounds improves."""
        self.on_variables.improved = self._on_counts.improved = improved

    def count_in(self, groups: Sequence[Group], expandable: bool) -> Bounds:
        """The bounds for proofs on the counts of these groups.

        `expandable` says that the checker could also verify a polynomial that is rewritten on the variables.
        """
        self.space, self._expandable = Space(self.variables, groups=tuple(groups)), expandable
        if self._earlier and self._earlier.space.groups == self.space.groups:
            self._on_counts.polynomial, self._on_counts.witness = (
                self._earlier.polynomial,
                self._earlier.witness,
            )
        if self.on_variables.witness is not None:
            self._on_counts.record(grouped_witness(self.space, self.on_variables.witness))
        return self._on_counts

    @property
    def settled(self) -> bool:
        self._write_out()
        return self.on_variables.settled or self._on_counts.settled

    def answer(self, blank: Answer, reason: str | None) -> Answer:
        self._write_out()
        if _progress(self.on_variables) >= _progress(self._on_counts):
            return with_bounds(blank, self.on_variables, reason)
        bounds = replace(self._on_counts, improved=None)
        if self.on_variables.polynomial is not None and bounds.polynomial is None:
            bounds.record(averaged_polynomial(self.space, self.on_variables.polynomial))
        return with_bounds(replace(blank, space=self.space), bounds, reason)

    def thin_witness(self, network: Network, budget: Budget) -> None:
        """Look for a short witness on the variables, among a sample of the points with the witness's counts.

        An answer cannot join a polynomial on the variables with a witness on counts, and that witness may be
        too long to write out whole.
        """
        witness = self._on_counts.witness
        if self.settled or witness is None or self.on_variables.polynomial is None:
            return
        family, space = Family(self._on_counts.lower - 1), Space(self.variables)
        if self._on_counts.lower > self.on_variables.lower and family.size(space) <= _THINNED_TERMS:
            points = sampled_orbits(self.space, witness.points, _POINTS_PER_TERM * family.size(space))
            rows = Rows(
                space, points, (network.labels(points, budget) > 0).astype(np.int64), 2, pack_points(points)
            )
            if isinstance(proof := separate_rows(rows, family, budget), Witness):
                self.on_variables.record(proof)

    def _write_out(self) -> None:
        """Copy the proofs on counts to the variables, where they are better and stay small."""
        polynomial, witness = self._on_counts.polynomial, self._on_counts.witness
        single = all(size == 2 for size in self.space.sizes)
        if witness is not None and self._on_counts.lower > self.on_variables.lower:
            most = math.inf if single else max(_WITNESS_POINTS, _GROWTH * len(witness.points))
            if (points := ungrouped_witness(self.space, witness, most)) is not None:
                self.on_variables.record(points)
        upper = self.on_variables.upper
        if polynomial is not None and self._expandable and (upper is None or polynomial.degree < upper):
            most = max(_FEW_TERMS, _GROWTH * len(polynomial.terms))
            if ungrouped_size(self.space, polynomial) <= most:
                self.on_variables.record(ungrouped_polynomial(self.space, polynomial))


def _progress(bounds: Bounds) -> tuple[bool, int, float]:
    return bounds.settled, bounds.lower, -math.inf if bounds.upper is None else -bounds.upper


def search_wide(formula: Formula, question: Question, budget: Budget, method: Method = Method.AUTO) -> Answer:
    """The unchecked answer to a question's `degree` or `terms`. A limit gives the bounds proved so far."""
    blank = blank_answer(formula, question)
    family = None if question.terms is None else named_family(blank.space, question.terms)
    found, reason = WideBounds(formula.variables, question.degree), None
    if (proved := budget.proved) and proved.question == question and family is None:
        found.start_from(proved)
    if tell := budget.found:
        found.follow(lambda _: tell(found.answer(blank, None)))
    try:
        with within_capacity():
            network = network_of(formula, budget)
            if (listed := examples(network, budget)) is not None:
                _search_examples(listed, family, found, budget, method)
            elif method is Method.LP:
                _search_by_programs(network, family, found, budget, method)
            elif family is not None:
                _search_family(network, family, found, budget)
            else:
                _search_degree(network, found, budget)
    except (LimitError, MemoryError) as limit:
        reason = limit_reason(limit)
    if found.conflicts:
        return replace(blank, status=Status.INSEPARABLE, conflicts=tuple((point,) for point in found.conflicts))
    return found.answer(blank, reason)


def _search_examples(
    listed: tuple[Ints, Ints], family: list[Term] | None, found: WideBounds, budget: Budget, method: Method
) -> None:
    negative, positive = (pack_points(rows) for rows in listed)
    if conflicts := set(negative.tolist()) & set(positive.tolist()):
        found.conflicts = sorted(conflicts)
        return
    names, labels = np.concatenate([negative, positive]), np.repeat([0, 1], [len(negative), len(positive)])
    budget.reserve(16 * len(names) * len(found.variables), "listing the points")
    rows = Rows(Space(found.variables), np.concatenate(listed).astype(np.int64), labels, 2, names)
    if family is None:
        search_rows(rows, found.on_variables, budget, method)
    else:
        found.on_variables.record(separate_rows(rows, Family.of(family), budget, method))


def _search_family(network: Network, family: list[Term], found: WideBounds, budget: Budget) -> None:
    form = sign_form(network, budget)
    if form is not None and form.keys() <= set(family):
        found.on_variables.record(Polynomial.of(form))
    else:
        _search_by_programs(network, family, found, budget, Method.AUTO)


def _search_by_programs(
    network: Network, family: list[Term] | None, found: WideBounds, budget: Budget, method: Method
) -> None:
    """One program for the family, or for each degree. Its rows come from the diagram, with no reduction."""
    if _has_conflict(diagram := diagram_of(network, budget), found):
        return
    pool = PointPool(diagram, [Group((variable,)) for variable in range(len(diagram.order))], budget, method)
    bounds = found.on_variables
    if family is not None:
        bounds.record(_packed(pool.separate(family)))
    while family is None and not bounds.settled:
        bounds.record(_packed(pool.separate(pool.space.terms_up_to(bounds.lower), bounds.lower)))


def _packed(proof: Proof) -> Proof:
    """A proof on groups of one variable each, as one on the variables."""
    return replace(proof, points=pack_points(proof.points)) if isinstance(proof, Witness) else proof


def _search_degree(network: Network, found: WideBounds, budget: Budget) -> None:
    """First the bounds that the gates give at once; then a grid of counts, or a decision diagram."""
    if len(ends := sampled_points(network, budget)) == 2:
        found.on_variables.record(Witness(0, pack_points(ends), np.ones(2, np.int64)))
    if (form := sign_form(network, budget)) is not None:
        found.on_variables.record(Polynomial.of(form))
    if len(ends) == 2:
        search_windows(network, ends, found.on_variables, budget)
    if found.on_variables.lower == 1 and not found.settled and _has_a_vote(network):
        trade = trade_in_formula(network, budget)
        if trade is not None:
            found.on_variables.record(Witness(1, np.sort(trade), np.ones(4, np.int64)), Finder.TRADE)
    if found.settled and network.total:  # a partly labelled concept may yet have a point with both labels
        return
    cells, diagram = grid_cells(network.groups), None
    if cells > GRID_CELLS:
        diagram = diagram_of(network, budget)
    elif cells > _SMALL_GRID or any(gate.quota is None for gate in network.gates.values()):
        with suppress(LimitError):  # the grid will do, so only a small diagram is worth making
            diagram = diagram_of(network, Budget(budget.remaining / 4, min(budget.memory, 1 << 25)))
    if diagram is None:
        _search_evident_grid(network, found, budget)
    elif not _has_conflict(diagram, found):
        search_parities(diagram, found.on_variables, budget)
        if not found.settled:
            _search_diagram(network, diagram, found, budget)


def _has_a_vote(network: Network) -> bool:
    """Whether some gate has a quota of its own. A trade is then often found long before a diagram is made."""
    return any(gate.quota is not None and not gate.unanimous for gate in network.gates.values())


def _has_conflict(diagram: Diagram, found: WideBounds) -> bool:
    if (point := diagram.point(diagram.negative & diagram.positive)) is not None:
        found.conflicts = pack_points(point[None]).tolist()
    return point is not None


def _search_evident_grid(network: Network, found: WideBounds, budget: Budget) -> None:
    """List the concept on the counts of the groups that every gate weighs alike."""
    groups = network.groups
    members = sum(len(group.members) for group in groups)
    counted = found.count_in(groups, expandable=members <= TRUTH_TABLE_VARIABLES)
    classes = on_grid(network, groups, budget)
    if len(both := np.flatnonzero(classes.all(axis=0))[:1]):
        found.conflicts = pack_points(
            found.space.representatives(coordinates(both, grid_sizes(groups)))
        ).tolist()
    else:
        _search_listed(classes, groups, counted, budget)


def _search_diagram(network: Network, diagram: Diagram, found: WideBounds, budget: Budget) -> None:
    """Merge groups and peel some off; then list the rest if it is small, or else generate its rows."""
    groups = merged_groups(diagram, network.groups, budget)
    counted = found.count_in(groups, expandable=True)
    peeling = Peeling.of(diagram, found.space, budget)
    if witness := peeling.witness_from_peels():
        counted.record(witness)
    if found.settled:
        return
    if not peeling.liftable:
        raise LimitError(
            f"{peeling.gain:,} variables each flip the label, which makes the proof too long to check"
        )
    kept = [groups[axis] for axis in peeling.kept]
    if grid_cells(kept) > _QUICK_GRID:
        search_list(diagram, [v for group in groups for v in group.members], found.on_variables, budget)
    if found.settled:
        return
    search: Callable[[Bounds], None]
    if grid_cells(kept) <= GRID_CELLS:
        search = partial(_search_listed, on_grid(network, kept, budget, peeling.base), kept, budget=budget)
    else:
        search = PointPool(peeling.diagram, kept, budget).search
    # With a polynomial on the variables in hand, go a degree at a time and keep the witness on the variables
    # too. Where that fails, the search goes on to a polynomial on the counts.
    while not found.settled:
        stepwise = found.on_variables.upper is not None and found.on_variables.lower >= counted.lower
        with counted.through(peeling) as inner:
            if stepwise and counted.asked is None:
                inner.ceiling = max(inner.lower, found.on_variables.lower - peeling.gain) + 1
            search(inner)
        found.thin_witness(network, budget)


def _search_listed(classes: Bools, groups: Sequence[Group], bounds: Bounds, budget: Budget) -> None:
    grid = Grid(grid_sizes(groups), classes[1].astype(np.int8) - classes[0])
    with bounds.through(_Listing(grid.sizes)) as inner:
        search_cells(grid, inner, budget)


@dataclass(frozen=True, slots=True)
class _Listing:
    """The `Reduction` from counts to a grid. Only a witness changes: its cells become rows of counts."""

    sizes: tuple[int, ...]
    gain: int = 0

    def lift_polynomial(self, polynomial: Polynomial) -> Polynomial:
        return polynomial

    def lift_witness(self, witness: Witness) -> Witness:
        return replace(witness, points=coordinates(witness.points, self.sizes))
