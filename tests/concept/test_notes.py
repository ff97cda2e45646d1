import io

import pytest

import oracle
from oracle.concept.notes import ReadingWarning, plain_notes, warnings_in


@pytest.mark.parametrize(
    "warning", [ReadingWarning("a guess"), ReadingWarning("'a; b' may be an id", "give --ignore 1")]
)
def test_a_warning_comes_back_from_among_the_notes(warning):
    notes = ("header: line 1", warning.note, "classes: 'doubt: '")
    assert warnings_in(notes) == [warning]
    assert plain_notes(notes) == [notes[0], notes[2]]


def test_a_warning_outlasts_a_saved_answer_in_the_words_of_release_1():
    (table,) = oracle.read(io.BytesIO(b"L,1,2\nR,2,1\nL,1,1\nR,2,2\n"))
    saved = oracle.from_json(oracle.to_json(oracle.solve(table)))
    assert "doubt: the target is a guess; if the class is column 1, give --target 1" in saved.notes
    assert warnings_in(saved.notes) == [
        ReadingWarning("the target is a guess", "if the class is column 1, give --target 1")
    ]
