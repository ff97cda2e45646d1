"""The record of how a table was read. It is saved with every result, so that other rows are read alike."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, TypeAlias

from oracle.base.wording import line_numbers, listing, option_text, quote

Lines: TypeAlias = Annotated[tuple[int, ...], "lines of a file, or positions of rows from 1"]
OwnLabels: TypeAlias = Annotated[tuple[tuple[str, Any], ...], "pairs of a class and the caller's label for it"]

DOUBT = "doubt: "
"""Opens a note that states a guess about the input."""


class MissingRule(StrEnum):
    """What to do about a missing value. Under `REFUSE`, only a missing number is an error."""

    REFUSE = "refuse"
    DROP = "drop"
    INDICATOR = "indicator"


class DecimalMark(StrEnum):
    POINT = "point"
    COMMA = "comma"


class DateOrder(StrEnum):
    """Whether 01/02/2024 has the day or the month first."""

    DMY = "dmy"
    MDY = "mdy"


@dataclass(frozen=True)
class Reading:
    """What was decided in reading a table, beside the levels that its columns list. Columns go by name.

    Attributes:
        target: the column of classes.
        target_column: its number in the source, from 1.
        format: the reader's name, as `--format` takes it; None for rows that were in memory.
        sheet: the sheet of a workbook, if the user chose one.
        delimiter: what separates the cells of a text file.
        named: whether the source names its columns. If not, they are col1, col2, … or x0, x1, ….
        header_line: the line of a text file or sheet that holds the names.
        first_line: its first line of data.
        skipped_lines: later lines that are no data, such as a row of totals.
        ignored: the columns that are left out.
        counts: the column that says how many equal rows each row stands for.
        positive: the class that is set against the rest.
        declared_classes: whether the user or the source said that the target holds classes.
        as_typed: the columns that are declared text, in which 3.1 and 3.10 are different levels.
        days: the columns of dates, which count days from 1970-01-01.
        seconds: the columns of dates with times of day, which count seconds from then.
        date_order: of dates that end with the year.
        decimal: the decimal mark, if the user gave it or some number showed it.
        other_decimal: the columns that have the other mark.
        percent: the columns of percentages, in which 5% is 5.
        missing: the rule for missing values.
        incomplete: the columns whose missing values made rows be left out.
        trials: the column of trials, of which the target counts the successes.
        labels: the caller's own label for each class that was not given as that very text.
    """

    target: str = "class"
    target_column: int | None = None
    format: str | None = None
    sheet: str | None = None
    delimiter: str | None = None
    named: bool = True
    header_line: int | None = None
    first_line: int | None = None
    skipped_lines: Lines = ()
    ignored: tuple[str, ...] = ()
    counts: str | None = None
    positive: str | None = None
    declared_classes: bool = False
    as_typed: tuple[str, ...] = ()
    days: tuple[str, ...] = ()
    seconds: tuple[str, ...] = ()
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    other_decimal: tuple[str, ...] = ()
    percent: tuple[str, ...] = ()
    missing: MissingRule = MissingRule.REFUSE
    incomplete: tuple[str, ...] = ()
    labels: OwnLabels = ()
    trials: str | None = None

    @property
    def leaves_out(self) -> bool:
        """Whether some column, line or distinction between classes of the source is not in the table."""
        title = (self.first_line or 0) > 1 + bool(self.header_line)
        return bool(self.ignored or self.skipped_lines or self.incomplete or self.positive or title)

    def option(self, name: str, value: object) -> str:
        """How the user would give this option for the source that was read."""
        return option_text(name, value, of_file=self.format is not None)

    def decimal_of(self, column: str) -> DecimalMark | None:
        if column not in self.other_decimal:
            return self.decimal
        return DecimalMark.POINT if self.decimal is DecimalMark.COMMA else DecimalMark.COMMA


@dataclass(frozen=True)
class ReadingRules:
    """How a source is to be read, where a saved result was read by other rules than the usual ones.

    Attributes:
        reading: None unless the result is about a table.
        format: None if it is to be detected.
        lenient: a guess stands; lines that start with "# " are comments; NA is a word among words; a
            spreadsheet's errors are blanks; and the columns that were left out need not be listed.
        literal: a full stop, a rule drawn across the table and Orange's rows of kinds are data; ARFF has no
            escapes, quoted ?, weights, or comments that touch a value.
        stray_bytes: each byte that is not UTF-8 is a letter of Windows-1252.
        notes: the notes that a table gets when it is read leniently.
    """

    reading: Reading | None = None
    format: str | None = None
    lenient: bool = False
    literal: bool = False
    stray_bytes: bool = False
    notes: tuple[str, ...] = ()


def guesses_in(notes: Iterable[str]) -> tuple[str, ...]:
    """Return the guesses that these notes state. Only a lenient reading makes any."""
    return tuple(note.removeprefix(DOUBT) for note in notes if note.startswith(DOUBT))


def left_out_by(reading: Reading) -> str:
    """What a reading makes the classes, and what of its source it leaves out."""
    parts = [f"the target is {quote(reading.target)}"]
    parts += [f"{quote(reading.positive)} is set against the other classes"] if reading.positive else []
    parts += [f"{quote(reading.counts)} counts the rows"] if reading.counts else []
    parts += [f"without the columns {listing(reading.ignored)}"] if reading.ignored else []
    parts += (
        [f"from line {reading.first_line}"] if (reading.first_line or 0) > 1 + bool(reading.header_line) else []
    )
    parts += [f"without {line_numbers(reading.skipped_lines)}"] if reading.skipped_lines else []
    parts += [f"without the rows that lack {listing(reading.incomplete)}"] if reading.incomplete else []
    return "; ".join(parts)
