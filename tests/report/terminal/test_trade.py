import re

import numpy as np
import pytest

import oracle
from tests.support.command import oracle as command

_SHOWN = re.compile(
    r"win: A: (.*) B: (.*) Swap these members: from A to B: (.*) from B to A: (.*) "
    r"Now both lose: A′: (.*) B′: (.*) Under any weights"
)


def voters(text):
    return set(oracle.from_formula(f"any({text})").variables)


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("[2; 1, 1, 0, 0] | [2; 0, 0, 1, 1]", []),
        ("maj(maj(a, b, c), maj(d, e, f), maj(g, h, i))", []),
        ("maj(a1..a23) & maj(b1..b23)", []),
        ("maj(a1..a15) & maj(b1..b15)", []),
        ("sum(h1..h435) >= 290 & sum(s1..s100) >= 67", ["--degree", 1]),
    ],
)
def test_the_coalitions_that_a_report_names_win_and_after_its_swap_lose(rule, options):
    words = command("solve", "-e", rule, "--jobs", 1, *options).words
    a, b, given, taken, c, d = map(voters, _SHOWN.search(words).groups())
    assert given <= a - b and taken <= b - a and (c, d) == (a - given | taken, b - taken | given)
    game = oracle.from_formula(rule)
    wins, _ = game.evaluate([np.array([name in each for each in (a, b, c, d)]) for name in game.variables], 4)
    assert wins.tolist() == [True, True, False, False]
    assert words.count("Why degree 1 will not do") == 1


def test_a_concept_that_is_no_game_is_not_told_of_coalitions():
    words = command("solve", "-e", "a & !b | c & d", "--jobs", 1).words
    assert "these 4 points" in words and "coalitions" not in words


def test_a_plain_formula_is_told_of_coalitions_only_if_the_question_is_about_votes():
    def words(*options):
        return command("solve", "-e", "a & b | c & d", "--jobs", 1, *options).words

    assert "coalitions" not in words() and words().index("2·a·b") < words().index("these 4 points")
    assert "coalitions" in words("--degree", 1) and "coalitions" in words("--minimise", "weights")
