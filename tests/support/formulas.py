"""Random formulas, and small ones padded past the width of a truth table."""

from dataclasses import replace

import numpy as np

from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.truth_table import default_variables


def random_formula(random, n, partial=False):
    """A circuit of every kind of gate, with repeated and opposed inputs. A partial one may have conflicts."""
    gates = []
    for node in range(n, n + random.randint(2, 9)):
        op = random.choice(list(Op))
        count = 1 if op is Op.NOT else random.randint(1, 4)
        inputs = tuple(
            random.choice([random.randrange(node), random.randrange(node), node - 1]) for _ in range(count)
        )
        weights = tuple(random.choice([-2, -1, 1, 1, 1, 3]) for _ in inputs) if op is Op.AT_LEAST else ()
        gates.append(Gate(op, inputs, weights, random.randint(0, 2)))
    positive, negative = n + len(gates) - 1, None
    if partial:
        gates += [Gate(Op.NOT, (positive,)), Gate(Op.AND, (positive + 1, random.randrange(positive)))]
        negative = positive + 2 if random.random() < 0.8 else random.randrange(positive)
    return Formula(default_variables(n), tuple(gates), positive, negative)


def padded(formula, extra, hidden=False):
    """The same concept with more variables. If `hidden`, gates read them, so only a diagram can drop them."""
    n = len(formula.variables)

    def moved(node):
        return node if node is None or node < n else node + extra

    gates = [replace(gate, inputs=tuple(map(moved, gate.inputs))) for gate in formula.gates]
    outputs = [moved(formula.positive), moved(formula.negative)]

    def added(op, *inputs):
        gates.append(Gate(op, inputs))
        return n + extra + len(gates) - 1

    if hidden:
        noise = added(Op.OR, *(added(Op.AND, v, v + 1) for v in range(n, n + extra - 1)))
        outputs = [None if out is None else added(Op.OR, out, added(Op.AND, out, noise)) for out in outputs]
    return Formula(default_variables(n + extra), tuple(gates), *outputs)


def cube_rows(n):
    return np.arange(1 << n)[:, None] >> np.arange(n) & 1


def comparator(bits):
    """a > b, as logic."""
    text = "a0 & !b0"
    for i in range(1, bits):
        text = f"a{i} & !b{i} | (a{i} <-> b{i}) & ({text})"
    return text


def parity(n):
    return " ^ ".join(f"p{i}" for i in range(n))
