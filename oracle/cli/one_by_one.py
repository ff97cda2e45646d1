"""The loop of `learn` and `teach`: each concept in turn. A bad one gets its own error, and the rest go on."""

from collections.abc import Callable, Iterable

from oracle.answer.answer import Answer
from oracle.cli.exit_codes import Exit
from oracle.cli.output import print_json
from oracle.cli.terminal import complain
from oracle.concept.kinds import Concept, Unreadable
from oracle.errors import InputError
from oracle.wire.answer_json import to_json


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
