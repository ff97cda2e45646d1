"""Reads Espresso's PLA files: a list of cubes, each with a mark for every output.

| .type | 1 | 0 | - | a point in no cube |
|---|---|---|---|---|
| f | on | nothing | nothing | off |
| fd | on | nothing | unlabelled, even if also on | off |
| fr | on | off | nothing | unlabelled |
| fdr | on | off | unlabelled, even if also on or off | unlabelled |
| r | nothing | off | nothing | on |
| dr | nothing | off | unlabelled, even if also off | on |
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from oracle.base.errors import InputError
from oracle.base.limits import FORMULA_BYTES, FORMULA_VARIABLES
from oracle.base.wording import count, quote
from oracle.concepts.formats.boolean.cubes import from_cubes
from oracle.concepts.formats.guesses import refuse_guess
from oracle.concepts.formats.names import distinct
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula
from oracle.concepts.truth_table import TruthTable

_TYPES = {
    "f": "unlisted points are negative",
    "fd": "unlisted points are negative and - is unlabelled",
    "fr": "0 is negative and unlisted points are unlabelled",
    "fdr": "0 is negative; - and unlisted points are unlabelled",
    "r": "0 is negative and unlisted points are positive",
    "dr": "0 is negative, - is unlabelled and unlisted points are positive",
}
_UNSUPPORTED = {
    ".mv": "multiple-valued variables",
    ".label": "multiple-valued variables",
    ".kiss": "state machines",
    ".symbolic": "symbolic variables",
    ".symbolic-output": "symbolic outputs",
    ".pair": "paired variables",
    ".phase": "output phases",
}
_MARKS = str.maketrans("24", "-1", " \t\xa0|")
_MORE = re.compile(r"\s*+(?:\.[io]\s.*+|(?=.*[01])[01-][0-4~|\s-]++)")
"""A cube, or the start of another PLA. Any other text after .e is a remark."""
_GAP = re.compile(r"[ \t\xa0|]")


@dataclass
class _Cover:
    inputs: int | None = None
    outputs: int | None = None
    stated_cubes: int | None = None
    type: str = "fd"
    input_names: list[str] = field(default_factory=list)
    output_names: list[str] = field(default_factory=list)
    marks: bytearray = field(default_factory=bytearray)  # of all cubes, end to end
    cube_line: int = 0  # where the last cube began


def has_signature(lines: list[str]) -> bool:
    """BLIF opens with .model too, so that line is passed over."""
    first = next((line for line in lines if not line.startswith((".model", ".name"))), "")
    return bool(re.match(r"\.(?:i|o|type|ilb|ob|mv)\s", first))


def read_pla(text: Text) -> Iterator[TruthTable | Formula]:
    """A concept for each output: listed if it can be, else as a formula."""
    cover = _parse(text)
    n, outputs = cover.inputs or 0, cover.outputs or 0
    rows: NDArray[np.uint8] = np.frombuffer(cover.marks, np.uint8).reshape(-1, n + outputs)
    variables = _names(cover.input_names, n, "x")
    notes = _notes(cover, len(rows), text.lenient)
    cubes = rows[:, :n]
    for output, name in enumerate(_names(cover.output_names, outputs, "")):
        marks = rows[:, n + output]
        on = cubes[marks == ord("1")] if "f" in cover.type else None
        off = cubes[marks == ord("0")] if "r" in cover.type else None
        free = cubes[marks == ord("-")] if "d" in cover.type else cubes[:0]
        yield from_cubes(on, off, free, variables, text.name_of(name), notes)


def _parse(text: Text) -> _Cover:
    cover = _Cover()
    lines = text.statements_within(FORMULA_BYTES, "a cover")
    for number, whole in lines:
        line = whole.partition("#")[0]
        try:
            if not line.lstrip().startswith("."):
                _add_marks(cover, line, number)
            elif (words := line.split())[0].lower() in (".e", ".end"):
                break
            else:
                _declare(cover, words[0].lower(), words[1:])
        except InputError as error:
            raise text.error(error.cause, number, error.column) from None
    for number, whole in () if text.lenient else lines:
        if _MORE.fullmatch(whole.partition("#")[0]):
            raise text.error(
                "the PLA goes on after its .e; give each PLA a file of its own, with .e last", number
            )
    if cover.inputs is None or cover.outputs is None:
        raise text.error("a PLA needs .i and .o lines, which give the numbers of inputs and outputs")
    if left := len(cover.marks) % (cover.inputs + cover.outputs):
        raise text.error(_wrong_size(cover, left), cover.cube_line)
    for keyword, names, size in (
        (".ilb", cover.input_names, cover.inputs),
        (".ob", cover.output_names, cover.outputs),
    ):
        if len(names) > size:
            raise text.error(f"{keyword} gives {len(names):,} names where {size:,} are needed")
    return cover


def _declare(cover: _Cover, keyword: str, values: list[str]) -> None:
    if keyword == ".i":
        cover.inputs = _size(keyword, values, cover.inputs)
        if cover.inputs > FORMULA_VARIABLES:
            raise InputError(f"a cover may have {FORMULA_VARIABLES:,} variables; this one has {cover.inputs:,}")
    elif keyword == ".o":
        cover.outputs = _size(keyword, values, cover.outputs)
        if not 0 < cover.outputs <= FORMULA_VARIABLES * 10:
            raise InputError(f"a cover may have from 1 to {FORMULA_VARIABLES * 10:,} outputs")
    elif keyword == ".p":
        cover.stated_cubes = _size(keyword, values, None)
    elif keyword == ".type":
        cover.type = " ".join(values).lower()
        if cover.type not in _TYPES:
            raise InputError(f".type {quote(cover.type)} is not supported; it may be {', '.join(_TYPES)}")
    elif keyword == ".ilb":
        cover.input_names += values
    elif keyword in (".ob", ".olb"):
        cover.output_names += values
    elif keyword in _UNSUPPORTED:
        raise InputError(f"{keyword} ({_UNSUPPORTED[keyword]}) is not supported")
    elif keyword not in (".model", ".name"):
        raise InputError(f"{quote(keyword)} is not a PLA keyword; there are .i .o .ilb .ob .p .type .e")


def _size(keyword: str, values: list[str], before: int | None) -> int:
    if not re.fullmatch("[0-9]{1,18}", " ".join(values)):
        raise InputError(f"{keyword} needs one whole number, not {quote(' '.join(values))}")
    if before not in (None, int(values[0])):
        raise InputError(f"{keyword} was already given as {before}")
    return int(values[0])


def _add_marks(cover: _Cover, line: str, number: int) -> None:
    """A cube may run over several lines, but must end with a line, so that a lost mark is noticed."""
    if cover.inputs is None or cover.outputs is None:
        raise InputError(f"expected .i and .o (the numbers of inputs and outputs) before {quote(line.strip())}")
    width = cover.inputs + cover.outputs
    marks, begun = line.translate(_MARKS), len(cover.marks) % width
    split = max(cover.inputs - begun, 0)
    if marks[:split].strip("01-") or marks[split:].strip("01-~"):
        for i, (column, mark) in enumerate(_placed(line)):
            if mark.translate(_MARKS) not in ("01-" if i < split else "01-~"):
                wanted = "an input: 0, 1 or -" if i < split else "an output: 0, 1, - or ~"
                raise InputError(f"{quote(mark)} is not a mark for {wanted}", column=column)
    if begun + len(marks) > width:
        earlier = f"the cube on line {cover.cube_line} is incomplete: " if begun else ""
        raise InputError(earlier + _wrong_size(cover, begun or len(marks)))
    if not begun:
        cover.cube_line = number
    cover.marks += marks.encode()


def _placed(line: str) -> Iterator[tuple[int, str]]:
    return ((column, mark) for column, mark in enumerate(line, 1) if not _GAP.match(mark))


def _wrong_size(cover: _Cover, found: int) -> str:
    return (
        f"a cube needs {cover.inputs} marks for inputs and {cover.outputs} for outputs, but has {found} in all"
    )


def _names(given: list[str], size: int, prefix: str) -> tuple[str, ...]:
    return distinct([*given, *(f"{prefix}{i}" for i in range(len(given), size))])


def _notes(cover: _Cover, cubes: int, lenient: bool) -> tuple[str, ...]:
    notes = [f"a PLA of {count(cubes, 'cube')} and type {cover.type}: {_TYPES[cover.type]}"]
    if cover.stated_cubes not in (None, cubes):
        problem = f".p announces {cover.stated_cubes:,} cubes, but the file holds {cubes:,}"
        notes.append(refuse_guess(lenient, problem, "if the file is whole, correct or remove its .p line"))
    return tuple(notes)
