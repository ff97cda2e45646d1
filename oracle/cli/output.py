"""What every command writes to stdout: lines of JSON, or pages that fit the terminal."""

import shutil
import sys
from collections.abc import Sequence
from typing import TextIO

from oracle.cli.terminal import wants_colour
from oracle.report.terminal.layout import Page, Section

_NARROWEST_PAGE = 40


def write_bytes(text: bytes) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(text)
    sys.stdout.buffer.flush()


def print_json(line: str) -> None:
    write_bytes(f"{line}\n".encode())


def page_for(stream: TextIO) -> Page:
    if not stream.isatty():
        return Page()
    width = max(_NARROWEST_PAGE, shutil.get_terminal_size().columns)
    return Page(min(width, Page().width), width, wants_colour(stream))


def print_sections(sections: Sequence[Section]) -> None:
    page = page_for(sys.stdout)
    for section in sections:
        print(*page.section(section), "", sep="\n", flush=True)
