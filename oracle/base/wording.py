"""Users' text and counts, as they appear in messages and notes."""

import os
from collections.abc import Iterable, Sequence
from decimal import Decimal


def as_unicode(name: str) -> str:
    """A file's name or a shell's argument need not be Unicode, but JSON and protobuf need it to be."""
    return os.fsencode(name).decode(errors="backslashreplace")


def printable(text: str) -> str:
    """The text with each control or invisible character spelt out, so that a name cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def shorten(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def quote(text: str) -> str:
    """The text in quotes, cut short, with control characters spelt out."""
    return repr(shorten(text))


def amount(number: int) -> str:
    """A count, with its thousands marked, unless it is too long to read."""
    return f"{number:,}" if number < 10**18 else f"≈{Decimal(number):.2e}"


def count(number: int, noun: str) -> str:
    return f"{amount(number)} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(items: Iterable[object], most: int = 12) -> str:
    """The first few, and how many more there are."""
    texts = list(map(str, items))
    return ", ".join(texts[:most]) + f" and {len(texts) - most:,} more" * (len(texts) > most)


def listing(texts: Iterable[str], most: int = 8) -> str:
    """`listed` for users' text, with each item in quotes."""
    return listed(map(quote, texts), most)


def line_numbers(numbers: Sequence[int], noun: str = "line", most: int = 5) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {listed(numbers, most)}"


def option_text(name: str, value: object, of_file: bool) -> str:
    """An option as a flag for a file, whose reader is most likely on the command line, or else as a keyword."""
    if not of_file:
        return f"{name.replace('-', '_')}={value!r}"
    return f"--{name}" if value is True else f"--{name} {value}"
