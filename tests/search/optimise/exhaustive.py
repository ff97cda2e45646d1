"""The optima by trying everything, with SciPy's LP solver and none of the library's searches."""

from itertools import combinations, count, product

import numpy as np
from scipy.optimize import linprog

from oracle.concepts.table import Table
from oracle.concepts.truth_table import unpack_points


def labelled(concept):
    """Points, classes, and the number of classes."""
    if isinstance(concept, Table):
        return concept.values, concept.labels, max(2, len(concept.classes))
    indices = np.flatnonzero(concept.labels)
    return unpack_points(indices, len(concept.variables)), (concept.labels[indices] > 0).astype(int), 2


def design_of(concept, degree, signed=False):
    space, points = concept.space, labelled(concept)[0]
    factors = space.design(points, [(factor,) for factor in range(len(space.factors))])
    factors = 2 * factors - 1 if signed else factors
    terms = list(space.terms_up_to(degree))
    return terms, np.array([factors[:, list(term)].prod(axis=1) for term in terms]).T


def separable(design, labels, classes):
    if not design.size:
        return not len(labels)
    unit = np.eye(classes)
    rows = [
        np.kron(unit[c] - unit[y], x)
        for x, y in zip(design, labels, strict=True)
        for c in range(classes)
        if c != y
    ]
    return linprog(np.zeros(len(rows[0])), rows, -np.ones(len(rows)), bounds=(None, None)).status == 0


def least_weight_sum(concept, degree):
    design, labels = design_of(concept, degree)[1][:, 1:], labelled(concept)[1]
    layer = {(0,) * design.shape[1]}
    for size in count():
        sums = np.array(list(layer)) @ design.T
        if (
            sums[:, labels == 1].min(axis=1, initial=999) > sums[:, labels == 0].max(axis=1, initial=-999)
        ).any():
            return size
        steps = product(layer, range(design.shape[1]), (1, -1))
        layer = {(*w[:j], w[j] + step, *w[j + 1 :]) for w, j, step in steps if w[j] * step >= 0}
    return None


def fewest_terms(concept, degree, signed=False):
    (terms, design), (_, labels, classes) = design_of(concept, degree, signed), labelled(concept)
    subsets = (subset for size in count() for subset in combinations(range(len(terms)), size))
    return len(next(subset for subset in subsets if separable(design[:, list(subset)], labels, classes)))


def fewest_errors(concept, degree):
    design, (_, labels, classes) = design_of(concept, degree)[1], labelled(concept)
    subsets = (list(subset) for size in count() for subset in combinations(range(len(labels)), size))
    return len(next(s for s in subsets if separable(np.delete(design, s, 0), np.delete(labels, s), classes)))


def has_tree(concept):
    space, (terms, design), (_, labels, classes) = concept.space, design_of(concept, 2), labelled(concept)
    n = len(space.sizes)
    for pairs in combinations(combinations(range(n), 2), n - 1):
        incidence = np.array([np.eye(n)[a] - np.eye(n)[b] for a, b in pairs])
        columns = [len(term) < 2 or space.axes_of(term) in pairs for term in terms]
        if np.linalg.matrix_rank(incidence) == n - 1 and separable(design[:, columns], labels, classes):
            return True
    return False
