"""A concept that is the exclusive or of parts on disjoint variables. Its degree is the sum of theirs.

The product of the parts' polynomials separates it. The product of their witnesses is a witness too, since a
term of lower degree than the sum falls short on one of the parts (O'Donnell and Servedio, 2010).
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from oracle.arithmetic.integers import Ints, holding, integers, total
from oracle.arithmetic.transforms import butterflies
from oracle.concept.terms import Terms
from oracle.proof.polynomial import Polynomial
from oracle.proof.witness import Witness
from oracle.separate.grid.counts import unions


@dataclass(frozen=True, slots=True)
class Part:
    """The concept where all other variables are 0. `points` are that subcube's points in the whole."""

    labels: Ints
    points: Ints


def xor_parts(labels: Ints) -> list[Part]:
    """The finest such parts of a fully labelled concept with no irrelevant variable, if there are several.

    Over GF(2) the concept is a sum of products of variables, and each product lies within one part.
    """
    n = len(labels).bit_length() - 1
    if not labels.all():
        return []
    coefficients = labels != labels[0]
    for low, high in butterflies(coefficients):
        high ^= low
    products, masks = np.flatnonzero(coefficients), []
    while len(products):
        mask, before = int(products[-1]), 0
        while mask != before:
            before, mask = mask, int(np.bitwise_or.reduce(products[products & mask != 0]))
        products = products[products & mask == 0]
        masks.append(mask)
    subcubes = [unions([np.array([0, 1 << v]) for v in range(n) if mask >> v & 1]) for mask in sorted(masks)]
    return [Part(labels[points], points) for points in subcubes] if len(masks) > 1 else []


def joined_polynomial(parts: list[Part], polynomials: list[Polynomial]) -> Polynomial:
    """Each part has the whole's label at 0, so the product needs that sign once for each part but one."""
    masks = unions([part.points[p.terms.masks()] for part, p in zip(parts, polynomials, strict=True)])
    weights = _products([p.weights for p in polynomials]) * int(parts[0].labels[0]) ** (len(parts) - 1)
    order = np.lexsort((masks, np.bitwise_count(masks)))
    return Polynomial(Terms.from_masks(masks[order]), integers(weights[order]))


def joined_witness(parts: list[Part], witnesses: list[Witness]) -> Witness:
    points = unions([part.points[w.points] for part, w in zip(parts, witnesses, strict=True)])
    order, degree = np.argsort(points), sum((w.degree or 0) + 1 for w in witnesses) - 1
    return Witness(degree, points[order], integers(_products([w.weights for w in witnesses])[order]))


def _products(lists: list[Ints]) -> Ints:
    """Every product of one number from each list, the first list varying fastest."""
    return reduce(lambda fast, slow: np.outer(slow, holding(fast, total(fast) * total(slow))).ravel(), lists)
