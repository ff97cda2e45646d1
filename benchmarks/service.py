"""The service beside its baselines, in one run: python benchmarks/service.py [throughput] [latency] [memory]

throughput  random truth tables through a client and a server, against as many plain processes that each
            call the library on their own share and talk to nobody
latency     unary calls, against a gRPC server that only echoes
memory      the server's processes while a million items pass through
"""

import argparse
import asyncio
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parent.parent))

import grpc
import numpy as np
import psutil

from oracle.answers.answer import Answer, Status
from oracle.api import solve, solve_many
from oracle.client.sync import Client
from oracle.concepts.truth_table import TruthTable, default_variables
from tests.support.server import Server

_BLOCK = 10_000
_TURN = 100
"""The kinds of unary call take turns of this many, so that a change in the machine's load hits all alike."""
_spawn = multiprocessing.get_context("spawn")


def tables(n: int, blocks: Iterable[int]) -> Iterator[TruthTable]:
    variables = default_variables(n)
    for block in blocks:
        rows = np.random.default_rng(block).integers(0, 2, (_BLOCK, 1 << n), np.int8) * 2 - 1
        for number, labels in enumerate(rows, block * _BLOCK):
            yield TruthTable(labels, variables, str(number))


def degree_sum(answers: Iterable[Answer]) -> int:
    total = 0
    for answer in answers:
        if answer.status is not Status.SOLVED:
            raise SystemExit(f"table {answer.name} was not solved: {answer.reason or answer.message}")
        total += answer.degree or 0
    return total


def in_process(n: int, blocks: range, detail: str) -> int:
    return degree_sum(solve_many(tables(n, blocks), detail=detail))


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def throughput(args: argparse.Namespace) -> None:
    print(f"{args.items:,} tables a round; medians of {args.rounds} rounds")
    print("variables  detail  workers  in-process/s  service/s  ratio")
    for n, detail, workers in product(args.variables, args.detail, args.workers):
        plain, served = _race(args, n, detail, workers)
        rates = f"{args.items / np.median(plain):12,.0f}  {args.items / np.median(served):9,.0f}"
        print(f"{n:9}  {detail:6}  {workers:7}  {rates}  {np.median(plain / served):5.0%}", flush=True)


def _race(args: argparse.Namespace, n: int, detail: str, workers: int) -> np.ndarray:
    """The seconds of each in each round. The two take turns, and a first round warms both up."""
    blocks = range(args.items // _BLOCK)
    shares = [(n, blocks[i::workers], detail) for i in range(workers)]
    rounds = []
    with (
        _spawn.Pool(workers) as pool,
        Server("--cache", 0, workers=workers) as server,
        Client(server.address) as client,
    ):
        for _ in range(args.rounds + 1):
            plain, expected = timed(lambda: sum(pool.starmap(in_process, shares, 1)))
            served, got = timed(lambda: degree_sum(client.solve_many(tables(n, blocks), detail=detail)))
            if got != expected:
                raise SystemExit("the service's degrees differ from the library's")
            rounds.append((plain, served))
    return np.array(rounds[1:]).T


def echo_server(ports: "multiprocessing.Queue[int]") -> None:
    async def echo(request: bytes, context: object) -> bytes:
        return request

    async def serve() -> None:
        handler = grpc.method_handlers_generic_handler(
            "Echo", {"Echo": grpc.unary_unary_rpc_method_handler(echo)}
        )
        server = grpc.aio.server(handlers=[handler])
        ports.put(server.add_insecure_port("127.0.0.1:0"))
        await server.start()
        await server.wait_for_termination()

    asyncio.run(serve())


def latency(args: argparse.Namespace) -> None:
    ports = _spawn.Queue()
    echoing = _spawn.Process(target=echo_server, args=(ports,), daemon=True)
    echoing.start()
    with (
        grpc.insecure_channel(f"127.0.0.1:{ports.get()}") as channel,
        Server() as server,
        Client(server.address) as client,
    ):
        echo = channel.unary_unary("/Echo/Echo")
        sample = list(islice(tables(6, [0]), args.calls))
        calls = {
            "bare gRPC echo": lambda table: echo(table.labels.tobytes()),
            "service, from its cache": lambda table: client.degree(sample[0]),
            "service, degree": client.degree,
            "service, full answer": client.solve,
            "library, degree": lambda table: solve(table, detail="degree"),
            "library, full answer": solve,
        }
        seconds: dict[str, list[float]] = {name: [] for name in calls}
        for first in range(0, len(sample), _TURN):
            for name, call in calls.items():
                seconds[name] += [timed(partial(call, table))[0] for table in sample[first : first + _TURN]]
        baseline = np.median(seconds["bare gRPC echo"])
        print(f"{len(sample):,} unary calls on tables of 6 variables, in ms")
        print(f"{'':24}    p50     p99  p50 / echo")
        for name, times in seconds.items():
            p50, p99 = np.percentile(times, [50, 99])
            print(f"{name:24} {1000 * p50:6.2f}  {1000 * p99:6.2f}  {p50 / baseline:10.1f}")
    echoing.kill()


def memory(args: argparse.Namespace) -> None:
    step = args.memory_items // 10
    with Server(workers=max(args.workers)) as server, Client(server.address) as client:
        print("    items  server MB  workers MB  client MB")
        answers = client.solve_many(tables(6, range(args.memory_items // _BLOCK)), detail="degree")
        for count, _ in enumerate(answers, 1):
            if count % step == 0:
                groups = [psutil.Process(server.process.pid)], server.workers(), [psutil.Process()]
                front, workers, own = (sum(each.memory_info().rss for each in group) >> 20 for group in groups)
                print(f"{count:9,}  {front:9}  {workers:10}  {own:9}")


def main() -> None:
    parts = {part.__name__: part for part in (throughput, latency, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help="default: all")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--variables", type=int, nargs="+", default=[6, 8])
    parser.add_argument("--detail", nargs="+", default=["degree", "full"])
    parser.add_argument("--items", type=_whole_blocks, default=100_000)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--calls", type=int, default=2000)
    parser.add_argument("--memory-items", type=_whole_blocks, default=1_000_000)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    for name in args.parts:
        parts[name](args)
        print()


def _whole_blocks(text: str) -> int:
    return max(1, round(int(text) / _BLOCK)) * _BLOCK


if __name__ == "__main__":
    main()
