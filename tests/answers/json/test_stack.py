import json
import re
from dataclasses import replace

import numpy as np
import pytest

import oracle
from oracle.answers.json.stack_reading import read_stacks
from oracle.answers.json.stack_writing import stack_lines
from oracle.answers.question import Options
from oracle.check.answer_stack import accepted
from oracle.search.stack.settle import answer_stacks
from tests.support.concepts import random_table, structured_table

QUESTIONS = [{}, {"detail": "proof"}, {"degree": 2}, {"degree": 1, "conflicts": "majority"}]


def tables_of(n, count=60):
    rng = np.random.default_rng(n)
    tables = [(structured_table, random_table)[i % 2](rng, n) for i in range(count)]
    tables[1] = replace(tables[1], variables=tuple(f'%s"é{i}' for i in range(n)), notes=("100% \0 odd",))
    return [replace(table, name=f"t{i}" if i != 3 else 'a "name"\n%s') for i, table in enumerate(tables)]


def lines_of(tables, **options):
    return [oracle.to_json(answer) for answer in oracle.solve_many(tables, **options)]


@pytest.mark.parametrize("options", [*QUESTIONS, {"detail": "degree"}])
@pytest.mark.parametrize("n", [1, 3, 6])
def test_a_stack_is_written_as_its_answers_are(n, options):
    tables = [*tables_of(n), random_table(np.random.default_rng(0), n, 0.3)]
    stacks = list(answer_stacks(tables, Options.of(**options)))
    assert stacks
    for places, stack in stacks:
        names = [tables[place].name for place in places]
        assert stack_lines(stack, names) == [oracle.to_json(stack.answer(*each)) for each in enumerate(names)]


@pytest.mark.parametrize("options", QUESTIONS)
def test_saved_lines_are_read_and_accepted_in_stacks(options):
    tables = tables_of(5)
    lines, passed = lines_of(tables, **options), 0
    for rows, stack, names in read_stacks(lines):
        concepts = {row: tables[index] for index, row in rows.items()}
        holding = accepted(stack, [concepts.get(row) for row in range(len(names))])
        for index, row in rows.items():
            assert oracle.to_json(stack.answer(row, names[row])) == lines[index]
            passed += holding[row]
    assert passed > 45


def corrupted(line, rng):
    """One number, bit or word of the line is changed."""
    spots = list(re.finditer(r"(?<![\w.])-?\d+(\.\d+)?|solved|inseparable|null", line))
    spot = spots[rng.integers(len(spots))]
    old = spot[0]
    if old.isalpha():
        new = rng.choice(["solved", "inseparable", "undecided"]) if old != "null" else "1"
    elif line[spot.start() - 1] == '"':
        new = old[1:] + "10"[int(old[0])]
    else:
        new = json.dumps(json.loads(old) + [1, -1, 256, 2**53][rng.integers(4)])
    return line[: spot.start()] + new + line[spot.end() :]


@pytest.mark.parametrize("options", QUESTIONS)
def test_a_stack_accepts_no_line_that_verify_rejects(options):
    rng, tables = np.random.default_rng(1), tables_of(3, 24)[4:]
    lines, refused = lines_of(tables, **options), 0
    for _ in range(150):
        at = rng.integers(len(lines))
        changed = [*lines[:at], corrupted(lines[at], rng), *lines[at + 1 :]]
        for rows, stack, names in read_stacks(changed):
            if at in rows and accepted(stack, [tables[at]] * len(names))[rows[at]]:
                oracle.verify(oracle.from_json(changed[at]), tables[at])
            else:
                refused += at in rows
    assert refused > 10
