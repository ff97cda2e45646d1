"""Orange's tables: under the names, a row of kinds and a row of roles; or both as prefixes, as in cD#iris."""

import re

from oracle.base.errors import InputError
from oracle.concepts.formats.cells.sheet import ColumnKind
from oracle.concepts.formats.table.header import Heading
from oracle.concepts.formats.table.splitting import Row

_KINDS = dict.fromkeys(("d", "discrete", "categorical", "s", "string", "text"), ColumnKind.CATEGORICAL)
_KINDS |= dict.fromkeys(("c", "continuous", "numeric", "t", "time"), ColumnKind.NUMERIC)
_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}
_TITLE_ROWS = 10
_PREFIXED = re.compile(r"(?=[^#])([cmiw]?)([DCST]?)#(.+)")


def orange_heading(sample: list[Row], width: int) -> Heading | None:
    """None if the table is not Orange's."""
    if not sample:
        return None
    rows = [(number, [*cells, *[""] * width][:width]) for number, cells in sample]
    (top, names), below = rows[0], [cells for _, cells in rows[1:3]]
    prefixed = list(map(_PREFIXED.fullmatch, names))
    if any(prefixed) and not any("#" in "".join(cells) for cells in below):
        parts = [
            match.groups() if match else ("", "", name) for match, name in zip(prefixed, names, strict=True)
        ]
        roles, kinds, names = map(list, zip(*parts, strict=True))
        return _heading(sample[1:], f"line {top}", names, [kind.lower() for kind in kinds], roles)
    if len(rows) > 2 and rows[1][0] == top + 2 and _are_roles(below[0]):  # the row of kinds is blank
        return _heading(sample[2:], f"lines {top} to {top + 2}", names, [""] * width, below[0])
    for at in range(1, min(len(rows) - 1, _TITLE_ROWS)):
        (top, names), (number, kinds), (following, roles) = rows[at - 1 : at + 2]
        listed = _are_roles(roles) and all(" " in kind or not kind for kind in kinds)
        if not (_are_kinds(kinds) or (at == 1 and listed)) or any(
            cells == kinds for _, cells in rows[at + 1 :]
        ):
            continue
        if _are_roles(roles) or (_are_short_roles(roles) and _stand_out(kinds, rows[at + 2 :])):
            return _heading(sample[at + 2 :], f"lines {top} to {following}", names, kinds, roles)
        if at == 1 and following == number + 2 and _stand_out(kinds, rows[2:]):  # the row of roles is blank
            return _heading(sample[at + 1 :], f"lines {top} to {number + 1}", names, kinds, [""] * width)
    return None


def _are_kinds(cells: list[str]) -> bool:
    """A kind may also be blank, or a list of levels."""
    known = sum(cell in _KINDS for cell in cells)
    return known > 0 and 2 * (known + sum(not cell or " " in cell for cell in cells)) > len(cells)


def _are_roles(cells: list[str]) -> bool:
    """Features have no role, so some cell is blank."""
    return "" in cells and any(word in _ROLES.values() for word in " ".join(cells).split())


def _are_short_roles(cells: list[str]) -> bool:
    return "" in cells and set(cells) <= {"", *_ROLES}


def _stand_out(kinds: list[str], below: list[Row]) -> bool:
    """Whether no kind recurs in its column, as a level such as c or d would."""
    return not any(kind and kind == cells[i] for _, cells in below for i, kind in enumerate(kinds))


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
        declared={
            i: _KINDS.get(kind, ColumnKind.CATEGORICAL)
            for i, kind in enumerate(kinds)
            if kind in _KINDS or " " in kind
        },
        no_features={*others, *(i for i, kind in enumerate(kinds) if kind in ("s", "string", "text"))},
    )
