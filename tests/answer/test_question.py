from itertools import combinations

import numpy as np
import pytest

from oracle.answer.learning import LearnOptions
from oracle.answer.question import Options
from oracle.errors import InputError


def test_terms_may_come_from_an_iterator():
    assert Options.of(terms=combinations("abc", 2)).question.terms == (("a", "b"), ("a", "c"), ("b", "c"))


@pytest.mark.parametrize("terms", [5, "", "ab", ["ab"], [1], [["a", 1]], [[["a"]]]])
def test_terms_of_another_form_are_refused(terms):
    with pytest.raises(InputError, match="list of names"):
        Options.of(terms=terms)


def test_numpy_integers_become_plain_ones():
    assert type(Options.of(degree=np.int64(2)).question.degree) is int
    assert type(LearnOptions.of(order=np.int64(2)).order) is int
