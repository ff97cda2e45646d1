"""The commands other than `solve` are held to their limits too."""

import pytest

from oracle.answers.json.answer import from_json
from oracle.answers.json.values import json_line
from oracle.batch import studies
from oracle.check.verify import verify
from tests.support.command import oracle

MAZE = " | ".join(f"x{i} & x{(i * 7 + 1) % 24} & !x{(i * 5 + 2) % 24}" for i in range(24))
"""Listing and searching its 2^24 points takes more memory than any budget is told of."""


def test_an_explanation_that_passes_the_memory_limit_is_stopped_and_keeps_its_bounds():
    result = oracle("explain", "-e", MAZE, "--memory-limit", "200M", "--json")
    [explanation] = result.answers
    answer = from_json(json_line(explanation["answer"]))
    assert result.code == 3 and answer.bounds[0] > 0
    assert answer.reason == "the memory limit of 200 MB was reached"
    verify(answer, MAZE)


@pytest.mark.parametrize("command", ["learn", "teach"])
def test_work_that_runs_far_past_its_time_limit_is_stopped(command, monkeypatch):
    monkeypatch.setattr(studies, "longest_run", lambda _: 0.1)
    result = oracle(command, "-e", MAZE, "--json")
    assert result.code == 3 and "far past its time limit" in result.out
