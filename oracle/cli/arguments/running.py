"""Where a batch runs and where it is saved: the arguments that `solve` and `census` share."""

import argparse
from pathlib import Path

from oracle.base.errors import InputError
from oracle.base.machine import usable_cores
from oracle.batch.job import IfExists
from oracle.batch.pool import Pool
from oracle.batch.workers.tuning import collect_rarely
from oracle.cli.arguments.connection import add_server_arguments, connect


def add_running_arguments(parser: argparse.ArgumentParser, output_help: str) -> None:
    saving = parser.add_argument_group("saving")
    saving.add_argument("-o", "--output", type=Path, metavar="OUT", help=output_help)
    choice = saving.add_mutually_exclusive_group()
    for flag, mode, text in (
        ("--resume", IfExists.RESUME, "continue OUT; with a higher limit, try its undecided again"),
        ("--overwrite", IfExists.OVERWRITE, "replace OUT"),
    ):
        choice.add_argument(flag, dest="if_exists", action="store_const", const=mode, help=text)
    parser.set_defaults(if_exists=IfExists.REFUSE)
    where = parser.add_argument_group("running")
    where.add_argument("--jobs", type=positive_integer, metavar="N", help="local cores to use (default: all)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on a Dask cluster, such as tcp://host:8786")
    add_server_arguments(parser)


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1, not {text!r}")
    return int(text)


def check_running_arguments(args: argparse.Namespace) -> None:
    if args.if_exists is not IfExists.REFUSE and args.output is None:
        raise InputError(f"--{args.if_exists.value} needs -o OUT")
    if args.scheduler and args.server:
        raise InputError("give --server or --scheduler, not both")
    if args.output is not None and (args.output.name in ("", "-") or args.output.suffix in (".gz", ".xlsx")):
        raise InputError("-o needs the name of a plain .jsonl or .csv file; --json alone writes to stdout")


def open_pool(args: argparse.Namespace) -> Pool:
    collect_rarely()
    if args.scheduler:
        from oracle.batch.cluster import DaskPool

        return DaskPool(args.scheduler)
    if (client := connect(args)) is not None:
        from oracle.batch.remote import ServicePool

        return ServicePool(client)
    from oracle.batch.local import LocalPool

    return LocalPool(args.jobs or usable_cores())
