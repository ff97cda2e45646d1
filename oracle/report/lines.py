"""Answers as lines of a file, one line each, so that a file cut short at any byte can be continued."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
import orjson

from oracle.answers.answer import Answer, Status
from oracle.answers.json.answer import to_json, to_json_lines
from oracle.answers.json.stack_writing import stack_lines
from oracle.answers.stack import PlacedAnswers
from oracle.base.arithmetic.integers import from_digits
from oracle.base.errors import InputError
from oracle.concepts.kinds import Concept, Unreadable

_Output = TypeVar("_Output")
Item: TypeAlias = Concept | Unreadable
Render: TypeAlias = Callable[[Sequence[Item], Sequence[Answer]], _Output]
"""Turns a chunk's answers into what the parent wants. It runs in a worker, so it must pickle."""

Tally: TypeAlias = Counter[tuple[Status, int | None]]
"""How many answers have each status and degree."""

_BLOCK = 1 << 16


@dataclass(frozen=True, slots=True)
class Lines:
    """A chunk's text, with what the parent needs to know about it.

    `errors` are its error messages. `rules` are the answers about networks'
    rules, if the text is for people and so cannot be read back.
    """

    text: bytes = b""
    tally: Tally = field(default_factory=Counter)
    errors: tuple[str, ...] = ()
    rules: tuple["Saved", ...] = ()

    @classmethod
    def of(cls, lines: Sequence[str], answers: Sequence[Answer]) -> "Lines":
        return cls(
            "\n".join([*lines, ""]).encode(),
            Counter([(answer.status, answer.degree) for answer in answers]),
            tuple(answer.message for answer in answers if answer.message is not None),
        )


_UNREAD = re.compile(rb"reading it would pass the memory limit|was reached while reading it")


class Saved(NamedTuple):
    """What resuming needs to know of a line that was written earlier. `name` is as the layout spells it.

    The closing summary also reads any objective's `value`, and the `wrong` examples if the layout has them.
    `unread` says that a limit stopped the reading of the concept.
    """

    name: str
    status: Status
    degree: int | None
    value: int | None = None
    optimal: bool = False
    wrong: Sequence[int | str] = ()
    unread: bool = False

    @classmethod
    def of(cls, line: bytes, name: str, status: Status, *rest: Any) -> "Saved":
        saved = cls(name, status, *rest)
        return saved._replace(unread=True) if status is Status.ERROR and _UNREAD.search(line) else saved


@dataclass(frozen=True, slots=True)
class Layout:
    """An output format with one line for each answer.

    Attributes:
        render: writes a chunk's answers.
        recall: reads a line back, as far as resuming needs.
        spell: gives a concept's name as a line holds it.
        header: the file's first line, if it has one.
    """

    name: str
    render: Render[Lines]
    recall: Callable[[bytes], Saved]
    spell: Callable[[str], str] = str
    header: bytes = b""

    def saved(self, path: Path) -> Iterator[Saved]:
        first = 2 if self.header else 1
        with path.open("rb") as file:
            for number, line in enumerate(islice(file, first - 1, None), first):
                try:
                    yield self.recall(line)
                except (ValueError, LookupError, TypeError):
                    cause = (
                        "this is not an answer as the job wrote it; delete it and all later lines, then resume"
                    )
                    raise InputError(cause, str(path), number) from None


def _render_json(_: Sequence[Item], answers: Sequence[Answer]) -> Lines:
    if not isinstance(answers, PlacedAnswers):
        return Lines.of(list(to_json_lines(answers)), answers)
    lines, verdicts = np.empty((2, len(answers)), object)
    for positions, found in answers.parts:
        if isinstance(found, Answer):
            lines[positions[0]], verdicts[positions[0]] = to_json(found), found
        else:
            places = np.array(positions)
            lines[places] = np.fromiter(stack_lines(found, [answers.names[at] for at in positions]), object)
            verdicts[places] = np.fromiter(found.verdicts, object)[found.choices]
    return Lines.of(lines.tolist(), verdicts.tolist())


def _recall_json(line: bytes) -> Saved:
    answer = orjson.loads(line)
    saved = Saved.of(line, answer["name"], Status(answer["status"]), answer["degree"])
    if (objective := answer.get("objective")) is None:
        return saved
    value = from_digits(str(objective["value"]))
    return saved._replace(value=value, optimal=objective["optimal"], wrong=answer.get("wrong", ()))


JSON_LINES = Layout("JSON Lines", _render_json, _recall_json)


def drop_torn_line(path: Path) -> None:
    """Cut off whatever follows the last line end: a kill may have left half a line."""
    with path.open("r+b") as file:
        end = file.seek(0, 2)
        while end > 0:
            start = file.seek(max(0, end - _BLOCK))
            whole = file.read(end - start).rfind(b"\n") + 1
            end = start + whole
            if whole:
                break
        file.truncate(end)
