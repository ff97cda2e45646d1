import random

import numpy as np
import pytest

from oracle.base.errors import InputError
from oracle.concepts.formula import Formula


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("f", [1, -1, 1, -1]), ("fd", [1, -1, 0, -1]), ("fr", [1, -1, 1, 0]), ("fdr", [1, -1, 0, 0])],
)
def test_marks_by_type(read_text, kind, expected):
    (table,) = read_text(f".i 2\n.o 1\n.p 4\n.type {kind}\n0- 1\n10 0\n01 -\n11 ~\n.e\nignored")
    assert table.labels.tolist() == expected


def test_type_fr_leaves_unlisted_points_unlabelled(read_text):
    (table,) = read_text(".i 3\n.o 1\n.type fr\n011 1\n010 0\n")
    assert table.labels.tolist() == [0, 0, -1, 0, 0, 0, 1, 0]


def test_on_and_off_together_is_a_conflict(read_text):
    (table,) = read_text(".i 2\n.o 1\n.type fr\n1- 1\n10 0\n")
    assert (table.conflicts, table.labels.tolist()) == ((1,), [0, 0, 0, 1])


def test_the_spellings_met_in_the_wild(read_text):
    first, second = read_text(".i 2\n.o 2\n.ilb a a\n.ob f\n.p 2\n12|4 0# glued\n01\n~1\n", "c.pla")
    assert (first.name, second.name, first.variables) == ("c.pla:f", "c.pla:1", ("a", "a#2"))
    assert (first.labels.tolist(), second.labels.tolist()) == ([-1, 1, -1, 1], [-1, -1, 1, -1])


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (".p 9\n.e\n", ".p announces 9 cubes, but the file holds 1"),
        (".e\n00 1\n", "line 5: the PLA goes on after its .e"),
        (".e\n\n.model next\n.i 2\n.o 1\n00 1\n.e\n", "line 7: the PLA goes on after its .e"),
    ],
)
def test_no_part_of_a_cover_is_answered(read_text, rest, message):
    with pytest.raises(InputError, match=message):
        read_text(f".i 2\n.o 1\n11 1\n{rest}")


def test_remarks_may_follow_the_end(read_text):
    (concept,) = read_text(".i 2\n.o 1\n11 1\n.e\n.end\n-----\n1 cube, made in 0.1 s\n")
    assert concept.labels.tolist() == [-1, -1, -1, 1]


@pytest.mark.parametrize("kind", ["f", "fd", "fr", "fdr"])
@pytest.mark.parametrize("n", [0, 3, 6, 9, 30])
def test_random_covers_point_by_point(read_text, n, kind):
    rng = random.Random(n)
    marks = "01--" if n < 30 else "01" + "-" * 20
    cubes = [("".join(rng.choices(marks, k=n)), rng.choice("10-~")) for _ in range(8)]
    (concept,) = read_text(f".i {n}\n.o 1\n.type {kind}\n" + "\n".join(map(" ".join, cubes)))
    assert isinstance(concept, Formula) == (n > 24) and len(concept.variables) == n
    for point in [rng.getrandbits(n) for _ in range(100)]:
        bits = [point >> i & 1 for i in range(n)]
        said = {
            mark for cube, mark in cubes if all(c in ("-", str(b)) for c, b in zip(cube, bits, strict=True))
        }
        on, off = "1" in said, "0" in said if "r" in kind else "1" not in said
        expected = (False, False) if "d" in kind and "-" in said else (on, off)
        if n > 24:
            found = tuple(side[0] for side in concept.evaluate([np.array([b], bool) for b in bits], 1))
        else:
            both = point in concept.conflicts
            found = (both or concept.labels[point] > 0, both or concept.labels[point] < 0)
        assert found == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *[(f".i 1\n.o 1\n{word} 1", f"line 3: {word} .* not supported") for word in (".mv", ".kiss", ".phase")],
        (".i 1\n.o 1\n.type rd", "line 3: .type 'rd'"),
        (".i 1\n.o 1\n.names a", "line 3: '.names' is not a PLA keyword"),
        ("11 1", "line 1: expected .i and .o"),
        (".i 2", "needs .i and .o"),
        (".i two", "line 1: .i needs one whole number"),
        (".i 2\n.o 1\n.i 3", "line 3: .i was already given"),
        (".i 10001\n.o 1", "10,000 variables"),
        (".i 2\n.o 1\n.ilb a b c", "3 names where 2"),
        (".i 2\n.o 1\n1x 1", "line 3, column 2: 'x' is not a mark for an input"),
        (".i 2\n.o 1\n111 1", "line 3: a cube needs 2 marks"),
        (".i 2\n.o 1\n1 1\n11 1\n1", "the cube on line 3 is incomplete"),
        (".i 2\n.o 1\n11 1\n10", "line 4: a cube needs"),
    ],
)
def test_a_fault_is_named(read_text, text, message):
    with pytest.raises(InputError, match=message):
        read_text(text, "c.pla")
