import numpy as np
import pytest

from oracle.base.limits import Budget
from oracle.check.witness import check_witness
from oracle.search.cube.spectral import SpectralSearch
from oracle.search.cube.witness_repair import witness_with_zeros
from tests.support.concepts import random_table


def rough_witness(table, degree):
    search = SpectralSearch(table.labels[None], degree)
    for _ in range(1500):
        search.step()
    return search.dual[0]


@pytest.mark.parametrize(("degree", "unlabelled"), [(3, 0.003), (3, 0.08), (4, 0.02)])
def test_the_witness_is_exact_and_avoids_the_unlabelled_points(degree, unlabelled):
    table = random_table(np.random.default_rng(degree), 11, unlabelled=unlabelled)
    zeros = np.flatnonzero(table.labels == 0)
    witness = witness_with_zeros(table.labels, degree, rough_witness(table, degree), zeros, Budget())
    check_witness(table, table.space, witness, Budget())
    assert len(witness.points) == len(table.labels) - len(zeros) < len(table.labels)


def test_a_false_proposal_gives_no_witness():
    table = random_table(np.random.default_rng(0), 9, unlabelled=0.02)
    zeros = np.flatnonzero(table.labels == 0)
    assert witness_with_zeros(table.labels, 6, np.abs(table.labels).astype(float), zeros, Budget()) is None
