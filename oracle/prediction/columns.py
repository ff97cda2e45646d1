"""Which column of the new rows holds each of an answer's variables, and which holds the target."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

from oracle.answer.answer import Answer
from oracle.concept.notes import ReadingWarning
from oracle.concept.space import BINARY_LEVELS, Column
from oracle.errors import InputError
from oracle.formats.columns.choices import ColumnRef
from oracle.formats.columns.selection import named_like_a_class
from oracle.formats.names import distinct
from oracle.formats.stream import RowStream, name_key
from oracle.formats.table.splitting import Row
from oracle.formats.wording import count, listing, quote

_INVENTED = re.compile(r"col([0-9]+)")
_TARGET_NOTE = re.compile(r"target: (?:(['\"].*['\"]) \(column |column )([0-9]+)")
_SAMPLE_ROWS = 20


@dataclass(frozen=True)
class Match:
    """`places` has a column of the rows, from 0, for each variable that `given_columns` lists."""

    places: list[int]
    target: int | None


def all_columns(answer: Answer) -> tuple[Column, ...]:
    return answer.space.columns or tuple(Column(name, BINARY_LEVELS) for name in answer.variables)


def given_columns(answer: Answer) -> list[Column]:
    """The columns that the rows must have. Those that mark missing numbers are worked out."""
    return [column for column in all_columns(answer) if column.indicates is None]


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


def match(answer: Answer, stream: RowStream, target: ColumnRef | None) -> Match:
    """By name. Columns go by position only if the rows have no names, or the answer's were made up."""
    wanted = [column.name for column in given_columns(answer)]
    given = None if target is None else find(stream, target, "target")
    noted_name, noted_place = _noted_target(answer)
    places = _by_name(wanted, stream, answer)
    if places is None:
        places = _by_position(wanted, stream, noted_place if given is None else given)
    rest = sorted(set(range(stream.width)) - set(places))
    if given is not None and given not in rest:
        raise InputError(f"the target cannot be {_describe(stream, given)}, which the answer uses to predict")
    if given is None and stream.names is not None:
        given = _named_target(answer, stream.names, rest, noted_name)
    elif given is None and noted_place in rest:
        given = noted_place
    elif given is None and len(rest) == 1 and not all(map(_INVENTED.fullmatch, wanted)):
        given = rest[0]
    if given is not None:
        stream.notes.append(f"target: {_describe(stream, given)}")
    return Match(places, given)


def find(stream: RowStream, wanted: ColumnRef, option: str) -> int:
    """A column that the user names, or numbers from 1."""
    if isinstance(wanted, str) and (places := _Names(stream.names or []).places(wanted)):
        return places[0]
    if re.fullmatch("[0-9]{1,9}", str(wanted)) and 1 <= int(wanted) <= stream.width:
        return int(wanted) - 1
    given = f"{option}={wanted!r}" if stream.source is None else f"--{option} {wanted}"
    names = f" or one of {listing(stream.names, 30)}" if stream.names else ""
    raise InputError(f"{given} names no column; give a number from 1 to {stream.width}{names}")


class _Names:
    """Looks up a name as it is spelt; failing that, whatever its case and spacing."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        self._loose: dict[str, list[int]] = {}
        for i, name in enumerate(names):
            self._exact.setdefault(name, []).append(i)
            self._loose.setdefault(name_key(name), []).append(i)

    def places(self, name: str) -> list[int]:
        return self._exact.get(name) or self._loose.get(name_key(name), [])


def _by_name(wanted: list[str], stream: RowStream, answer: Answer) -> list[int] | None:
    """None if the columns must go by position."""
    if stream.names is None:
        return None
    index = _Names(distinct(name or f"col{at}" for at, name in enumerate(stream.names, 1)))  # as `read` does
    found = [index.places(name) for name in wanted]
    places = [own[0] for own in found if len(own) == 1]
    if len(set(places)) == len(wanted):
        uses = Counter(stream.names) - Counter(stream.names[i] for i in places)
        if repeated := [stream.names[i] for i in places if stream.names[i] and uses[stream.names[i]]]:
            raise InputError(f"several columns are called {quote(repeated[0])}; rename those not to be used")
        return places
    numbered = wanted == [f"x{i}" for i in range(len(wanted))] or all(map(_INVENTED.fullmatch, wanted))
    if not any(found) and (numbered or stream.names == [str(i) for i in range(stream.width)]):
        return None
    absent = [
        name for name, own in zip(wanted, found, strict=True) if len(own) != 1 or places.count(own[0]) > 1
    ]
    no_header = "; if the first row is data, give --no-header" * (not any(found) and bool(stream.delimiter))
    raise InputError(
        f"the answer for {answer.name!r} needs the column{'s' * (len(absent) > 1)} {listing(absent, 12)},"
        f" but the rows have {listing(stream.names, 30)}{no_header}"
    )


def _by_position(wanted: list[str], stream: RowStream, target: int | None) -> list[int]:
    n, width = len(wanted), stream.width
    numbers = [int(found[1]) - 1 for name in wanted if (found := _INVENTED.fullmatch(name))]
    if width != n and len(numbers) == n and max(numbers, default=0) < width:
        stream.notes.append("columns: by position, as in the file that was solved")
        return numbers
    if width not in (n, n + 1):
        raise InputError(
            f"the rows have {count(width, 'column')}, and none is named as the answer's are; it needs"
            f" {listing(wanted, 12)}: name them in a header, or give just those {n:,} in that order"
        )
    places = [i for i in range(width) if width == n or i != (n if target is None or target > n else target)]
    reading = f"the columns were taken, in order, as {listing(wanted, 12)}"
    if len(numbers) == n or stream.source is None:
        stream.notes.append(f"columns: {reading}")
    else:
        stream.notes.append(ReadingWarning(reading, "if that is wrong, name them in a header").note)
    return places


def _noted_target(answer: Answer) -> tuple[str | None, int | None]:
    """The target's name, as `quote` gives it, and its column from 0. Only an answer's notes record them."""
    for note in answer.notes:
        if found := _TARGET_NOTE.match(note):
            return found[1], int(found[2]) - 1
    return None, None


def _named_target(answer: Answer, names: list[str], rest: list[int], noted: str | None) -> int | None:
    """The column named as the solved table's target was; if that had no name, one named like a class."""
    if noted is not None and noted != quote("class"):
        return next((i for i in rest if name_key(quote(names[i])) == name_key(noted)), None)
    own = name_key(answer.name.rpartition(":")[2])  # as a circuit's output or a network's node is called
    return next((i for i in rest if named_like_a_class(names[i]) or name_key(names[i]) in (own, "y")), None)


def _describe(stream: RowStream, i: int) -> str:
    return f"{quote(stream.names[i])} (column {i + 1})" if stream.names else f"column {i + 1}"
