"""Which files of a folder hold concepts."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

from oracle.concept.kinds import Concept, Unreadable
from oracle.concept.notes import ReadingWarning, strict_message
from oracle.errors import InputError
from oracle.formats.catalogue import EXTENSIONS, extension
from oracle.formats.wording import as_unicode, count, listing

_DETECTED_BY_CONTENT = (".txt", ".data", ".dat", ".train", ".test")
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e|copying|notice|authors|changelog)\b", re.IGNORECASE)


def files_in(
    folder: Path, any_extension: bool = False, leave_out: Container[Path] = ()
) -> tuple[list[Path], ReadingWarning | None]:
    """The files to read, sorted, at any depth; and a warning if others are skipped that might hold concepts.

    The paths in `leave_out` are resolved.
    """
    try:
        files = list(_walk(folder))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(error.filename)) from None
    wanted = [path for path in files if path.is_file() and _holds_concepts(path.name, any_extension)]
    others = [path for path in sorted(set(files) - set(wanted)) if path.resolve() not in leave_out]
    names = {path: as_unicode(path.relative_to(folder).as_posix()) for path in others}
    if not wanted:
        hint = f" (it holds {listing(names.values())}); name the files, or give --format" if others else ""
        raise InputError(f"the folder has no file of a known format{hint}", str(folder))
    wanted = [path for path in wanted if path.resolve() not in leave_out]
    if not (skipped := [names[path] for path in others if not _PAPERWORK.match(path.name)]):
        return wanted, None
    problem = (
        f"the folder has {count(len(skipped), 'file')} of no known format, left unread: {listing(skipped)}"
    )
    return wanted, ReadingWarning(problem, "name the files to read, or give --format")


def telling_of(
    skipped: ReadingWarning | None, items: Iterator[Concept | Unreadable], strict: bool | None
) -> Iterator[Concept | Unreadable]:
    """The items, of which the first carries the warning. If it is to be an error, it comes before them."""
    if skipped is not None and strict:
        yield Unreadable("skipped files", strict_message([skipped]))
    elif skipped is not None and (first := next(items, None)) is not None:
        if isinstance(first, Unreadable):
            yield replace(first, message=f"{first.message}. Also, {skipped}")
        else:
            yield replace(first, notes=(*first.notes, skipped.note))
    yield from items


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
