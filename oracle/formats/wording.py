"""Users' text and counts, as they appear in messages and notes."""

from collections.abc import Sequence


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


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listing(texts: Sequence[str], most: int = 8) -> str:
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(quote, texts[:most])) + rest


def line_numbers(numbers: Sequence[int], noun: str = "line", most: int = 5) -> str:
    rest = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:most]))}{rest}"
