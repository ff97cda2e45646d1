"""A damaged workbook or Parquet file is read, or refused with an InputError; nothing else may happen."""

import datetime
import random

import pandas
import pytest

from oracle.base.errors import InputError
from tests.support.workbooks import ods, rezipped, xls, xlsx

ROWS = [
    ["site", "dose", "day", "class"],
    *([word, 1.5, datetime.date(2024, 5, 1), word == "a"] for word in "aab"),
]
BOOK = {"Data": ROWS}, [(1, 0, 2, 0)]
SEEDS = {
    "xlsx": (lambda: xlsx(*BOOK), "xl/worksheets/sheet1.xml"),
    "ods": (lambda: ods(*BOOK), "content.xml"),
    "xls": (lambda: xls(*BOOK), None),
    "parquet": (lambda: pandas.DataFrame(ROWS[1:], columns=ROWS[0]).to_parquet(compression=None), None),
}
ROUNDS = {"xlsx": 10, "ods": 10, "xls": 10, "parquet": 300}  # each workbook starts a process


def damaged(data, rng, as_text):
    """Text gets other numbers, and bytes keep their length, so that the damage gets past the first check."""
    data = bytearray(data)
    places = [i for i, byte in enumerate(data) if (chr(byte).isdigit() if as_text else byte)]
    for at in rng.sample(places, rng.choice([1, 2, 5])):
        if as_text:
            data[at : at + 1] = rng.choice([b"0", b"-1", b"9999", b"4294967295", b"1e999", b"", b"<"])
        else:
            data[at] = rng.choice([0, 1, 0x7F, 0xFF, rng.randrange(256)])
    return bytes(data)


@pytest.mark.parametrize("kind", SEEDS)
def test_damaged_files(read_text, kind):
    rng, (make, part), refusals = random.Random(kind), SEEDS[kind], 0
    seed = make()
    for _ in range(ROUNDS[kind]):
        if part and rng.random() < 0.7:
            data = rezipped(seed, part, lambda xml: damaged(xml, rng, as_text=True))
        else:
            data = damaged(seed, rng, as_text=False)
        try:
            assert read_text(data, "t")
        except InputError as error:
            assert error.source == "t" and len(str(error)) < 2000
            refusals += 1
    assert refusals
