"""Detecting an input's format: by a signature in its first lines, else its extension, else their look."""

import re
from pathlib import PurePath

from oracle.errors import InputError
from oracle.formats.boolean import bnet
from oracle.formats.foreign import refuse_foreign
from oracle.formats.formula.parser import parse
from oracle.formats.formula.tokens import FORMULAS
from oracle.formats.table.splitting import is_drawn_truth_table
from oracle.formats.text import Text

EXTENSIONS = {
    ".truth": "truth",
    ".hex": "hex",
    ".pla": "pla",
    ".formula": "formula",
    ".formulas": "formula",
    ".bnet": "bnet",
    ".cnf": "cnf",
    ".dimacs": "cnf",
    ".jsonl": "jsonl",
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "table",
    ".tsv": "table",
    ".tab": "table",
    ".arff": "arff",
}
_SIGNATURES = {
    "arff": re.compile(r"@(?:relation|attribute)\b.*", re.IGNORECASE),
    "pla": re.compile(r"\.(?:i|o|type|ilb|ob|mv|model)\s.*"),
    "bnet": bnet.HEADER,
    "jsonl": re.compile(r'\{\s*".*'),
}
_BINARY = re.compile(r"(?:0b)?[01-]+")
_HEX = re.compile(r"[0-9a-fA-F]+")
_LOGIC = re.compile(r"[&|^!~¬∧∨⊕→↔]|->|[<>]=|\b(?:maj|sum|atleast|atmost|exactly)\s*\(")
_ARGUMENTS = re.compile(r"\(.*", re.DOTALL)
_BARE_EQUATION = re.compile(r"\w++\s*+=\s*+\w++")
_PROBLEM_LINE = re.compile(r"p\s+cnf\s")
_SAMPLE_LINES = 40
_SAMPLE_WIDTH = 2_000  # characters of a line


def extension(name: str) -> str:
    return PurePath(re.sub(r"\.(?:gz|bz2|xz|zst)$", "", name.lower())).suffix


def detect(text: Text) -> str:
    """The format's name. It waits for one line only, so that a slow pipe is answered; for a table, for more."""
    format = _detect(text.head(1), text.source)
    return _detect(text.head(_SAMPLE_LINES), text.source) if format == "table" else format


def _detect(head: list[str], name: str) -> str:
    if not head:
        raise InputError("there is nothing to read: it is empty, or opens with nothing but comments")
    lines = [line[:_SAMPLE_WIDTH].partition("#")[0].rstrip() for line in head[:_SAMPLE_LINES]]
    refuse_foreign(lines[:1] if extension(name) in EXTENSIONS else lines)  # a cell may hold any text
    for format, signature in _SIGNATURES.items():
        if signature.fullmatch(lines[0]):
            return format
    if any(_PROBLEM_LINE.match(line) for line in head):
        return "cnf"
    return EXTENSIONS.get(extension(name)) or _by_look(lines)


def _by_look(lines: list[str]) -> str:
    def mostly(votes: list[object]) -> bool:
        return 2 * sum(map(bool, votes)) >= len(votes)

    if is_drawn_truth_table(lines):
        return "table"
    if mostly([_BINARY.fullmatch(line) for line in lines]) and not any(_is_hex(line) for line in lines):
        return "truth"
    if mostly([_is_hex(line) or _BINARY.fullmatch(line) for line in lines]):
        return "hex"
    rules = [line[rule.end() :] for line in lines if (rule := bnet.RULE.match(line))]
    if len(rules) == len(lines) and any(_LOGIC.search(rule) and _parses(rule) for rule in rules):
        return "bnet"
    if not _is_piped_table(lines) and mostly([_is_formula(line) for line in lines]):
        return "formula"
    return "table"


def _is_hex(line: str) -> bool:
    if line.startswith(("0x", "0X")):
        return line.isalnum()
    return bool(_HEX.fullmatch(line)) and not _BINARY.fullmatch(line)


def _is_formula(line: str) -> bool:
    """A faulty formula counts too, so that the user gets the parser's error and not a table's."""
    if _parses(line) or _BARE_EQUATION.fullmatch(line):
        return True
    spaced_data = len(line.split()) > 2 and not re.search(r"[&|^(]", line)
    return bool(_LOGIC.search(line)) and not spaced_data and not re.search("[,;\t]", _ARGUMENTS.sub("", line))


def _is_piped_table(lines: list[str]) -> bool:
    """Rows such as a|b|c are formulas too. A table has equally many bars in each, and numbers or no spaces."""
    bars, text = {line.count("|") for line in lines}, "|".join(lines)
    if len(lines) < 3 or len(bars) > 1 or bars == {0} or re.search("[&^!~(]", text):
        return False
    return " | " not in text or bool(re.search(r"\| *[0-9]", text))


def _parses(line: str) -> bool:
    try:
        parse(line, FORMULAS)
    except InputError:
        return False
    return True
