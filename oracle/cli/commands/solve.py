"""`oracle solve`: answers for people, as JSON Lines, or saved by a job that can be resumed."""

import argparse
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from oracle.answers.answer import Status
from oracle.answers.question import Detail, Minimise
from oracle.base.errors import InputError
from oracle.batch.job import IfExists, Job, journal_path, retry_path, run_job
from oracle.batch.pipeline import run_batch
from oracle.batch.pool import Pool
from oracle.cli.arguments.inputs import (
    INPUT_USAGE,
    Inputs,
    add_input_arguments,
    inputs_of,
    reading_flags,
    with_regression_terms,
)
from oracle.cli.arguments.questions import add_question_arguments, options_of
from oracle.cli.arguments.running import add_running_arguments, check_running_arguments, open_pool
from oracle.cli.files.as_saved import continued
from oracle.cli.files.fingerprint import fingerprint, rough_count
from oracle.cli.files.overwriting import check_not_inputs
from oracle.cli.follow_up import followed_up
from oracle.cli.models import Models
from oracle.cli.output import complain, exit_for, say, screen_for, write_bytes
from oracle.cli.progress import Progress
from oracle.migrations.jobs import RULES
from oracle.report.lines import JSON_LINES, Item, Lines, Saved, Tally
from oracle.report.spreadsheet import CSV
from oracle.report.terminal.answer import Reports
from oracle.report.terminal.summary import Columns, closing_summary, errors_sections, render_rows
from oracle.studies.flags import add_choice

DESCRIPTION = """\
Find the least degree k that separates each concept, with a proof and a classifier.

examples:
  oracle solve -e 'a ^ b' -e 'atleast(3, x1..x7)'
  oracle solve patients.csv --target ill --ignore id
  oracle solve survey.csv --conflicts majority --json
  oracle solve flowers.csv --model gaussian
  oracle solve -e '4*a + 4*b + 2*c + d >= 7' --minimise weights
  oracle solve tables/ --detail degree -o degrees.csv --resume

exit status: 0 all settled, 2 bad usage or input, 3 something undecided"""

_MOST_REPORTS = 3
_MOST_COMPLAINTS = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"oracle solve {INPUT_USAGE}"
    add_input_arguments(parser)
    output = parser.add_argument_group("output")
    add = output.add_argument
    add("--json", action="store_true", help="one line of JSON for each concept")
    add_choice(
        output,
        "--detail",
        Detail,
        "k alone, its proof too, or also the classifier (default); k is always proved",
        Detail.FULL,
    )
    add("--each", action="store_true", help=f"a full report on each concept, even of more than {_MOST_REPORTS}")
    add("--paper-form", action="store_true", help="also report the polynomial as the paper's Σ a·x ≤ b")
    add_question_arguments(parser)
    add_running_arguments(parser, "save the answers: as CSV if OUT ends in .csv, else as JSON Lines")


def run(args: argparse.Namespace) -> int:
    check_running_arguments(args)
    options_of(args, Detail.FULL)  # a contradiction is reported before anything is read
    out = args.output
    # In a folder of inputs, OUT is passed over only if its journal shows that an earlier run wrote it.
    inputs = inputs_of(args, leave_out=_job_files(out) if out and journal_path(out).exists() else ())
    inputs = with_regression_terms(args, inputs)
    with open_pool(args) as pool:
        tally = (_show if out is None else _save)(args, inputs, pool)
    return exit_for({status for status, _ in tally})


