"""`oracle verify`: check saved answers against their concepts. No solver is loaded."""

import argparse
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from oracle.answers.answer import Answer, Status
from oracle.answers.json.values import json_line
from oracle.answers.question import Model
from oracle.base.errors import InputError
from oracle.base.wording import count, printable, shorten
from oracle.batch.workers.tuning import collect_rarely
from oracle.cli.arguments.inputs import (
    INPUT_USAGE,
    STDIN,
    add_input_arguments,
    inputs_of,
    reading_keywords,
)
from oracle.cli.arguments.questions import seconds
from oracle.cli.files.as_saved import SavedReadings, telling_guesses
from oracle.cli.files.findings import CheckStatus, Entry, Finding, findings, paired
from oracle.cli.files.fingerprint import rough_count
from oracle.cli.files.saved_answers import read_answers
from oracle.cli.output import Exit, print_json, say
from oracle.cli.progress import Progress
from oracle.concepts.kinds import Concept, Unreadable
from oracle.report.terminal.verification import Tally, question_text
from oracle.studies.flags import add_choice

DESCRIPTION = """\
Check saved answers in exact arithmetic, with no solver. Name the concepts; a table is read as its answer
records. The summary states the question that was verified, and any claim taken on trust.

examples:
  oracle verify answers.jsonl circuit.pla
  oracle verify answers.jsonl patients.csv
  oracle solve -e 'a ^ b' --json | oracle verify - -e 'a ^ b'

exit status: 0 every proof holds, 1 one is wrong or missing, 2 bad usage or input, 3 out of time"""


_EXITS = {
    CheckStatus.FAILED: Exit.PROOF_FAILED,
    CheckStatus.UNREADABLE: Exit.BAD_INPUT,
    CheckStatus.OUT_OF_TIME: Exit.UNDECIDED,
}
"""The first that applies is the exit status."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = f"oracle verify ANSWERS.jsonl {INPUT_USAGE}"
    parser.add_argument("answers", metavar="ANSWERS.jsonl", help="what solve or separation wrote; - is stdin")
    add_input_arguments(parser)
    add = parser.add_argument
    add_choice(parser, "--model", Model, "as for solve (default: the first answer's)")
    add(
        "--time-limit", type=seconds, default=math.inf, metavar="SECONDS", help="for each check (default: none)"
    )
    add("--json", action="store_true", help="one line of JSON for each check")


def run(args: argparse.Namespace) -> int:
    if not args.files and not args.formulas:
        raise InputError(f"name the concepts too: oracle verify {args.answers} FILE, or -e FORMULA")
    if args.answers == STDIN and STDIN in args.files:
        raise InputError("standard input can be read only once")
    inputs = inputs_of(args, leave_out=[Path(args.answers)])
    collect_rarely(250_000)
    entries = read_answers(args.answers)
    first, model = _read_to_model(entries)
    keywords = reading_keywords(args, args.model or model)
    saved = SavedReadings(chain(first, entries))
    inputs = replace(inputs, keywords=keywords, reader=saved.read, lenient_formulas=True)
    statuses: Counter[CheckStatus] = Counter()
    tally, misfit = Tally(), None
    with Progress(lambda: rough_count(inputs)) as progress:
        pairs = paired(saved, telling_guesses(inputs.concepts()))
        for entry, concept, finding in findings(pairs, args.time_limit):
            status, cause, report = finding
            statuses[status] += 1
            if cause or args.json:
                with progress.hidden():
                    _print_finding(entry, concept, finding, args.json)
            progress.advance(1)
            misfit = misfit or _misfit(entry, concept)
            if entry and entry.answer and status not in _EXITS:
                tally.add(question_text(entry.answer), report)
    if not args.json:
        counts = "; ".join(
            f"{count(statuses[kind], 'answer')} {kind}" for kind in CheckStatus if statuses[kind]
        )
        print(*map(printable, tally.lines(counts)), sep="\n")
    if misfit and args.files and statuses[CheckStatus.FAILED] == statuses.total():
        say(_reading_hint(misfit, args))
    return next((code for status, code in _EXITS.items() if statuses[status]), Exit.OK)


def _misfit(entry: Entry | None, concept: Concept | Unreadable | None) -> Answer | None:
    """The entry's answer, if it is Boolean and has no concept, or one with other variables."""
    if entry is None or not isinstance(answer := entry.answer, Answer) or isinstance(concept, Unreadable):
        return None
    fits = concept is not None and concept.variables == answer.variables
    return None if fits or answer.space.tabular or answer.status is Status.ERROR else answer


def _reading_hint(answer: Answer, args: argparse.Namespace) -> str:
    """Name the flag that is probably missing.

    Unlike a table's, a Boolean answer does not record its reading.
    """
    if bool(re.search(r":cut[0-9]+$", answer.name)) != (args.cuts is not None):
        advice = "add --cuts K, as given to solve" if args.cuts is None else "leave out --cuts"
    else:
        advice = f"give the same {'--format' if args.cuts is None else '--cuts'} as to solve"
    return (
        f"oracle: no answer fits. If these are the right files, they were probably read another way: {advice}"
    )


def _read_to_model(entries: Iterator[Entry]) -> tuple[list[Entry], Model | None]:
    """The entries up to the first that names its model, which an error or a corrupt line does not."""
    taken = []
    for entry in entries:
        taken.append(entry)
        if entry.answer and entry.answer.status is not Status.ERROR:
            return taken, entry.answer.question.model
    return taken, None


def _print_finding(
    entry: Entry | None, concept: Concept | Unreadable | None, finding: Finding, as_json: bool
) -> None:
    name, (status, cause, report) = concept.name if concept else entry and entry.name, finding
    if as_json:
        line = {
            "name": name,
            "line": entry and entry.line,
            "outcome": status.name.lower(),
            "cause": cause or None,
        }
        question = question_text(entry.answer) if entry and entry.answer else None
        print_json(json_line(line | {"question": question} | report._asdict()))
    else:
        place = [f"line {entry.line}"] if entry else []
        print(printable(": ".join([*place, *([shorten(name, 80)] if name else []), cause])), flush=True)
