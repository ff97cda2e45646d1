import random

from oracle.base.limits import Budget
from oracle.concepts.truth_table import point_text
from oracle.studies.teach.linear import Threshold, guaranteed
from oracle.studies.teach.teacher import nested_rows, noise_free_rows
from tests.studies.learn.oracles import cube, is_noise_free, teaches


def examples_of(rows, n):
    return [(point_text(point, n), label, count) for (label, point), count in rows.items()]


def test_the_theorems_last_frequencies_always_teach():
    rng = random.Random(0)
    for _ in range(150):
        n = rng.randint(1, 6)
        weights = (rng.randint(1, 9), *(rng.choice([0, 1, 1, 2, 3, 5, 20]) for _ in range(n - 1)))
        rule = Threshold(weights, rng.randint(1, sum(weights)), rng.getrandbits(n))
        positive = (cube(n) ^ cube(n)[rule.negated]) @ weights >= rule.quota

        *_, last = guaranteed(rule, noise_free=True)
        examples = examples_of(noise_free_rows(rule, last, Budget()), n)
        assert is_noise_free(examples, positive)
        assert teaches(examples, cube(n), positive)
        assert len(examples) <= 2 * n + 2

        *_, last = guaranteed(rule, noise_free=False)
        assert teaches(examples_of(nested_rows(rule, last), n), cube(n), positive)
