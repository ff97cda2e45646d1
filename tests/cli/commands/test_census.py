import pytest
from scipy.stats import binomtest

from oracle.batch.census import Counts
from tests.support.command import oracle

FOUR = ([2, 1880, 55692, 7960, 2], [1, 14, 166, 40, 1])


def census(*arguments):
    [counts] = oracle("census", *arguments, "--json", "--jobs", 1).answers
    return counts


@pytest.mark.parametrize(
    ("n", "functions", "classes"), [(0, 2, 1), (1, 4, 2), (2, 14, 3), (3, 104, 6), (4, 1882, 15)]
)
def test_threshold_functions_match_oeis_a000609_and_a001529(n, functions, classes):
    counts = census(n)
    assert (sum(counts["functions"][:2]), sum(counts["classes"][:2])) == (functions, classes)
    assert sum(counts["functions"]) == 2**2**n


def test_people_get_a_table():
    assert "2 55,692 84.979% 166" in oracle("census", 4).words


@pytest.mark.parametrize("name", ["classes.jsonl", "classes.csv"])
def test_a_census_resumes(tmp_path, name):
    out = tmp_path / name
    census(4, "-o", out)
    whole = out.read_bytes()
    out.write_bytes(whole[: len(whole) // 2])
    counts = census(4, "-o", out, "--resume")
    assert (counts["functions"], counts["classes"]) == FOUR and out.read_bytes() == whole
    assert "the census's N" in oracle("census", 3, "-o", out, "--resume").err


def test_a_sample_is_seeded_and_its_intervals_hold_the_true_shares():
    counts = census(4, "--sample", 2000)
    assert (
        counts == census(4, "--sample", 2000)
        and counts["functions"] != census(4, "--sample", 2000, "--seed", 1)["functions"]
    )
    for hits, (low, high), true in zip(counts["functions"], counts["intervals"], FOUR[0], strict=True):
        assert (low, high) == pytest.approx(tuple(binomtest(hits, 2000).proportion_ci()))
        assert low <= true / 65536 <= high


def test_undecided_functions_widen_every_interval_and_exit_with_3():
    assert all(low < 0.3 and high > 0.7 for low, high in Counts([30, 30], None, 40).intervals())
    result = oracle("census", 13, "--sample", 2, "--time-limit", 1e-6, "--json", "--jobs", 1)
    assert (result.code, result.answers[0]["undecided"]) == (3, 2)
