import asyncio
import gzip
import io
from pathlib import Path

import grpc
import pytest

import oracle
from oracle.server.calls import pages
from oracle.v1 import answer_pb2
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.slow_link import SlowLink

EXAMPLES = Path(__file__).parents[2] / "examples"
FORMULAS = "a & b\na ^ (\na ^ b ^ c\n"
BRIEF = {"detail": "DETAIL_DEGREE"}


def by_number(responses):
    pairs = [pair for each in responses for pair in zip(each.numbers, each.answers, strict=True)]
    assert len(dict(pairs)) == len(pairs)
    return dict(sorted(pairs, key=lambda pair: pair[0]))


def test_each_concept_is_answered_under_its_number_and_a_bad_one_spoils_no_other(plain):
    file = {"name": "rules.formulas", "text": FORMULAS}
    answers = by_number(plain.SolveFile(pb.SolveFileRequest(file=file)))
    assert [(number, answer.degree) for number, answer in answers.items()] == [(1, 1), (2, 0), (3, 3)]
    assert answers[2].status == answer_pb2.STATUS_ERROR and "line 2" in answers[2].message
    local = oracle.read(io.BytesIO(FORMULAS.encode()), name="rules.formulas")
    assert [answer.name for answer in answers.values()] == [concept.name for concept in local]
    for first, numbers in ((3, [3]), (4, [])):
        request = pb.SolveFileRequest(file=file | {"concept_number": first})
        assert list(by_number(plain.SolveFile(request))) == numbers


def test_an_item_that_the_question_does_not_suit_keeps_its_name(plain):
    options = {"question": {"model": "MODEL_GAUSSIAN"}}
    [response] = plain.SolveFile(pb.SolveFileRequest(file={"name": "f.hex", "text": "0xe8\n"}, options=options))
    assert (response.answers[0].name, response.answers[0].status) == ("f.hex:0", answer_pb2.STATUS_ERROR)


def test_a_file_that_cannot_be_read_at_all_is_refused(plain):
    with pytest.raises(grpc.RpcError, match=r"file: .*nothing to read") as caught:
        list(plain.SolveFile(pb.SolveFileRequest(file={"name": "a.pla"})))
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_pages_cover_a_file_once_and_end_with_the_fault_that_cut_it_short(monkeypatch):
    monkeypatch.setattr(pages, "_PAGE_BYTES", 1000)
    request = pb.SolveFileRequest(file={"name": "f.hex", "data": b"0xe8\n" * 30 + b"#" * 300_000 + b"\n\0"})
    found = [pages.open_file(request.SerializeToString(), None)]
    while not found[-1].is_last:
        found.append(pages.next_page())
    assert pages.next_page() is None
    assert len(found) > 2 and [number for page in found for number in page.numbers] == list(range(1, 31))
    assert "binary file" in found[-1].errors[31].message


@pytest.mark.parametrize("verify", [False, True])
def test_the_clients_give_the_library_s_answers_in_order(server, verify):
    async def ask():
        async with oracle.AsyncClient(server.address, verify=verify) as client:
            text = io.BytesIO(FORMULAS.encode())
            return [answer.degree async for answer in client.solve_file(text, format="formula")]

    with oracle.Client(server.address, verify=verify) as client:
        for name, keywords in (("gates.truth", {}), ("picnic.csv", {"target": "wind", "ignore": ["go"]})):
            local = oracle.solve_many(oracle.read(EXAMPLES / name, **keywords), conflicts="majority")
            served = client.solve_file(EXAMPLES / name, conflicts="majority", **keywords)
            assert [(a.name, a.variables, a.degree) for a in served] == [
                (a.name, a.variables, a.degree) for a in local
            ]
    assert asyncio.run(ask()) == [1, None, 3]


@pytest.mark.parametrize("ordered", [True, False])
def test_a_long_file_resumes_on_another_replica_with_each_answer_once(server, ordered):
    data = gzip.compress("".join(f"0x{bits:04x}\n" for bits in range(5000)).encode())
    link = SlowLink(server.port, 50_000, seconds=60)
    with oracle.Client([link.address, server.address]) as client:
        with link:
            answers = client.solve_file(io.BytesIO(data), name="f.hex", ordered=ordered, detail="degree")
            names = [next(answers).name]
        names += [answer.name for answer in answers]
    expected = [f"f.hex:{number}" for number in range(5000)]
    assert (names if ordered else sorted(names, key=lambda name: int(name[6:]))) == expected


@pytest.mark.parametrize("verify", [False, True])
def test_a_doubt_is_an_error_until_it_is_settled(server, verify):
    text = b"".join(b"%s,%d,%d\n" % (b"pq"[a == 2 :][:1], a, b) for a in (1, 2, 3) for b in (1, 2))
    with oracle.Client(server.address, verify=verify) as client:
        with pytest.raises(oracle.InputError, match="--target 1"):
            list(client.solve_file(io.BytesIO(text)))
        [numbers], [levels] = (
            client.solve_file(io.BytesIO(text), **reading)
            for reading in ({"target": 1}, {"target": 1, "categorical_up_to": 3})
        )
    assert (numbers.degree, levels.degree) == (2, 1)


def test_with_stacks_names_come_first_and_no_response_is_too_large(plain):
    file = {"name": "f.hex", "text": "0xe8\n0x96\n" * 200}
    request = pb.SolveFileRequest(file=file, options=BRIEF, stacks=True, max_response_bytes=1024)
    responses, names, answered = list(plain.SolveFile(request)), {}, []
    for response in responses:
        names.update(enumerate(response.names, response.first_named))
        answered += [names[number] for number in response.numbers]
    assert sorted(answered) == sorted(f"f.hex:{number}" for number in range(400))
    assert any(each.HasField("stack") for each in responses)
    assert max(each.ByteSize() for each in responses) <= 1024


OPENINGS = """
from oracle.batch.workers.pool import WorkerPool
from oracle.server.log import log
run = WorkerPool.run
WorkerPool.run = lambda pool, lane, job, *a, **k: log(job.__name__) or run(pool, lane, job, *a, **k)
"""


def test_a_file_is_opened_once_and_again_only_if_its_worker_is_lost():
    data, name = "".join(f"0x{bits:04x}\n" for bits in range(10_000)).encode(), "f" * 2000  # pages of 2,000
    with Server(prelude=OPENINGS) as server, oracle.Client(server.address) as client:
        for lost in (False, True):
            answers = client.solve_file(io.BytesIO(data), name=name, format="hex", detail="degree")
            names = [next(answers).name]
            for worker in server.workers() * lost:
                worker.kill()
            names += [answer.name for answer in answers]
            assert names == [f"{name}:{number}" for number in range(10_000)]
            assert server.events("next_page") and len(server.events("open_file")) == 1 + 2 * lost
            wait_until(lambda: len(server.workers()) == 3)
