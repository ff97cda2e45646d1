"""`oracle census`: the Boolean functions of N variables, counted by degree."""

import argparse
from contextlib import closing

import numpy as np

from oracle.answers.json.answer import FORMAT
from oracle.answers.json.values import json_line
from oracle.answers.question import Detail, Options
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.base.wording import count
from oracle.batch.census import (
    CONFIDENCE,
    Counts,
    NpnClasses,
    RandomFunctions,
    degrees_of,
    render_degrees,
)
from oracle.batch.job import Job, run_job
from oracle.batch.pipeline import run_batch
from oracle.batch.pool import Pool
from oracle.cli.arguments.questions import add_limit_arguments, limits_of
from oracle.cli.arguments.running import (
    add_running_arguments,
    check_running_arguments,
    open_pool,
    positive_integer,
)
from oracle.cli.output import Exit, print_json, say
from oracle.cli.progress import Progress
from oracle.report.lines import JSON_LINES
from oracle.report.spreadsheet import CSV
from oracle.report.terminal.layout import TextTable, table_lines

DESCRIPTION = """\
Count the Boolean functions of N variables, and their NPN classes, by degree. Every class is proved.

examples:
  oracle census 4
  oracle census 5 -o classes.jsonl --resume
  oracle census 8 --sample 10000"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "oracle census N [options]"
    add = parser.add_argument
    add("variables", type=int, metavar="N", help="the number of variables: up to 5, or up to 24 with --sample")
    add("--sample", type=positive_integer, metavar="SIZE", help="estimate the shares from random functions")
    add("--seed", type=int, default=0, help="chooses the sample (default: 0)")
    add("--json", action="store_true", help="the counts as one line of JSON")
    add_limit_arguments(parser)
    add_running_arguments(parser, "save each class's degree (JSON Lines, or .csv), so that it can resume")


def run(args: argparse.Namespace) -> int:
    check_running_arguments(args)
    n = args.variables
    if n < 0:
        raise InputError(f"the number of variables cannot be {n}")
    population = NpnClasses(n) if args.sample is None else RandomFunctions(n, args.sample, args.seed)
    with open_pool(args) as pool, Progress(lambda: len(population)) as progress:
        degrees = _degrees(population, pool, progress, args)
    counts = population.counts(degrees)
    if args.json:
        print_json(_as_json(counts, args))
    else:
        print(_as_text(counts, n))
    if counts.undecided:
        say(f"oracle: {count(counts.undecided, 'function')} undecided; a higher --time-limit may settle more")
    return Exit.UNDECIDED if counts.undecided else Exit.OK


def _degrees(
    population: NpnClasses | RandomFunctions, pool: Pool, progress: Progress, args: argparse.Namespace
) -> Ints:
    """The degree of each function, or −1 if it has none. With -o they are read back from the file."""
    options = Options(detail=Detail.DEGREE, **limits_of(args))
    if args.output is None:
        parts = []
        with closing(run_batch(population, options, render_degrees, pool)) as batches:
            for degrees in batches:
                parts.append(degrees)
                progress.advance(len(degrees))
        return np.concatenate(parts)
    inputs = {"the census's N": args.variables, "--sample": args.sample, "--seed": args.seed}
    job = Job(args.output, CSV if args.output.suffix.lower() == ".csv" else JSON_LINES, options, inputs)
    with closing(run_job(job, population, pool, args.if_exists)) as chunks:
        for lines in chunks:
            progress.advance(lines.tally.total())
    return degrees_of(job.layout.saved(job.output))


def _as_json(counts: Counts, args: argparse.Namespace) -> str:
    data = {
        "format": FORMAT,
        "variables": args.variables,
        "functions": counts.functions,
        "classes": counts.classes,
        "undecided": counts.undecided,
    }
    if counts.classes is None:
        shares = [hits / counts.total for hits in counts.functions]
        data |= {"sample": args.sample, "seed": args.seed, "shares": shares}
        data |= {"confidence": CONFIDENCE, "intervals": counts.intervals()}
    return json_line(data)


def _as_text(counts: Counts, n: int) -> str:
    if counts.classes is None:
        title = f"A random sample of {count(counts.total, 'function')} of {count(n, 'variable')}"
        heading, last = f"{CONFIDENCE:.0%} interval", [f"{a:.3%} to {b:.3%}" for a, b in counts.intervals()]
    else:
        title = f"The {counts.total:,} functions of {count(n, 'variable')}"
        heading, last = "NPN classes", [f"{classes:,}" for classes in counts.classes]
    rows = [
        [str(degree), f"{hits:,}", f"{hits / counts.total:.3%}", text]
        for degree, (hits, text) in enumerate(zip(counts.functions, last, strict=True))
    ]
    return "\n  ".join([title, *table_lines(TextTable(["degree", "functions", "share", heading], rows))])
