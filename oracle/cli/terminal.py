"""Text for a terminal: data on stdout, messages on stderr, and colour only where it is wanted."""

import os
import sys
from typing import TextIO


def printable(text: str) -> str:
    """The text with each control or invisible character spelt out, so that a name cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def say(message: str) -> None:
    """One line on stderr."""
    print(printable(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    say(f"oracle: error: {message}")
