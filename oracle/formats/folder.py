"""Which files of a folder hold concepts."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from oracle.errors import InputError
from oracle.formats.catalogue import EXTENSIONS, extension
from oracle.formats.wording import count, listing

_DETECTED_BY_CONTENT = (".txt", ".data", ".dat", ".train", ".test")
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e|copying|notice|authors|changelog)\b", re.IGNORECASE)

_log = logging.getLogger(__name__)


def files_in(folder: Path, any_extension: bool = False) -> list[Path]:
    """The files to read, sorted, at any depth. Those skipped are logged, unless they are hidden."""
    try:
        files = list(_walk(folder))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(error.filename)) from None
    wanted = [path for path in files if path.is_file() and _holds_concepts(path.name, any_extension)]
    skipped = [path.relative_to(folder).as_posix() for path in sorted(set(files) - set(wanted))]
    if not wanted:
        hint = f" (it holds {listing(skipped)}); name the files, or give --format" if skipped else ""
        raise InputError(f"the folder has no file of a known format{hint}", str(folder))
    if skipped:
        _log.warning(
            "%s: skipped %s of no known format: %s", folder, count(len(skipped), "file"), listing(skipped)
        )
    return wanted


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_dir() and not path.is_symlink():  # a link could lead in a circle
            yield from _walk(path)
        else:
            yield path


def _holds_concepts(name: str, any_extension: bool) -> bool:
    if extension(name) in EXTENSIONS.keys() - {".json"}:  # in a folder, that is most likely settings
        return True
    return (any_extension or extension(name) in _DETECTED_BY_CONTENT) and not _PAPERWORK.match(name)
