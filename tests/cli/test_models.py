"""A folder of networks: signs in every output, counts by model and by inputs, and copies of a model."""

import pytest

from tests.support.command import oracle
from tests.support.networks import apply, level, sbml, transition

WIDE = [f"w{i}" for i in range(30)]
COUNTS = (
    "Rules by model model rules k = 1 k = 2 one.aeon 2 1 1 other.bnet 2 2 0 all 4 3 1"
    " one.bnet has the same rules as one.aeon, and is not counted again here."
    " one.sbml has the same rules as one.aeon, and is not counted again here."
    " Rules by number of inputs inputs rules k = 1 k = 2 2 4 3 1"
)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "models").mkdir()
    a, b, c = map(level, "abc")
    rules = transition("b", (1, apply("xor", c, a))), transition("a", (0, apply("implies", b, c)), default=1)
    (folder / "one.sbml").write_text(sbml(*rules))
    (folder / "one.aeon").write_text("v_c -| v_a\n$v_a: v_b & !v_c\n$v_b: v_a ^ v_c\n")
    (folder / "one.bnet").write_text("A, !(C | !B)\nB, A & !C | C & !A\nC, C\n")
    (folder / "other.bnet").write_text("A, C & !B\nB, A | C\n")
    return folder


def test_rows_and_summary(folder):
    result = oracle("solve", folder, "--jobs", 2)
    assert result.code == 0 and COUNTS in result.words
    assert "[regulators: C (-), B (+)]" in result.words


@pytest.mark.parametrize("name", ["answers.csv", "answers.jsonl"])
def test_a_resumed_job_counts_its_earlier_answers_too(folder, tmp_path, name):
    out = tmp_path / name
    oracle("solve", folder, "-o", out, "--jobs", 1)
    out.write_bytes(b"".join(out.read_bytes().splitlines(keepends=True)[:4]))
    assert COUNTS in " ".join(oracle("solve", folder, "-o", out, "--resume", "--jobs", 1).err.split())
    assert "regulators: v_a (+/-), v_c (+/-)" in out.read_text()


def test_wide_rules_tell_copies_from_near_copies(tmp_path):
    orders = {"a": WIDE, "b": WIDE[::-1], "c": ["!w0", *WIDE[1:]]}
    for name, literals in orders.items():
        (tmp_path / f"{name}.bnet").write_text(f"t, {' & '.join(literals)}\n")
    result = oracle("solve", tmp_path, "--json", "--detail", "degree", "--jobs", 1)
    assert len(result.answers) == 3
    assert result.err == "oracle: b.bnet has the same rules as a.bnet, so that model is answered again\n"
