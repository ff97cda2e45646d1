"""The loop of `explain`, `learn` and `teach`. A bad concept gets its own error, and the rest go on."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from oracle.answers.answer import Answer, Status
from oracle.answers.json.answer import to_json
from oracle.base.errors import InputError
from oracle.base.wording import shorten
from oracle.cli.output import Exit, complain, exit_for, print_json
from oracle.concepts.kinds import Concept, Unreadable

_Result = TypeVar("_Result")


def results(
    items: Iterable[Concept | Unreadable],
    handle: Callable[[Concept], _Result],
    refuse: Callable[[Unreadable], _Result],
) -> Iterator[_Result]:
    """What `handle` makes of each concept, or `refuse` of one that cannot be read or handled."""
    for item in items:
        if not isinstance(item, Unreadable):
            try:
                yield handle(item)
                continue
            except InputError as fault:
                item = Unreadable(item.name, _naming(item.name, str(fault)))
        complain(item.message)
        yield refuse(item)


def one_by_one(items: Iterable[Concept | Unreadable], handle: Callable[[Concept], str], as_json: bool) -> Exit:
    """`handle` prints a concept's result and returns its status."""

    def refuse(item: Unreadable) -> str:
        if as_json:
            print_json(to_json(Answer.error(item.name, item.message)))
        return Status.ERROR

    return exit_for(set(results(items, handle, refuse)))


def _naming(name: str, message: str) -> str:
    """The message, opened by the concept's name unless it has that already."""
    return message if message.startswith((f"{name}:", f"{name},")) else f"{shorten(name, 80)}: {message}"
