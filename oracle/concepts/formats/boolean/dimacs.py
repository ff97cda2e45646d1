"""DIMACS CNF: `p cnf VARIABLES CLAUSES`, then clauses of signed numbers, each ended by 0."""

import re
from collections.abc import Iterator

from oracle.base.limits import FORMULA_BYTES, FORMULA_VARIABLES
from oracle.base.wording import count, line_numbers, quote
from oracle.concepts.formats.formula.circuit import Circuit
from oracle.concepts.formats.guesses import refuse_guess
from oracle.concepts.formats.text import Text
from oracle.concepts.formula import Formula, Op

_PROBLEM = re.compile(r"\s*p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})\s*", re.IGNORECASE)
_MORE = re.compile(r"\s*+(?:p\s++cnf\s.*+|-?[1-9][0-9\s-]*+)")
"""A clause, or the start of another CNF. Any other text after SATLIB's % is a remark."""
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
    unended: list[int] = []
    read = _clauses(text, lines, n, unended)
    clauses = [circuit.combine(Op.OR, map(literals.__getitem__, clause)) for clause in read]
    ending = f"end each clause with 0, which {line_numbers(unended)} lack{'s' * (len(unended) == 1)}"
    if len(clauses) != stated:
        cause = f"this line announces {count(stated, 'clause')}, but the file holds {len(clauses):,}"
        advice = ending if unended and len(clauses) < stated else "if the file is whole, correct the number"
        raise text.error(f"{cause}; {advice}", number)
    notes = [f"a CNF of {count(stated, 'clause')}; its models are positive, and all other points negative"]
    if stated == 1 and len(unended) > 1:
        advice = f"put one clause on one line, or correct the number and {ending}"
        notes.append(refuse_guess(text.lenient, "several lines may be one clause or several", advice, number))
    for number, line in () if text.lenient else lines:
        if _MORE.fullmatch(line):
            raise text.error(
                "the CNF goes on after its %; give each CNF a file of its own, with % last", number
            )
    yield circuit.formula(circuit.combine(Op.AND, clauses), name=text.name, notes=tuple(notes))


def _clauses(text: Text, lines: Iterator[tuple[int, str]], n: int, unended: list[int]) -> Iterator[set[int]]:
    """A clause may run over several lines. Those that leave one open are added to `unended`."""
    clause: set[int] = set()
    for number, line in lines:
        if line.lstrip().startswith("%"):  # SATLIB ends its files with % and a 0 that is no clause
            break
        if line.lstrip()[0] in "aex":
            raise text.error("quantifiers (QDIMACS) and XOR clauses are not supported; write a formula", number)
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
            unended.append(number)
    if clause:
        yield clause
