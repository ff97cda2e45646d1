"""Paragraphs, tables and numbers for people. Every piece of text is made printable on its way through."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from oracle.base.machine import is_installed
from oracle.base.wording import printable

MOST_ROWS = 20
"""A longer table is cut short."""

_GLUE = "\0"  # stands for a space at which a line must not break; printable text has none


@dataclass(frozen=True, slots=True)
class TextTable:
    """A table of text.

    All but the first `left` columns are aligned right; `omitted` more rows are not shown.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    left: int = 0
    omitted: int = 0


@dataclass(frozen=True, slots=True)
class Run:
    """Pieces, such as a polynomial's terms, that are wrapped but never broken."""

    pieces: Sequence[str]


@dataclass(frozen=True, slots=True)
class Command:
    """A command for the reader to copy, which therefore stays on one line."""

    text: str


Block: TypeAlias = str | TextTable | Run | Command


@dataclass(frozen=True, slots=True)
class Section:
    """A title, and the paragraphs and tables under it."""

    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True, slots=True)
class Screen:
    """Lays sections out as text. Prose wraps at `width`; a table may take `table_width`."""

    width: int = 100
    table_width: int = 160
    colour: bool = False

    def text(self, sections: Iterable[Section]) -> str:
        """The sections, with a blank line between them."""
        return "\n".join("\n".join(self._section(section)) + "\n" for section in sections)

    def _section(self, section: Section) -> Iterator[str]:
        for line in textwrap.wrap(printable(section.title), self.width):
            yield f"\x1b[1m{line}\x1b[0m" if self.colour else line
        for block in section.blocks:
            yield from self._block(block)

    def _block(self, block: Block) -> list[str]:
        if isinstance(block, TextTable):
            return ["    " + line for line in table_lines(block)]
        if isinstance(block, Command):
            return ["    " + printable(block.text)]
        if isinstance(block, Run):
            glued = " ".join(printable(piece).replace(" ", _GLUE) for piece in block.pieces)
            return [line.replace(_GLUE, " ") for line in self._wrap(glued, "    ", "      ")]
        return self._wrap(printable(block), "  ", "  ")

    def _wrap(self, text: str, first: str, later: str) -> list[str]:
        return textwrap.wrap(
            text,
            self.width,
            initial_indent=first,
            subsequent_indent=later,
            break_long_words=False,
            break_on_hyphens=False,
        )


def table_lines(table: TextTable) -> list[str]:
    """Return a table's lines, with its columns aligned."""
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows) if row]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(pad(cell, widths[i], left=i < table.left) for i, cell in enumerate(row)).rstrip()
        for row in rows
    ]
    return lines + [f"… and {table.omitted:,} more"] * (table.omitted > 0)


def display_width(text: str) -> int:
    """The text's width on a terminal."""
    if text.isascii() or not is_installed("rich"):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def pad(text: str, width: int, left: bool) -> str:
    """Pad text with spaces to a width on the terminal, aligning it `left` or right."""
    spaces = " " * (width - display_width(text))
    return text + spaces if left else spaces + text
