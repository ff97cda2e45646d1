"""Seeded tables are read alike from every source and by every entry point, and their answers remember how."""

import datetime
import os
import random
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import oracle
from oracle.answers.proto.answer import answer_from_proto, answer_to_proto
from tests.support.command import oracle as command
from tests.support.server import Server
from tests.support.workbooks import xlsx

SEEDS = int(os.environ.get("ORACLE_TEST_SEEDS", 0))
COLUMNS = {
    "amount": lambda source: source.randrange(-300, 300) / 8,
    "dose": lambda source: source.choice([1, 2, 3, 5]),
    "flag": lambda source: source.randrange(2),
    "colour": lambda source: source.choice(["red", "green", "blue", None]),
    "joined": lambda source: datetime.date(2024, 1, 1) + datetime.timedelta(source.randrange(90)),
}
LABELS = [[3, 10], [False, True], [1.0, 2.0], ["ill", "well", "gone"]]


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


def random_frame(seed, names=None, labels=("no", "yes")):
    """No two rows have the same features, so some degree separates them."""
    source = random.Random(seed)
    names = names or [source.choice(["amount", "joined"]), *source.sample(["dose", "flag", "colour"], 2)]
    frame = pd.DataFrame({name: [COLUMNS[name](source) for _ in range(12)] for name in names}).drop_duplicates()
    frame["class"] = [*labels, *source.choices(labels, k=len(frame) - len(labels))]
    return frame.reset_index(drop=True)


def saved(frame, path):
    if path.suffix == ".xlsx":
        path.write_bytes(
            xlsx({"rows": [list(frame), *frame.astype(object).where(frame.notna(), None).values.tolist()]})
        )
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    else:
        frame.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("seed", range(SEEDS or 3))
def test_one_table_has_one_degree(seed, tmp_path, server, client):
    frame = random_frame(seed)
    table = oracle.from_rows(frame)
    degree = oracle.MinimalOrderClassifier().fit(frame.iloc[:, :-1], frame["class"]).degree_
    assert oracle.solve(table).degree == client.solve(table).degree == degree
    for path in (saved(frame, tmp_path / f"rows.{ending}") for ending in ("csv", "xlsx", "parquet")):
        (read,) = oracle.read(path)
        assert (read.columns, read.values.tolist()) == (table.columns, table.values.tolist())
        assert [answer.degree for answer in client.solve_file(path)] == [degree]
        for flags in ([], ["--server", server.address]):
            assert command("solve", path, *flags, "--json").answers[0]["degree"] == degree


def test_a_folder_of_partitions_reaches_the_service_as_one_table(tmp_path, server):
    frame, folder, out = random_frame(0, ["amount", "colour"]), tmp_path / "rows", tmp_path / "answer.jsonl"
    pq.write_to_dataset(pa.table(frame), folder, partition_cols=["colour"])
    degree = oracle.solve(oracle.from_rows(frame)).degree
    assert command("solve", folder, "--server", server.address, "-o", out).code == 0
    assert oracle.from_json(out.read_text()).degree == degree
    assert command("verify", out, folder).code == 0


FLAGS = [
    "--missing drop",
    "--missing indicator --categorical-up-to 12",
    "--missing drop --ignore dose --positive no",
    "--missing indicator --categorical dose,joined --numeric flag",
    "--missing drop --counts dose",
    "--missing indicator --target flag --skip-lines 4",
]


@pytest.mark.parametrize("seed", range(SEEDS or len(FLAGS)))
def test_an_answer_verifies_against_its_file_and_no_other(seed, tmp_path):
    frame, flags = random_frame(seed, list(COLUMNS)), FLAGS[seed % len(FLAGS)].split()
    frame.loc[3, "amount"], frame.loc[:1, "colour"] = None, "red"
    ending = "parquet" if seed % 2 and "--skip-lines" not in flags else "csv"
    path, out = saved(frame, tmp_path / f"rows.{ending}"), tmp_path / "answer.jsonl"
    assert command("solve", path, *flags, "-o", out).code == 0
    assert command("verify", out, path).code == 0
    answer = oracle.from_json(out.read_text())
    for copy in (answer, answer_from_proto(answer_to_proto(answer, packed=False))):
        (table,) = oracle.read(path, as_in=copy)
        oracle.verify(copy, table)
        found = oracle.predict(copy, path)
        classes = dict(zip(found.lines.tolist(), found.predicted, strict=True))
        assert [classes[line] for line in table.lines] == [table.classes[label] for label in table.labels]

    def changed(**cells):
        copy = frame.copy()
        copy.loc[0, list(cells)] = list(cells.values())
        return copy

    for other in (changed(amount=99.0), changed(joined=frame.joined[0] + datetime.timedelta(100))):
        with suppress(oracle.InputError):
            (read,) = oracle.read(saved(other, path), as_in=answer)
            assert (read.columns, read.values.tolist()) != (table.columns, table.values.tolist())

    # A proof may still hold after a cell is changed, so this one is given the cells of a row of another class.
    target = answer.reading.target
    rival = frame.loc[table.lines[table.labels != table.labels[0]][0] - table.lines[0]]
    others = {
        "label": changed(**{target: rival[target]}),
        "cells": changed(**rival.drop(target)),
        "row added": pd.concat([frame, changed(amount=99.0)[:1]], ignore_index=True),
        "row removed": frame[1:].reset_index(drop=True),
        "column added": frame.assign(more=frame.dose / 4),
        "column removed": frame.drop(columns="joined"),
    }
    assert [name for name, other in others.items() if not command("verify", out, saved(other, path)).code] == []


@pytest.mark.parametrize("seed", range(SEEDS or len(LABELS)))
def test_every_predict_gives_the_callers_labels(seed, client):
    frame = random_frame(seed, list(COLUMNS), LABELS[seed % len(LABELS)])
    X, y = frame.iloc[:, :-1], frame["class"].tolist()
    answer = oracle.solve(oracle.from_rows(X, y))
    estimator = oracle.MinimalOrderClassifier().fit(X, y)
    by_name = [
        answer.predict,
        oracle.from_json(oracle.to_json(answer)).predict,
        answer_from_proto(answer_to_proto(answer, packed=False)).predict,
        lambda rows: list(answer.classifier.predict(rows)),
        lambda rows: oracle.predict(answer, rows).predicted,
        lambda rows: client.classify(answer, rows).predicted,
    ]
    new = random_frame(-1 - seed, list(COLUMNS)).iloc[:, :-1].assign(colour=X.colour[0], flag=X.flag[0])
    for predict in by_name:
        assert [(label, type(label)) for label in predict(X.iloc[:, ::-1])] == [
            (label, type(label)) for label in y
        ]
        assert predict(new) == answer.predict(new)
        with pytest.raises(oracle.InputError, match="amount"):
            predict(X.rename(columns={"amount": "price"}))
    assert estimator.predict(X).tolist() == y
    assert estimator.predict(new).tolist() == estimator.answer_.predict(new)
    regularised = oracle.RegularisedOrderClassifier(order=1, penalty=1.0).fit(X, y)
    assert set(regularised.predict(new).tolist()) <= set(y)
    for model in (estimator, regularised):
        with pytest.raises(ValueError, match="feature names"):
            model.predict(X.iloc[:, ::-1])
