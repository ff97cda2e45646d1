"""Tells whether input files have changed, and about how many concepts they hold, without parsing them."""

import hashlib
import re
from pathlib import Path

from oracle.base.errors import InputError
from oracle.cli.arguments.inputs import Inputs, Source
from oracle.concepts.formats.catalogue import EXTENSIONS, extension
from oracle.concepts.formats.text import unpacked
from oracle.migrations.jobs import RULES, RULES_KEY

_ONE_TO_A_LINE = ("truth", "hex", "formula", "jsonl", "bnet")
_PLA_OUTPUTS = re.compile(rb"^\s*\.o\s+([0-9]{1,9})", re.MULTILINE)


def fingerprint(inputs: Inputs, rules: int | None = RULES) -> dict[str, object]:
    """All that decides which concepts are read. If one changes, `--resume` names its key in the error."""
    return {
        RULES_KEY: rules,
        **{f"file {source.name}": _digest(source) for source in inputs.sources},
        "the list of inputs": _text_digest([source.name for source in inputs.sources]),
        "the formulas": _text_digest(inputs.formulas),
        **{f"--{key}": value for key, value in inputs.keywords.items() if not key.endswith("_limit")},
    }


def _digest(source: Source) -> str:
    if source.fault is not None or source.is_piped:
        return "not a file"
    try:
        if not (path := Path(source.path)).is_dir():
            return _file_digest(path)
        parts = sorted(filter(Path.is_file, path.rglob("*")))
        return _text_digest([f"{part.relative_to(path).as_posix()} {_file_digest(part)}" for part in parts])
    except OSError:
        return "unreadable"


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _text_digest(texts: list[str]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()


def rough_count(inputs: Inputs) -> int | None:
    """About how many concepts there are, for a progress bar."""
    if any(source.is_piped for source in inputs.sources) or inputs.keywords["cuts"]:
        return None
    total = len(inputs.formulas)
    for source in inputs.sources:
        try:
            total += _count_in(source.path, inputs.keywords["format"] or EXTENSIONS.get(extension(source.path)))
        except (OSError, InputError):
            total += 1  # it will get an error
    return total


def _count_in(path: str, format: str | None) -> int:
    if format not in (*_ONE_TO_A_LINE, "pla"):
        return 1
    with Path(path).open("rb") as file:
        pieces = unpacked(file)
        if format == "pla":
            outputs = _PLA_OUTPUTS.search(next(pieces, b""))
            return int(outputs[1]) if outputs else 1
        return max(1, sum(piece.count(b"\n") for piece in pieces))
