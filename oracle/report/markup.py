"""HTML in which text stays text: only `tag` makes markup, and it escapes every string that it is given."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

from oracle.base.wording import printable

_VOID = frozenset({"meta"})


@dataclass(frozen=True, slots=True)
class Html:
    """Markup that is safe as it stands."""

    text: str


Content: TypeAlias = "Html | str | Iterable[Content] | None"


def tag(name: str, /, *content: Content, **attributes: object) -> Html:
    """An element. In an attribute's name `_` is written `-`, or dropped at the end; None leaves it out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_text(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>" + ("" if name in _VOID else f"{_markup(content)}</{name}>"))


def _markup(content: Content) -> str:
    if isinstance(content, Html):
        return content.text
    if isinstance(content, str):
        return _text(content)
    return "".join(map(_markup, content or ()))


def _text(text: str) -> str:
    return escape(printable(text))
