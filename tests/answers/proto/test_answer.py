import random
from decimal import Decimal

import numpy as np
import pytest

from oracle.answers.answer import Answer, Objective, Obstruction, Rung, Status
from oracle.answers.classifiers.gaussian import GaussianClassifier
from oracle.answers.classifiers.log_linear import LogLinearClassifier, ProbabilityTable
from oracle.answers.proof.polynomial import Polynomial
from oracle.answers.proof.witness import Witness
from oracle.answers.proto.answer import answer_from_bytes, answer_from_proto, answer_to_proto
from oracle.answers.proto.numbers import integers_from_proto, integers_to_proto
from oracle.answers.question import Basis, Conflicts, Minimise, Question
from oracle.api import solve
from oracle.base.arithmetic.integers import integers
from oracle.base.errors import InputError, ProofError
from oracle.check.verify import verify
from oracle.concepts.space import Column, Group, Space
from oracle.concepts.terms import Terms
from oracle.v1 import answer_pb2 as pb
from tests.support.workloads import plain, random_tables

HUGE = 7**6000
ROWS = Space(("x", "c"), (Column("x", places=2), Column("c", ("p", "q"))))
BITS = Space(("a", "b"))
GROUPS = Space(("a", "b", "c"), groups=(Group((0, 2), (2,)), Group((1,))))
CLASSES = ("r", "s", "t")
TERMS = Terms([(), (0, 0), (1,)])
WITNESS = Witness(None, integers([2, 5]), integers([1, HUGE]), integers([0, 2]))
DECIMALS = np.array([[Decimal("-1.50E-400"), Decimal(3)], [Decimal("0." + "3" * 5000), Decimal(0)]])

EVERYTHING = Answer(
    "everything",
    ROWS,
    Status.SOLVED,
    degree=0,
    bounds=(1, 0),
    polynomial=Polynomial(TERMS, integers([[1, -2, HUGE], [0, 0, 0], [4, 5, 6]])),
    witness=WITNESS,
    classifier=GaussianClassifier(ROWS, CLASSES, np.zeros(3), np.ones((3, 2)) / 3, np.ones((3, 2, 2)) / 7),
    classes=CLASSES,
    question=Question(2, minimise=Minimise.TERMS, basis=Basis.SIGN, conflicts=Conflicts.MAJORITY),
    conflicts=((1, 4), (2**70,)),
    rung=Rung.SHARED,
    objective=Objective(HUGE, 0, True, 2),
    wrong=(3, 9),
    errors_by_degree=(Objective(4, 4, False, 0), Objective(2, 1, True, 1)),
    sign_polynomial=Polynomial(Terms([(0,)]), integers([-HUGE])),
    obstructions=(Obstruction(((0, 1),), WITNESS), Obstruction((), WITNESS)),
    reason="",
    message="é",
    notes=("one", "two"),
    set_aside=(5, 2**70),
)
TABLES = (ProbabilityTable(None, DECIMALS[:, None]), ProbabilityTable(0, np.stack([DECIMALS] * 2)))
ANSWERS = [
    EVERYTHING,
    Answer.error("bad", "why"),
    Answer("none", Space((), ()), Status.UNDECIDED, classes=("only",), question=Question(terms=())),
    Answer("empty", BITS, Status.SOLVED, 0, (0, 0), Polynomial(Terms(), integers([]))),
    Answer(
        "decimals",
        GROUPS,
        Status.INSEPARABLE,
        polynomial=Polynomial(TERMS, integers([-1, 2**62, 3])),
        witness=Witness(0, integers([[0, 1], [2, 0]]), integers([1, 1])),
        classifier=LogLinearClassifier(BITS, (0, 1), DECIMALS[0], Terms([(), (1,)]), DECIMALS, TABLES),
    ),
]


def through_the_wire(answer, packed):
    return answer_from_proto(pb.Answer.FromString(answer_to_proto(answer, packed).SerializeToString()))


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("answer", ANSWERS, ids=lambda answer: answer.name)
def test_an_answer_survives(answer, packed):
    assert plain(through_the_wire(answer, packed)) == plain(answer)


@pytest.mark.parametrize("bits", [0, 7, 8, 15, 16, 31, 32, 61, 62, 63, 64, 200])
def test_integers_survive_at_the_edge_of_each_width(bits):
    for values in (integers([2**bits - 1, 1 - 2**bits]), integers([2**bits]), integers([-(2**bits)])):
        back = integers_from_proto(integers_to_proto(values, packed=True))
        assert (back.tolist(), back.dtype) == (values.tolist(), values.dtype)


def test_small_answers_are_readable_and_large_ones_packed():
    small, large = answer_to_proto(solve("!a & b"), False), answer_to_proto(solve(*random_tables(1, 12)), False)
    assert small.polynomial.text == "-1 - 2·a + 2·b"
    assert list(small.polynomial.weights.values) == ["-1", "-2", "2"]
    assert not (large.polynomial.text or large.polynomial.terms or large.witness.weights.values)


@pytest.mark.parametrize("packed", [False, True])
def test_a_damaged_answer_is_refused_or_judged_without_a_crash(packed):
    rng, refused, formula = random.Random(1), 0, "a & b | c"
    original = answer_to_proto(solve(formula), packed).SerializeToString()
    for _ in range(1500):
        data = bytearray(original)
        data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 3, 127, rng.randrange(256)])
        try:
            verify(answer_from_bytes(bytes(data), ""), formula)
        except (InputError, ProofError):
            refused += 1
    assert refused > 750
