"""Python up to 3.11.4 matches a possessive group, such as `(?:ab)*+`, wrongly. `(?>(?:ab)*)` means the same."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
POSSESSIVE_GROUP = re.compile(r"(?:^|(?<!\\)\))(?:[*+?]|\{[0-9,]+\})\+")
"""A part of an f-string that starts with the quantifier may follow a group too."""


def lines_with_possessive_groups(source):
    constants = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    texts = ((node.lineno, node.value) for node in constants if isinstance(node.value, str | bytes))
    return [n for n, text in texts if POSSESSIVE_GROUP.search(text if isinstance(text, str) else repr(text))]


@pytest.mark.parametrize("source", ['r"(?:ab)*+"', 'rb"(a)?+"', 'rf"(?:{a}){{2,3}}+"', 'rf"{a}++"'])
def test_a_possessive_group_is_found(source):
    assert lines_with_possessive_groups(source) == [1]


def test_no_pattern_has_a_possessive_group():
    paths = (path.relative_to(ROOT).as_posix() for path in (ROOT / "oracle").rglob("*.py"))
    sources = {path: (ROOT / path).read_text("utf-8") for path in paths}
    assert [(path, n) for path, text in sources.items() for n in lines_with_possessive_groups(text)] == []
