"""One time limit is for the whole result. The clock here moves only when it is read."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import oracle
from oracle.answers.question import Options
from oracle.api import answer_one
from oracle.base import limits
from oracle.base.limits import Budget, ending_in
from oracle.check import in_time
from oracle.construct import choice
from tests.support.concepts import random_rows
from tests.support.workloads import random_tables

ROWS = random_rows(np.random.default_rng(0), 120, 4)
[BITS] = random_tables(1, 11)


@pytest.fixture
def clock(monkeypatch):
    def read():
        clock.now += clock.tick
        return clock.now

    clock = SimpleNamespace(now=0.0, tick=0.0, monotonic=read)
    monkeypatch.setattr(limits, "time", clock)
    return clock


def test_no_part_outlasts_its_budget(clock):
    budget = Budget(10)
    clock.now = 8
    assert (budget.part(5).remaining, budget.share(0.5).remaining) == (2, 1)
    clock.now = 10.1
    assert 0 < budget.part(5).with_overtime().remaining == budget.with_overtime().remaining < 0.5


def test_time_that_is_already_spent_comes_off_a_limit_which_keeps_its_name(clock):
    with ending_in(3):
        budget = Budget(10)
    assert budget.remaining == 3 and "of 10 s" in str(budget.spent())
    assert Budget(10).remaining == 10


@pytest.mark.parametrize(
    ("module", "step", "status"),
    [(in_time, "proved_lower_bound", "undecided"), (choice, "construct", "solved")],
)
def test_a_step_that_takes_all_it_gets_leaves_a_classifier_within_the_limit(
    module, step, status, clock, monkeypatch
):
    def endless(*arguments):
        [budget] = [each for each in arguments if isinstance(each, Budget)]
        clock.now += budget.remaining
        raise budget.spent()

    with monkeypatch.context() as patch:
        patch.setattr(module, step, endless)
        answer = answer_one(BITS, Options(time_limit=100))
    assert clock.now <= 101 and answer.status == status
    points = ["".join(bits)[::-1] for bits in itertools.islice(itertools.product("01", repeat=11), 50)]
    assert answer.classifier.predict(points) == (BITS.labels[:50] > 0).tolist()
    oracle.verify(answer, BITS)


@pytest.mark.parametrize(
    ("study", "concept", "keywords"),
    [
        (oracle.solve, ROWS, {}),
        (oracle.solve, BITS, {"minimise": "errors"}),
        (oracle.explain, ROWS, {"shuffles": 50, "folds": 5}),
        (oracle.fit, ROWS, {}),
        (oracle.learn, BITS, {"order": 3}),
        (oracle.teach, BITS, {"kind": "noisy"}),
        (oracle.separation, ROWS, {"degree": 3}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_result_that_needs_longer_comes_within_the_limit(study, concept, keywords, clock):
    clock.tick, limit = 0.002, 0.1
    study(concept, time_limit=limit, **keywords)
    assert limit / 2 < clock.now <= 1.1 * limit + 1
