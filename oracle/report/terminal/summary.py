"""Many answers for people: a row for each, and the closing count by degree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from oracle.answers.answer import Answer, Status
from oracle.base.wording import amount, count, printable, shorten
from oracle.concepts.kinds import regulators_of
from oracle.report.lines import Item, Lines, Saved, Tally
from oracle.report.phrases import bounds_text, examples_text, headline, set_aside_text
from oracle.report.terminal.answer import objective_text
from oracle.report.terminal.layout import Screen, Section, TextTable, display_width, pad
from oracle.report.terminal.polynomial import one_line

_MOST_TERMS = 12
_MOST_ERRING = 10
_MOST_WRONG = 20
_WIDEST_NAME = 48
_NAME_SLACK = 3  # later names tend to end in larger numbers


def render_rows(items: Sequence[Item], answers: Sequence[Answer]) -> Lines:
    """A row for each answer, with tabs between its cells.

    `Columns` aligns them later, since a worker cannot know how wide earlier names were.
    """
    pairs = list(zip(answers, map(regulators_of, items), strict=True))
    lines = Lines.of(["\t".join(map(printable, _cells(*pair))) for pair in pairs], answers)
    rules = (Saved(each.name, each.status, each.degree) for each, regulators in pairs if regulators)
    return replace(lines, rules=tuple(rules))


def _cells(answer: Answer, regulators: str | None) -> list[str]:
    if answer.status is Status.ERROR:
        return [answer.name, "", "", f"error: {answer.message}"]
    if answer.status is Status.UNDECIDED:
        k, remark = "?", f"undecided, {bounds_text(answer)}: {answer.reason}"
    elif answer.status is Status.INSEPARABLE:
        k, remark = "–", headline(answer) + "; see --conflicts majority" * bool(answer.conflicts)
    else:
        k, remark = str(answer.degree), one_line(answer, _MOST_TERMS)
        if answer.objective is not None:
            remark = f"{remark}  ({objective_text(answer, answer.objective)})".lstrip()
        if answer.rung is not None:
            remark = f"{answer.rung.replace('_', ' ')}  {remark}"
    if answer.set_aside and answer.status is not Status.INSEPARABLE:  # there the headline says it
        remark = f"{remark}  ({set_aside_text(answer)})".lstrip()
    if regulators:
        remark = f"{remark}  [{regulators}]".lstrip()
    return [answer.name, str(len(answer.variables)), k, remark]


class Columns:
    """Aligns rows as they stream by. On a terminal, a row is cut to `width`. Rows may lack `polynomials`."""

    def __init__(self, width: int | None, polynomials: bool) -> None:
        last = "polynomial, or why there is none" if polynomials else "remarks"
        self._header = f"concept\tvariables\tk\t{last}\n"
        self._width = width
        self._name_width = 0

    def align(self, text: bytes) -> bytes:
        rows = [
            line.split("\t") for line in (self._header * (not self._name_width) + text.decode()).splitlines()
        ]
        widest = max(display_width(row[0]) for row in rows)
        if widest > self._name_width:
            self._name_width = min(widest + _NAME_SLACK, _WIDEST_NAME)
        lines = (
            f"{pad(name, self._name_width, True)} {n:>9}  {k:>2}  {remark}".rstrip()
            for name, n, k, remark in rows
        )
        return "".join(f"{shorten(line, self._width) if self._width else line}\n" for line in lines).encode()


def closing_summary(
    tally: Tally, seconds: float, screen: Screen, more: Sequence[Section] = (), shares: bool = True
) -> str:
    """Sum up a batch. Leave out its `shares` of the concepts where they could be taken for an accuracy."""
    total = tally.total()
    rows = [
        [status if degree is None else f"degree {degree}", f"{tally[status, degree]:,}"]
        + [f"{tally[status, degree] / total:.1%}"] * (shares and total > 1)
        for status, degree in _outcomes(tally)
    ]
    section = Section(f"{count(total, 'concept')} in {seconds:,.1f} s", [TextTable([], rows, left=1)])
    return screen.text([section, *more]).removesuffix("\n")


def model_sections(
    models: Sequence[tuple[str, Tally]],
    by_inputs: Sequence[tuple[int, Tally]],
    copies: Sequence[tuple[str, str]],
) -> list[Section]:
    """The rules of networks, counted. `copies` pairs each model that is left out with the one it repeats."""
    whole: Tally = sum((tally for _, tally in models), Counter())
    outcomes = _outcomes(whole)
    titles = ["rules", *(status if degree is None else f"k = {degree}" for status, degree in outcomes)]

    def table(title: str, tallies: Sequence[tuple[object, Tally]]) -> TextTable:
        counts = ((label, [tally.total(), *(tally[each] for each in outcomes)]) for label, tally in tallies)
        return TextTable([title, *titles], [[str(label), *map(amount, row)] for label, row in counts], left=1)

    sections = [Section("Rules by number of inputs", [table("inputs", by_inputs)])]
    if len(models) + len(copies) > 1:
        left_out = [
            f"{copy} has the same rules as {first}, and is not counted again here." for copy, first in copies
        ]
        sections.insert(0, Section("Rules by model", [table("model", [*models, ("all", whole)]), *left_out]))
    return sections


def errors_sections(answers: Iterable[Saved]) -> list[Section]:
    """What the saved classifiers get wrong, after `--minimise errors`."""
    lines, solved, erring, errors, unproved = [], 0, 0, 0, 0
    for saved in answers:
        solved += saved.value is not None
        if saved.value:
            erring, errors, unproved = erring + 1, errors + saved.value, unproved + (not saved.optimal)
            if erring <= _MOST_ERRING:
                where = f", on {examples_text(saved.wrong, _MOST_WRONG)}" if saved.wrong else ""
                name = printable(shorten(saved.name, _WIDEST_NAME))
                lines.append(f"{name}: {count(saved.value, 'error')} at degree {saved.degree}{where}.")
    if not erring:
        return [Section("No errors", [])] * bool(solved)
    if erring > _MOST_ERRING:
        lines.append(f"And {count(erring - _MOST_ERRING, 'more concept')} with errors.")
    if unproved:
        lines.append(f"For {count(unproved, 'concept')}, a limit came before the errors were proved fewest.")
    among = f", in {erring:,} of the {solved:,} solved concepts" * (solved > 1)
    return [Section(f"{count(errors, 'error')}{among}", [*lines])]


def _outcomes(tally: Tally) -> list[tuple[Status, int | None]]:
    return sorted(tally, key=lambda key: (list(Status).index(key[0]), key[1]))
