"""Labelled points of a wide concept. Random points are tried first, which often saves building a diagram."""

import numpy as np

from oracle.base.arithmetic.integers import Ints
from oracle.base.limits import Budget
from oracle.concepts.formula import Formula
from oracle.concepts.wide.diagram import diagram_of, within_capacity
from oracle.concepts.wide.listing import examples
from oracle.concepts.wide.network import Network, network_of

_SAMPLES = 128


def labelled_points(formula: Formula, budget: Budget) -> Ints:
    """Rows of 0/1 values: a negative point, then a positive one, each where there is one."""
    network = network_of(formula, budget)
    if (listed := examples(network, budget)) is not None:
        return np.concatenate([rows[:1] for rows in listed]).astype(np.int64)
    if len(sampled := sampled_points(network, budget)) == 2:
        return sampled
    with within_capacity():
        diagram = diagram_of(network, budget)
        points = [point for point in map(diagram.point, diagram.classes) if point is not None]
    return np.array(points, np.int64).reshape(len(points), network.n)


def sampled_points(network: Network, budget: Budget) -> Ints:
    """Rows of 0/1 values: a negative point, then a positive one, each if a repeatable sample has one.

    The sample runs from all zeros to all ones, and between the two extremes of a monotone formula.
    """
    noise = np.random.default_rng(0).random((_SAMPLES, network.n), np.float32)
    rows = noise < np.linspace(0, 1, _SAMPLES)[:, None]
    rows = np.concatenate([rows, rows ^ _opposed(network)]).astype(np.int8)
    labels = network.labels(rows, budget)
    return np.concatenate([rows[labels == label][:1] for label in (-1, 1)]).astype(np.int64)


def _opposed(network: Network) -> Ints:
    """Which variables count against the positive class, along one of their paths to it."""
    against = {max(network.positive, ~network.positive): network.positive < 0}
    for node, gate in reversed(network.gates.items()):
        for source, weight in gate.weights.items():
            against.setdefault(source, against.get(node, False) != (weight < 0))
    return np.array([against.get(variable, False) for variable in range(network.n)], bool)
