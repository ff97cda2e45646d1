import os
import signal
from functools import partial
from itertools import count, islice

import numpy as np
import psutil
import pytest

from oracle import api
from oracle.answers.answer import Status
from oracle.answers.question import Detail, Options
from oracle.base.errors import InputError
from oracle.batch.local import LocalPool
from oracle.batch.pipeline import run_batch
from oracle.batch.task import Task
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.kinds import Unreadable
from oracle.concepts.truth_table import TruthTable
from tests.support.command import started, write_tables
from tests.support.server import wait_until

OPTIONS = Options(detail=Detail.DEGREE)
XOR = np.array([-1, 1, 1, -1], np.int8)


def tables(names):
    return (TruthTable(XOR, ("a", "b"), str(name)) for name in names)


def gists(_, answers):
    return [(answer.name, answer.status, os.getpid()) for answer in answers]


def run(items, jobs, render=gists):
    with LocalPool(jobs) as pool:
        return [gist for chunk in run_batch(items, OPTIONS, render, pool) for gist in chunk]


def test_a_few_concepts_start_no_worker():
    assert {pid for *_, pid in run(tables(range(50)), jobs=2)} == {os.getpid()}


def die_once(marker, items, answers):
    if any(item.name == "5000" for item in items) and not marker.exists():
        marker.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return gists(items, answers)


def test_a_killed_worker_loses_nothing_and_order_is_kept(tmp_path):
    found = run(tables(range(12_000)), jobs=2, render=partial(die_once, tmp_path / "died"))
    assert (tmp_path / "died").exists()
    assert [gist[:2] for gist in found] == [(str(i), Status.SOLVED) for i in range(12_000)]
    assert not [
        child for child in psutil.Process().children(recursive=True) if child.pid in {pid for *_, pid in found}
    ]


def die_on_poison(parent, items, answers):
    if os.getpid() != parent and any(item.name == "poison" for item in items):
        os.kill(os.getpid(), signal.SIGKILL)
    return gists(items, answers)


def test_only_the_concept_that_kills_every_worker_is_given_up():
    task = Task(list(tables(["fine", "poison"])), OPTIONS, partial(die_on_poison, os.getpid()), cost=1e9)
    with LocalPool(2) as pool:
        outputs = pool.submit(task).outputs()
    assert [gist[:2] for output in outputs for gist in output] == [
        ("fine", Status.SOLVED),
        ("poison", Status.UNDECIDED),
    ]


def test_a_fault_in_the_solver_costs_one_concept(monkeypatch):
    def faulty(items, options, real=api.answer_in_stacks):
        return [1 / 0] if any(item.name == "3" for item in items) else real(items, options)

    monkeypatch.setattr(api, "answer_in_stacks", faulty)
    assert [name for name, status, _ in run(tables(range(9)), jobs=1) if status is Status.ERROR] == ["3"]


def test_an_endless_input_is_read_only_a_little_ahead():
    numbers = count()
    with LocalPool(1) as pool:
        chunks = run_batch(tables(numbers), OPTIONS, gists, pool)
        answered = sum(map(len, islice(chunks, 10)))
        chunks.close()
    assert next(numbers) < answered + 40_000  # under five chunks


def test_a_fault_in_the_input_comes_after_the_answers_before_it():
    def items():
        yield from tables(range(3))
        raise InputError("cut short")

    seen = []
    with LocalPool(1) as pool, pytest.raises(InputError, match="cut short"):
        for chunk in run_batch(items(), OPTIONS, gists, pool):
            seen += chunk
    assert len(seen) == 3


def test_packing_keeps_every_item_and_is_compact():
    odd = [TruthTable(XOR, ("a", "c"), "other", (1,), ("note",)), from_formula("a"), Unreadable("bad", "why")]
    items = [*tables(range(500)), *odd, *tables(range(500, 1000))]
    packed = Task(items, OPTIONS, gists).pack()
    assert list(map(repr, Task.unpack(packed).items)) == list(map(repr, items))
    assert len(packed) < 15 * len(items)


def test_workers_die_with_their_parent(tmp_path):
    hard = write_tables(tmp_path / "hard.hex", 20, variables=19)
    with started("solve", hard, "--json", "--detail", "degree", "--jobs", 2) as process:
        [fork_server] = wait_until(psutil.Process(process.pid).children)
        wait_until(lambda: sum(child.cpu_times().user > 0.3 for child in fork_server.children()) == 2)
        workers = [fork_server, *fork_server.children()]
    wait_until(lambda: not any(map(running, workers)))


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
