import random
from itertools import product

import pytest

import oracle
from oracle.base.limits import Budget
from oracle.check.optimum.branching import IntegerProgram, check_tree
from oracle.search.linear.program import Domain, Solution
from oracle.search.optimise.solvers import branching


@pytest.mark.parametrize(
    ("cost", "entry"), [(1, 1), (10**30, 1), (1, 10**30)], ids=["small", "costs", "entries"]
)
def test_it_finds_and_proves_what_trying_every_solution_finds(cost, entry):
    rng, branched = random.Random(0), 0
    for _ in range(30):
        rows = [
            ({j: rng.randint(-4, 4) * entry + rng.randint(0, 1) for j in range(3)}, rng.randint(-2, 4) * entry)
            for _ in range(3)
        ]
        costs = {j: rng.randint(0, 2) * cost + rng.randint(0, 2) for j in range(3)}
        program, ceiling = IntegerProgram(rows, costs, {0: (-3, 3), 1: (0, 3), 2: (-3, 0)}), 50 * cost
        least = min(
            (
                sum(costs[j] * abs(v[j]) for j in costs)
                for v in product(range(-3, 4), range(4), range(-3, 1))
                if all(sum(row[j] * v[j] for j in row) >= need for row, need in rows)
            ),
            default=ceiling,
        )
        proved = branching.branch_and_bound(program, ceiling, Budget())
        assert (proved.bound, proved.solution is None) == (least, least == ceiling)
        check_tree(program, proved.tree, least, Budget())
        branched += len(proved.tree) > 1
    assert branched > 10


def test_a_tree_past_the_limit_leaves_the_solvers_word(monkeypatch):
    monkeypatch.setattr(branching, "CERTIFICATE_NODES", 2)
    answer = oracle.solve("a & b | c & d", minimise="terms", basis="sign")
    assert answer.objective.optimal and answer.objective.rests_on_solver and not answer.certificates
    assert answer.notes[-1].endswith("would pass the limit of 2 nodes")


def test_a_solver_that_claims_too_much_is_not_believed(monkeypatch):
    from oracle.search.optimise.solvers import backends

    honest = backends.by_ortools
    monkeypatch.setattr(
        backends,
        "by_ortools",
        lambda program, seconds: (
            honest(program, seconds) if program.domain is Domain.REAL else Solution(bound=1e99)
        ),
    )
    table = oracle.from_rows([[-0.09], [-0.06], [-0.03], [0.06]], [0, 1, 0, 1])
    objective = oracle.solve(table, minimise="weights").objective
    assert (objective.bound, objective.optimal, objective.rests_on_solver) == (217, False, False)
