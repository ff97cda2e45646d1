"""Answers with a trade, over all degrees and with weights on ±1 variables, as they were first saved."""

from pathlib import Path

import oracle

SAVED = Path(__file__).parent / "additions/trades_and_densities.jsonl"


def test_they_open_whole_and_verify():
    lines = SAVED.read_text("utf-8").splitlines()
    listed, grouped, density, weights = answers = list(map(oracle.from_json, lines))
    for answer in answers:
        oracle.verify(answer, answer.name)
    assert (listed.trade.points.shape, grouped.trade.points.shape) == ((4,), (4, 2))
    assert density.question.all_degrees and density.objective == oracle.Objective(4, 4, False, 3)
    assert weights.objective == oracle.Objective(9, 9, False, 1) and weights.certificates
