"""A folder of Parquet parts, which the clients read themselves."""

import asyncio

import pytest

import oracle

pandas = pytest.importorskip("pandas")
pytest.importorskip("pyarrow")


def test_both_clients_solve_and_classify_a_folder_of_parts(server, client, tmp_path):
    rows = pandas.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "label": list("pqqp")})
    rows.to_parquet(folder := tmp_path / "rows.parquet", partition_cols=["a"])
    [table] = oracle.read(folder)

    async def ask():
        async with oracle.AsyncClient(server.address) as other:
            [answer] = [each async for each in other.solve_file(folder)]
            return answer.degree, (await other.classify(table, folder)).predicted

    [answer] = client.solve_file(folder)
    assert (answer.degree, client.classify(answer, folder).predicted) == asyncio.run(ask()) == (2, list("pqqp"))
