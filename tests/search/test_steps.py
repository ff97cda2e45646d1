import itertools

import numpy as np
import pytest

import oracle
from oracle.base import limits
from oracle.base.errors import LimitError
from oracle.base.limits import Budget
from oracle.search.rows import race as search
from oracle.search.steps import Race, finish, in_rations


def counting(name, steps, log, result=None):
    for _ in range(steps):
        yield 1.0
        log.append(name)
    return result


def test_turns_go_by_share_and_a_search_with_no_result_drops_out():
    race, log = Race(), []
    race.enter(counting("a", 7, log, "found"), share=3)
    race.enter(counting("b", 1, log))
    race.enter(counting("c", 9, log), start=50)
    assert finish(race.next_result(), Budget()) == "found"
    assert log.count("a") == 7 and log.index("b") in (2, 3) and "c" not in log


def test_a_search_that_runs_out_of_memory_ends_the_race_only_if_none_is_left():
    def greedy():
        yield 0.0
        Budget(memory=1).reserve(2, "this")

    race = Race()
    race.enter(greedy())
    race.enter(counting("a", 3, [], "found"))
    assert finish(race.next_result(), Budget()) == "found"
    with pytest.raises(LimitError, match="this would pass the memory limit"):
        finish(race.next_result(), Budget())


def test_a_step_that_would_pass_the_time_limit_is_not_begun():
    log = []
    with pytest.raises(LimitError, match="next step would pass"):
        finish((log.append(seconds) or seconds for seconds in (1.0, 1000.0, 2.0)), Budget(100))
    assert log == [1.0, 1000.0]


def test_work_that_passes_its_ration_starts_again_with_more():
    reached = []

    def work(budget):
        reached.append(0)
        for _ in range(100):
            budget.expect(1e9)
            reached[-1] += 1
        return "done"

    assert finish(in_rations(work, 0.01, Budget()), Budget()) == "done"
    assert len(reached) > 1 and reached == sorted(reached) and reached[-1] == 100


def test_more_time_never_gives_less_and_a_limit_leaves_a_classifier(monkeypatch):
    """The clock ticks once each time that it is read, so a limit can fall between any two steps."""
    monkeypatch.setattr(limits, "time", type("Clock", (), {"monotonic": itertools.count().__next__}))
    monkeypatch.setattr(search, "_HEAD_START", 0)
    rng = np.random.default_rng(9)
    x, y = np.round(rng.normal(size=(260, 6)), 2), rng.integers(2, size=260)
    answers = [oracle.solve(oracle.from_rows(x, y), time_limit=int(60 * 1.5**i)) for i in range(12)]
    lower, upper = zip(*((a.bounds[0], a.bounds[1] or np.inf) for a in answers), strict=True)
    assert list(lower) == sorted(lower) and list(upper) == sorted(upper, reverse=True)
    assert answers[0].status == "undecided" and answers[-1].status == "solved"
    early = [answer for answer in answers if answer.status == "undecided" and answer.polynomial is not None]
    assert early and all(answer.predict(x) == y.tolist() for answer in early)
