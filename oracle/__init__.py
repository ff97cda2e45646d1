"""The least polynomial degree that separates a concept, proved both ways, with its classifier.

>>> import oracle
>>> oracle.solve("maj(a, b, c)").degree
1

The names below are the public interface. Each is loaded on first use, so importing this is cheap.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oracle.answer.answer import Answer as Answer
    from oracle.answer.answer import Objective as Objective
    from oracle.answer.answer import Rung as Rung
    from oracle.answer.answer import Status as Status
    from oracle.answer.explanation import Explanation as Explanation
    from oracle.answer.learning import Learning as Learning
    from oracle.answer.teaching import Teaching as Teaching
    from oracle.answer.verify import verify as verify
    from oracle.api import solve as solve
    from oracle.api import solve_many as solve_many
    from oracle.classifier.gaussian import GaussianClassifier as GaussianClassifier
    from oracle.classifier.log_linear import LogLinearClassifier as LogLinearClassifier
    from oracle.client.aio import AsyncClient as AsyncClient
    from oracle.client.sync import Client as Client
    from oracle.concept.formula import Formula as Formula
    from oracle.concept.kinds import Concept as Concept
    from oracle.concept.kinds import Unreadable as Unreadable
    from oracle.concept.table import Table as Table
    from oracle.concept.truth_table import TruthTable as TruthTable
    from oracle.errors import InputError as InputError
    from oracle.errors import LimitError as LimitError
    from oracle.errors import MissingExtraError as MissingExtraError
    from oracle.errors import OracleError as OracleError
    from oracle.errors import ProofError as ProofError
    from oracle.errors import ServiceError as ServiceError
    from oracle.estimator.export import to_sklearn as to_sklearn
    from oracle.estimator.minimal_order import MinimalOrderClassifier as MinimalOrderClassifier
    from oracle.formats.formula import from_formula as from_formula
    from oracle.formats.frames import from_rows as from_rows
    from oracle.formats.read import read as read
    from oracle.formats.values import from_array as from_array
    from oracle.formats.values import from_function as from_function
    from oracle.formats.values import from_hex as from_hex
    from oracle.formats.values import from_points as from_points
    from oracle.formats.values import from_truth_table as from_truth_table
    from oracle.optimise.export import PulpModel as PulpModel
    from oracle.optimise.export import to_pulp as to_pulp
    from oracle.proof.polynomial import Polynomial as Polynomial
    from oracle.proof.witness import Witness as Witness
    from oracle.study.explain import explain as explain
    from oracle.study.explain import explanation_page as explanation_page
    from oracle.study.learn import learn as learn
    from oracle.study.teach import teach as teach
    from oracle.wire.answer_json import from_json as from_json
    from oracle.wire.answer_json import to_json as to_json
    from oracle.wire.explanation_json import explanation_from_json as explanation_from_json
    from oracle.wire.explanation_json import explanation_to_json as explanation_to_json
    from oracle.wire.learning_json import learning_from_json as learning_from_json
    from oracle.wire.learning_json import learning_to_json as learning_to_json
    from oracle.wire.teaching_json import teaching_from_json as teaching_from_json
    from oracle.wire.teaching_json import teaching_to_json as teaching_to_json

_MODULES = {
    "answer.answer": ["Answer", "Objective", "Rung", "Status"],
    "answer.explanation": ["Explanation"],
    "answer.learning": ["Learning"],
    "answer.teaching": ["Teaching"],
    "answer.verify": ["verify"],
    "api": ["solve", "solve_many"],
    "classifier.gaussian": ["GaussianClassifier"],
    "classifier.log_linear": ["LogLinearClassifier"],
    "client.aio": ["AsyncClient"],
    "client.sync": ["Client"],
    "concept.formula": ["Formula"],
    "concept.kinds": ["Concept", "Unreadable"],
    "concept.table": ["Table"],
    "concept.truth_table": ["TruthTable"],
    "errors": ["InputError", "LimitError", "MissingExtraError", "OracleError", "ProofError", "ServiceError"],
    "estimator.export": ["to_sklearn"],
    "estimator.minimal_order": ["MinimalOrderClassifier"],
    "formats.formula": ["from_formula"],
    "formats.frames": ["from_rows"],
    "formats.read": ["read"],
    "formats.values": ["from_array", "from_function", "from_hex", "from_points", "from_truth_table"],
    "optimise.export": ["PulpModel", "to_pulp"],
    "proof.polynomial": ["Polynomial"],
    "proof.witness": ["Witness"],
    "study.explain": ["explain", "explanation_page"],
    "study.learn": ["learn"],
    "study.teach": ["teach"],
    "wire.answer_json": ["from_json", "to_json"],
    "wire.explanation_json": ["explanation_from_json", "explanation_to_json"],
    "wire.learning_json": ["learning_from_json", "learning_to_json"],
    "wire.teaching_json": ["teaching_from_json", "teaching_to_json"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oracle' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"oracle.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
