import pytest

from oracle.concepts.formats.network import signs


@pytest.mark.parametrize("padding", [0, 30])
def test_signs_are_those_of_the_function(read_text, padding):
    """b is written both ways, but only ever inhibits. With padding, the rule is too wide to list."""
    more = [f"p{i}" for i in range(padding)]
    rule = " & ".join(["(a & b | a & !b | !b)", "(c & d | !c & !d)", "(e | !e)", *more])
    expected = ["a (+)", "b (-)", "c (+/-)", "d (+/-)", "e (no effect)", *(f"{name} (+)" for name in more)]
    (found,) = read_text(f"t, {rule}\n", "m.bnet")
    assert found.signs == ("+", "-", "+/-", "+/-", "no effect", *"+" * padding)
    assert f"regulators: {', '.join(expected)}" in found.notes


def test_signs_that_cannot_be_found_in_time_are_unknown(read_text, monkeypatch):
    monkeypatch.setattr(signs, "_DIAGRAM_SECONDS", 0)
    (rule,) = read_text(f"t, {' | '.join(f'p{i}' for i in range(20))}\n", "m.bnet")
    assert rule.signs == ("?",) * 20


def test_declared_signs_are_checked(read_text):
    (rule,) = read_text("a -> t\nb -> t\nc -| t\nd -|? t\n$t: a & !b\n")
    assert rule.notes[-1] == "the rule does not bear out these declared signs: b (+), c (-)"
