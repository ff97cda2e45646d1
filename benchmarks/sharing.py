"""The service among strangers: python benchmarks/sharing.py [fairness] [flood] [file]

fairness  one caller's questions on an idle server with one worker, and then while another caller holds every
          call and stream that it may. The server is kept to one core, so the two really compete. Needs Linux.
flood     the peak memory of the gRPC process, under its defaults, while large bad requests arrive
file      `SolveFile` against `SolveBatch` on the same truth tables
"""

import argparse
import io
import itertools
import os
import queue
import random
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parent.parent))

import psutil

import oracle
from oracle.v1 import service_pb2 as pb
from tests.support.server import Server, wait_until
from tests.support.workloads import Stub, hard_cnf, random_tables

_ROUNDS = 3


def seconds_of(work: Callable[[], object], server: Server) -> tuple[float, float]:
    """Return the medians of the time that the work takes, and of all the server's processor time meanwhile.

    On one core the second is what the first would be if the machine had nothing else to do.
    """
    walls, used = [], []
    for _ in range(_ROUNDS):
        before, start = processor_seconds(server), time.perf_counter()
        work()
        walls.append(time.perf_counter() - start)
        used.append(processor_seconds(server) - before)
    return statistics.median(walls), statistics.median(used)


def processor_seconds(server: Server) -> float:
    total = 0.0
    for process in processes(server):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])  # its own, and that of its children which have ended
    return total


def processes(server: Server) -> list[psutil.Process]:
    return [own := psutil.Process(server.process.pid), *own.children(recursive=True)]


def fairness() -> None:
    [table] = random_tables(1, 22)
    hard = pb.SolveRequest(concept={"file": {"text": hard_cnf()}}, options={"time_limit": 3600})
    with (
        Server("--cache", 0) as server,
        oracle.Client(server.address) as client,
        Stub(server.address) as greedy,
    ):
        for process in processes(server):
            process.cpu_affinity([max(os.sched_getaffinity(0))])
        questions = {
            "a & b": lambda: client.degree("a & b"),
            "a file of two formulas": lambda: list(client.solve_file(io.BytesIO(b"a & b\na ^ b\n"))),
            "a table of 22 variables": lambda: client.degree(table),
        }
        usual = {name: seconds_of(ask, server) for name, ask in questions.items()}
        never: queue.Queue[None] = queue.Queue()
        calls = [greedy.solve.future(hard) for _ in range(256)]
        streams = [greedy.batch(iter(never.get, None)) for _ in range(256)]
        wait_until(lambda: server.metric("oracle_open_calls") == server.metric("oracle_open_streams") == 256)
        print(f"{'':24}  idle s  crowded s  ratio   the server's processor: idle s  crowded s")
        for name, ask in questions.items():
            (idle, idle_used), (crowded, used) = usual[name], seconds_of(ask, server)
            walls = f"{idle:6.3f}  {crowded:9.3f}  {crowded / idle:5.1f}"
            print(f"{name:24}  {walls}  {idle_used:31.2f}  {used:9.2f}", flush=True)
        print(f"The other caller still holds {sum(not call.done() for call in calls + streams)} of its 512.")
        for _ in streams:
            never.put(None)


def flood() -> None:
    print("requests    MB each  at once  connections  peak MB  MB after  statuses")
    for count, megabytes, at_once, connections in ((30, 104, 1, 1), (20, 250, 20, 1), (256, 20, 256, 256)):
        with Server() as server, ExitStack() as stack:
            stubs = [stack.enter_context(Stub(server.address)) for _ in range(connections)]
            statuses = _send_bad_requests(stubs, b"\xff" * (megabytes << 20), count, at_once)
            time.sleep(3)
            status = dict(
                line.split(":", 1)
                for line in Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
            )
            peak, after = (int(status[key].split()[0]) >> 10 for key in ("VmHWM", "VmRSS"))
            sizes = f"{count:8}  {megabytes:9}  {at_once:7}  {connections:11}  {peak:7}  {after:8}"
            print(f"{sizes}  {dict(statuses)}", flush=True)


def _send_bad_requests(stubs: list[Stub], request: bytes, count: int, at_once: int) -> Counter[str]:
    statuses: Counter[str] = Counter()
    room = threading.Semaphore(at_once)
    calls = []
    for stub in itertools.islice(itertools.cycle(stubs), count):
        room.acquire()
        calls.append(stub.solve.future(request))
        calls[-1].add_done_callback(lambda _: room.release())
    for call in calls:
        statuses[call.code().name] += 1
    return statuses


def file() -> None:
    source = random.Random(0)
    data = "".join(f"0x{source.getrandbits(64):016x}\n" for _ in range(200_000)).encode()
    with Server("--cache", 0) as server, oracle.Client(server.address) as client:
        ways = {
            "SolveBatch": lambda: client.solve_many(
                oracle.read(io.BytesIO(data), name="f.hex"), detail="degree"
            ),
            "SolveFile": lambda: client.solve_file(io.BytesIO(data), name="f.hex", detail="degree"),
        }
        print("200,000 tables of 6 variables; the processor time is of client and server together")
        for name, answers in ways.items():
            before, start = processor_seconds(server) + time.process_time(), time.perf_counter()
            degrees = sum(answer.degree or 0 for answer in answers())
            wall, used = time.perf_counter() - start, processor_seconds(server) + time.process_time() - before
            print(f"{name:10}  {wall:5.1f} s  {used:5.1f} s of processor  degrees sum to {degrees:,}")


def main() -> None:
    parts = {part.__name__: part for part in (fairness, flood, file)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help="default: all")
    for name in parser.parse_args().parts:
        if name not in parts:
            parser.error(f"there is no part {name!r}")
        parts[name]()
        print()


if __name__ == "__main__":
    main()
