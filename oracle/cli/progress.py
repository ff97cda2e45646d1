"""A progress bar on stderr: only on a terminal, and only once the work has proved not to be instant."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from oracle.answers.answer import Answer
from oracle.base.machine import is_installed
from oracle.base.wording import printable

if TYPE_CHECKING:
    import rich.progress
    import rich.text

_DELAY = 0.5
_NAME_WIDTH = 20


class Progress:
    """`estimate` gives the total, or None. It is called in the background, and only if the bar is shown.

    `searches` gives what has been proved about the concepts under way, to be shown beside the bar.
    """

    def __init__(self, estimate: Callable[[], int | None], searches: Callable[[], list[Answer]] = list) -> None:
        self._estimate, self._searches = estimate, searches
        self._timer = threading.Timer(_DELAY, self._show)
        self._timer.daemon = True
        self._lock = threading.Lock()
        self._bar: rich.progress.Progress | None = None
        self._done = 0
        self._total: int | None = None
        self._ended = False

    def __enter__(self) -> Self:
        if sys.stderr.isatty() and is_installed("rich"):
            self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        with self._lock:
            self._ended = True
            if self._bar is not None:
                self._bar.stop()

    def advance(self, steps: int) -> None:
        with self._lock:
            self._done += steps
            if self._bar is not None:
                total = self._total if self._total and self._total >= self._done else None
                self._bar.tasks[0].total = total  # `update` cannot make a total unknown again
                self._bar.update(self._bar.task_ids[0], completed=self._done)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Makes way for output on the same terminal."""
        with self._lock:
            bar = self._bar if sys.stdout.isatty() else None
            if bar is not None:
                bar.stop()
            yield
            if bar is not None:
                _start(bar)

    def _show(self) -> None:
        from rich import console, progress

        bar = progress.Progress(
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            progress.RenderableColumn(_Bounds(self._searches)),
            console=console.Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=False,
        )
        with self._lock:
            if self._ended:
                return
            bar.add_task("", total=None, completed=self._done)
            self._bar = bar
            _start(bar)
        self._total = self._estimate()
        self.advance(0)


class _Bounds:
    """Rich asks for its text each time that it draws the bar."""

    def __init__(self, searches: Callable[[], list[Answer]]) -> None:
        self._searches = searches

    def __rich__(self) -> "rich.text.Text":
        from rich.text import Text

        return Text("; ".join(map(_so_far, self._searches())), no_wrap=True, overflow="ellipsis")


def _so_far(answer: Answer) -> str:
    lower, upper = answer.bounds
    name = printable(answer.name)
    name = name if len(name) <= _NAME_WIDTH else f"{name[: _NAME_WIDTH - 1]}…"
    return f"{name}: k ≥ {lower}" if upper is None else f"{name}: {lower} ≤ k ≤ {upper}"


def _start(bar: "rich.progress.Progress") -> None:
    bar.start()
    bar.console.show_cursor()  # a killed process could not bring it back
