import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from oracle.answers.question import Options
from oracle.base.errors import InputError
from oracle.studies.learn.result import LearnOptions
from oracle.studies.teach.result import TeachOptions


def test_terms_may_come_from_an_iterator():
    assert Options.of(terms=combinations("abc", 2)).question.terms == (("a", "b"), ("a", "c"), ("b", "c"))


@pytest.mark.parametrize("terms", [5, "", "ab", ["ab"], [1], [["a", 1]], [[["a"]]]])
def test_terms_of_another_form_are_refused(terms):
    with pytest.raises(InputError, match="list of names"):
        Options.of(terms=terms)


def test_numpy_integers_become_plain_ones():
    assert type(Options.of(degree=np.int64(2)).question.degree) is int
    assert type(LearnOptions.of(order=np.int64(2)).order) is int


@pytest.mark.parametrize("kind", [Options, LearnOptions, TeachOptions])
def test_limits_of_any_kind_of_number_become_plain_ones(kind):
    for given, plain in [(Fraction(1, 2), (0.5, 1)), (np.float16(2), (2.0, 2)), (10**400, (math.inf, 1 << 62))]:
        options = kind.of(time_limit=given, memory_limit=given)
        assert repr((options.time_limit, options.memory_limit)) == repr(plain)


def test_outlandish_options_are_refused():
    for limit in (Fraction(1, 10**400), -(10**400), np.timedelta64(5, "s"), "5"):
        with pytest.raises(InputError, match="positive number of bytes"):
            Options.of(memory_limit=limit)
    with pytest.raises(InputError, match="smoothing"):
        LearnOptions.of(smoothing=10**5000)
    with pytest.raises(InputError, match="kind must be"):
        TeachOptions.of(kind=np.zeros(3))
