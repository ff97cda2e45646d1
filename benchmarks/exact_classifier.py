"""How the exact classifier predicts new rows, beside a hard-margin SVM of the same degree, on one core.

    python benchmarks/exact_classifier.py FOLDER [--only NAME...]

FOLDER holds tables whose class is the column `target`, such as the Penn Machine Learning Benchmarks' .tsv.gz
files. Those with 150 to 1,300 rows, under 70 columns and at least 5 rows in each class are used. Each is split
70/30 within its classes. Integer columns of up to 12 values are levels, equal rows keep their commonest label,
unseen levels are averaged over, and probabilities are clipped at 1e-15.

The SVM is scikit-learn's, with the kernel (1 + x·z / mean |x|²)^k, on the rows that the majority rule keeps. It
gets standardised numbers and an indicator for each level, once centred and once standardised.
"""

import argparse
import os
import time
import warnings
from pathlib import Path

from harness import ONE_CORE, machine, print_header, print_row

os.environ.update(ONE_CORE)

import numpy as np
import penn
from sklearn.compose import make_column_transformer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import oracle
from oracle.report.phrases import rows_text

TITLES = ("accuracy", "its estimate", "SVM", "SVM, standardised", "commonest", "log-loss", "÷ log K")


def is_used(table: oracle.Table) -> bool:
    return 150 <= len(table.labels) <= 1300 and len(table.columns) < 70 and np.bincount(table.labels).min() >= 5


def svm_accuracy(table: oracle.Table, train, test, degree: int, standardised: bool) -> float:
    rows, levels = table.values.astype(float), np.array(table.space.sizes) > 0
    indicators = make_pipeline(
        OneHotEncoder(handle_unknown="ignore", sparse_output=False), StandardScaler(with_std=standardised)
    )
    encoder = make_column_transformer((indicators, levels), (StandardScaler(), ~levels))
    x = encoder.fit_transform(rows[train])
    model = SVC(
        C=1e6, kernel="poly", degree=degree, gamma=1 / (x * x).sum(axis=1).mean(), coef0=1, max_iter=10**6
    )
    return model.fit(x, table.labels[train]).score(encoder.transform(rows[test]), table.labels[test])


def measured(table: oracle.Table) -> tuple[oracle.Answer, list[float], list[float]]:
    """The answer, the figures under `TITLES`, and the CPU seconds without and with the classifier."""
    labels, cells = table.labels, np.array(rows_text(table.columns, table.values), object)
    train, test = map(
        np.sort, train_test_split(np.arange(len(labels)), test_size=0.3, stratify=labels, random_state=0)
    )
    levels = [axis + 1 for axis, size in enumerate(table.space.sizes) if size]
    numbers = [axis + 1 for axis in table.space.numeric_axes]
    sample = oracle.from_rows(
        cells[train].tolist(), labels[train].tolist(), categorical=levels, numeric=numbers
    )
    seconds = []
    for detail in ("degree", "full"):
        start = time.process_time()
        answer = oracle.solve(sample, conflicts="majority", detail=detail)
        seconds.append(time.process_time() - start)
    found = oracle.predict(answer, cells[test].tolist(), unseen="average")
    own = [list(found.own_labels).index(label) for label in labels[test]]
    loss = -np.log(np.maximum(found.probabilities[np.arange(len(test)), own], 1e-15)).mean()
    kept = train[~np.isin(sample.lines, answer.set_aside)]
    figures = [
        np.mean(found.choices == own),
        answer.held_out.accuracy if answer.held_out else np.nan,
        *(svm_accuracy(table, kept, test, answer.polynomial.degree, scaled) for scaled in (False, True)),
        np.mean(labels[test] == np.bincount(labels[train]).argmax()),
        loss,
        loss / np.log(len(table.classes)),
    ]
    return answer, figures, seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    args = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")  # of the SVM's convergence
    print(machine())
    print_header("table", "k", "terms", "found by", *TITLES, "CPU seconds for k", "with the classifier")
    results = []
    for path in sorted(args.folder.iterdir()):
        name = path.name.partition(".tsv")[0]
        if (args.only and name not in args.only) or not is_used(table := penn.read(path)):
            continue
        answer, figures, seconds = measured(table)
        results.append([*figures, *seconds])
        found = answer.polynomial
        print_row(name, found.degree, len(found.terms), found.method, *(f"{x:.3f}" for x in results[-1]))
    print_row(f"mean of {len(results)}", "", "", "", *(f"{mean:.3f}" for mean in np.nanmean(results, axis=0)))
    print(f"\nTables with a log-loss above 1.15 · log K: {sum(row[len(TITLES) - 1] > 1.15 for row in results)}")


if __name__ == "__main__":
    main()
