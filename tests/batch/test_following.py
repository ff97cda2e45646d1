"""Limits that are enforced from outside a worker, and the bounds that outlive it."""

import os
import pty
import random

import psutil
import pytest

import oracle
from oracle.answers.answer import Status
from oracle.answers.question import Options
from oracle.api import answer_one
from oracle.batch.local import LocalPool
from oracle.batch.pipeline import run_batch
from oracle.batch.task import Task
from oracle.batch.workers import pool as worker_pool
from oracle.check import in_time
from oracle.check.as_found import improves
from oracle.concepts.formats.as_concept import as_concept
from tests.support.command import started
from tests.support.server import wait_until
from tests.support.workloads import hard_cnf, hard_table, random_tables


def just_answers(_, answers):
    return answers


def noisy_rows(seed):
    source = random.Random(seed)
    rows = [[source.randrange(4) for _ in range(5)] for _ in range(120)]
    return oracle.from_rows(rows, [source.choice("pqr") for _ in rows], categorical="all")


@pytest.mark.parametrize(
    ("concept", "keywords"),
    [
        (random_tables(1, 11)[0], {}),
        (random_tables(1, 11)[0], {"degree": 3}),
        ("p ^ (q & (a & b | c & d | e & f))", {}),
        ("maj(x1..x31) ^ maj(y1..y31)", {}),
        (" | ".join(f"x{i} & x{i + 1}" for i in range(30)), {}),
        (noisy_rows(0), {"conflicts": "majority"}),
        ("a & b | c & d", {"minimise": "weights"}),
    ],
    ids=["table", "one degree", "peeled", "counted", "diagram", "majority", "weights"],
)
def test_every_report_is_an_answer_that_verifies_and_the_result_is_unchanged(concept, keywords):
    reports = []
    answer = answer_one(as_concept(concept), Options.of(**keywords), listener=reports.append)
    interim = [report for report in reports if report.status is Status.UNDECIDED]
    assert interim and all(
        map(improves, [each.bounds for each in interim[1:]], [each.bounds for each in interim])
    )
    for report in reports:
        oracle.verify(report, concept)
    alone = oracle.solve(concept, **keywords)
    assert (answer.status, answer.bounds, answer.objective) == (alone.status, alone.bounds, alone.objective)


def test_a_proof_that_was_checked_as_it_was_found_is_not_checked_again(monkeypatch):
    checked, real = [], in_time.check_upper_bound

    def counting(answer, *rest):
        checked.append(answer.polynomial)
        real(answer, *rest)

    monkeypatch.setattr(in_time, "check_upper_bound", counting)
    answer = answer_one(random_tables(1, 11)[0], Options(), listener=lambda *_: None)
    assert sum(each is answer.polynomial for each in checked) == 1


def test_a_worker_that_hangs_is_killed_and_keeps_its_bounds_even_with_one_job():
    table = hard_table()
    with LocalPool(1) as pool:
        pending = pool.submit(Task([table], Options(time_limit=3), just_answers), last=True)
        [seen] = wait_until(pool.progress)
        [worker] = [
            each
            for server in psutil.Process().children()
            if "oracle.batch.task" in server.cmdline()
            for each in server.children()
        ]
        worker.suspend()
        [[answer]] = pending.outputs()
    assert (answer.status, answer.reason) == (Status.UNDECIDED, "the time limit of 3 s was reached")
    assert answer.bounds[0] >= seen.bounds[0] > 0
    oracle.verify(answer, table)


def take_memory(items, answers):
    """As a step that no budget foresaw."""
    if psutil.Process().parent().cmdline()[-1] == "oracle.batch.task" and items[0].name == "0":
        hoard = [b"x" * (1 << 20) for _ in range(400)]
        wait_until(lambda: not hoard)
    return answers


@pytest.mark.parametrize("limited", ["the concept", "the machine"])
def test_a_worker_that_takes_too_much_memory_is_killed_and_the_batch_goes_on(limited, monkeypatch):
    options, reason = Options(memory_limit=200 << 20), "the memory limit of 200 MB was reached"
    if limited == "the machine":
        size = (psutil.Process().memory_info().rss + (400 << 20)) / 0.9
        monkeypatch.setattr(worker_pool, "machine_memory", lambda: size)
        options, reason = Options(), "of memory ran out"
    votes = [oracle.from_formula("maj(x1..x15)", name=name) for name in "01"]
    with LocalPool(1) as pool:
        first, second = (answer for chunk in run_batch(votes, options, take_memory, pool) for answer in chunk)
    assert first.degree == 1 and reason in first.notes[-1]
    assert first.classifier.predict(["1" * 15, "0" * 15]) == [1, 0]
    assert second.degree == 1 and second.classifier
    oracle.verify(first, votes[0])


def test_a_terminal_shows_the_bounds_so_far(tmp_path):
    (tmp_path / "hard.cnf").write_text(hard_cnf())
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with started("solve", tmp_path / "hard.cnf", "--json", stderr=terminal, env=environment):
        os.close(terminal)
        shown = b""
        while "≤ k ≤ 3".encode() not in shown:
            shown += os.read(screen, 4096)  # raises once the command has ended
    os.close(screen)
    assert b"hard.cnf" in shown
