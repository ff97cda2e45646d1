"""The `oracle` command: picks a subcommand, and turns every expected failure into a message and a code.

A subcommand is a module of `commands` with a `DESCRIPTION`, `configure(parser)` and `run(args) -> int`, or
else a study. Only the chosen one is imported, so that help is instant and `oracle verify` loads no solver.
"""

import argparse
import difflib
import io
import os
import re
import signal
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from oracle.base.errors import LimitError, OracleError, ProofError
from oracle.base.machine import require_full_package, version
from oracle.base.wording import printable
from oracle.batch.workers.tuning import blas_environment
from oracle.cli.output import Exit, complain, log_shown
from oracle.studies.table import STUDIES

COMMANDS = {
    "solve": "find the least degree, with its proof and its classifier",
    "verify": "check saved answers against their concepts, with no solver",
    "predict": "classify new rows with a saved answer",
    "listing": "write concepts out in full, for the reference checker",
    **STUDIES,
    "export": "write the linear or integer program for another solver",
    "census": "count the Boolean functions of N variables by degree",
    "serve": "run the gRPC service",
}

_EXAMPLES = """\
The least degree of a polynomial that separates a concept, proved both ways.

examples:
  oracle solve -e 'maj(a, b, c)'              can naive Bayes recognise this formula?
  oracle solve patients.csv --target ill      what order of classifier do these rows need?
  oracle solve circuit.pla -o answers.jsonl   save an answer for each output
  oracle verify answers.jsonl circuit.pla     check the saved proofs
  oracle predict answers.jsonl new.csv        classify new rows with a saved answer

commands:
"""

_GRACE = 0.7
"""Seconds that the main thread gets to stop in good order."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, usage: str | None = None) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, max_help_position=30)
        # An abbreviation that works today would break when a flag is added.
        super().__init__(prog, usage, description, formatter_class=formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        self.exit(Exit.BAD_INPUT, f"{self.prog}: error: {printable(message)}\nSee '{self.prog} --help'.\n")

    def refuse(self, argument: str) -> NoReturn:
        flag = argument.partition("=")[0]
        alike = difflib.get_close_matches(flag, self._option_string_actions, 1, 0.75)
        what = f"there is no option {flag}" if flag.startswith("-") else f"{argument!r} was not expected"
        self.error(what + "".join(f"; did you mean {other}?" for other in alike))


def main(arguments: Sequence[str] | None = None) -> int:
    _prepare_streams()
    try:
        code = _dispatch(sys.argv[1:] if arguments is None else list(arguments))
        sys.stdout.flush()
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        _discard_unwritable_output()
        return Exit.CLOSED_PIPE
    except OracleError as error:
        complain(str(error))
        return {ProofError: Exit.PROOF_FAILED, LimitError: Exit.UNDECIDED}.get(type(error), Exit.BAD_INPUT)
    except OSError as error:
        _discard_unwritable_output()
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        return Exit.BAD_INPUT
    except MemoryError:
        complain("memory ran out")
        return Exit.UNDECIDED
    return code


def _dispatch(arguments: list[str]) -> int:
    command = _choose_command(arguments[:1])
    if command in ("export", "serve"):
        require_full_package(f"oracle {command}")
    _limit_blas(arguments)
    module = _load(command)
    parser = _Parser(f"oracle {command}", module.DESCRIPTION)
    module.configure(parser)
    args, unknown = parser.parse_known_intermixed_args(_formulas_attached(arguments[1:]))
    if unknown:
        parser.refuse(unknown[0])
    if command == "serve":  # a service has its own log, and drains before it stops
        return int(module.run(args))
    with prompt_interrupt(), log_shown():
        return int(module.run(args))


def _load(command: str) -> Any:
    if command not in STUDIES:
        return import_module(f"oracle.cli.commands.{command}")
    from oracle.cli.commands.study import StudyCommand

    return StudyCommand(command)


def _formulas_attached(arguments: list[str]) -> list[str]:
    """Joins `-e` to a formula such as `-a+b>=0`, which argparse would take for an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined[-1:] == ["-e"] and re.match(r"-.*[<>=]", argument) and not argument.startswith("--"):
            joined[-1] += argument
        else:
            joined.append(argument)
    return joined


def _choose_command(first: list[str]) -> str:
    listing = "\n".join(f"  {name:11} {summary}" for name, summary in COMMANDS.items())
    parser = _Parser("oracle", _EXAMPLES + listing, usage="oracle COMMAND [--help] ...")
    parser.add_argument("command", nargs="?", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    args = parser.parse_args(first)
    if args.version:
        print(f"oracle {version()}")
        parser.exit()
    if args.command is None:
        parser.exit(Exit.BAD_INPUT, parser.format_help())
    if args.command not in COMMANDS:
        parser.error(f"{args.command!r} is not a command; the commands are {', '.join(COMMANDS)}")
    return str(args.command)


def _limit_blas(arguments: list[str]) -> None:
    """`--jobs N` binds BLAS too, so it is read before the subcommand's imports load NumPy."""
    early = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    early.add_argument("--jobs", nargs="?")
    jobs = early.parse_known_args(arguments)[0].jobs
    if jobs and jobs.isdecimal():
        os.environ.update(blas_environment(int(jobs)))


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _discard_unwritable_output() -> None:
    """If stdout cannot be flushed, point it at nothing, or the interpreter prints an error as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def prompt_interrupt() -> Iterator[None]:
    """Ends the process shortly after SIGINT, if the block has not been left by then.

    Python acts on a signal only between bytecodes, and a solver may run for minutes.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    listener, sender = socket.socketpair()
    sender.setblocking(False)
    left = threading.Event()
    threading.Thread(target=_watch, args=(listener, left), daemon=True).start()
    before = signal.set_wakeup_fd(sender.fileno(), warn_on_full_buffer=False)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # a background job ignores it
        signal.signal(signal.SIGINT, _interrupt_once)
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGINT) is _interrupt_once:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        left.set()
        signal.set_wakeup_fd(before)
        sender.close()


def _interrupt_once(*_: object) -> NoReturn:
    """A second Ctrl-C exits at once. Raised as an exception during shutdown, it would print a traceback."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(Exit.INTERRUPTED))
    raise KeyboardInterrupt


def _watch(listener: socket.socket, left: threading.Event) -> None:
    with listener:
        while signals := listener.recv(64):
            if signal.SIGINT in signals and not left.wait(_GRACE):
                os._exit(Exit.INTERRUPTED)
