import numpy as np

from oracle import from_formula
from oracle.base.limits import Budget
from oracle.concepts.space import Group, Space
from oracle.studies.learn.fitted import FittedNaiveBayes
from oracle.studies.teach.recognition import recognises
from tests.studies.learn.oracles import cube, learned_signs, table_of


def model_of(variables, totals, ones):
    totals = np.array(totals, object)
    tables = tuple(np.stack([totals - row, np.array(row, object)], axis=1) for row in ones)
    return FittedNaiveBayes(Space(variables), (0, 1), totals, tables)


def test_it_accepts_exactly_the_models_that_are_right_with_no_tie():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(400):
        rows = [rng.integers(0, 2, (rng.integers(1, 5), 3)) for _ in range(2)]
        examples = [("".join(map(str, row)), label, 1) for label in (0, 1) for row in rows[label]]
        bayesian, classical = learned_signs(examples, cube(3))
        concept = table_of(bayesian > 0)
        ones = np.array([own.sum(axis=0) for own in rows]).T.tolist()
        model = model_of(concept.variables, list(map(len, rows)), ones)
        verdicts.append(recognises(model, concept, model.space, Budget()))
        assert verdicts[-1] == bool(bayesian.all() and (bayesian == classical).all())
    assert 20 < sum(verdicts) < 380


def test_a_margin_below_float64_is_still_decided():
    big, concept = 10**25, table_of(np.array([False, True]))
    for step, expected in ((1, True), (0, False), (-1, False)):
        model = model_of(concept.variables, [2 * big] * 2, [[big, big + step]])
        assert recognises(model, concept, model.space, Budget()) is expected


def test_a_group_does_not_hide_a_member_that_differs():
    concept = from_formula("atleast(13, x1..x25)")
    space = Space(concept.variables, groups=(Group(tuple(range(25))),))
    even = [[12, 13]] * 25
    assert recognises(model_of(concept.variables, [25, 25], even), concept, space, Budget())
    assert not recognises(
        model_of(concept.variables, [25, 25], [*even[1:], [13, 12]]), concept, space, Budget()
    )
