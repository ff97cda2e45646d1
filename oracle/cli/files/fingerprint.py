"""What can be learnt about input files without parsing them: whether they changed, and how long they are."""

import gzip
import hashlib
import os
import re
import zlib
from pathlib import Path

from oracle.cli.arguments.inputs import STDIN, Inputs, Source
from oracle.formats.catalogue import EXTENSIONS, extension

_ONE_TO_A_LINE = ("truth", "hex", "formula", "jsonl", "bnet")
_PLA_OUTPUTS = re.compile(rb"^\s*\.o\s+([0-9]{1,9})", re.MULTILINE)


def fingerprint(inputs: Inputs) -> dict[str, object]:
    """All that decides which concepts are read. If one changes, `--resume` names its key in the error."""
    return {
        **{f"file {source.name}": _digest(source) for source in inputs.sources},
        "the list of inputs": _text_digest([source.name for source in inputs.sources]),
        "the formulas": _text_digest(inputs.formulas),
        **{f"--{key}": value for key, value in inputs.keywords.items()},
    }


def is_piped(source: Source) -> bool:
    if source.fault is not None:
        return False
    return source.path == STDIN or (os.path.exists(source.path) and not os.path.isfile(source.path))  # noqa: PTH110, PTH113


def _digest(source: Source) -> str:
    if source.fault is not None or is_piped(source):
        return "not a file"
    try:
        with Path(source.path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _text_digest(texts: list[str]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def rough_count(inputs: Inputs) -> int | None:
    """About how many concepts there are, for a progress bar."""
    if any(map(is_piped, inputs.sources)) or inputs.keywords["cuts"]:
        return None
    total = len(inputs.formulas)
    for source in inputs.sources:
        try:
            total += _count_in(source.path, inputs.keywords["format"] or EXTENSIONS.get(extension(source.path)))
        except (OSError, EOFError, zlib.error):
            total += 1  # it will get an error
    return total


def _count_in(path: str, format: str | None) -> int:
    if format not in (*_ONE_TO_A_LINE, "pla"):
        return 1
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        if format == "pla":
            outputs = _PLA_OUTPUTS.search(file.read(1 << 16))
            return int(outputs[1]) if outputs else 1
        return max(1, sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")))
