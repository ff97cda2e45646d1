"""Formulas that parse, but may have been meant otherwise. They are refused until the writing says which."""

import re
from collections.abc import Iterator

from oracle.base.wording import quote, shorten
from oracle.concepts.formats.formula.definition import split_definition, unquoted
from oracle.concepts.formats.formula.tokens import FORMULAS, Kind, tokens
from oracle.concepts.formats.guesses import refuse_guess

_INDEXED = re.compile(r"([^\W\d_₀-₉])_?[0-9₀-₉]++")
_FACTOR = re.compile(r"[^\W\d_₀-₉](?>(?:_?[0-9₀-₉]++)?)")
_CONJUNCTION = re.compile(r"[&∧]|\b(?:and|all)\b", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"\n]*+"|#.*+')
_HYPHENATED = re.compile(r'"[^"\n]*+"|#.*+|(\w++(?>(?:-\w++){1,999}))|\w++')
_LONGEST_PRODUCT = 6  # of single letters


def refuse_ambiguous(text: str, variables: tuple[str, ...], lenient: bool) -> tuple[str, ...]:
    """Refuse a name that may be a product, or a difference that may be a name. With `lenient`, return notes."""
    text = split_definition(unquoted(text))[1]
    found = (next(_as_products(text, variables), None), next(_as_names(text), None))
    return tuple(
        refuse_guess(lenient, problem, advice, *place_of(at, text))
        for problem, advice, at in filter(None, found)
    )


def place_of(at: int, text: str) -> tuple[int | None, int]:
    """The line of an offset, if the text has several, and its column."""
    return text.count("\n", 0, at) + 1 if "\n" in text else None, at - text.rfind("\n", 0, at)


def hyphenated(text: str) -> Iterator[re.Match[str]]:
    """The words such as NF-kB that are not in quotes."""
    words = _HYPHENATED.finditer(text if "-" in text else "")
    return (word for word in words if word[1] and any(map(str.isalpha, word[1])))


def _as_names(text: str) -> Iterator[tuple[str, str, int]]:
    """The problem, advice and offset of each difference that may be a name."""
    for word in hyphenated(text):
        if re.search(r"[^\W\d_]{2}|[A-Z]-[0-9]", word[1]):
            name, difference = shorten(word[1]), shorten(word[1].replace("-", " - "))
            advice = f'put a name in double quotes, as in "{name}", and write a difference as {difference}'
            yield f"{quote(word[1])} may be one name or a difference", advice, word.start()


def _as_products(text: str, variables: tuple[str, ...]) -> Iterator[tuple[str, str, int]]:
    """The problem, advice and offset of each name that may be a product. The ends of a run are names."""
    products = set(_products(_QUOTED.sub(" ", text), variables))
    for kind, name, at in tokens(text if products else "", FORMULAS):
        if kind is Kind.NAME and name in products and text[at] != '"':
            product = shorten(" & ".join(_FACTOR.findall(name)))
            advice = f'write such names in double quotes, as "{shorten(name)}", and products as ({product})'
            yield f"{quote(name)} may be one name or a product", advice, at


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
