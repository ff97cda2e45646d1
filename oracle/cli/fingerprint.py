"""What can be learnt about input files without parsing them: whether they changed, and how long they are."""

import argparse
import gzip
import hashlib
import os
import zlib
from pathlib import Path

from oracle.cli.inputs import STDIN, Source, reading_keywords
from oracle.concept.kinds import Unreadable
from oracle.formats.sniff import EXTENSIONS, extension

_ONE_TO_A_LINE = ("truth", "hex", "formula", "jsonl", "bnet")


def fingerprint(found: list[Source | Unreadable], args: argparse.Namespace) -> dict[str, object]:
    """All that decides which concepts are read, under the names by which a change is reported."""
    files = {f"file {source.name}": _digest(source) for source in found}
    return {
        **files,
        "the list of inputs": _text_digest([source.name for source in found]),
        "the formulas": _text_digest(args.formulas),
        **{f"--{key}": value for key, value in reading_keywords(args).items()},
    }


def is_piped(source: Source | Unreadable) -> bool:
    if isinstance(source, Unreadable):
        return False
    return source.path == STDIN or (os.path.exists(source.path) and not os.path.isfile(source.path))  # noqa: PTH110, PTH113


def _digest(source: Source | Unreadable) -> str:
    if isinstance(source, Unreadable) or is_piped(source):
        return "not a file"
    try:
        with Path(source.path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _text_digest(texts: list[str]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def rough_count(found: list[Source | Unreadable], args: argparse.Namespace) -> int | None:
    """About how many concepts there are, for a progress bar."""
    if any(map(is_piped, found)):
        return None
    try:
        return len(args.formulas) + sum(_count_in(source, args.format) for source in found)
    except (OSError, EOFError, zlib.error):
        return None


def _count_in(source: Source | Unreadable, format: str | None) -> int:
    if isinstance(source, Unreadable):
        return 1
    kind = format or EXTENSIONS.get(extension(source.path))
    if kind not in (*_ONE_TO_A_LINE, "pla"):
        return 1
    with (gzip.open if source.path.endswith(".gz") else open)(source.path, "rb") as file:
        if kind == "pla":
            words = file.read(1 << 16).partition(b"\n.o ")[2].split()
            return int(words[0]) if words and words[0].isdigit() else 1
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))
