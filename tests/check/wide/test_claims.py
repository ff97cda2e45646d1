"""What the search derives from a formula passes its check when it is right, and fails when it is wrong."""

from dataclasses import replace
from random import Random

import numpy as np

from oracle.answers.proof.polynomial import Polynomial
from oracle.base.limits import Budget
from oracle.check.wide import diagrams, gates, sign_steps
from oracle.check.wide.points import classes_on_grid, counts_at, listed_points
from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.space import Group, Space
from oracle.concepts.wide.diagram import diagram_of
from oracle.concepts.wide.network import network_of
from oracle.concepts.wide.sign_form import SignClaim, Veto, sign_claim
from tests.support.formulas import cube_rows, random_formula

ROWS = cube_rows(5)


def formulas(seed, count, partial=True):
    random = Random(seed)
    return ((random, random_formula(random, 5, partial and trial % 2)) for trial in range(count))


def classes_at(formula, rows):
    return np.array(formula.evaluate(list(rows.T == 1), len(rows)))[::-1]


def changed(random, network):
    """With one quota, weight or output changed."""
    if not network.gates or random.random() < 0.1:
        return replace(network, positive=~network.positive)
    gate = network.gates[node := random.choice(list(network.gates))]
    if gate.quota is not None and random.random() < 0.5:
        gate = replace(gate, quota=gate.quota + random.choice([-1, 1]))
    else:
        source = random.randrange(network.n)
        gate = replace(gate, weights=gate.weights | {source: abs(gate.weights.get(source, 0)) + 1})
    return replace(network, gates=network.gates | {node: gate})


def test_a_network_or_diagram_passes_only_if_it_computes_the_formula():
    wrong = 0
    for random, formula in formulas(0, 250):
        network = gates.checked_network(formula, Budget())
        diagrams.checked_diagram(network, Budget())
        other = changed(random, network)
        singles = [Group((variable,)) for variable in range(5)]
        if not np.array_equal(classes_on_grid(other, singles, Budget()), classes_at(formula, ROWS)):
            wrong += 1
            assert not gates._is_rewriting(other, formula, Budget())
            assert not diagrams._is_diagram_of(diagram_of(network, Budget()), other, Budget())
    assert wrong > 100


def test_the_steps_to_a_sign_form_pass_only_if_they_keep_the_signs(monkeypatch):
    refused = 0
    for random, formula in formulas(1, 600, partial=False):
        network = network_of(formula, Budget())
        claim = sign_claim(network, Budget())
        assert sign_steps._follows(claim, network, Budget())
        vetoes = {
            node: Veto(random.choice(list(network.gates[node].weights) or [0]), random.randint(0, 3))
            for node in claim.steps
        }
        steps = {
            node: random.choice([claim.steps[node], None, vetoes[node]])
            for node in vetoes
            if random.random() < 0.9
        }
        signs = []
        real = sign_steps._Forms.sign
        with monkeypatch.context() as patch:  # to see where these steps end
            patch.setattr(
                sign_steps._Forms,
                "sign",
                lambda *given, real=real, signs=signs: signs.append(real(*given)) or signs[-1],
            )
            sign_steps._follows(SignClaim({}, steps), network, Budget())
        form = {tuple(sorted(term)): weight for term, weight in (signs or [{}])[-1].items()}
        if sign_steps._follows(SignClaim(form, steps), network, Budget()):
            values = Polynomial.of(form).scores(Space(formula.variables), ROWS)[:, 1]
            assert (values * formula.truth_table().labels >= 1).all()
        else:
            refused += 1
    assert 50 < refused < 400


def test_a_grid_has_the_labels_of_its_representatives():
    for random, formula in formulas(2, 300):
        variables = random.sample(range(5), 5)
        parts = [variables[:2], variables[2 : random.randint(3, 5)]]
        groups = tuple(Group(tuple(part), tuple(v for v in part if random.random() < 0.4)) for part in parts)
        space, base = Space(formula.variables, groups=groups), np.array(random.choices([0, 1], k=5))
        rows = space.representatives(counts_at(np.arange(np.prod(space.sizes)), space.sizes))
        rows = np.where(np.isin(range(5), parts[0] + parts[1]), rows, base)
        found = classes_on_grid(network_of(formula, Budget()), groups, Budget(), base)
        assert np.array_equal(found, classes_at(formula, rows))


def test_listed_points_are_all_the_labelled_ones():
    random, lists = Random(3), 0
    for _, formula in formulas(3, 200):
        gates = [Gate(Op.NOT, (variable,)) for variable in range(5)]
        for _ in range(4):
            gates.append(Gate(Op.AND, tuple(v + random.choice([0, 5]) for v in random.sample(range(5), 3))))
        cover = Formula(formula.variables, (*gates, Gate(Op.OR, (10, 11)), Gate(Op.OR, (12, 13))), 14, 15)
        for each in (formula, cover):
            if (points := listed_points(network_of(each, Budget()), Budget())) is not None:
                lists += 1
                for rows, inside in zip(points, classes_at(each, ROWS), strict=True):
                    assert set(map(tuple, rows.tolist())) == set(map(tuple, ROWS[inside].tolist()))
    assert lists > 100
