"""Detecting an input's format. A format is chosen only on evidence for it: none is what is left over."""

from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.catalogue import EXTENSIONS, FORMATS, extension
from oracle.concepts.formats.foreign import refuse_foreign
from oracle.concepts.formats.table.parquet import holds_parts
from oracle.concepts.formats.text import Text

_SAMPLE_LINES = 40


def detect(text: Text, otherwise: str | None = None) -> str:
    """The format's name. It waits for one line only, so that a slow pipe is answered; if in doubt, for more."""
    if text.folder is not None:
        if not holds_parts(text.folder):
            raise InputError("it is a folder, and not one of Parquet parts")
        return "parquet"
    for name, format in FORMATS.items():
        if format.opening and format.opening(text.opening):
            return name
    if not (head := text.head(1)):
        raise InputError("there is nothing to read: it is empty, or opens with nothing but comments")
    found = None if head[0].startswith("<") else _by_lines(head, text.source)  # XML tells its kind later
    if found in (None, "table"):
        found = _by_lines(text.head(_SAMPLE_LINES), text.source) or otherwise
    if found is None:
        raise InputError(
            f"the format is not recognised (it opens with {quote(head[0])});"
            f" if it is one of {', '.join(FORMATS)}, say which with --format"
        )
    return found


def _by_lines(head: list[str], source: str) -> str | None:
    whole = [line.partition("#")[0].rstrip() for line in head]
    lines, by_extension = whole[:_SAMPLE_LINES], EXTENSIONS.get(extension(source))
    if by_extension and FORMATS[by_extension].opening and not FORMATS[by_extension].signature:
        by_extension = None  # that format is not text, and many programs call their tables of text .xls
    for name, format in FORMATS.items():
        if format.signature and format.signature(whole):
            return name
    refuse_foreign(lines[:1] if by_extension else lines)  # a table's cell may hold any text
    fitting = (name for name, format in FORMATS.items() if format.look and format.look(lines))
    return by_extension or next(fitting, None)