def _show(args: argparse.Namespace, inputs: Inputs, pool: Pool) -> Tally:
    started, detail = time.monotonic(), Detail(args.detail)
    models = Models(inputs)
    items: Iterator[Item] = models.watch(inputs.concepts())
    if args.json:
        lines = run_batch(items, options_of(args, detail), JSON_LINES.render, pool)
        return _follow(lines, inputs, pool, write_bytes)
    screen = screen_for(sys.stdout)
    first = list(islice(items, 0 if args.each or args.paper_form else _MOST_REPORTS + 1))
    items = chain(first, items)
    if len(first) <= _MOST_REPORTS:
        paths = tuple((source.name, source.path) for source in inputs.sources)
        reports = Reports(screen, args.paper_form, paths=paths, reading=reading_flags(args))
        options = options_of(args, detail)
        if args.conflicts is None:
            return _follow(followed_up(items, options, reports, pool), inputs, pool, _print)
        return _follow(run_batch(items, options, reports, pool), inputs, pool, _print)
    columns = Columns(
        shutil.get_terminal_size().columns if sys.stdout.isatty() else None, polynomials=detail != Detail.DEGREE
    )
    rows = run_batch(items, options_of(args, _without_classifier(detail)), render_rows, pool)
    rules: list[Saved] = []
    tally = _follow(rows, inputs, pool, lambda text: _print(columns.align(text)), rules)
    seconds, shares = time.monotonic() - started, args.minimise != Minimise.ERRORS
    print(f"\n{closing_summary(tally, seconds, screen, models.sections(rules), shares)}")
    print("  Add --each for a full report on each.")
    return tally


def _save(args: argparse.Namespace, inputs: Inputs, pool: Pool) -> Tally:
    started, detail = time.monotonic(), Detail(args.detail)
    _check_paths(args.output, inputs)
    as_csv = args.output.suffix.lower() == ".csv" and not args.json
    layout = CSV if as_csv else JSON_LINES
    rules: int | None = RULES
    if args.if_exists is IfExists.RESUME:
        inputs, rules = continued(inputs, args.output, layout)
    job = Job(
        args.output,
        layout,
        options_of(args, _without_classifier(detail) if as_csv else detail),
        fingerprint(inputs, rules),
        piped=any(source.is_piped for source in inputs.sources),
    )
    models = Models(inputs)
    chunks = run_job(job, models.watch(inputs.concepts()), pool, args.if_exists)
    try:
        tally = _follow(chunks, inputs, pool, lambda _: None)
    except KeyboardInterrupt:
        say(f"oracle: interrupted; --resume will continue {args.output}")
        raise
    more = models.sections(job.layout.saved(job.output), job.layout.spell)
    if erring := args.minimise == Minimise.ERRORS:
        more = [*errors_sections(job.layout.saved(job.output)), *more]
    seconds = time.monotonic() - started
    print(closing_summary(tally, seconds, screen_for(sys.stderr), more, shares=not erring), file=sys.stderr)
    retry = " To try the undecided again, add --resume and a higher --time-limit or --memory-limit."
    say(f"  Saved in {args.output}.{retry * ((Status.UNDECIDED, None) in tally)}")
    return tally


def _job_files(output: Path) -> list[Path]:
    return [output, journal_path(output), retry_path(output)]


def _check_paths(output: Path, inputs: Inputs) -> None:
    """Refuse two mistakes that would destroy a file: an input as the output, and inputs that do not exist."""
    check_not_inputs(_job_files(output), inputs)
    absent = (not source.is_piped and not Path(source.path).exists() for source in inputs.sources)
    if inputs.sources and not inputs.formulas and all(absent):
        raise InputError("there is no such file", str(Path(inputs.sources[0].path)))


def _follow(
    chunks: Generator[Lines, None, None],
    inputs: Inputs,
    pool: Pool,
    write: Callable[[bytes], object],
    rules: list[Saved] | None = None,
) -> Tally:
    """Write each chunk as it comes, and report the first few errors on stderr. `rules` gets each chunk's."""
    tally: Tally = Counter()
    errors = 0
    with Progress(lambda: rough_count(inputs), pool.progress) as progress, closing(chunks):
        for lines in chunks:
            with progress.hidden():
                write(lines.text)
                for message in lines.errors[: max(0, _MOST_COMPLAINTS - errors)]:
                    complain(message)
            errors += len(lines.errors)
            tally += lines.tally
            if rules is not None:
                rules += lines.rules
            progress.advance(lines.tally.total())
    if errors > _MOST_COMPLAINTS:
        complain(f"and {errors - _MOST_COMPLAINTS:,} more")
    return tally


def _print(text: bytes) -> None:
    print(text.decode(), end="", flush=True)


def _without_classifier(detail: Detail) -> Detail:
    return Detail.PROOF if detail is Detail.FULL else detail
