"""The answers for a run of items, most of which may still be in stacks."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from oracle.answers.answer import Answer
from oracle.answers.stack import AnswerStack

Placed: TypeAlias = tuple[list[int], AnswerStack | Answer]
"""Answers with the positions of their items: a stack with a position for each row, or one answer with one."""


def unstacked(placed: Placed, names: Sequence[str]) -> Iterator[tuple[int, Answer]]:
    """Each position with its answer. `names` are the items', by position."""
    positions, found = placed
    if isinstance(found, Answer):
        return iter([(positions[0], found)])
    return ((position, found.answer(row, names[position])) for row, position in enumerate(positions))


class PlacedAnswers(Sequence[Answer]):
    """They leave their stacks only when one is asked for. A caller that can use the `parts` saves that."""

    def __init__(self, parts: list[Placed], names: list[str]) -> None:
        self.parts, self.names = parts, names

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: Any) -> Any:
        return self._answers[index]

    def __iter__(self) -> Iterator[Answer]:
        return iter(self._answers)

    @cached_property
    def _answers(self) -> list[Answer]:
        found = dict(pair for part in self.parts for pair in unstacked(part, self.names))
        return [found[position] for position in range(len(self))]
