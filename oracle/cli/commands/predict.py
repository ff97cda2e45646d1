"""`oracle predict`: classify new rows with a saved answer. No solver is loaded."""

import argparse
import sys
from collections.abc import Iterable

from oracle.answers.answer import Answer
from oracle.answers.json.prediction import prediction_lines, tally_line, why_line
from oracle.answers.predicting.predict import NO_CLASSIFIER, PredictKeywords, PredictOptions, predict_blocks
from oracle.answers.predicting.predictions import Predictions, Tally, Unseen
from oracle.base.errors import InputError
from oracle.base.wording import listing, quote
from oracle.batch.workers.tuning import collect_rarely
from oracle.cli.arguments.inputs import STDIN
from oracle.cli.files.saved_answers import read_answers
from oracle.cli.output import Exit, print_json, print_sections, say, screen_for, write_bytes
from oracle.cli.progress import Progress
from oracle.concepts.formats.new_rows import ROW_FORMATS
from oracle.concepts.reading import DecimalMark
from oracle.report import predictions as report
from oracle.studies.fit.result import Fit
from oracle.studies.flags import add_choice, column_list

DESCRIPTION = """\
Classify new rows with a saved answer or fit: a class and probabilities for each row. Columns are matched
by name. If the rows have the target too, accuracy and a confusion table follow.

examples:
  oracle solve patients.csv --target ill -o model.jsonl
  oracle predict model.jsonl new.csv
  oracle predict model.jsonl new.csv --csv --keep id > classes.csv
  oracle predict model.jsonl held-out.csv --summary
  oracle predict model.jsonl new.csv --why 7

exit status: 0 every row is classified, 2 some row is not, or bad usage or input"""

_NAMES_SHOWN = 8


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "oracle predict ANSWERS.jsonl FILE [options]"
    add = parser.add_argument
    add("answers", metavar="ANSWERS.jsonl", help="what oracle solve or oracle fit wrote as JSON; - is stdin")
    add("file", metavar="FILE", help="the rows to classify; - is stdin")
    add("--answer", metavar="NAME", help="which of several answers to use: its name, or its line")
    add_choice(
        parser,
        "--unseen",
        Unseen,
        "for an unseen level: an error (default), or average over the levels",
        Unseen.ERROR,
    )
    add = parser.add_argument_group(
        "reading the rows (COL is a column's name, or its number from 1)"
    ).add_argument
    add("--format", choices=ROW_FORMATS, metavar="NAME", help=f"{', '.join(ROW_FORMATS)} (default: detected)")
    add("--target", metavar="COL", help="the column of true labels (default: the one named as when solving)")
    add("--no-target", dest="target", action="store_const", const="", help="pass over any true labels")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    add("--decimal", choices=list(map(str, DecimalMark)), metavar="MARK", help="point or comma, as for solve")
    add("--sheet", metavar="NAME", help="the sheet of a workbook: its name, or its number from 1")
    output = parser.add_argument_group("output")
    form, extent = output.add_mutually_exclusive_group(), output.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="a line of JSON for each row")
    form.add_argument("--csv", action="store_true", help="CSV, safe to open in a spreadsheet")
    output.add_argument(
        "--keep", type=column_list, action="extend", metavar="COL,COL", help="columns to copy, such as an id"
    )
    extent.add_argument("--summary", action="store_true", help="only the counts, accuracy and confusion table")
    extent.add_argument(
        "--why", type=int, metavar="LINE", help="only the terms that decided the row on this line"
    )


def run(args: argparse.Namespace) -> int:
    if args.answers == STDIN == args.file:
        raise InputError("standard input can be read only once")
    if args.csv and (args.summary or args.why is not None):
        raise InputError("--csv writes every row; with --summary or --why use --json")
    options = PredictOptions(**{name: getattr(args, name) for name in PredictKeywords.__annotations__})
    answer = _chosen_answer(args.answers, args.answer)
    if isinstance(answer, Answer) and answer.polynomial is not None and answer.classifier is None:
        say(f"oracle: warning: {NO_CLASSIFIER}")
    blocks = predict_blocks(answer, args.file, options)
    if args.why is not None:
        why = next(block.why for block in blocks if block.why is not None)
        if args.json:
            print_json(why_line(why, answer.classes))
        else:
            print_sections([report.why_section(why, answer.classes)])
        return Exit.OK
    tally = _write_rows(blocks, args)
    _write_summary(tally, answer, args)
    return Exit.BAD_INPUT if tally.errors else Exit.OK


def _chosen_answer(path: str, wanted: str | None) -> Answer | Fit:
    """A name is tried before a line's number."""
    names, fallback = [], None
    for entry in read_answers(path):
        if wanted is not None and entry.name == wanted:
            names, fallback = [wanted], entry
            break
        if wanted is None or wanted == str(entry.line):
            fallback = entry
        names.append(entry.name or f"line {entry.line}")
        if wanted is None and len(names) > _NAMES_SHOWN:
            names[-1] = "…"
            break
    if not names:
        raise InputError("it holds no answers", path)
    if wanted is None and len(names) > 1:
        raise InputError(f"it holds several answers; choose one with --answer: {listing(names, 9)}", path)
    if fallback is None:
        raise InputError(f"no answer is called {quote(str(wanted))}; there are {listing(names)}", path)
    if fallback.fit is not None:
        return fallback.fit
    if fallback.answer is None:
        raise InputError(f"the answer is corrupt: {fallback.fault}", path, fallback.line)
    if not isinstance(fallback.answer, Answer):
        raise InputError("a diagnosis of separation has no classifier; save an answer with oracle solve", path)
    return fallback.answer


def _write_rows(blocks: Iterable[Predictions], args: argparse.Namespace) -> Tally:
    tally = Tally()
    collect_rarely()
    with Progress(lambda: None) as progress:
        for number, block in enumerate(blocks):
            if not args.summary:
                with progress.hidden():
                    _write_block(block, args, first=number == 0)
            elif block.errors and not tally.errors:
                line, cause = next(iter(block.errors.items()))
                say(f"oracle: the first row that cannot be classified is on line {line}: {cause}")
            tally += block.tally
            progress.advance(len(block))
    return tally


def _write_block(block: Predictions, args: argparse.Namespace, first: bool) -> None:
    if args.json:
        write_bytes(prediction_lines(block).encode())
    elif args.csv:
        write_bytes((report.csv_header(block) * first + report.csv_rows(block)).encode())
    else:
        print(report.table_header(block) * first + report.table_rows(block), end="", flush=True)


def _write_summary(tally: Tally, answer: Answer | Fit, args: argparse.Namespace) -> None:
    """Beside rows that are meant for a program it goes to stderr, and only if it has something to add."""
    section = report.summary_section(tally, answer.classes)
    if args.summary and args.json:
        print_json(tally_line(tally, answer.classes))
    elif not (args.json or args.csv):
        print("\n" * (not args.summary), end="")
        print_sections([section])
    elif tally.confusion or tally.errors:
        print(screen_for(sys.stderr).text([section]), end="", file=sys.stderr)
