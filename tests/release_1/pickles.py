"""What release 1 pickled, and what a user can see of each object."""

import json
from itertools import product

import numpy as np
import pandas as pd

import oracle
from tests.release_1 import samples

ESTIMATORS = ["categorical", "categorical_2", "numeric", "numeric_2", "mixed", "mixed_2", "three_classes"]
ESTIMATORS += ["numeric_three_classes"]
PIPELINES = {"categorical": {}, "three_classes": {}, "numeric": {"model": "gaussian"}}
ANSWERS = {
    "boolean": ("a & b | c & d", {}),
    "naive_bayes": ("maj(a, b, c)", {}),
    "inseparable": ("a ^ b", {"degree": 1}),
    "wide": (samples.WIDE, {}),
    "least_weights": ("4*a + 4*b + 2*c + d >= 7", {"minimise": "weights"}),
    "fewest_terms": ("a ^ b", {"minimise": "terms", "basis": "sign"}),
    "fewest_errors": ("exactly(1, a, b, c)", {"minimise": "errors"}),
    "tan": ("(a ^ b) | c", {"model": "tan"}),
    "no_tree": ("exactly(1, a, b, c)", {"model": "tan"}),
    "table": ("three_classes", {}),
    "mixed": ("mixed_2", {}),
    "gaussian": ("numeric_2", {"model": "gaussian"}),
}
CONCEPTS = {
    "truth_table": lambda: oracle.from_truth_table("1-10011-"),
    "table": lambda: samples.table("mixed_2"),
    "formula": lambda: oracle.from_formula("atleast(2, a, b, c) ^ (2*a + d >= 2)"),
}
LEARNINGS = {"naive_bayes": ("atleast(2, a, b, c, d)", {}), "order_2": ("a ^ b | c", {"order": 2})}
LEARNINGS |= {"mixed": ("mixed", {})}
TEACHINGS = {"boolean": "atleast(2, a, b, c, d)"}
EXPLANATIONS = {"boolean": "a ^ b | c", "table": "categorical_2"}


def concept(source):
    """`source` is a sample table's name, or a formula."""
    return samples.table(source) if source in samples.ROWS else oracle.from_formula(source)


def points(source):
    if source in samples.ROWS:
        return samples.rows(source)
    size = len(concept(source).variables)
    if size > 4:
        return [[int(place < ones or place >= 30) for place in range(size)] for ones in (0, 6, 7, 20, 30)]
    return list(product([0, 1], repeat=size))


def features(name):
    """Mixed rows go in a data frame, so that the columns have names and types."""
    rows = samples.rows(name)
    return pd.DataFrame(rows, columns=["tree", "girth"]) if name.startswith("mixed") else rows


def make():
    """Each object, by the name of its file. Only release 1 runs this."""
    made = {f"concept-{name}": build() for name, build in CONCEPTS.items()}
    for name in ESTIMATORS:
        made[f"estimator-{name}"] = oracle.MinimalOrderClassifier().fit(features(name), samples.classes(name))
    for name, options in PIPELINES.items():
        table = samples.table(name)
        made[f"pipeline-{name}"] = oracle.to_sklearn(oracle.solve(table, **options), table, encoder=True)
    for name, (source, options) in ANSWERS.items():
        made[f"answer-{name}"] = oracle.solve(concept(source), **options)
    for name, (source, options) in LEARNINGS.items():
        made[f"learning-{name}"] = oracle.learn(concept(source), **options)
    made |= {f"teaching-{name}": oracle.teach(source) for name, source in TEACHINGS.items()}
    made |= {f"explanation-{name}": oracle.explain(concept(source)) for name, source in EXPLANATIONS.items()}
    return made


def observe(stem, value):
    """Prints the object, verifies its proofs, and gives what it holds and predicts as JSON data."""
    kind, name = stem.split("-")
    assert str(value) and repr(value)
    return _OBSERVERS[kind](name, value)


def _predictions(model, rows):
    return {
        "predict": np.asarray(model.predict(rows)).tolist(),
        "predict_proba": np.asarray(model.predict_proba(rows), float).tolist(),
    }


def observe_answer(answer, concept, rows):
    oracle.verify(answer, concept)
    oracle.verify(oracle.from_json(oracle.to_json(answer)), concept)
    assert str(answer) and answer._repr_html_()
    seen = {"json": json.loads(oracle.to_json(answer))}
    if answer.polynomial is not None:
        seen["predict"] = answer.predict(rows)
    if answer.classifier is not None:
        seen["classifier"] = _predictions(answer.classifier, rows)
    return seen


def _answer(name, answer):
    source = ANSWERS[name][0]
    return observe_answer(answer, concept(source), points(source))


def _concept(name, value):
    answer, fresh = oracle.solve(value), CONCEPTS[name]()
    oracle.verify(answer, fresh)
    oracle.verify(oracle.solve(fresh), value)
    return {"name": value.name, "variables": list(value.variables), "degree": answer.degree}


def _estimator(name, model):
    rows = features(name)
    return _predictions(model, rows) | {
        "decision_function": model.decision_function(rows).tolist(),
        "parameters": model.get_params(),
        "classes_": model.classes_.tolist(),
        "degree_": model.degree_,
        "terms_": list(model.terms_),
        "weights_": model.weights_.tolist(),
        "n_overruled_": model.n_overruled_,
        "answer_": observe_answer(model.answer_, model.concept_, samples.rows(name)),
    }


def _pipeline(name, pipeline):
    return _predictions(pipeline, samples.rows(name))


def _learning(name, learning):
    source = LEARNINGS[name][0]
    oracle.verify(learning.constructed, concept(source))
    return _predictions(learning.fitted, points(source)) | {
        "json": json.loads(oracle.learning_to_json(learning))
    }


def _teaching(name, teaching):
    oracle.verify(teaching.answer, TEACHINGS[name])
    arrays = [array.tolist() for array in teaching.arrays()]
    return {"arrays": arrays, "json": json.loads(oracle.teaching_to_json(teaching))}


def _explanation(name, explanation):
    subject = concept(EXPLANATIONS[name])
    oracle.verify(explanation.answer, subject)
    assert "<style" in oracle.explanation_page(explanation, subject)
    return {"json": json.loads(oracle.explanation_to_json(explanation))}


_OBSERVERS = {
    "answer": _answer,
    "concept": _concept,
    "estimator": _estimator,
    "pipeline": _pipeline,
    "learning": _learning,
    "teaching": _teaching,
    "explanation": _explanation,
}
