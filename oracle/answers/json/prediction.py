"""Predictions as JSON: a line for each row, for their summary, or for the reasons behind one."""

from dataclasses import asdict
from typing import Any

from oracle.answers.json.values import json_line
from oracle.answers.predicting.predictions import NO_CLASS, Predictions, Tally, Why
from oracle.concepts.space import Classes


def prediction_lines(block: Predictions) -> str:
    names = list(map(str, block.classes))
    rows: list[dict[str, Any]] = [
        {"line": line, "class": label, "probabilities": dict(zip(names, shares, strict=True))}
        for line, label, shares in zip(
            block.lines.tolist(),
            map([*block.classes, None].__getitem__, block.choices.tolist()),
            block.probabilities.tolist(),
            strict=True,
        )
    ]
    for at in block.lines.searchsorted(list(block.errors)).tolist():
        rows[at] |= {"probabilities": None, "error": block.errors[rows[at]["line"]]}
    if block.labels is not None:
        for row, label, choice in zip(rows, block.labels.tolist(), block.choices.tolist(), strict=True):
            row["right"] = None if NO_CLASS in (label, choice) else label == choice
    for at, row in enumerate(rows if block.kept else []):
        row["kept"] = {name: cells[at] for name, cells in block.kept.items()}
    return "".join([json_line(row) + "\n" for row in rows])


def tally_line(tally: Tally, classes: Classes) -> str:
    confusion = [
        {"actual": actual, "predicted": predicted, "rows": tally.confusion[actual, predicted]}
        for actual, predicted in sorted(
            tally.confusion, key=lambda pair: list(map([*classes, None].index, pair))
        )
    ]
    predicted = {str(label): tally.predicted[label] for label in classes}
    counts = {"rows": tally.rows, "errors": tally.errors, "predicted": predicted}
    return json_line(counts | {"accuracy": tally.accuracy, "confusion": confusion})


def why_line(why: Why, classes: Classes) -> str:
    return json_line(
        {
            "line": why.line,
            "class": classes[why.choice],
            "rival": classes[why.rival],
            "lead": why.lead,
            "in_log_odds": why.in_log_odds,
            "terms": list(map(asdict, why.terms)),
        }
    )
