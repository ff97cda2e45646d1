"""Lets plain `pickle.load` find classes that have moved. A pickle names the module in which each one was."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MOVED = {
    "answer.answer": "oracle.answers.answer",
    "answer.certificate": "oracle.answers.certificate",
    "answer.explanation": "oracle.studies.explain.result",
    "answer.learning": "oracle.studies.learn.result",
    "answer.overfitting": "oracle.answers.overfitting",
    "answer.placed": "oracle.answers.stack",
    "answer.prediction": "oracle.answers.predicting.predictions",
    "answer.printable": "oracle.answers.printable",
    "answer.question": "oracle.answers.question",
    "answer.separation": "oracle.studies.separation.result",
    "answer.stack": "oracle.answers.stack",
    "answer.teaching": "oracle.studies.teach.result",
    "arithmetic.sparse": "oracle.base.arithmetic.sparse",
    "classifier.base": "oracle.answers.classifiers.base",
    "classifier.blocks": "oracle.answers.classifiers.blocks",
    "classifier.fitted": "oracle.studies.learn.fitted",
    "classifier.fitted_gaussian": "oracle.studies.learn.fitted",
    "classifier.fitted_naive": "oracle.studies.learn.fitted",
    "classifier.gaussian": "oracle.answers.classifiers.gaussian",
    "classifier.log_linear": "oracle.answers.classifiers.log_linear",
    "classifier.mixed": "oracle.answers.classifiers.mixed",
    "classifier.posterior": "oracle.answers.classifiers.posterior",
    "concept.formula": "oracle.concepts.formula",
    "concept.kinds": "oracle.concepts.kinds",
    "concept.reading": "oracle.concepts.reading",
    "concept.space": "oracle.concepts.space",
    "concept.table": "oracle.concepts.table",
    "concept.terms": "oracle.concepts.terms",
    "concept.truth_table": "oracle.concepts.truth_table",
    "errors": "oracle.base.errors",
    "estimator.columns": "oracle.studies.estimators.columns",
    "estimator.export": "oracle.studies.estimators.export",
    "estimator.minimal_order": "oracle.studies.estimators.minimal_order",
    "estimator.regularised_order": "oracle.studies.estimators.regularised_order",
    "installed": "oracle.base.machine",
    "optimise.export": "oracle.search.optimise.pulp_export",
    "optimise.inequalities": "oracle.search.optimise.pulp_problem",
    "optimise.pulp_problem": "oracle.search.optimise.pulp_problem",
    "proof.finder": "oracle.answers.proof.finder",
    "proof.polynomial": "oracle.answers.proof.polynomial",
    "proof.witness": "oracle.answers.proof.witness",
    "regularised.features": "oracle.studies.fit.features",
    "regularised.logistic": "oracle.studies.fit.logistic",
    "regularised.sample": "oracle.studies.fit.sample",
    "regularised.validation": "oracle.studies.fit.validation",
    "wire.fields_proto": "oracle.answers.validate",
    "wire.validate": "oracle.answers.validate",
}
"""From a module of 1.0 or 1.1, without the package's name, to the one that has its classes now."""

RENAMED: dict[str, str] = {
    "answer.overfitting.CrossValidation": "oracle.studies.explain.result.CrossValidation",
    "answer.overfitting.DegreeRange": "oracle.studies.explain.result.DegreeRange",
    "answer.overfitting.OrderFit": "oracle.studies.explain.result.OrderFit",
    "answer.overfitting.Shuffles": "oracle.studies.explain.result.Shuffles",
}
"""From a class of such a module to its full name now, where its own name has changed too."""


class _Finder:
    """Makes an empty module for each old path, whose attributes are looked up where they are now."""

    def __init__(self) -> None:
        self._packages = {f"oracle.{name.partition('.')[0]}" for name in MOVED}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in self._packages or (name.startswith("oracle.") and name.removeprefix("oracle.") in MOVED):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if (old := module.__name__.removeprefix("oracle.")) in MOVED:
            module.__dict__["__getattr__"] = partial(_find, old)


def _find(module: str, name: str) -> Any:
    from oracle.migrations.pickles import loader_of  # lazily, so that importing the package stays cheap

    if name.startswith("__"):
        raise AttributeError(name)
    home, _, name = RENAMED.get(f"{module}.{name}", f"{MOVED[module]}.{name}").rpartition(".")
    found = getattr(import_module(home), name)
    return loader_of(found) if isinstance(found, type) else found


def install() -> None:
    """The finder goes first, since an old checkout may have left empty folders at the old paths."""
    sys.meta_path.insert(0, _Finder())
