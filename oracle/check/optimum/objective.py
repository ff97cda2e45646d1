"""Check what an answer claims of its objective: least weights, fewest terms or fewest errors.

The value is recomputed from the polynomial. The lower bound must have a certificate, or be *evident*: follow
from counting and from the answer's witness. Only one that says it rests on a solver may have neither.

To check a certificate, we build an integer program from it and the concept, such that a separator that beat the
bound would give a solution that does. The certificate's tree must then show that there is no such solution.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from oracle.answers.answer import Answer, Objective
from oracle.answers.certificate import Certificate
from oracle.answers.families import family_of
from oracle.answers.proof.examples import example_values, rows_of_lines
from oracle.answers.proof.polynomial import Polynomial, from_sign_basis, reserve_change
from oracle.answers.proof.witness import Witness
from oracle.answers.question import Basis, Minimise
from oracle.base.arithmetic.integers import Ints, integers, product, total
from oracle.base.errors import ProofError
from oracle.base.limits import Budget
from oracle.check.optimum.branching import IntegerProgram, Row, check_tree
from oracle.check.optimum.measures import (
    check_error_counts,
    count_terms,
    evident_bound,
    in_each_class,
    leads,
    objective_degree,
    quota_form,
)
from oracle.check.polynomial import check_integers, check_terms
from oracle.check.witness import class_signs, signed_weights
from oracle.concepts.kinds import (
    Listed,
    ListedOrWide,
    count_examples,
    is_wide,
)
from oracle.concepts.space import Space
from oracle.concepts.table import Table, dense_twin, distinct_rows
from oracle.concepts.terms import Term
from oracle.concepts.truth_table import TruthTable
from oracle.migrations.proofs import predates_full_proofs

QUOTA = 0
"""For least weights, unknown j is the weight of term j. The quota takes the place of the constant."""


def check_objective(answer: Answer, concept: ListedOrWide, budget: Budget) -> None:
    """Raise `ProofError` unless what a solved answer says of its objective holds."""
    objective, polynomial = answer.objective, answer.polynomial
    if objective is None or polynomial is None or objective.degree != objective_degree(answer):
        raise ProofError("the answer has no objective at its degree")
    if answer.question.all_degrees and (answer.space.grouped or not answer.space.finite):
        raise ProofError("an optimum over all degrees needs single Boolean or categorical variables")
    if answer.question.minimise is Minimise.WEIGHTS and answer.question.basis is Basis.SIGN:
        if polynomial.weights.ndim != 1:
            raise ProofError("least weights need two classes")
        value = total(_checked_sign_polynomial(answer, polynomial, budget).weights)
    elif answer.question.minimise is Minimise.WEIGHTS:
        value = sum(map(abs, quota_form(answer.space, polynomial)[0].values()))
    elif answer.question.minimise is Minimise.ERRORS:
        value = _count_errors(answer, polynomial, concept)
    elif answer.question.basis is Basis.SIGN:
        value = count_terms(_checked_sign_polynomial(answer, polynomial, budget))
    else:
        value = count_terms(polynomial)
    if objective.value != value:
        raise ProofError(f"the objective's value is {value}, not {objective.value}")
    _check_bounds(answer, answer.errors_by_degree or (objective,), concept, budget)
    if answer.question.minimise is Minimise.ERRORS and not is_wide(concept):
        check_error_counts(answer.errors_by_degree, concept)
        unshown = len(answer.errors_by_degree) > 1 and not answer.other_polynomials
        if unshown and not predates_full_proofs(polynomial.method):
            raise ProofError("the answer has no polynomials for the errors at its other degrees")


def _check_bounds(
    answer: Answer, entries: tuple[Objective, ...], concept: ListedOrWide, budget: Budget
) -> None:
    unused = {certificate.degree: certificate for certificate in answer.certificates}
    for entry in entries:
        if not 0 <= entry.bound <= entry.value:
            raise ProofError(f"the bound {entry.bound} is not between 0 and the value {entry.value}")
        if entry.value < (evident := evident_bound(answer, concept, entry.degree)):
            raise ProofError(f"the value {entry.value} at degree {entry.degree} is below the evident {evident}")
        if entry.degree in unused:
            check_certificate(answer, concept, unused.pop(entry.degree), entry.bound, budget)
        elif not entry.rests_on_solver and entry.bound > evident:
            raise ProofError(f"the bound {entry.bound} is not evident, and has no certificate")
    if unused or any(a.degree >= b.degree for a, b in pairwise(answer.certificates)):
        raise ProofError("the certificates must be for degrees that have an objective, in rising order")


def _checked_sign_polynomial(answer: Answer, polynomial: Polynomial, budget: Budget) -> Polynomial:
    signed, space = answer.sign_polynomial, answer.space
    if signed is None or space.grouped or not space.finite:
        raise ProofError("the answer has no polynomial on ±1 variables")
    check_integers(signed.weights, (*polynomial.weights.shape[:-1], len(signed.terms)), "the ±1 weights")
    check_terms(space, signed.terms)
    reserve_change(signed.terms, len(space.factors), budget)
    if signed.degree > polynomial.degree or _direction(
        in_each_class(from_sign_basis, signed, space)
    ) != _direction(polynomial):
        raise ProofError("the polynomial on ±1 variables is not a positive multiple of the polynomial")
    return signed


def _direction(polynomial: Polynomial) -> dict[tuple[int, Term], Fraction]:
    """Equal for polynomials that are positive multiples of each other, and for no others."""
    sums: Counter[tuple[int, Term]] = Counter()
    for row, weights in enumerate(np.atleast_2d(polynomial.weights).tolist()):
        for term, weight in zip(polynomial.terms, weights, strict=True):
            sums[row, term] += weight
    divisor = math.gcd(*sums.values())
    return {key: Fraction(weight, divisor) for key, weight in sums.items() if weight}


def _count_errors(answer: Answer, polynomial: Polynomial, concept: ListedOrWide) -> int:
    if is_wide(concept):
        raise ProofError("errors cannot be counted on a concept that is too wide to list")
    names, signs = leads(concept, polynomial)
    if sorted(answer.wrong) != names[signs <= 0].tolist():
        raise ProofError("the rows that the answer gives up are not just those that the polynomial gets wrong")
    if answer.errors_by_degree or answer.other_polynomials:
        _check_other_degrees(answer, polynomial, concept)
    return count_examples(concept, answer.wrong)


def _check_other_degrees(answer: Answer, polynomial: Polynomial, concept: Listed) -> None:
    """Check the error curve, and recount the errors at each other degree from its polynomial."""
    table = answer.errors_by_degree
    ordered = all(a.degree < b.degree and a.value >= b.value for a, b in pairwise(table))
    if table and (answer.question.degree, answer.question.terms) != (None, None):
        raise ProofError("the answer lists errors by degree, but its question fixes the terms")
    if table and not (
        ordered and table[0].degree >= 0 and answer.objective == min(table, key=lambda e: e.value)
    ):
        raise ProofError("the errors by degree disagree with each other or with the objective")
    others = [entry for entry in table if entry != answer.objective]
    if answer.other_polynomials and len(answer.other_polynomials) != len(others):
        raise ProofError("the answer must have a polynomial for each of the other degrees")
    for entry, other in zip(others, answer.other_polynomials, strict=False):
        check_integers(other.weights, (*polynomial.weights.shape[:-1], len(other.terms)), "the weights")
        check_terms(answer.space, other.terms)
        names, signs = leads(concept, other)
        if other.degree > entry.degree or count_examples(concept, names[signs <= 0]) != entry.value:
            raise ProofError(
                f"the polynomial for degree {entry.degree} does not make {entry.value} errors there"
            )


def check_certificate(
    answer: Answer, concept: ListedOrWide, certificate: Certificate, bound: int, budget: Budget
) -> None:
    """Raise `ProofError` unless no separator of the certificate's degree has an objective below the bound."""
    question, concept = answer.question, dense_twin(concept, "checking a certificate")
    family = family_of(answer.space, question, certificate.degree, budget)
    parts = (term[:i] + term[i + 1 :] for term in family for i in range(len(term)))
    if question.basis is Basis.SIGN and not set(family).issuperset(parts):
        raise ProofError("counting ±1 terms needs a family that has every part of each of its terms")
    if question.minimise is Minimise.WEIGHTS and not certificate.witnesses:
        build = _sign_weights_program if question.basis is Basis.SIGN else _weights_program
        program = _in_order(
            build(answer.space, concept, family, certificate, bound), answer, concept, family, certificate.order
        )
    elif question.minimise is Minimise.WEIGHTS or is_wide(concept) or certificate.examples or certificate.order:
        raise ProofError("the certificate is for another kind of objective")
    elif question.minimise is Minimise.TERMS:
        program = _terms_program(concept, family, question.basis, certificate.witnesses, budget)
    else:
        program = _errors_program(concept, family, certificate.witnesses, budget)
        if isinstance(concept, TruthTable):
            bound -= len(concept.conflicts)  # a point with both labels is an error, and is in no witness
    check_tree(program, certificate.tree, bound, budget)


