import tracemalloc

import numpy as np
import pytest

import oracle

LEVELS = [[f"l{i}", side] for i in range(3000) for side in "uv"], [i // 2 % 3 == 0 for i in range(6000)]
CLASSES = np.arange(300)[:, None] + 0.5, [f"k{i // 2}" for i in range(300)]


@pytest.mark.parametrize(("rows", "detail"), [(LEVELS, "full"), (CLASSES, "degree")])
def test_many_levels_or_classes_take_little_memory(rows, detail):
    table = oracle.from_rows(*rows, categorical=[1] if rows is LEVELS else None)
    oracle.solve(
        oracle.from_rows(np.arange(4000)[:, None] / 2, np.arange(4000) > 9), detail="degree"
    )  # imports
    tracemalloc.start()
    try:
        answer = oracle.solve(table, detail=detail)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert answer.degree == 1 and peak < 40 << 20
    assert detail == "degree" or isinstance(answer.classifier, oracle.LogLinearClassifier)
