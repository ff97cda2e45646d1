"""Names of variables and columns, which must differ from one another."""

import re
from collections.abc import Container, Iterable

from oracle.base.errors import InputError

PAPERWORK = re.compile(r"(?:readme|licen[cs]e|copying|notice|authors|changelog)\b", re.IGNORECASE)
"""The files in a folder that describe it, and hold no data."""


def variable_names(names: Iterable[object]) -> tuple[str, ...]:
    """A caller's list of variables, checked."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise InputError("`variables` must be a list of names")
    given = tuple(map(str, names))
    if len(set(given)) < len(given):
        raise InputError("`variables` repeats a name")
    return given


def unused_name(name: str, taken: Container[str]) -> str:
    """For a column that is added to the user's: the name, with underscores after it until it is free."""
    while name in taken:
        name += "_"
    return name


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """A file's names, with its position from 1 added to one that is repeated."""
    found: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        while name in found:
            name += f"#{position}"
        found[name] = None
    return tuple(found)


def repeated_names(names: Iterable[str]) -> dict[str, list[int]]:
    """Each name that occurs several times, with its places from 0."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(name, []).append(place)
    return {name: own for name, own in places.items() if name and len(own) > 1}


def name_key(name: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return " ".join(name.split()).casefold()
