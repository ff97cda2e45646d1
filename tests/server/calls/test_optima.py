import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto

CONCEPT = "exactly(2, a, b, c, d)"


@pytest.mark.parametrize(
    "options",
    [
        {"minimise": "weights", "backend": "cbc"},
        {"minimise": "terms", "basis": "sign"},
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


def test_a_reader_that_knows_no_certificates_is_told_to_trust_the_bound():
    """Release 1's client drops the fields that it does not know, and its check must pass on the rest."""
    message = answer_to_proto(oracle.solve(CONCEPT, minimise="errors"), packed=True)
    for entry in message.errors_by_degree:
        entry.ClearField("certified")
    del message.certificates[:], message.other_polynomials[:]
    answer = answer_from_proto(message)
    oracle.verify(answer, CONCEPT)
    assert [entry.rests_on_solver for entry in answer.errors_by_degree] == [False, True, False]
