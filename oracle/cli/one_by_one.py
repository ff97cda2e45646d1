"""The loop of `learn` and `teach`: each concept in turn. A bad one gets its own error, and the rest go on."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence

from oracle.answer.answer import Answer
from oracle.cli.exit_codes import Exit
from oracle.cli.layout import Page, Section
from oracle.cli.terminal import complain, wants_colour
from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import InputError
from oracle.wire.answer_json import to_json

_WIDEST_PAGE = 100


def one_by_one(items: Iterable[Concept | Unreadable], handle: Callable[[Concept], Exit], as_json: bool) -> Exit:
    """`handle` prints a concept's result and returns its exit code. Bad input outranks an undecided result."""
    codes = set()
    for item in items:
        try:
            if isinstance(item, Unreadable):
                raise InputError(item.message)
            codes.add(handle(item))
        except InputError as fault:
            codes.add(Exit.BAD_INPUT)
            complain(str(fault))
            if as_json:
                print_json(to_json(Answer.error(item.name, str(fault))))
    return min(codes - {Exit.OK}, default=Exit.OK)


def print_json(line: str) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()


def print_sections(sections: Sequence[Section]) -> None:
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDEST_PAGE
    page = Page(max(40, min(width, _WIDEST_PAGE)), wants_colour(sys.stdout))
    for section in sections:
        print(*page.section(section), "", sep="\n", flush=True)
