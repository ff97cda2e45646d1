"""Which column of the new rows holds each of an answer's variables, and which holds the target."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from oracle.answers.answer import Answer
from oracle.answers.predicting.predictions import NO_CLASS
from oracle.answers.predicting.scoring import Predictor
from oracle.base.arithmetic.integers import Ints
from oracle.base.errors import InputError
from oracle.base.wording import count, listing, quote, shorten
from oracle.concepts.formats.columns.choices import ColumnRef
from oracle.concepts.formats.columns.selection import named_like_a_class
from oracle.concepts.formats.encoding import (
    INVENTED,
    Names,
    coded,
    finder_for,
    given_columns,
    has_invented_names,
    is_blank,
    places_by_name,
)
from oracle.concepts.formats.names import name_key
from oracle.concepts.formats.new_rows import RowStream
from oracle.concepts.formats.table.splitting import Row
from oracle.concepts.reading import Reading
from oracle.concepts.space import BINARY_LEVELS, Column, Space

_SAMPLE_ROWS = 20


@dataclass(frozen=True)
class Match:
    """`places` has a column of the rows, from 0, for each variable that `given_columns` lists."""

    places: list[int]
    target: int | None


def with_bits_apart(stream: RowStream, columns: Sequence[Column]) -> RowStream:
    """If every row opens with a point written as one word, such as 0110, a column for each of its bits."""
    n, sample = len(columns), list(islice(stream.rows, _SAMPLE_ROWS))
    stream = replace(stream, rows=chain(sample, stream.rows))
    words = [cells[0].strip() for _, cells in sample if cells]
    are_points = 2 * sum(len(word) == n and not word.strip("01-") for word in words) > len(words)
    if not are_points or stream.width >= n or any(column.levels != BINARY_LEVELS for column in columns):
        return stream

    def rows() -> Iterator[Row]:
        for number, (word, *rest) in stream.rows:
            if len(bits := word.strip()) != n:
                stream.faults.setdefault(number, f"a point takes {n} bits, but this has {len(bits)}")
            yield number, [*bits[:n].ljust(n), *rest]

    rest = stream.names[1:] if stream.names else [f"col{i}" for i in range(2, stream.width + 1)]
    names = [*(column.name for column in columns), *(["class"] if len(rest) == 1 else rest)]
    return replace(stream, rows=rows(), width=len(names), names=names)


def match(answer: Answer | Predictor, reading: Reading, stream: RowStream, target: ColumnRef | None) -> Match:
    """Columns go by name, or by their order if one side has no names. A `target` of "" means there is none."""
    wanted = [column.name for column in given_columns(answer.space)]
    given = None if target in (None, "") else find(stream, target or "", "target")
    saved_place = None if reading.target_column is None else reading.target_column - 1
    places = places_by_name(
        answer.space, stream.names, "; if the first row is data, give --no-header" * bool(stream.delimiter)
    )
    if places is None:
        places = _by_position(answer.space, stream, saved_place if given is None else given)
    for i in stream.undecoded.keys() & places:
        raise InputError(f"{_describe(stream, i)} {stream.undecoded[i]}")
    rest = sorted(set(range(stream.width)) - set(places))
    if given is not None and given not in rest:
        raise InputError(f"the target cannot be {_describe(stream, given)}, which the answer uses to predict")
    if target is None and stream.names is not None:
        given = _named_target(answer, reading, stream.names, rest)
    elif target is None and saved_place in rest:
        given = saved_place
    elif target is None and len(rest) == 1 and not all(map(INVENTED.fullmatch, wanted)):
        given = rest[0]
    if given is not None:
        stream.notes.append(f"target: {_describe(stream, given)}")
    return Match(places, given)


def find(stream: RowStream, wanted: ColumnRef, option: str) -> int:
    """A column that the user names, or numbers from 1."""
    if isinstance(wanted, str) and (places := Names(stream.names or []).places(wanted)):
        return places[0]
    if re.fullmatch("[0-9]{1,9}", str(wanted)) and 1 <= int(wanted) <= stream.width:
        return int(wanted) - 1
    given = f"{option}={wanted!r}" if stream.source is None else f"--{option} {wanted}"
    names = f" or one of {listing(stream.names, 30)}" if stream.names else ""
    raise InputError(f"{given} names no column; give a number from 1 to {stream.width}{names}")


def _by_position(space: Space, stream: RowStream, target: int | None) -> list[int]:
    wanted = [column.name for column in given_columns(space)]
    n, width = len(wanted), stream.width
    numbers = [int(found[1]) - 1 for name in wanted if (found := INVENTED.fullmatch(name))]
    if width != n and len(numbers) == n and max(numbers, default=0) < width:
        stream.notes.append("columns: by position, as in the file that was solved")
        return numbers
    if width not in (n, n + 1):
        raise InputError(
            f"the rows have {count(width, 'column')}, and none is named as the answer's are; it needs"
            f" {listing(wanted, 12)}: name them in a header, or give just those {n:,} in that order"
        )
    places = [i for i in range(width) if width == n or i != (n if target is None or target > n else target)]
    if not (stream.as_given or has_invented_names(space) or width == 1):
        raise InputError(
            f"the rows have no header, so their order is a guess; name the columns in a header,"
            f" or give --no-header if they are {listing(wanted, 12)} in that order"
        )
    stream.notes.append(f"columns: taken, in order, as {listing(wanted, 12)}")
    return places


def _named_target(
    answer: Answer | Predictor, reading: Reading, names: list[str], rest: list[int]
) -> int | None:
    """The column named as the solved table's target was; if that had no name, one named like a class."""
    if reading.target != "class" and not INVENTED.fullmatch(reading.target):
        spellings = {i: (names[i], shorten(names[i]), f"{names[i]}#{i + 1}") for i in rest}
        return next((i for i in rest if name_key(reading.target) in map(name_key, spellings[i])), None)
    own = name_key(answer.name.rpartition(":")[2])  # as a circuit's output or a network's node is called
    return next((i for i in rest if named_like_a_class(names[i]) or name_key(names[i]) in (own, "y")), None)


def _describe(stream: RowStream, i: int) -> str:
    return f"{quote(stream.names[i])} (column {i + 1})" if stream.names else f"column {i + 1}"


def read_labels(answer: Answer | Predictor, reading: Reading, cells: Sequence[str]) -> Ints:
    """The target's cells as `Predictions.labels` has them."""
    names = tuple(map(str, answer.classes))
    finder = finder_for(answer.space, reading.target, names)
    rest = names.index(f"not {reading.positive}") if f"not {reading.positive}" in names else len(names)

    def label(cell: str) -> int:
        if (found := finder.find(cell)) is not None:
            return found
        return NO_CLASS if is_blank(cell) or (names == BINARY_LEVELS and cell in "-xX") else rest

    return coded(cells, label)
