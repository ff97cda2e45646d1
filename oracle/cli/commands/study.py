"""The command of any study. A bad concept gets its own error, and the rest go on."""

import argparse
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any

from oracle.answers.answer import Answer, Status
from oracle.answers.json.answer import to_json
from oracle.base.errors import InputError
from oracle.base.wording import shorten
from oracle.cli.arguments.connection import add_server_arguments, connect
from oracle.cli.arguments.inputs import INPUT_USAGE, add_input_arguments, inputs_of, reading_flags
from oracle.cli.arguments.questions import add_limit_arguments, limits_of
from oracle.cli.arguments.running import positive_integer
from oracle.cli.files.overwriting import check_output_file
from oracle.cli.output import complain, exit_for, print_json, say, screen_for, write_bytes
from oracle.concepts.kinds import Concept, Unreadable
from oracle.report.terminal.answer import Reports
from oracle.studies.table import command_named, study_named


class StudyCommand:
    """Stands in for a subcommand's module: it has `DESCRIPTION`, `configure` and `run`."""

    def __init__(self, name: str) -> None:
        self._name, self._study, self._command = name, study_named(name), command_named(name)
        self.DESCRIPTION = self._command.description
        self._statuses: set[str] = set()
        self._gap = ""

    def configure(self, parser: argparse.ArgumentParser) -> None:
        command = self._command
        usage = "[FILE ... | -] [options]" if command.tables_only else INPUT_USAGE
        parser.usage = f"oracle {self._name} {usage}"
        parser.set_defaults(html=None, overwrite=False, csv=None, jobs=None)
        add_input_arguments(parser)
        command.add_flags(parser)
        output = parser.add_argument_group("output")
        add = output.add_mutually_exclusive_group().add_argument
        add("--json", action="store_true", help="one line of JSON for each concept")
        for flag, text in command.csv_flags.items():
            add(f"--{flag}", dest="csv", action="store_const", const=flag, help=text)
        if command.page is not None:
            add = output.add_argument
            add(
                "--html",
                type=Path,
                metavar="FILE",
                help="write one self-contained web page instead of the report",
            )
            add("--overwrite", action="store_true", help="replace that page if it exists")
        if command.threaded:
            parser.add_argument(
                "--jobs", type=positive_integer, metavar="N", help="local cores to use (default: all)"
            )
        add_limit_arguments(parser)
        add_server_arguments(parser)

    def run(self, args: argparse.Namespace) -> int:
        command = self._command
        if args.overwrite and args.html is None:
            raise InputError("--overwrite needs --html FILE")
        if command.tables_only and args.formulas and not args.files:
            raise InputError(f"{self._name} takes a table, not a formula: name a file in place of -e")
        if command.tables_only and not args.files:
            raise InputError("no table is given: name a file, or - for standard input")
        keywords = {**command.keywords(args), **limits_of(args)}
        self._study.options(**keywords)  # a bad option is reported once, before anything is read
        inputs = inputs_of(args)
        inputs.keywords.update(command.reading)  # type: ignore[typeddict-item]
        if args.html is not None:
            check_output_file(args.html, inputs, args.overwrite)
        items = _only_one(inputs.concepts()) if args.csv else inputs.concepts()
        with _client_or_workers(args) as runner:

            def ask(concept: Concept) -> Any:
                options = self._study.options(**keywords, **command.keywords_for(args, concept))
                return runner.run_study(self._study, concept, options)

            paths = tuple((source.name, source.path) for source in inputs.sources)
            reports = Reports(screen_for(sys.stdout), paths=paths, reading=reading_flags(args))
            results = self._printed(items, ask, args, reports)
            if command.page is None or args.html is None:
                deque(results, maxlen=0)
            else:
                page = command.page(results)
                if self._statuses - {Status.ERROR}:  # a mistyped input must not cost a page
                    _save(args.html, page, args.overwrite)
        return exit_for(self._statuses)

    def _printed(
        self,
        items: Iterable[Concept | Unreadable],
        ask: Callable[[Concept], Any],
        args: argparse.Namespace,
        reports: Reports,
    ) -> Iterator[tuple[Any, Concept | Unreadable]]:
        """Yield each result with its concept, once it has been printed and its status noted."""
        for item in items:
            if not isinstance(item, Unreadable):
                try:
                    self._print(result := ask(item), item, args, reports)
                except InputError as fault:
                    item = Unreadable(item.name, _naming(item.name, str(fault)))
            if isinstance(item, Unreadable):
                complain(item.message)
                error, failed = Answer.error(item.name, item.message), self._command.failed
                result = failed(error) if failed else error
                if args.json:
                    print_json(self._command.to_json(result) if failed else to_json(error))
            self._statuses.add(result.status)
            yield result, item

    def _print(self, result: Any, concept: Concept, args: argparse.Namespace, reports: Reports) -> None:
        if args.json:
            print_json(self._command.to_json(result))
        elif args.csv:
            write_bytes(self._command.to_csv(result, args.csv).encode())
        elif args.html is None:
            print(
                self._gap + reports.screen.text(self._command.report(result, concept, reports)),
                end="",
                flush=True,
            )
            self._gap = "\n\n"


def _client_or_workers(args: argparse.Namespace) -> AbstractContextManager[Any]:
    """Return what runs the study: a client with --server, else a local worker. Both have `run_study`."""
    if (client := connect(args)) is not None:
        return client
    from oracle.batch.studies import LocalStudies

    return LocalStudies(args.jobs)


def _only_one(items: Iterable[Concept | Unreadable]) -> Iterable[Concept | Unreadable]:
    if len(first := list(islice(items, 2))) > 1:
        raise InputError("a CSV file holds the examples of one concept, and there are several; use --json")
    return first


def _save(path: Path, page: str, overwrite: bool) -> None:
    with path.open("w" if overwrite else "x", encoding="utf-8") as file:
        file.write(page)
    say(f"Saved in {path}.")


def _naming(name: str, message: str) -> str:
    """The message, opened by the concept's name unless it has that already."""
    return message if message.startswith((f"{name}:", f"{name},")) else f"{shorten(name, 80)}: {message}"
