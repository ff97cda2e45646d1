"""Which files of a folder hold concepts."""

from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from oracle.base.errors import InputError
from oracle.base.wording import as_unicode, count, listing
from oracle.concepts.formats.catalogue import EXTENSIONS, extension
from oracle.concepts.formats.names import PAPERWORK
from oracle.concepts.formats.table.parquet import holds_parts

_DETECTED_BY_CONTENT = (".txt", ".data", ".dat", ".train", ".test")


def files_in(
    folder: Path, any_extension: bool = False, leave_out: Container[Path] = (), join_parts: bool = True
) -> tuple[list[Path], str | None]:
    """The files to read, sorted, at any depth; and a warning if others are skipped that might hold concepts.

    A folder of Parquet parts counts as one file, if they are to be joined.

    The paths in `leave_out` are resolved.
    """
    try:
        files = list(_walk(folder, join_parts))
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", str(error.filename)) from None
    wanted = [path for path in files if _holds_concepts(path, any_extension)]
    others = [path for path in sorted(set(files) - set(wanted)) if path.resolve() not in leave_out]
    names = {path: as_unicode(path.relative_to(folder).as_posix()) for path in others}
    if not wanted:
        hint = f" (it holds {listing(names.values())}); name the files, or give --format" if others else ""
        raise InputError(f"the folder has no file of a known format{hint}", str(folder))
    wanted = [path for path in wanted if path.resolve() not in leave_out]
    if not (skipped := [names[path] for path in others if not PAPERWORK.match(path.name)]):
        return wanted, None
    problem = (
        f"the folder has {count(len(skipped), 'file')} of no known format, left unread: {listing(skipped)}"
    )
    return wanted, f"{problem}; name the files to read, or give --format"


def _walk(folder: Path, join_parts: bool) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        is_folder = path.is_dir() and not path.is_symlink()  # a link could lead in a circle
        if is_folder and not (join_parts and holds_parts(path)):
            yield from _walk(path, join_parts)
        else:
            yield path


def is_one_source(path: Path, join_parts: bool = True) -> bool:
    """Whether the path is a file or a table in parts, and not a folder of separate files."""
    with suppress(OSError):  # reading it says what is wrong
        return not path.is_dir() or (join_parts and holds_parts(path))
    return True


def _holds_concepts(path: Path, any_extension: bool) -> bool:
    if not path.is_file():
        return path.is_dir() and not path.is_symlink()
    name = path.name
    if extension(name) in EXTENSIONS.keys() - {".json"}:  # in a folder, that is most likely settings
        return True
    return (any_extension or extension(name) in _DETECTED_BY_CONTENT) and not PAPERWORK.match(name)
