"""The least polynomial degree that separates a concept, proved both ways, with its classifier.

>>> import oracle
>>> oracle.solve("maj(a, b, c)").degree
1

The names below are the public interface. Each is loaded on first use, so importing this is cheap.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oracle.answer.answer import Answer, Objective, Rung, Status
    from oracle.answer.explanation import Explanation
    from oracle.answer.learning import Learning
    from oracle.answer.teaching import Teaching
    from oracle.api import solve, solve_many
    from oracle.check.verify import verify
    from oracle.classifier.gaussian import GaussianClassifier
    from oracle.classifier.log_linear import LogLinearClassifier
    from oracle.classifier.posterior import PosteriorClassifier
    from oracle.client.aio import AsyncClient
    from oracle.client.sync import Client
    from oracle.concept.formula import Formula
    from oracle.concept.kinds import Concept, Unreadable
    from oracle.concept.table import Table
    from oracle.concept.truth_table import TruthTable
    from oracle.errors import InputError, LimitError, MissingExtraError, OracleError, ProofError, ServiceError
    from oracle.estimator.export import to_sklearn
    from oracle.estimator.minimal_order import MinimalOrderClassifier
    from oracle.explanation.explain import explain
    from oracle.formats.boolean.values import from_array, from_function, from_hex, from_points, from_truth_table
    from oracle.formats.formula.parser import from_formula
    from oracle.formats.read import read
    from oracle.formats.table.frames import from_rows
    from oracle.learning.learn import learn
    from oracle.optimise.export import PulpModel, to_pulp
    from oracle.proof.polynomial import Polynomial
    from oracle.proof.witness import Witness
    from oracle.report.page.document import explanation_page
    from oracle.teaching.teach import teach
    from oracle.wire.json.answer import from_json, to_json
    from oracle.wire.json.studies.explanation import explanation_from_json, explanation_to_json
    from oracle.wire.json.studies.learning import learning_from_json, learning_to_json
    from oracle.wire.json.studies.teaching import teaching_from_json, teaching_to_json

# Written out, because type checkers and editors read this list without running the file.
__all__ = [
    "Answer",
    "AsyncClient",
    "Client",
    "Concept",
    "Explanation",
    "Formula",
    "GaussianClassifier",
    "InputError",
    "Learning",
    "LimitError",
    "LogLinearClassifier",
    "MinimalOrderClassifier",
    "MissingExtraError",
    "Objective",
    "OracleError",
    "Polynomial",
    "PosteriorClassifier",
    "ProofError",
    "PulpModel",
    "Rung",
    "ServiceError",
    "Status",
    "Table",
    "Teaching",
    "TruthTable",
    "Unreadable",
    "Witness",
    "explain",
    "explanation_from_json",
    "explanation_page",
    "explanation_to_json",
    "from_array",
    "from_formula",
    "from_function",
    "from_hex",
    "from_json",
    "from_points",
    "from_rows",
    "from_truth_table",
    "learn",
    "learning_from_json",
    "learning_to_json",
    "read",
    "solve",
    "solve_many",
    "teach",
    "teaching_from_json",
    "teaching_to_json",
    "to_json",
    "to_pulp",
    "to_sklearn",
    "verify",
]
if find_spec("sklearn") is None:  # `from oracle import *` must work without the extra
    __all__.remove("MinimalOrderClassifier")
    __all__.remove("to_sklearn")

_MODULES = {
    "answer.answer": ["Answer", "Objective", "Rung", "Status"],
    "answer.explanation": ["Explanation"],
    "answer.learning": ["Learning"],
    "answer.teaching": ["Teaching"],
    "api": ["solve", "solve_many"],
    "check.verify": ["verify"],
    "classifier.gaussian": ["GaussianClassifier"],
    "classifier.log_linear": ["LogLinearClassifier"],
    "classifier.posterior": ["PosteriorClassifier"],
    "client.aio": ["AsyncClient"],
    "client.sync": ["Client"],
    "concept.formula": ["Formula"],
    "concept.kinds": ["Concept", "Unreadable"],
    "concept.table": ["Table"],
    "concept.truth_table": ["TruthTable"],
    "errors": ["InputError", "LimitError", "MissingExtraError", "OracleError", "ProofError", "ServiceError"],
    "estimator.export": ["to_sklearn"],
    "estimator.minimal_order": ["MinimalOrderClassifier"],
    "explanation.explain": ["explain"],
    "formats.boolean.values": ["from_array", "from_function", "from_hex", "from_points", "from_truth_table"],
    "formats.formula.parser": ["from_formula"],
    "formats.read": ["read"],
    "formats.table.frames": ["from_rows"],
    "learning.learn": ["learn"],
    "optimise.export": ["PulpModel", "to_pulp"],
    "proof.polynomial": ["Polynomial"],
    "proof.witness": ["Witness"],
    "report.page.document": ["explanation_page"],
    "teaching.teach": ["teach"],
    "wire.json.answer": ["from_json", "to_json"],
    "wire.json.studies.explanation": ["explanation_from_json", "explanation_to_json"],
    "wire.json.studies.learning": ["learning_from_json", "learning_to_json"],
    "wire.json.studies.teaching": ["teaching_from_json", "teaching_to_json"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oracle' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"oracle.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
