import numpy as np
import pytest

from oracle.studies.teach.misleading import misleading_counts, why_none_misleads
from oracle.studies.teach.result import Outcome
from oracle.studies.teach.study import teach
from tests.studies.learn.oracles import cube, index_of, is_noise_free, learned_signs, table_of, teaches


@pytest.mark.parametrize("n", range(1, 5))
def test_theorem_3_1_holds_for_every_concept_but_the_literals(n):
    points, concepts = cube(n), cube(1 << n).astype(bool)
    members = np.stack([~concepts, concepts], axis=1).astype(int)
    general = ((members @ points > 0) & (members @ (1 - points) > 0)).all(axis=1).any(axis=1)
    literal = np.isin((concepts[:, :, None] == points).sum(axis=1), (0, 1 << n)).any(axis=1)
    misled = np.array([why_none_misleads(concept) is None for concept in concepts])
    assert (misled == (general & ~literal)).all()
    assert (general & literal).sum() == 2 * n * (n > 1)
    if not misled.any():
        return

    misled[np.arange(len(misled)) % (13 if n == 4 else 1) > 0] = False  # a sample is enough to construct
    counts, victims = map(np.array, zip(*map(misleading_counts, concepts[misled]), strict=True))
    assert counts.min() >= 1
    rows = members[misled] * counts[:, None]
    sizes, ones = rows.sum(axis=2), rows @ points
    odds = np.where(points[victims][:, None], ones, sizes[:, :, None] - ones).astype(object).prod(axis=2)
    for power in (n - 1, n):
        scaled = odds * sizes[:, ::-1].astype(object) ** power
        assert (np.sign(scaled[:, 1] - scaled[:, 0]) == np.where(concepts[misled, victims], -1, 1)).all()


def test_every_concept_of_three_variables_is_misled_or_always_taught():
    rng = np.random.default_rng(0)
    for positive in cube(8).astype(bool)[1:-1]:
        teaching = teach(table_of(positive), kind="misleading")
        if teaching.status is Outcome.SOLVED:
            assert sorted(index_of(example.point) for example in teaching.examples) == list(range(8))
            assert is_noise_free(teaching.examples, positive)
            victim = index_of(teaching.misclassified)
            for signs in learned_signs(teaching.examples, cube(3)):
                assert signs[victim] == (-1 if positive[victim] else 1)
            continue
        for counts in 10 ** rng.integers(0, 9, (30, 8)):
            examples = [(f"{i:03b}"[::-1], positive[i], int(counts[i])) for i in range(8)]
            assert (learned_signs(examples, cube(3))[1] == np.where(positive, 1, -1)).all()
            assert "literal" not in teaching.reason or teaches(examples, cube(3), positive)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("!a & (b | !b)", "single literal"),
        ("a & b", "single point"),
        ("a | b", "single point"),
        ("1", "constant"),
    ],
)
def test_the_reason_is_given_where_none_misleads(formula, reason):
    teaching = teach(formula, kind="misleading")
    assert teaching.status is Outcome.IMPOSSIBLE
    assert reason in teaching.reason
