"""The `oracle` command for tests: in this process where that will do, else as a process of its own."""

import io
import json
import random
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass

from oracle.cli.main import main

COMMAND = [sys.executable, "-m", "oracle"]


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def answers(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def words(self):
        """The output with its wrapping and alignment undone."""
        return " ".join(self.out.split())


def oracle(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as stop:
            code = stop.code
    return Result(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


@contextmanager
def started(*arguments, **keywords):
    """A real process with piped streams, which does not outlive the block."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *map(str, arguments)], **(streams | keywords)) as process:
        try:
            yield process
        finally:
            process.kill()


def write_tables(path, count, variables=4, seed=0):
    """A file of random truth tables in hex."""
    source, points = random.Random(seed), 1 << variables
    path.write_text("".join(f"0x{source.getrandbits(points):0{points // 4}x}\n" for _ in range(count)))
    return path
