"""Seeded tables with the traits that make real ones hard."""

import numpy as np

import oracle


def _column(rng, rows, earlier):
    kind = rng.integers(9)
    if kind == 0:
        return rng.choice(list("abcde")[: rng.integers(2, 6)], rows).tolist()
    if kind == 1:
        return (rng.random(rows) < rng.choice([0.02, 0.5])).astype(int).tolist()
    if kind == 2:
        return (1.7e9 + rng.integers(1000, size=rows)).tolist()
    if kind == 3:
        return np.round(rng.lognormal(0, 4, rows), 6).tolist()
    if kind == 4:
        return (rng.integers(1, 50, rows) * (rng.random(rows) < 0.1) + 0.0).tolist()
    if kind == 5 and (numeric := [column for column in earlier if isinstance(column[0], float)]):
        return np.round((np.array(numeric[0]) + numeric[-1]) / 3, 4).tolist()
    if kind == 6:
        return (rng.normal(size=rows) * 10.0 ** rng.integers(-30, 30)).tolist()
    return np.round(rng.normal(size=rows), rng.integers(1, 4)).tolist()


def awkward_table(rng, rows, columns, classes):
    """Rare levels, far origins, outliers, rounded sums of other columns, long decimals and noisy labels."""
    cells = []
    for _ in range(columns):
        cells.append(_column(rng, rows, cells))
    ranks = np.array([np.unique(column, return_inverse=True)[1] for column in cells]).T
    features = ranks / np.maximum(ranks.max(axis=0), 1) - 0.5
    scores = features @ rng.normal(size=(columns, classes)) + features**2 @ rng.normal(size=(columns, classes))
    labels = (scores + rng.choice([0, 0.03, 1]) * rng.normal(size=scores.shape)).argmax(axis=1)
    return oracle.from_rows([list(row) for row in zip(*cells, strict=True)], labels.tolist())


def contents(table):
    """All that decides a table's answer."""
    return table.columns, np.asarray(table.values).tolist(), table.classes, table.labels.tolist(), table.target
