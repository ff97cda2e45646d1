"""Formulas that parse, but may have been meant otherwise. Quotes round a name settle either doubt."""

import re

from oracle.concept.notes import ReadingWarning
from oracle.formats.wording import quote

_INDEXED = re.compile(r"([^\W\d_₀-₉])_?[0-9₀-₉]++")
_CONJUNCTION = re.compile(r"[&∧]|\b(?:and|all)\b", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"\n]*+"|#.*+')
_HYPHENATED = re.compile(r'"[^"\n]*+"|#.*+|(\w++(?:-\w++)++)|\w++')
_LONGEST_PRODUCT = 6  # of single letters


def doubts_about(text: str, variables: tuple[str, ...]) -> tuple[str, ...]:
    """The warnings about a formula, as notes."""
    bare, found = _QUOTED.sub(" ", text), []
    if product := next((name for name in _products(bare, variables) if name in bare), None):
        advice = "for a product put & between its factors, or to keep the name put it in double quotes"
        found.append(ReadingWarning(f"{quote(product)} was read as one name", advice))
    if (word := hyphenated(bare)) and re.search(r"[^\W\d_]{2}|[A-Z]-[0-9]", word[1]):
        advice = "put a name in double quotes, or spaces round a minus"
        found.append(ReadingWarning(f"{quote(word[1])} was read as a difference", advice))
    return tuple(warning.note for warning in found)


def hyphenated(text: str) -> re.Match[str] | None:
    """The first word such as NF-kB that is not in quotes."""
    words = _HYPHENATED.finditer(text if "-" in text else "")
    return next((word for word in words if word[1] and any(map(str.isalpha, word[1]))), None)


def _products(text: str, variables: tuple[str, ...]) -> list[str]:
    """Names such as x1x2 anywhere; and such as ab, if all names are like that and nothing else says "and"."""
    if indexed := list(filter(_joins_indexed_letters, variables)):
        return indexed
    letters = {name for name in variables if len(name) == 1}
    joined = [name for name in variables if len(name) > 1]
    if not joined or _CONJUNCTION.search(text):
        return []
    return joined if all(set(name) <= letters or _is_alphabetical(name) for name in joined) else []


def _joins_indexed_letters(name: str) -> bool:
    """True of x1x2, X1X2 and a1b1, but not of a gene such as E2F1."""
    letters = _INDEXED.findall(name)
    return len(letters) > 1 and not _INDEXED.sub("", name) and (name.islower() or len(set(letters)) == 1)


def _is_alphabetical(name: str) -> bool:
    """Whether the name is a few letters in order that lie close together, as in acd or xz, but not in hot."""
    in_order = name.isalpha() and list(name) == sorted(set(name))
    return in_order and ord(name[-1]) - ord(name[0]) < _LONGEST_PRODUCT
