"""An answer for a table with an indicator column and counts, as it was first saved, must always open."""

from pathlib import Path

import oracle

SAVED = Path(__file__).parent / "additions"


def test_the_answer_verifies_and_classifies_raw_rows():
    answer = oracle.from_json((SAVED / "gaps.jsonl").read_text())
    (table,) = oracle.read(SAVED / "gaps.csv", missing="indicator", counts="people")
    oracle.verify(answer, table)
    assert (answer.objective.value, answer.wrong) == (4, (6,))
    assert answer.predict([{"age": "?", "town": "b"}, {"age": 30.5, "town": "b"}]) == ["yes", "no"]
