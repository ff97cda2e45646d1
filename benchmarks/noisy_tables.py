"""The 5-fold accuracy and log-loss of `oracle.fit` beside logistic regression and boosted trees, on one core.

    python benchmarks/noisy_tables.py FOLDER [--most-rows N] [--only NAME...] [--methods NAME...]
    python benchmarks/noisy_tables.py FOLDER --limits [--only NAME...]

FOLDER holds the Penn Machine Learning Benchmarks' .tsv.gz files. All methods get the same folds, and
probabilities are clipped at 1e-15.

- `fit` gets the table as `penn` reads it, with integer columns of up to 12 values as levels. `estimator` is
  `RegularisedOrderClassifier` at its defaults, on bare numbers.
- `logistic` gets standardised numbers and an indicator for each level, and the penalty of six that has the
least
  log-loss in an inner 5-fold cross-validation.
- `trees` is scikit-learn's `HistGradientBoostingClassifier` at its defaults.

With --limits, `oracle fit` is run on each whole table with limits of 20 s and 2 GB. The seconds are those of
the whole command, and the memory is the peak of the process that fits.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

from harness import ONE_CORE, machine, print_header, print_row

os.environ.update(ONE_CORE)

import numpy as np
import penn
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import oracle

_IN_ONE_PROCESS = """
import sys, oracle.batch.local
oracle.batch.local.CAN_FORK = False  # or a worker would hide its memory
from oracle.cli.main import main
main(sys.argv[1:])
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def fit(table, train, test):
    found = oracle.fit(
        replace(table, values=table.values[train], labels=table.labels[train], lines=table.lines[train])
    )
    return found.scorer().classify(table.space, table.values[test])[1]


def _probabilities(model, rows, classes):
    """With a column for every class, even one that the training rows lack."""
    probabilities = np.zeros((rows.shape[0], classes))
    probabilities[:, model.classes_] = model.predict_proba(rows)
    return probabilities


def _log_loss(probabilities, labels):
    return -np.log(probabilities[np.arange(len(labels)), labels].clip(1e-15)).mean()


def _on_bare_numbers(model, table, train, test):
    rows = table.values.astype(float) / [10.0**column.places for column in table.columns]
    return _probabilities(model.fit(rows[train], table.labels[train]), rows[test], len(table.classes))


def estimator(*data):
    return _on_bare_numbers(oracle.RegularisedOrderClassifier(), *data)


def trees(*data):
    return _on_bare_numbers(HistGradientBoostingClassifier(random_state=0), *data)


def logistic(table, train, test):
    rows, sizes, classes = table.values.astype(float), np.array(table.space.sizes), len(table.classes)
    encoder = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), sizes > 0), (StandardScaler(), sizes == 0)
    )
    search = GridSearchCV(
        LogisticRegression(),
        {"C": np.logspace(-3, 2, 6)},
        scoring=lambda model, rows, labels: -_log_loss(_probabilities(model, rows, classes), labels),
        cv=KFold(5, shuffle=True, random_state=0),
    )
    search.fit(encoder.fit_transform(rows[train]), table.labels[train])
    return _probabilities(search, encoder.transform(rows[test]), classes)


METHODS = {method.__name__: method for method in (fit, estimator, logistic, trees)}


def measured(method, table: oracle.Table) -> tuple[float, float, float]:
    """The mean accuracy and log-loss over the folds, and the CPU seconds."""
    start, labels, results = time.process_time(), table.labels, []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
        probabilities = method(table, train, test)
        results.append(
            [np.mean(probabilities.argmax(axis=1) == labels[test]), _log_loss(probabilities, labels[test])]
        )
    return *np.mean(results, axis=0), time.process_time() - start


def compare(paths: dict[str, Path], methods: list[str], most_rows: int) -> None:
    print_header("table", "rows", *(f"{name}: accuracy, log-loss, CPU seconds" for name in methods))
    results = []
    for name, path in paths.items():
        if len((table := penn.read(path)).labels) <= most_rows:
            results.append([measured(METHODS[method], table) for method in methods])
            print_row(
                name,
                f"{len(table.labels):,}",
                *("{:.3f}, {:.3f}, {:.1f}".format(*each) for each in results[-1]),
            )
    print_row(
        f"mean of {len(results)}",
        "",
        *("{:.4f}, {:.4f}, {:.1f}".format(*each) for each in np.mean(results, axis=0)),
    )


def within_limits(paths: dict[str, Path]) -> None:
    print_header(
        "table", "rows", "order", "held-out accuracy", "seconds", "MB", "cut short", "best interaction"
    )
    for name, path in paths.items():
        command = ["fit", path, *penn.flags(path), "--json", "--jobs=1", "--time-limit=20", "--memory-limit=2G"]
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", _IN_ONE_PROCESS, *command], capture_output=True, check=True
        )
        seconds, (found, peak) = time.perf_counter() - start, map(json.loads, done.stdout.splitlines())
        accuracy = [f"{each['accuracy']:.3f}" for each in found["held_out"] if each["order"] == found["order"]]
        cut_short = "yes" * any(" limit " in note for note in found["notes"])
        best = " × ".join(found["interactions"][0]["columns"]) if found["interactions"] else ""
        print_row(
            name,
            f"{found['rows']:,}",
            found["order"],
            "".join(accuracy),
            f"{seconds:.1f}",
            peak // 1024,
            cut_short,
            best,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most-rows", type=int, default=5000)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--limits", action="store_true")
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # of small classes, of convergence, and of orders that were not tried
    paths = {path.name.partition(".tsv")[0]: path for path in sorted(args.folder.iterdir())}
    paths = {name: path for name, path in paths.items() if not args.only or name in args.only}
    print(machine())
    if args.limits:
        within_limits(paths)
    else:
        compare(paths, args.methods, args.most_rows)


if __name__ == "__main__":
    main()
