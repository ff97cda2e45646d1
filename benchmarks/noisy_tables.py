"""The 5-fold accuracy of `RegularisedOrderClassifier` beside logistic regression and naive Bayes, on one core.

    python benchmarks/noisy_tables.py FOLDER [--most-rows N] [--only NAME...]

FOLDER holds tables whose class is the column `target`, such as the Penn Machine Learning Benchmarks' .tsv.gz
files. All methods get the same folds. The estimator runs at its defaults, on bare numbers. The baselines are
also told which columns `oracle.read` takes as categorical.

- Logistic regression gets standardised numbers and an indicator for each level. It is run at scikit-learn's
  default penalty, and at the best of six by an inner 5-fold cross-validation.
- Naive Bayes is categorical on the levels and Gaussian on the numbers; and again with the numbers in quintiles.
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
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.preprocessing import KBinsDiscretizer, OneHotEncoder, StandardScaler

import oracle


def regularised(rows, labels, fresh, sizes):
    return oracle.RegularisedOrderClassifier().fit(rows, labels).predict(fresh)


def _logistic(model, rows, labels, fresh, sizes):
    levels = OneHotEncoder(handle_unknown="ignore")
    encoder = make_column_transformer((levels, sizes > 0), (StandardScaler(), sizes == 0))
    return model.fit(encoder.fit_transform(rows), labels).predict(encoder.transform(fresh))


def logistic(*data):
    return _logistic(LogisticRegression(max_iter=300), *data)


def tuned_logistic(*data):
    folds = KFold(5, shuffle=True, random_state=0)
    return _logistic(LogisticRegressionCV(Cs=np.logspace(-3, 2, 6), cv=folds, scoring="accuracy"), *data)


def naive_bayes(rows, labels, fresh, sizes):
    classes, counts = np.unique(labels, return_counts=True)
    scores = priors = np.log(counts / counts.sum())
    if (levels := sizes > 0).any():
        model = CategoricalNB(min_categories=sizes[levels]).fit(rows[:, levels], labels)
        scores = scores + model.predict_joint_log_proba(fresh[:, levels]) - priors
    if not levels.all():
        scaler = StandardScaler().fit(rows[:, ~levels])
        model = GaussianNB(var_smoothing=1e-3).fit(scaler.transform(rows[:, ~levels]), labels)
        scores = scores + model.predict_joint_log_proba(scaler.transform(fresh[:, ~levels])) - priors
    return classes[scores.argmax(axis=1)]


def binned_naive_bayes(rows, labels, fresh, sizes):
    if (numbers := sizes == 0).any():
        rows, fresh, bins = rows.copy(), fresh.copy(), KBinsDiscretizer(5, encode="ordinal")
        rows[:, numbers] = bins.fit_transform(rows[:, numbers])
        fresh[:, numbers] = bins.transform(fresh[:, numbers])
    return naive_bayes(rows, labels, fresh, np.where(numbers, 5, sizes))


METHODS = {
    "RegularisedOrderClassifier": regularised,
    "logistic": logistic,
    "logistic, tuned": tuned_logistic,
    "naive Bayes": naive_bayes,
    "naive Bayes, binned": binned_naive_bayes,
}


def measured(method, table: oracle.Table) -> tuple[float, float]:
    """The mean accuracy over the folds, and the CPU seconds."""
    rows, labels, sizes = table.values.astype(float), table.labels, np.array(table.space.sizes)
    start = time.process_time()
    accuracies = [
        np.mean(method(rows[train], labels[train], rows[test], sizes) == labels[test])
        for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(rows, labels)
    ]
    return float(np.mean(accuracies)), time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most-rows", type=int, default=5000)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    args = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")  # of small classes, and of its own convergence
    print(machine())
    print_header("table", "rows", *METHODS)
    results = []
    for path in sorted(args.folder.iterdir()):
        name = path.name.partition(".tsv")[0]
        if args.only and name not in args.only:
            continue
        table = penn.read(path)
        if len(table.labels) <= args.most_rows:
            results.append([measured(method, table) for method in METHODS.values()])
            print_row(name, f"{len(table.labels):,}", *(f"{accuracy:.3f}" for accuracy, _ in results[-1]))
    accuracies, seconds = np.array(results).transpose(2, 0, 1)
    leads = accuracies[:, :1] - accuracies[:, 1:]
    print_row(f"mean of {len(results)}", "", *(f"{mean:.4f}" for mean in accuracies.mean(axis=0)))
    print_row("tables where the first is 0.01 ahead", "", "", *(leads > 0.01).sum(axis=0))
    print_row("tables where it is 0.01 behind", "", "", *(leads < -0.01).sum(axis=0))
    print_row("CPU seconds", "", *(f"{total:.0f}" for total in seconds.sum(axis=0)))


if __name__ == "__main__":
    main()
