"""Evaluates polynomials whose terms are too long for int64 exactly, by the Chinese remainder theorem.

Modulo a small number, every product is exact in float64, so NumPy and BLAS do the work. Enough coprime
moduli, whose product exceeds twice any possible value, give the values themselves.
"""

import math

import numpy as np

from oracle.base.arithmetic.integers import Floats, Ints, largest, product
from oracle.concepts.space import Space
from oracle.concepts.terms import Term, Terms

_BLOCK_CELLS = 1 << 16
"""A block of this many floats stays in the processor's cache."""


def modular_sums(space: Space, points: Ints, terms: Terms, weights: Ints) -> Ints:
    """`weighted_sums` for a table's integer points."""
    used = sorted({factor for term in terms for factor in term})
    factors = space.design(points, [(factor,) for factor in used]).T
    peaks = dict(zip(used, map(largest, factors), strict=True))
    bound = sum(
        largest(w) * math.prod(map(peaks.__getitem__, t)) for t, w in zip(terms, weights.T, strict=True)
    )
    layers, places = _layers(terms, used)
    moduli = _coprime_moduli(2 * bound, math.isqrt((1 << 52) // len(terms)))
    residues = [
        _residues((factors % modulus).astype(float), layers, places, (weights % modulus).astype(float), modulus)
        for modulus in moduli
    ]
    whole = math.prod(moduli)
    units = np.array([whole // m * pow(whole // m, -1, m) for m in moduli], object)
    sums = product(np.stack(residues, axis=-1).reshape(-1, len(moduli)), units).astype(object)
    return np.asarray((sums + bound) % whole - bound).reshape(len(points), len(weights))


def _coprime_moduli(bound: int, most: int) -> list[int]:
    moduli: list[int] = []
    whole = 1
    while whole <= bound or not moduli:
        if math.gcd(whole, most) == 1:
            moduli.append(most)
            whole *= most
        most -= 1
    return moduli


def _layers(terms: Terms, factors: list[int]) -> tuple[list[Ints], Ints]:
    """A plan that gets each term from a shorter one with a single product, and where each term stands in it.

    Place 0 is the constant. A layer has two rows, which give for each of its terms the place of the shorter
    term and the place of the factor.
    """
    places: dict[Term, int] = {(): 0}
    ranks, layers = {factor: rank for rank, factor in enumerate(factors)}, []
    for degree in range(1, terms.degree + 1):
        prefixes = dict.fromkeys(term[:degree] for term in terms if len(term) >= degree)
        layers.append(np.array([(places[prefix[:-1]], ranks[prefix[-1]]) for prefix in prefixes]).T)
        places |= {prefix: len(places) + at for at, prefix in enumerate(prefixes)}
    return layers, np.array([places[term] for term in terms])


def _residues(factors: Floats, layers: list[Ints], places: Ints, weights: Floats, modulus: int) -> Ints:
    """Each value is reduced to below the modulus in magnitude, so a sum over the terms stays below 2^52."""
    size = 1 + sum(layer.shape[1] for layer in layers)
    spread = np.zeros((size, len(weights)))
    np.add.at(spread, places, weights.T)
    sums, step = [], max(16, _BLOCK_CELLS // size)
    for start in range(0, factors.shape[1], step):
        block = factors[:, start : start + step]
        values, end = np.ones((size, block.shape[1])), 1
        for shorter, factor in layers:
            products = values[shorter] * block[factor]
            values[end : (end := end + len(factor))] = products - np.rint(products / modulus) * modulus
        sums.append(values.T @ spread)
    return np.concatenate(sums).astype(np.int64) % modulus
