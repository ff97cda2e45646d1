"""Formulas that parse, but may have been meant otherwise. Quotes round a name settle either doubt."""

import re

from oracle.concept.notes import ReadingWarning
from oracle.formats.wording import quote

_INDEXED = re.compile(r"([^\W\d_₀-₉])_?[0-9₀-₉]++")
_FACTOR = re.compile(r"[^\W\d_₀-₉](?>(?:_?[0-9₀-₉]++)?)")
_CONJUNCTION = re.compile(r"[&∧]|\b(?:and|all)\b", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"\n]*+"|#.*+')
_HYPHENATED = re.compile(r'"[^"\n]*+"|#.*+|(\w++(?>(?:-\w++){1,999}))|\w++')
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
    """Names such as x1x2 anywhere; and such as ab or a.b, if all are like that and nothing else says "and"."""
    if indexed := list(filter(_joins_indexed_letters, variables)):
        return indexed
    factors = set(filter(_FACTOR.fullmatch, variables))
    joined = [name for name in variables if name not in factors]
    if not joined or _CONJUNCTION.search(text):
        return []
    return joined if all(_may_be_a_product(name, factors) for name in joined) else []


def _joins_indexed_letters(name: str) -> bool:
    """True of x1x2, X1X2 and a1b1, but not of a gene such as E2F1."""
    letters = _INDEXED.findall(name)
    return len(letters) > 1 and not _INDEXED.sub("", name) and (name.islower() or len(set(letters)) == 1)


def _may_be_a_product(name: str, known: set[str]) -> bool:
    """Whether its parts are other variables, or have dots between, or are close letters: acd, but not hot."""
    parts = _FACTOR.findall(name)
    if name not in ("".join(parts), ".".join(parts)) or len(set(parts)) < len(parts):
        return False
    letters = [ord(part[0]) for part in parts]
    alike = len({part[1:] for part in parts}) == 1 and max(letters) - min(letters) < _LONGEST_PRODUCT
    return "." in name or set(parts) <= known or alike
