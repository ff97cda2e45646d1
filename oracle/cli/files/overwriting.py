"""Checks on the files that a command is about to write, made before any work is done."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from oracle.base.errors import InputError
from oracle.cli.arguments.inputs import STDIN, Inputs


def check_output_file(path: Path, inputs: Inputs, overwrite: bool) -> None:
    """For a file that is written in one go. A job has checks of its own."""
    if str(path) == STDIN or path.is_dir():
        raise InputError("the output needs the name of a file", str(path))
    if not path.parent.is_dir():
        raise InputError("there is no such folder", str(path.parent))
    check_not_inputs([path], inputs)
    if os.path.lexists(path) and not overwrite:
        raise InputError("it exists; add --overwrite to replace it", str(path))


def check_not_inputs(outputs: Iterable[Path], inputs: Inputs) -> None:
    """Refuse an output that is also read: by a link, in a folder of inputs, or as redirected standard input."""
    for output in filter(Path.is_file, outputs):
        written = output.stat()
        if any(os.path.samestat(written, read) for read in _identities(inputs)):
            raise InputError("it is an input too; choose another name for the output", str(output))


def _identities(inputs: Inputs) -> Iterator[os.stat_result]:
    for path in (source.path for source in inputs.sources):
        with suppress(OSError):  # reported when it is read
            if path != STDIN:
                yield Path(path).stat()
            elif sys.stdin is not None:
                yield os.fstat(sys.stdin.fileno())
