"""A caller's file, as the `File` message that carries it to a server."""

import os
import sys
from pathlib import Path
from typing import Any

from oracle.base.errors import InputError
from oracle.base.wording import as_unicode
from oracle.concepts.formats.columns.choices import column_refs
from oracle.v1.concept_pb2 import File

_LISTS = ("ignore", "numeric", "categorical")
_AS_GIVEN = ("header", "cuts", "categorical_up_to", "skip_lines", "keep_lines")


def is_folder(source: Any) -> bool:
    """Whether the source is a folder, which no message can carry, so that the client must read it."""
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)  # noqa: PTH112 (is_dir may raise)


def file_message(source: Any, **keywords: Any) -> File:
    """Build the message from a path, "-" or a binary stream, and keywords of `read`."""
    if isinstance(source, str) and source == "-":
        own_name, data = "stdin", sys.stdin.buffer.read()
    elif isinstance(source, str | os.PathLike):
        try:
            own_name, data = Path(source).name, Path(source).read_bytes()
        except (OSError, ValueError) as error:
            cause = f"cannot be read: {getattr(error, 'strerror', error)}"
            raise InputError(cause, as_unicode(str(source))) from None
    elif hasattr(source, "read"):
        own = getattr(source, "name", None)
        own_name, data = Path(own).name if isinstance(own, str) else "stream", source.read()
    else:
        raise InputError(f"expected a path or a binary stream, not {type(source).__name__}")
    fields: dict[str, Any] = {"name": as_unicode(own_name)}
    for key, value in keywords.items():
        if key in _LISTS:
            fields[key] = list(map(str, column_refs(value)))
        elif value is not None:
            fields[key] = value if key in _AS_GIVEN else str(value)
    return File(data=data.encode(errors="replace") if isinstance(data, str) else data, **fields)
