"""Truth tables in binary (.truth) or hex (.hex): one on each line, highest point first, as in ABC and kitty."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from oracle.base.errors import InputError
from oracle.base.limits import TRUTH_TABLE_VARIABLES
from oracle.base.variants import variants
from oracle.base.wording import count, quote
from oracle.concepts.formats.guesses import refuse_guess
from oracle.concepts.formats.text import Text
from oracle.concepts.kinds import Unreadable
from oracle.concepts.truth_table import NEGATIVE, POSITIVE, UNLABELLED, TruthTable, default_variables

_LONGEST = 1 << TRUTH_TABLE_VARIABLES
_LABELS = bytes.maketrans(b"10-", np.array([POSITIVE, NEGATIVE, UNLABELLED], np.int8).tobytes())
_HEX_DIGITS = "0123456789abcdefABCDEF"
_NIBBLES = np.zeros((128, 4), np.int8)
_NIBBLES[list(_HEX_DIGITS.encode())] = [
    [POSITIVE if int(digit, 16) >> bit & 1 else NEGATIVE for bit in range(4)] for digit in _HEX_DIGITS
]
_STRAY = {False: re.compile(r"[^01\-\s_]"), True: re.compile(r"[^0-9a-fA-F\s_]")}
_BINARY = re.compile(r"(?:0b)?[01-]+")
_HEX = re.compile(r"[0-9a-fA-F]+|0[xX][0-9a-zA-Z]*")
_PREFIXES = ("0x", "0X")
_NOTES = {
    in_hex: (f"a truth table in {base}, highest point first; x0 is the lowest bit of a point's index",)
    for in_hex, base in ((False, "binary"), (True, "hex"))
}


def looks_binary(lines: list[str]) -> bool:
    others = [line for line in lines if not _BINARY.fullmatch(line)]
    return 2 * len(others) <= len(lines) and not any(map(_HEX.fullmatch, others))


def looks_hex(lines: list[str]) -> bool:
    return 2 * sum(bool(_HEX.fullmatch(line) or _BINARY.fullmatch(line)) for line in lines) >= len(lines)


def parse_table(line: str, in_hex: bool) -> NDArray[np.int8]:
    """The labels of one table. 0x makes it hex in any case; spaces and _ may group its digits."""
    start = len(line) - len(line.lstrip())
    if line.startswith(_PREFIXES, start):
        in_hex, start = True, start + 2
    elif not in_hex and line.startswith("0b", start):
        start += 2
    if stray := _STRAY[in_hex].search(line, start):
        wanted = "a hex digit" if in_hex else "0, 1 or - (hex needs 0x in front, or --format hex)"
        raise InputError(f"{quote(stray[0])} is not {wanted}", column=stray.start() + 1)
    digits = line[start:].translate({ord(gap): None for gap in " \t\n\r\xa0_"})
    if not digits.isascii() or not digits.isprintable():
        raise InputError("only spaces and _ may stand between the digits of a table")
    _check_length(len(digits), in_hex)
    return np.asarray(_convert(digits.encode(), 1, in_hex)[0])


def read_truth(text: Text) -> Iterator[TruthTable | Unreadable]:
    """Digits that are all 0 and 1 are binary, and are refused where something suggests otherwise."""
    head = list(map(_bare, text.head(1)))
    tables = _read_tables(text, text.blocks(), in_hex=False)
    digits = [line for line in head if line and not line.strip("01")]
    if text.format_given or not digits:
        return tables
    advice = "give --format hex, or for binary --format truth"
    if head == digits[:1] and text.ends_in_mid_line and len(head[0]) > 1:
        problem = f"{quote(head[0])} may be binary, but ABC writes hex like this, with no line end"
    elif any(
        _HEX.fullmatch(line) and line.strip("01") and not line.startswith(("0b", *_PREFIXES)) for line in head
    ):
        problem = f"{quote(digits[0])} may be binary, but other lines are hex"
    elif len(head) > 1 and max(map(len, head)) == 1:
        problem = "each line has one digit, which may be a table of its own"
        advice = "put one table's labels on one line, highest point first; else give --format truth"
    else:
        return tables
    return _noted(tables, refuse_guess(text.lenient, problem, advice))


def _noted(tables: Iterator[TruthTable | Unreadable], note: str) -> Iterator[TruthTable | Unreadable]:
    for table in tables:
        yield table if isinstance(table, Unreadable) else replace(table, notes=(*table.notes, note))


def read_hex(text: Text) -> Iterator[TruthTable | Unreadable]:
    """A list may open with the number of its tables."""
    blocks = text.blocks()
    opening: list[tuple[int, str]] = []
    for first, block in blocks:
        lines = block.split("\n")
        opening += [(number, line + "\n") for number, line in enumerate(lines, first) if _bare(line)]
        if len(opening) > 1 or (opening and not _is_count(opening[0][1])):
            break
    stated, following = ([_bare(line) for _, line in opening[:2]] + ["", ""])[:2]
    prefixed = following.startswith(_PREFIXES)
    counted = _is_count(stated) and following and (prefixed or len(following) != len(stated))
    tables = _read_tables(text, chain(opening[bool(counted) :], blocks), in_hex=True)
    said = text.format_given or ".hex" in text.source.lower()
    if not said and following and all(_bare(line).isdigit() for _, line in opening):
        problem = "these numbers may be truth tables in hex"
        tables = _noted(tables, refuse_guess(text.lenient, problem, "if so, give --format hex", opening[0][0]))
    found = 0
    for table in tables:
        found += 1
        yield table
    if counted and found != int(stated):
        problem = f"this line announces {count(int(stated), 'table')}, but the file holds {found:,}"
        advice = f"if the file is whole, correct the number, or if the line is a table itself, write 0x{stated}"
        refuse_guess(text.lenient and prefixed, problem, advice, opening[0][0])


def _bare(line: str) -> str:
    return line.partition("#")[0].partition("//")[0].strip()


def _is_count(line: str) -> bool:
    return bool(re.fullmatch("[1-9][0-9]{0,17}", _bare(line)))


def _read_tables(
    text: Text, blocks: Iterator[tuple[int, str]], in_hex: bool
) -> Iterator[TruthTable | Unreadable]:
    index = 0
    for number, block in blocks:
        for width, group in groupby(() if block.isspace() else block[:-1].split("\n"), len):
            lines = list(group)
            if (run := _convert_run(lines, width, in_hex)) is not None:
                variables, notes = default_variables(run.shape[1].bit_length() - 1), _notes(lines[0], in_hex)
                table = variants(TruthTable(run[0], variables, notes=notes), "labels", "name")
                yield from map(table, run, map(text.name_of, range(index, index + len(run))))
                index += len(lines)
            else:
                for at, line in enumerate(lines, number):
                    if _bare(line):
                        yield _read_line(text, at, line, in_hex, text.name_of(index))
                        index += 1
            number += len(lines)


def _read_line(text: Text, number: int, line: str, in_hex: bool, name: str) -> TruthTable | Unreadable:
    try:
        labels = parse_table(line.partition("#")[0].partition("//")[0], in_hex)
    except InputError as error:
        return text.unreadable(name, error, number)
    return TruthTable(labels, default_variables(len(labels).bit_length() - 1), name, (), _notes(line, in_hex))


def _notes(line: str, in_hex: bool) -> tuple[str, ...]:
    return _NOTES[in_hex or line.lstrip().startswith(_PREFIXES)]


def _convert_run(lines: list[str], width: int, in_hex: bool) -> NDArray[np.int8] | None:
    """The fast path: the labels of many lines of one width, or None if any is more than a bare table."""
    joined = "\n" + "\n".join(lines)
    if lines[0].startswith("0x"):
        joined, width, in_hex = joined.replace("\n0x", "\n"), width - 2, True
    digits = joined.replace("\n", "").encode()
    well_sized = 0 < width * (4 if in_hex else 1) <= _LONGEST and width & (width - 1) == 0
    if not well_sized or len(digits) != width * len(lines):
        return None
    if digits.translate(None, _HEX_DIGITS.encode() if in_hex else b"01-"):
        return None
    return _convert(digits, len(lines), in_hex)


def _convert(digits: bytes, tables: int, in_hex: bool) -> NDArray[np.int8]:
    if in_hex:
        backwards = np.frombuffer(digits, np.uint8).reshape(tables, -1)[:, ::-1]
        return _NIBBLES.take(backwards, axis=0).reshape(tables, -1)
    return np.frombuffer(digits.translate(_LABELS), np.int8).reshape(tables, -1)[:, ::-1].copy()


def _check_length(digits: int, in_hex: bool) -> None:
    points = digits * (4 if in_hex else 1)
    if points > _LONGEST:
        raise InputError(
            f"a truth table may have {TRUTH_TABLE_VARIABLES} variables, which is {_LONGEST:,} points;"
            f" this one has {points:,} points"
        )
    if not digits or digits & (digits - 1):
        raise InputError(
            f"a truth table has 1, 2, 4, 8, … digits, but this has {digits:,}; were leading zeros dropped?"
        )
