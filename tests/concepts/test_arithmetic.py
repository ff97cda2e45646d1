import itertools

import numpy as np
import pytest

from oracle.answers.proof.polynomial import Polynomial, from_sign_basis, to_sign_basis
from oracle.base.arithmetic.integers import integers, product
from oracle.base.arithmetic.transforms import subset_sums, superset_sums, walsh_sums, walsh_values
from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.space import Column, Group, Space
from oracle.concepts.table import Table
from oracle.concepts.terms import Terms
from oracle.concepts.truth_table import interchangeable, relevant_variables
from tests.support.concepts import points_of


@pytest.mark.parametrize("bits", [10, 45, 55, 62, 300])
def test_products_are_exact_at_every_size(bits):
    rng = np.random.default_rng(bits)
    left = rng.integers(-3, 4, (70, 80))
    right = integers([(int(v) << bits - 8) + int(v) for v in row] for row in rng.integers(-255, 256, (80, 2)))
    for operand in (right, right[:, 0]):
        assert product(left, operand).tolist() == (left.astype(object) @ operand.astype(object)).tolist()


@pytest.mark.parametrize("n", [0, 1, 5, 7])
def test_transforms_match_their_matrices(n):
    x, values = points_of(n), np.random.default_rng(n).integers(-9, 9, (70, 1 << n))
    terms = Terms.from_masks(np.arange(1 << n))
    space = Space(tuple(map(str, range(n))))
    products, characters = space.design(x, terms), space.design(2 * x - 1, terms)
    assert (subset_sums(values.copy()) == values @ products.T).all()
    assert (superset_sums(values.copy()) == values @ products).all()
    assert (walsh_values(values * 1.0) == values @ characters.T).all()
    assert (walsh_sums(values * 1.0) == values @ characters).all()


@pytest.mark.parametrize("n", [3, 40])
def test_the_bases_are_inverse_up_to_a_power_of_2(n):
    polynomial = Polynomial.of({(): -1, (0,): 2, (1, 2): -(10**30), (0, 1, 2): 5})
    back = from_sign_basis(to_sign_basis(polynomial, n), n)
    assert dict(back.items()) == {term: 8 * weight for term, weight in polynomial.items()}


@pytest.mark.parametrize(
    "space",
    [
        Space(("a", "b", "c")),
        Space(("a", "b", "c"), (Column("a", ("x", "y", "z")), Column("b"), Column("c", ("only",)))),
        Space(("a", "b", "c", "d"), groups=(Group((0, 1, 2)), Group((3,)))),
    ],
)
def test_terms_are_listed_and_counted_alike(space):
    for degree in range(5):
        factors = range(len(space.factors))
        tuples = (t for d in range(degree + 1) for t in itertools.combinations_with_replacement(factors, d))
        assert list(space.terms_up_to(degree)) == list(filter(space.holds, tuples))
        assert space.count_terms(degree) == len(list(space.terms_up_to(degree)))


def test_symmetries_allow_negated_members():
    labels = from_formula("maj(a, !b, c) & d & (e | !e)").truth_table().labels
    assert relevant_variables(labels) == [0, 1, 2, 3]
    assert interchangeable(labels, range(4)) == (Group((0, 1, 2), (1,)), Group((3,)))


def test_terms_are_distinct_or_not_however_they_are_held():
    for masks, distinct in (([], True), ([5, 0, 3], True), ([5, 0, 5], False)):
        terms = Terms.from_masks(np.array(masks, np.int64))
        assert terms.distinct() == Terms(terms).distinct() == distinct


def test_a_table_holds_only_integers():
    with pytest.raises(InputError, match="must be integers"):
        Table((Column("a"),), np.array([[0.5]]), ("only",), np.array([0]), np.array([1]))
