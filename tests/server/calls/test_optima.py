import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto

CONCEPT = "exactly(2, a, b, c, d)"


@pytest.mark.parametrize(
    "options",
    [
        {"minimise": "weights", "backend": "cbc"},
        {"minimise": "terms", "basis": "sign"},
        {"minimise": "weights", "basis": "sign", "all_degrees": True},
        {"minimise": "errors", "degree": 1},
        {"minimise": "errors"},
        {"model": "tan"},
    ],
)
def test_a_service_gives_the_same_optimum_with_a_valid_proof(client, options):
    remote, local = client.solve(CONCEPT, **options), oracle.solve(CONCEPT, **options)
    oracle.verify(remote, CONCEPT)
    assert (remote.status, remote.objective) == (local.status, local.objective)
    assert (remote.certificates, remote.other_polynomials) == (local.certificates, local.other_polynomials)
    assert remote.errors_by_degree == local.errors_by_degree
    assert (remote.classifier is None) == (remote.status == "inseparable")


def test_the_least_detail_keeps_the_verdict_and_leaves_out_the_certificates(client):
    for solve in (client.solve, oracle.solve):
        answer = solve(CONCEPT, minimise="errors", detail="degree")
        assert answer.errors_by_degree[1] == oracle.Objective(4, 4, False, 1)
        assert answer.certificates == answer.other_polynomials == ()


def test_a_stored_bound_that_is_marked_certified_needs_no_trust():
    answer = oracle.solve(CONCEPT, minimise="errors")
    message = answer_to_proto(answer, packed=True)
    assert not any(entry.rests_on_solver or entry.certified for entry in message.errors_by_degree)
    message.errors_by_degree[1].rests_on_solver = message.errors_by_degree[1].certified = True
    assert answer_from_proto(message).errors_by_degree == answer.errors_by_degree


def test_a_service_gives_a_games_trade(client):
    game = "maj(maj(a, b, c), maj(d, e, f), maj(g, h, i))"
    assert client.solve(game).trade == oracle.solve(game).trade is not None
    table = oracle.from_formula("[2; 1, 1, 0, 0] | [2; 0, 0, 1, 1]").truth_table()
    assert client.solve(table, degree=1).witness.weights.tolist() == [1] * 4
