"""DIMACS CNF: `p cnf VARIABLES CLAUSES`, then clauses of signed numbers, each ended by 0."""

import re
from collections.abc import Iterator

from oracle.concept.formula import Formula, Op
from oracle.formats.formula.circuit import Circuit
from oracle.formats.text import Text
from oracle.formats.wording import count, quote
from oracle.limits import FORMULA_BYTES, FORMULA_VARIABLES

_PROBLEM = re.compile(r"\s*p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})\s*", re.IGNORECASE)
_WORD = re.compile(r"\S+")
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}")


def has_signature(lines: list[str]) -> bool:
    return any(re.match(r"p\s+cnf\s", line) for line in lines)


def read_dimacs(text: Text) -> Iterator[Formula]:
    """One concept over x1, x2, …, whose positive points are the models."""
    statements = text.statements_within(FORMULA_BYTES, "a formula")
    lines = ((number, line) for number, line in statements if line.lstrip()[0] not in "cC")
    number, line = next(lines, (None, ""))
    if not (problem := _PROBLEM.fullmatch(line)):
        raise text.error(f"expected `p cnf VARIABLES CLAUSES`, but found {quote(line.strip())}", number)
    n, stated = map(int, problem.groups())
    if n > FORMULA_VARIABLES:
        raise text.error(f"a formula may have {FORMULA_VARIABLES:,} variables; this one has {n:,}", number)
    circuit = Circuit()
    literals = {i: circuit.variable(f"x{i}") for i in range(1, n + 1)}
    literals |= {-i: ~node for i, node in literals.items()}
    clauses = [circuit.combine(Op.OR, map(literals.__getitem__, clause)) for clause in _clauses(text, lines, n)]
    if len(clauses) != stated:
        cause = f"this line announces {count(stated, 'clause')}, but the file holds {len(clauses):,}"
        raise text.error(f"{cause}; if the file is whole, correct the number", number)
    note = f"a CNF of {count(stated, 'clause')}; its models are positive, and all other points negative"
    yield circuit.formula(circuit.combine(Op.AND, clauses), name=text.name, notes=(note,))


def _clauses(text: Text, lines: Iterator[tuple[int, str]], n: int) -> Iterator[set[int]]:
    clause: set[int] = set()
    for number, line in lines:
        if line.lstrip().startswith("%"):  # SATLIB ends its files with % and a 0 that is no clause
            break
        for word in _WORD.finditer(line):
            if not _INTEGER.fullmatch(word[0]):
                raise text.error(
                    f"expected a whole number, but found {quote(word[0])}", number, word.start() + 1
                )
            if abs(literal := int(word[0])) > n:
                raise text.error(f"variable {abs(literal)} is past the {n} announced", number, word.start() + 1)
            if literal:
                clause.add(literal)
            else:
                yield clause
                clause = set()
    if clause:
        yield clause
