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
def test_the_time_of_reading_comes_off_the_limit(command, monkeypatch):
    monkeypatch.setattr(studies.LocalStudies, "time_of_reading", lambda _: 3600)
    result = oracle(command, "-e", MAZE, "--json", "--time-limit", 3600)
    assert result.code == 3 and "the time limit of 3600 s was reached" in result.out
