"""Orange's tables: under the names, a row of kinds and a row of roles; or both as prefixes, as in cD#iris."""

import re

from oracle.errors import InputError
from oracle.formats.cells.sheet import ColumnKind
from oracle.formats.table.header import Heading
from oracle.formats.table.splitting import Row

_KINDS = dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), ColumnKind.CATEGORICAL)
_KINDS |= dict.fromkeys(("c", "continuous", "numeric", "t", "time"), ColumnKind.NUMERIC)
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_PREFIXED = re.compile(r"(?=[^#])([cmiw]?)([DCST]?)#(.+)")


def orange_heading(sample: list[Row], width: int) -> Heading | None:
    """None if the table is not Orange's."""
    if not sample:
        return None
    (top, names), *below = [(number, [*cells, *[""] * width][:width]) for number, cells in sample[:3]]
    if any(prefixed := list(map(_PREFIXED.fullmatch, names))) and not any(
        "#" in "".join(row) for _, row in below
    ):
        parts = [
            match.groups() if match else ("", "", name) for match, name in zip(prefixed, names, strict=True)
        ]
        roles, kinds, names = map(list, zip(*parts, strict=True))
        return _heading(sample[1:], f"line {top}", names, [kind.lower() for kind in kinds], roles)
    if len(below) < 2 or (kinds := below[0][1]) in [cells for _, cells in sample[2:]]:
        return None
    if not any(kind in _KINDS for kind in kinds) or not all(
        kind in _KINDS or _lists_levels(kind) for kind in kinds
    ):
        return None
    number, roles = below[1]
    if number > top + 2:  # the row of roles is blank
        return _heading(sample[2:], f"lines {top} to {top + 2}", names, kinds, [""] * width)
    if not all(word in (*_ROLES, *_ROLES.values()) or "=" in word for word in " ".join(roles).split()):
        return None
    if all(role in _ROLES for role in roles):  # more letters, so the row above is data too
        return None
    return _heading(sample[3:], f"lines {top} to {number}", names, kinds, roles)


def _lists_levels(kind: str) -> bool:
    return not kind or " " in kind


def _heading(body: list[Row], place: str, names: list[str], kinds: list[str], roles: list[str]) -> Heading:
    having: dict[str, list[int]] = {role: [] for role in _ROLES.values()}
    for i, words in enumerate(roles):
        for word in words.split():
            having.get(_ROLES.get(word, word), []).append(i)
    if not body:
        raise InputError("the table has no rows")
    others = [*having["meta"], *having["ignore"], *having["weight"], *having["class"][1:]]
    return Heading(
        body,
        [f"header: {place}, in Orange's form, whose kinds and roles are obeyed"],
        names,
        target=next(iter(having["class"]), None),
        declared={i: _KINDS.get(kind, ColumnKind.CATEGORICAL) for i, kind in enumerate(kinds) if kind},
        no_features={*others, *(i for i, kind in enumerate(kinds) if kind in ("s", "string", "text"))},
    )
