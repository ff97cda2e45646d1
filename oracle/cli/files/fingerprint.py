"""What can be learnt about input files without parsing them: whether they changed, and how long they are."""

import argparse
import gzip
import hashlib
import os
import re
import zlib
from pathlib import Path

from oracle.cli.arguments.inputs import STDIN, Source, reading_keywords
from oracle.concept.kinds import Unreadable
from oracle.formats.detect import EXTENSIONS, extension

_ONE_TO_A_LINE = ("truth", "hex", "formula", "jsonl", "bnet")
_PLA_OUTPUTS = re.compile(rb"^\s*\.o\s+([0-9]{1,9})", re.MULTILINE)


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
    files = [source.path for source in found if isinstance(source, Source)]
    total = len(args.formulas) + len(found) - len(files)
    for path in files:
        try:
            total += _count_in(path, args.format or EXTENSIONS.get(extension(path)))
        except (OSError, EOFError, zlib.error):
            total += 1  # its error
    return total


def _count_in(path: str, format: str | None) -> int:
    if format not in (*_ONE_TO_A_LINE, "pla"):
        return 1
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        if format == "pla":
            outputs = _PLA_OUTPUTS.search(file.read(1 << 16))
            return int(outputs[1]) if outputs else 1
        return max(1, sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")))
