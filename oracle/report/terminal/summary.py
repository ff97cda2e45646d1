"""Many answers for people: a row for each, and the closing count by degree."""

from collections.abc import Sequence

from oracle.answer.answer import Answer, Status
from oracle.batch.lines import Lines, Tally
from oracle.batch.task import Item
from oracle.formats.wording import count, printable, shorten
from oracle.report.phrases import bounds_text, headline, set_aside_text
from oracle.report.terminal.layout import Screen, Section, TextTable, display_width, pad
from oracle.report.terminal.polynomial import one_line
from oracle.report.terminal.verdict import objective_text

_HEADER = "concept\tvariables\tk\tpolynomial, or why there is none\n"
_MOST_TERMS = 12
_WIDEST_NAME = 48
_NAME_SLACK = 3  # later names tend to end in larger numbers


def render_rows(_: Sequence[Item], answers: Sequence[Answer]) -> Lines:
    """A row for each answer, with tabs between its cells.

    `Columns` aligns them later, since a worker cannot know how wide earlier names were.
    """
    return Lines.of(["\t".join(map(printable, _cells(answer))) for answer in answers], answers)


def _cells(answer: Answer) -> list[str]:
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
    return [answer.name, str(len(answer.variables)), k, remark]


class Columns:
    """Aligns rows as they stream by. On a terminal, a row is cut to `width`."""

    def __init__(self, width: int | None) -> None:
        self._width = width
        self._name_width = 0

    def align(self, text: bytes) -> bytes:
        rows = [line.split("\t") for line in (_HEADER * (not self._name_width) + text.decode()).splitlines()]
        widest = max(display_width(row[0]) for row in rows)
        if widest > self._name_width:
            self._name_width = min(widest + _NAME_SLACK, _WIDEST_NAME)
        lines = (
            f"{pad(name, self._name_width, True)} {n:>9}  {k:>2}  {remark}".rstrip()
            for name, n, k, remark in rows
        )
        return "".join(f"{shorten(line, self._width) if self._width else line}\n" for line in lines).encode()


def closing_summary(tally: Tally, seconds: float, screen: Screen) -> str:
    total = tally.total()
    order = sorted(tally, key=lambda key: (list(Status).index(key[0]), key[1]))
    rows = [
        [
            status if degree is None else f"degree {degree}",
            f"{tally[status, degree]:,}",
            f"{tally[status, degree] / total:.1%}",
        ]
        for status, degree in order
    ]
    section = Section(f"{count(total, 'concept')} in {seconds:,.1f} s", [TextTable([], rows, left=1)])
    return screen.text([section]).removesuffix("\n")
