"""Damaged input is read, or refused with an InputError that names the file; nothing else may happen."""

import gzip
import random
from collections import Counter
from pathlib import Path

import pytest

from oracle.base.errors import InputError
from oracle.concepts.formats.catalogue import FORMATS
from tests.support.netlists import Aig
from tests.support.networks import apply, level, sbml, transition

ROUNDS = 300
EXAMPLES = Path(__file__).parents[3] / "examples"
NAMES = "gates.truth three_inputs.hex adder.pla switch.bnet one_hot.cnf rules.formulas concepts.jsonl"
SEEDS = {name: (EXAMPLES / name).read_bytes() for name in [*NAMES.split(), "picnic.csv", "bolts.csv"]} | {
    "t.arff": b"@relation r\n@attribute 'a b' {x,'y z'}\n@attribute n real\n@attribute c {0,1}\n@data\n"
    b"x,1.5,0\n'y z',2,1 % c\n{0 x,1 3}\n",
    "t.data": b"outcome 1 1 d_1\n0 1 2 d_2\n1 2 2 d_3\n1 1 1 d_4\n0 2 1 d_5\n",
    "t.tsv": b'Title\n\nx;"p";class\n1,5;12 %;ja\n1.234,5;(3 %);nein\n;4 %;ja\nTotal;1;\n',
}
SEEDS |= {f"t.{kind}": getattr(Aig.random(0, 3, 1, 5), kind)() for kind in ("aig", "aag", "blif", "bench")} | {
    "t.aeon": b"#position:a:1,2\na -> b\nb -|? b\n$b: !(a => b) ^ true\n$a: a <=> b | 0\n",
    "t.sbml": sbml(
        transition("a", (1, apply("or", level("a"), apply("not", level("b", 0))))), species="ab"
    ).encode(),
    "t.svm": b"+1 qid:1 1:0.5 3:-1e2 # c\n-1 2:1\n+1\n",
}
PIECES = [
    *(bytes([byte]) for byte in b"\n\n\n\r\t ,,;|\"'\\#%(){}[]!&^*-+.01e?\0\x0c\x1c\x85\xff"),
    *(
        word.encode()
        for word in [
            "0x",
            "..",
            "->",
            ">=",
            "1e999",
            "9999999999999999999999",
            ".i",
            ".o",
            "@data",
            "null",
            "NA",
            "class",
            "²",
            "٣",
            "İ",
        ]
    ),
    *(word.encode() for word in ["\u2028", "\xa0", "\ufeff", "maj(", "x1..x9", "# ", "9" * 5000, '"\\ud800"']),
]
OPTIONS = [
    {"target": 1},
    {"numeric": "all"},
    {"categorical": "all"},
    {"header": True},
    {"header": False},
    {"cuts": 3},
]


def damaged(data, rng):
    for _ in range(rng.choice([1, 1, 2, 3, 8])):
        at, other = rng.randint(0, len(data)), rng.randint(0, len(data))
        data = rng.choice(
            [
                data[:at] + rng.choice(PIECES) + data[at:],
                data[:at] + rng.choice(PIECES) + data[at + rng.randint(1, 4) :],
                data[:at] + data[other : other + 20] + data[at:],
                data[:at] + data[at + rng.randint(1, 9) :],
                data.replace(data[at : at + 1] or b",", rng.choice(PIECES[:-2])),
                rng.choice([data[:at], data[at:], data]),
            ]
        )
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(read_text, name):
    rng, outcomes = random.Random(name), Counter()
    for _ in range(ROUNDS):
        data = damaged(SEEDS[name] if rng.random() < 0.95 else gzip.compress(SEEDS[name], mtime=0), rng)
        keywords = rng.choice([{}] * 6 + OPTIONS + [{"format": rng.choice(list(FORMATS))}] * 2)
        source = rng.choice([name, name, "stdin"])
        try:
            faults = [c.message for c in read_text(data, source, **keywords) if hasattr(c, "message")]
        except InputError as error:
            faults = [str(error)]
        except Exception as error:
            error.add_note(f"reading {data[:2000]!r} as {source} with {keywords}")
            raise
        assert all(fault.startswith(source) and len(fault) < 2000 for fault in faults), data
        outcomes[bool(faults)] += 1
    assert outcomes[True] and outcomes[False]


@pytest.mark.parametrize("run", ["9", "a", " ", "'\\", "1,", "(", "a.", "} "])
def test_long_runs_do_not_make_a_pattern_backtrack(read_text, run):
    """Quadratic matching would take minutes on each of these."""
    for name, seed in SEEDS.items():
        at = seed.rindex(b"\n", 0, -1) + 1
        try:
            assert read_text(seed[:at] + run.encode() * 60_000 + b"~" + seed[at:], name)
        except InputError as error:
            assert error.source == name
