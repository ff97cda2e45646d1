from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.question import Question
from oracle.base.arithmetic.integers import integers
from oracle.base.limits import Budget
from oracle.studies.separation.audit.pairs import Pairs
from oracle.studies.separation.result import Estimate, SeparationKind
from tests.studies.separation.reference import tied_table

# Lines 1 to 4 overlap, a predicts lines 5 to 7, b is indeterminate, and twice is aliased.
COLUMNS = {"x": [1, 1, 2, 2, 1, 1, 2], "a": [0, 0, 0, 0, 1, 1, 1], "b": [0, 0, 0, 0, 1, -1, 0]}
TABLE = oracle.from_rows(
    COLUMNS | {"twice": [2 * x for x in COLUMNS["x"]]}, [0, 1, 0, 1, 1, 1, 1], numeric="all"
)


@pytest.fixture(scope="module")
def found():
    found = oracle.separation(TABLE)
    kinds = ["finite", "finite", "plus_infinity", "indeterminate", "aliased"]
    assert [each.estimate for each in found.coefficients] == kinds
    return found


def witness(lines, weights):
    return oracle.Witness(None, np.array(lines), np.array(weights))


def with_coefficient(found, at, **changes):
    changed = [replace(each, **changes) if j == at else each for j, each in enumerate(found.coefficients)]
    return replace(found, coefficients=tuple(changed))


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"separation": SeparationKind.COMPLETE}, "kind of separation"),
        ({"separation": None}, "makes claims"),
        ({"predicted": (5, 6)}, "predicted lines"),
        ({"partly_predicted": (1,)}, "partly predicted"),
        ({"question": Question(degree=2)}, "not those of the model"),
        ({"question": Question()}, "a degree or terms"),
        ({"classes": ("0", "2")}, "other classes"),
        ({"classes": ("1", "0")}, "not those of the model"),
        ({"overlap": None}, "line 1 is neither"),
        ({"overlap": witness([1, 2], [1, 1])}, "line 3 is neither"),
        ({"overlap": witness([1, 2, 3, 4], [1, 1, 1, 2])}, "does not balance"),
        ({"overlap": witness([1, 2, 3, 4], [1, 1, 0, 0])}, "below 1"),
        ({"overlap": witness([1, 9], [1, 1])}, "not a row"),
        ({"directions": ()}, "line 5 is neither"),
        ({"directions": (oracle.Polynomial.of({(1,): -1}),)}, "line 5 wrong"),
        ({"directions": (oracle.Polynomial.of({(1,): 1, (2,): 1}),)}, "line 6 is neither"),
        (
            {"directions": (oracle.Polynomial.of({(1,): 1, (2,): 1}), oracle.Polynomial.of({(1,): 1}))},
            "different",
        ),
        ({"directions": (oracle.Polynomial.of({(1,): 2, (2,): 1}),)}, "b has one sign"),
        ({"directions": (oracle.Polynomial.of({(1, 1): 1}),)}, "not in the model"),
    ],
)
def test_a_false_claim_or_a_weak_certificate_is_refused(found, changes, fault):
    with pytest.raises(oracle.ProofError, match=fault):
        oracle.verify(replace(found, **changes), TABLE)


def test_no_estimate_can_be_swapped_for_another():
    """Only `undecided` claims less than a sign does."""
    for table in (
        TABLE,
        *(
            oracle.from_rows(*tied_table(np.random.default_rng(s)), numeric="all", categorical_up_to=12)
            for s in range(6)
        ),
    ):
        found = oracle.separation(table)
        for at, each in enumerate(found.coefficients):
            weaker = {Estimate.UNDECIDED} if each in found.infinite else set()
            for other in set(Estimate) - {each.estimate} - weaker:
                proof = (each.proof or found.overlap) if other.endswith("_infinity") else None
                with pytest.raises(oracle.ProofError):
                    oracle.verify(with_coefficient(found, at, estimate=other, proof=proof), table)


def test_a_proof_of_a_sign_must_leave_no_other_coefficient_in_its_sum(found):
    oracle.verify(with_coefficient(found, 2, proof=witness([5, 6], [3, 3])), TABLE)
    with pytest.raises(oracle.ProofError, match="sign of a"):
        oracle.verify(with_coefficient(found, 2, proof=witness([5, 6], [3, 2])), TABLE)


def test_a_changed_table_is_noticed(found):
    with pytest.raises(oracle.ProofError, match="line 7 wrong"):
        oracle.verify(found, replace(TABLE, labels=np.array([0, 1, 0, 1, 1, 1, 0])))


@pytest.mark.parametrize("digits", [3, 17, 60])
def test_leads_have_their_exact_signs_however_much_cancels(digits):
    rng = np.random.default_rng(digits)
    first, second = (rng.integers(-99, 99, 200).astype(object) * 10**digits // 7 for _ in range(2))
    third = (
        3 * first
        - 5 * second
        + rng.integers(-1, 2, 200) * 2 ** rng.integers(3 * digits, size=200).astype(object)
    )
    table = oracle.from_rows(
        np.array([first, second, third]).T.tolist(), rng.integers(3, size=200), numeric="all"
    )
    pairs, weights = Pairs(table, [(0,), (1,), (2,)], Budget()), integers([3, -5, -1, -6, 10, 2])
    exact = np.sign(pairs.rows(pairs.keys).astype(object) @ weights.astype(object))
    assert set(exact) == {-1, 0, 1}
    assert np.sign(pairs.leads(weights)).tolist() == exact.tolist()
