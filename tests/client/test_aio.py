import asyncio

import pytest

from oracle.api import solve_many
from oracle.base.errors import InputError, ProofError
from oracle.client.aio import AsyncClient
from tests.support.server import wait_until
from tests.support.workloads import hard_table, random_tables


@pytest.fixture
def run(server):
    async def with_client(check):
        async with AsyncClient(server.address) as client:
            return await asyncio.wait_for(check(client), 60)

    return lambda check: asyncio.run(with_client(check))


def test_unary_calls_run_side_by_side(run):
    async def check(client):
        answer, degree, info = await asyncio.gather(
            client.solve("a ^ b"), client.degree("a | b"), client.info()
        )
        assert (answer.degree, degree, info.workers) == (2, 1, 1)
        await client.verify(answer, "a ^ b")
        with pytest.raises(ProofError):
            await client.verify(answer, "a & b")
        with pytest.raises(InputError, match="nope"):
            await client.solve("a", terms=[["nope"]])

    run(check)


def test_a_batch_from_either_kind_of_iterable_agrees_with_the_library(run):
    tables = random_tables(5000)

    async def source():
        for table in tables:
            yield table

    async def check(client):
        return [
            [each async for each in client.solve_many(items, detail="degree")] for items in (tables, source())
        ]

    assert run(check) == [list(solve_many(tables, detail="degree"))] * 2


def test_a_source_may_wait_for_the_last_answer_and_its_fault_comes_through(run):
    async def check(client):
        answered, degrees = asyncio.Queue(), []

        async def source():
            text = "x0"
            for _ in range(3):
                yield text
                text += f" ^ x{await answered.get()}"
            raise KeyError("the source failed")

        with pytest.raises(KeyError, match="the source failed"):
            async for answer in client.solve_many(source()):
                degrees.append(answer.degree)
                answered.put_nowait(answer.degree)
        return degrees

    assert run(check) == [1, 2, 3]


@pytest.mark.parametrize("batch", [False, True])
def test_cancelling_a_task_frees_the_worker(run, server, batch):
    async def check(client):
        call = anext(client.solve_many([hard_table()])) if batch else client.solve(hard_table())
        task = asyncio.ensure_future(call)
        await asyncio.to_thread(wait_until, lambda: server.metric("oracle_busy_workers") == 1)
        task.cancel()
        await asyncio.to_thread(wait_until, lambda: server.metric("oracle_busy_workers") == 0, 5)
        return task.cancelled()

    assert run(check)
