"""An explanation in the making. A part that meets a limit is left out and listed, and the rest go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from oracle.base.errors import LimitError
from oracle.base.limits import Budget, limit_reason
from oracle.studies.explain.result import Explanation, Omission, Part


class Draft:
    """An explanation as it is being filled in, with the budget for the part at hand."""

    def __init__(self, explanation: Explanation, budget: Budget) -> None:
        """`budget` is that of the stage in hand, and is replaced for the next."""
        self.explanation, self.answer, self.budget = explanation, explanation.answer, budget

    @property
    def linear(self) -> bool:
        """Whether the answer proves that one linear function separates at most two classes."""
        return self.answer.bounds[1] in (0, 1) and len(self.answer.classes) <= 2

    def add(self, **found: Any) -> None:
        self.explanation = replace(self.explanation, **found)

    def amend_region(self, label: int, **found: Any) -> None:
        regions = list(self.explanation.regions)
        regions[label] = replace(regions[label], **found)
        self.add(regions=tuple(regions))

    def add_components(self, label: int, count: int) -> None:
        """An empty class is geodetic, and one in several components is not. With one, that is left open."""
        self.amend_region(label, components=count, geodetic=None if count == 1 else count == 0)

    def omit(self, reason: str, *parts: Part) -> None:
        listed = {omission.part for omission in self.explanation.left_out}
        more = [Omission(part, reason) for part in parts if part not in listed]
        self.add(left_out=(*self.explanation.left_out, *more))

    @contextmanager
    def attempt(self, *parts: Part) -> Iterator[None]:
        try:
            yield
        except (LimitError, MemoryError) as limit:
            self.omit(limit_reason(limit), *parts)
