"""Reading a file of answers, in whatever encoding or packing a shell or an editor left it."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from oracle.answers.json.answer import read_nested_answer, unknown_fields
from oracle.answers.json.stack_reading import read_stacks
from oracle.answers.json.values import Field
from oracle.base.errors import InputError
from oracle.cli.arguments.inputs import STDIN
from oracle.cli.files.findings import Entry
from oracle.concepts.formats.text import decode, unpacked
from oracle.studies.fit.forms import fit_from_json, is_fit
from oracle.studies.separation.json_form import separation_from_json, unknown_separation_fields

_BLOCK_CHARACTERS = 1 << 20
_OPENING = 5  # lines; if none of them is a JSON object, this is another kind of file and not a damaged one
_NO_ANSWERS = (
    "it holds no answers; name first what oracle solve wrote with --json or -o OUT.jsonl (CSV has no proofs)"
)
_NOT_LINES = "this is JSON, not JSON Lines; put each answer on one line, as `jq -c '{}'` does"


def read_answers(path: str) -> Iterator[Entry]:
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
        lines = (
            (number, line) for number, line in enumerate(_lines(decode(unpacked(file), [])), 1) if line.strip()
        )
        try:
            opening = list(islice(lines, _OPENING))
            _check_opening([line.strip() for _, line in opening])
            for block in _blocks(chain(opening, lines)):
                yield from _entries(block)
        except InputError as error:
            raise InputError(error.cause, path) from None


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """Unlike a concept's, an answer's line may be of any length."""
    begun: list[str] = []
    for piece in pieces:
        *ended, rest = piece.split("\n")
        for end in ended:
            yield "".join([*begun, end])
            begun = []
        begun.append(rest)
    yield "".join(begun)


def _check_opening(lines: list[str]) -> None:
    if not lines:
        return
    if lines[0] in ("{", "[") or lines[0].startswith("[{"):
        raise InputError(_NOT_LINES.format("." if lines[0] == "{" else ".[]"))
    if not any(line.startswith("{") for line in lines):
        raise InputError(_NO_ANSWERS)


def _blocks(lines: Iterator[tuple[int, str]]) -> Iterator[dict[int, str]]:
    block: dict[int, str] = {}
    size = 0
    try:
        for number, line in lines:
            block[number], size = line, size + len(line)
            if size >= _BLOCK_CHARACTERS:
                yield block
                block, size = {}, 0
    except InputError:
        yield block  # a damaged file does not lose the lines before its fault
        raise
    yield block


def _entries(block: dict[int, str]) -> Iterator[Entry]:
    numbers, stacked = list(block), {}
    for rows, stack, names in read_stacks(list(block.values())):
        for index, row in rows.items():
            stacked[numbers[index]] = Entry(
                numbers[index], stack.verdict(row, names[row]), None, (), stack, row
            )
    return (stacked.get(number) or _entry(number, line) for number, line in block.items())


def _entry(number: int, line: str) -> Entry:
    try:
        field = Field.parse(line)
        if is_fit(field):
            return Entry(number, None, fit=fit_from_json(line))
        if isinstance(field.value, dict) and "separation" in field.value:
            return Entry(number, separation_from_json(line), unknown_fields=unknown_separation_fields(field))
        return Entry(number, read_nested_answer(field), unknown_fields=unknown_fields(field))
    except InputError as fault:
        return Entry(number, None, str(fault))
