"""`oracle verify`: check saved answers against their concepts. No solver is loaded."""

import argparse
import math
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path

from oracle.answer.answer import Answer, Status
from oracle.answer.question import Model
from oracle.check.verify import verify
from oracle.cli.arguments.inputs import STDIN, add_input_arguments, concepts_in, sources
from oracle.cli.arguments.questions import seconds
from oracle.cli.exit_codes import Exit
from oracle.cli.files.fingerprint import rough_count
from oracle.cli.files.pairing import Entry, paired
from oracle.cli.files.saved_answers import read_answers
from oracle.cli.output import print_json
from oracle.cli.progress import Progress
from oracle.cli.terminal import say
from oracle.concept.kinds import Concept, Unreadable
from oracle.concept.table import Table
from oracle.errors import InputError, LimitError, ProofError
from oracle.formats.wording import count, printable, shorten
from oracle.wire.json.values import json_line

_EXAMPLES = """\
Check saved answers in exact arithmetic, with no solver. Name the concepts, and say how to read them,
as you did for oracle solve.

examples:
  oracle verify answers.jsonl circuit.pla
  oracle verify answers.jsonl patients.csv --target ill --ignore id
  oracle solve -e 'a ^ b' --json | oracle verify - -e 'a ^ b'

exit status: 0 every proof holds, 1 one is wrong or missing, 2 bad usage or input, 3 out of time"""


class Outcome(StrEnum):
    VERIFIED = "verified"
    BOUNDS_VERIFIED = "undecided, with its bounds verified"
    FAILED = "failed"
    UNREADABLE = "unreadable"
    OUT_OF_TIME = "not checked in time"


_EXITS = {
    Outcome.FAILED: Exit.PROOF_FAILED,
    Outcome.UNREADABLE: Exit.BAD_INPUT,
    Outcome.OUT_OF_TIME: Exit.UNDECIDED,
}
"""The first that applies is the exit status."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "oracle verify ANSWERS.jsonl [FILE ... | -] [-e FORMULA] ... [options]"
    parser.description = _EXAMPLES
    parser.add_argument("answers", metavar="ANSWERS.jsonl", help="what oracle solve --json wrote; - is stdin")
    add_input_arguments(parser)
    add = parser.add_argument
    add("--model", choices=[model.value for model in Model], help="as for solve (default: the first answer's)")
    add(
        "--time-limit", type=seconds, default=math.inf, metavar="SECONDS", help="for each check (default: none)"
    )
    add("--json", action="store_true", help="one line of JSON for each check")


def run(args: argparse.Namespace) -> int:
    if not args.files and not args.formulas:
        raise InputError(f"name the concepts too: oracle verify {args.answers} FILE, or -e FORMULA")
    if args.answers == STDIN and STDIN in args.files:
        raise InputError("standard input can be read only once")
    found = sources(args, leave_out=[Path(args.answers)])
    entries = read_answers(args.answers)
    first, model = _read_to_model(entries)
    args.model = args.model or model  # it decides how columns are read
    outcomes: Counter[Outcome] = Counter()
    table_failed = False
    with Progress(lambda: rough_count(found, args)) as progress:
        for entry, concept in paired(chain(first, entries), concepts_in(found, args)):
            outcome, cause = _check(entry, concept, args.time_limit)
            outcomes[outcome] += 1
            if cause or args.json:
                with progress.hidden():
                    _print_finding(entry, concept, outcome, cause, args.json)
            progress.advance(1)
            if entry and isinstance(entry.answer, Answer):
                table_failed |= outcome is Outcome.FAILED and isinstance(concept, Table)
    if not args.json:
        print("; ".join(f"{count(outcomes[kind], 'answer')} {kind}" for kind in Outcome if outcomes[kind]))
    if table_failed:
        say("oracle: a table must be read as it was solved, with the same --target, --positive and the like")
    return next((code for outcome, code in _EXITS.items() if outcomes[outcome]), Exit.OK)


def _read_to_model(entries: Iterator[Entry]) -> tuple[list[Entry], Model | None]:
    """The entries up to the first that names its model, which an error or a corrupt line does not."""
    taken = []
    for entry in entries:
        taken.append(entry)
        if isinstance(entry.answer, Answer) and entry.answer.status is not Status.ERROR:
            return taken, entry.answer.question.model
    return taken, None


def _check(entry: Entry | None, concept: Concept | Unreadable | None, time_limit: float) -> tuple[Outcome, str]:
    if isinstance(concept, Unreadable):
        return Outcome.UNREADABLE, concept.message
    if entry is None:
        return Outcome.FAILED, "the answer is missing"
    if isinstance(entry.answer, InputError):
        return Outcome.FAILED, f"the answer is corrupt: {entry.answer}"
    if concept is None:
        return Outcome.FAILED, "the answer is surplus: it is a duplicate, or no concept has its name"
    try:
        verify(entry.answer, concept, time_limit=time_limit)
    except (ProofError, InputError) as fault:
        return Outcome.FAILED, str(fault)
    except LimitError as limit:
        return Outcome.OUT_OF_TIME, str(limit)
    return Outcome.BOUNDS_VERIFIED if entry.answer.status is Status.UNDECIDED else Outcome.VERIFIED, ""


def _print_finding(
    entry: Entry | None, concept: Concept | Unreadable | None, outcome: Outcome, cause: str, as_json: bool
) -> None:
    name = concept.name if concept else entry and entry.name
    if as_json:
        line = entry and entry.line
        finding = {"name": name, "line": line, "outcome": outcome.name.lower(), "cause": cause or None}
        print_json(json_line(finding))
    else:
        place = [f"line {entry.line}"] if entry else []
        print(printable(": ".join([*place, *([shorten(name, 80)] if name else []), cause])), flush=True)