def _weights_program(
    space: Space, concept: ListedOrWide, family: list[Term], certificate: Certificate, bound: int
) -> IntegerProgram:
    """Σ a·x − quota is at least 0 on a positive example, and below 0 on a negative one.

    Rows are multiplied by the `unit` that makes the terms' values whole. No weight of a better separator is
    above bound − 1 in size. Then no example's sum is beyond `reach`, and a quota beyond it could be brought
    back to it.
    """
    examples = integers(certificate.examples)
    unit = space.common_denominator(family)
    factors = [-unit, *(unit // space.denominator(term) for term in family[1:])]
    sides = class_signs(concept, space, examples)[:, -1].tolist()
    if space.boolean:
        masks = [sum(1 << variable for variable in term) for term in family]
        design = [[int(point & mask == mask) for mask in masks] for point in certificate.examples]
    else:
        design = space.design(example_values(concept, space, examples), family).tolist()
    rows: list[Row] = [
        ({j: side * factors[j] * value for j, value in enumerate(values) if value}, int(side < 0))
        for side, values in zip(sides, design, strict=True)
    ]
    peak = max((max(map(abs, coefficients.values())) for coefficients, _ in rows), default=0)
    reach = peak * (bound - 1) // unit + 1
    costs = {j: int(j != QUOTA) for j in range(len(family))}
    ranges = dict.fromkeys(costs, (1 - bound, bound - 1)) | {QUOTA: (-reach, reach)}
    return IntegerProgram(rows, costs, ranges)


def _sign_weights_program(
    space: Space, concept: ListedOrWide, family: list[Term], certificate: Certificate, bound: int
) -> IntegerProgram:
    """An example's label times the polynomial on ±1 variables is at least a margin, which is at least 1.

    The margin has the quota's place, and the constant's weight is the last unknown. No weight of a better
    separator is above bound − 1 in size, and its margin can be taken to be 1.
    """
    examples = integers(certificate.examples)
    sides = class_signs(concept, space, examples)[:, -1:]
    design = sides * _sign_design(space, example_values(concept, space, examples), [*family[1:], ()])
    rows: list[Row] = [({QUOTA: 1}, 1)]
    rows += [({QUOTA: -1} | dict(enumerate(values, 1)), 0) for values in design.tolist()]
    costs = {j: int(j != QUOTA) for j in range(len(family) + 1)}
    return IntegerProgram(rows, costs, dict.fromkeys(costs, (1 - bound, bound - 1)) | {QUOTA: (0, bound)})


def _in_order(
    program: IntegerProgram, answer: Answer, concept: ListedOrWide, family: list[Term], order: Sequence[int]
) -> IntegerProgram:
    """The program with a game's weights held to their signs, and to sizes that fall along the order."""
    if not order:
        return program
    signs, ranges = _signs_in_order(answer, concept, family, order), dict(program.ranges)
    for j, sign in signs.items():
        ranges[j] = ranges[j][0] * (sign < 0), ranges[j][1] * (sign > 0)
    rows: list[Row] = [({i: signs[i], j: -signs[j]}, 0) for i, j in pairwise(order)]
    return IntegerProgram(rows + program.rows, program.costs, ranges)


def _signs_in_order(
    answer: Answer, concept: ListedOrWide, family: list[Term], order: Sequence[int]
) -> dict[int, int]:
    """The signs of the answer's own weights u, which must fall in size along the order.

    If u is a linear separator and every point is labelled, some least separator w has u's signs or 0, and sizes
    that fall along the order too:

    - If u_i ≥ 0, raising x_i never loses. Either it sometimes wins, which forces w_i > 0, or x_i is irrelevant
      and w_i = 0 is cheapest. Negating a variable covers u_i ≤ 0.
    - If u_i ≥ u_j ≥ 0, putting i in j's place never loses. Either it sometimes wins, which forces w_i > w_j, or
      the two are interchangeable, and so are their weights: sort them.

    Both steps hold for weights on ±1 variables as well.
    """
    labelled = isinstance(concept, TruthTable) and concept.labels.all()
    if not (labelled or (is_wide(concept) and concept.negative is None)) or len(family[-1]) > 1:
        raise ProofError("the certificate orders the weights, which needs degree 1 and a label at every point")
    if sorted(order) != list(range(1, len(family))) or answer.polynomial is None:
        raise ProofError("the certificate's order must list each term but the constant once")
    by_term = dict(answer.polynomial.items())
    weights = {j: by_term.get(family[j], 0) for j in order}
    if any(abs(weights[i]) < abs(weights[j]) for i, j in pairwise(order)):
        raise ProofError("the polynomial's weights do not fall along the certificate's order")
    return {j: (weight > 0) - (weight < 0) for j, weight in weights.items()}


def _terms_program(
    concept: Listed, family: list[Term], basis: Basis, witnesses: Sequence[Witness], budget: Budget
) -> IntegerProgram:
    """A separator's weights have a positive product with a witness's imbalance, so they share a term with it.

    Unknown j is 1 if term j is used. With two classes the signs must agree too: unknown j is 1 if the term has
    a positive weight, and unknown len(family) + j if it has a negative one.
    """
    rows: list[Row] = []
    for witness in witnesses:
        sums = _imbalance(concept, family, basis, witness, budget)
        needed = sums.any(axis=1) if len(concept.classes) > 2 else np.append(sums[:, -1] > 0, sums[:, -1] < 0)
        rows.append((dict.fromkeys(np.flatnonzero(needed).tolist(), 1), 1))
    costs = dict.fromkeys(range(2 * len(family)), 1)
    return IntegerProgram(rows, costs, dict.fromkeys(costs, (0, 1)))


def _errors_program(
    concept: Listed, family: list[Term], witnesses: Sequence[Witness], budget: Budget
) -> IntegerProgram:
    """No polynomial gets all the examples of a witness right. Unknown j is 1 if example j is wrong.

    Equal rows of one class are right or wrong together, so the first stands for them all and costs what they
    count. If a witness's rows are equal but for their classes, all but one of those classes are wrong.
    """
    rows: list[Row] = []
    costs: dict[int, int] = {}
    if isinstance(concept, Table):
        firsts, kinds, counts = distinct_rows(concept)
    for witness in witnesses:
        if _imbalance(concept, family, Basis.BINARY, witness, budget).any():
            raise ProofError("a witness of the certificate does not balance")
        if isinstance(concept, Table):
            own = np.unique(kinds[rows_of_lines(concept, witness.points)])
            items = dict(zip(concept.lines[firsts[own]].tolist(), counts[own].tolist(), strict=True))
            least = len(own) - 1 if len(set(concept.point_ids[firsts[own]])) == 1 else 1
        else:
            items, least = dict.fromkeys(witness.points.tolist(), 1), 1
        costs |= items
        rows.append((dict.fromkeys(items, 1), least))
    return IntegerProgram(rows, costs, dict.fromkeys(costs, (0, 1)))


def _imbalance(concept: Listed, family: list[Term], basis: Basis, witness: Witness, budget: Budget) -> Ints:
    """For each term (rows) and class (columns), the term's weighted sum for that class less that against it."""
    budget.check()
    budget.reserve(32 * len(witness.weights) * len(family), "checking the certificate")
    if witness.degree is not None:
        raise ProofError("a witness of a certificate names no degree of its own")
    space, weights = concept.space, signed_weights(concept, concept.space, witness)
    points = example_values(concept, space, witness.points)
    design = _sign_design(space, points, family) if basis is Basis.SIGN else space.design(points, family)
    return product(design.T, weights)


def _sign_design(space: Space, points: Ints, family: list[Term]) -> Ints:
    factors = 2 * space.design(points, [(factor,) for factor in range(len(space.factors))]) - 1
    return np.column_stack([factors[:, list(term)].prod(axis=1) for term in family])
