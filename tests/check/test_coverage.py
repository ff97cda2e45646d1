"""No field of a result is accepted in silence: it is checked, or named as unchecked, or named as a remark."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import oracle
from oracle.check.coverage import COVERAGE, report_on
from oracle.client.unary import ServerInfo
from oracle.concepts.formats.as_concept import as_concept
from oracle.concepts.kinds import list_if_narrow
from oracle.studies.table import STUDIES as STUDY_TABLE
from tests.support import command
from tests.support.checkers import as_json, corruptions, listed, reference_accepts, report_or_none

FORGED = Path(__file__).parent / "forged"


def records_in(annotation):
    if isinstance(annotation, type) and is_dataclass(annotation):
        return [annotation]
    return [record for part in get_args(annotation) for record in records_in(part)]


def test_every_field_of_every_result_is_accounted_for():
    """After adding a field or a call of the client, name the new fields in oracle/check/coverage.py."""
    calls = [
        getattr(oracle.Client, name)
        for name in (*vars(oracle.Client), *STUDY_TABLE)
        if not name.startswith("_")
    ]
    pending = {record for call in calls for record in records_in(get_type_hints(call).get("return"))}
    pending, seen = pending - {ServerInfo, oracle.Predictions}, set()  # a client that verifies predicts afresh
    while pending:
        seen.add(record := pending.pop())
        assert record in COVERAGE, f"{record.__name__} has no entry"
        coverage, types = COVERAGE[record], get_type_hints(record)
        assert coverage.names == {field.name for field in fields(record)}, record.__name__
        for name in coverage.checked.split():
            inner = {
                each for each in records_in(types[name]) if each in COVERAGE or name not in coverage.trusted
            }
            pending |= inner - seen
    assert seen == COVERAGE.keys()


def test_a_field_that_the_checker_has_not_heard_of_is_reported(tmp_path):
    @dataclass(frozen=True)
    class Later(oracle.Answer):
        margin: int = 0

    answer = oracle.solve("a")
    later = Later(**{field.name: getattr(answer, field.name) for field in fields(answer)}, margin=7)
    assert (
        "margin: the checker does not know this field" in report_on(later, list_if_narrow(as_concept("a")))[0]
    )
    (tmp_path / "a").write_text(json.dumps(as_json(answer) | {"margin": 7}))
    [line] = command.oracle("verify", tmp_path / "a", "-e", "a", "--json").answers
    assert line["unchecked"] == ["margin: this version does not know the field"]


def rows(text, labels, **options):
    return oracle.from_rows([row.split(",") for row in text.split()], list(labels), **options)


LEVELS = rows("a,p a,q b,p b,q c,p c,q", "xyyxzz")
NOISY = rows("a,p a,q b,p b,q a,p a,p", "xyyxxy")
NUMBERS = rows("0.5,1.5 1.5,0.5 2.5,2.5 0.5,0.5 3.5,1.5", "xxyyx", numeric="all")
MIXED = rows("0.5,p 1.5,q 2.5,p 3.5,q", "xxyy")
ANSWERS = {
    "naive Bayes": ("a & !b", {}),
    "order 2": ("a ^ b", {}),
    "constant": ("1", {}),
    "degree too low": ("a ^ b", {"degree": 1}),
    "terms": ("a & b", {"terms": [["a", "b"]]}),
    "too few terms": ("a ^ b", {"terms": [["a"], ["a", "b"]]}),
    "undecided": ("a ^ b ^ c & d", {"time_limit": 1e-9}),
    "three classes": (LEVELS, {}),
    "conflicts": (NOISY, {}),
    "majority": (NOISY, {"conflicts": "majority"}),
    "posterior": (NUMBERS, {}),
    "mixed naive Bayes": (MIXED, {}),
    "gaussian": (NUMBERS, {"model": "gaussian"}),
    "decimals": (rows("0 1 1.000000000000000000001 2", "xxyy", numeric="all"), {"model": "gaussian"}),
    "tree": ("(a ^ b) | c", {"model": "tan"}),
    "no tree": ("exactly(1, a, b, c)", {"model": "tan"}),
    "least weights": ("2*a + b + c >= 3", {"minimise": "weights", "detail": "proof"}),
    "fewest terms": ("a ^ b & c", {"minimise": "terms", "basis": "sign", "detail": "proof"}),
    "fewest errors": (NOISY, {"minimise": "errors", "detail": "proof"}),
    "errors at a degree": ("exactly(2, a, b, c, d)", {"minimise": "errors", "degree": 1, "detail": "proof"}),
    "wide": ("atleast(12, x1..x30)", {"detail": "proof"}),
    "groups": ("sum(a1..a20) - c >= 10 & sum(b1..b20) >= 11", {}),
}


PROOF = {"status", "degree", "bounds", "conflicts", "question.degree", "question.terms"}
PROOF |= {"polynomial.terms", "polynomial.weights", "witness.degree", "witness.points", "witness.lines"}


def is_named(field, report):
    """Whether the field, something that holds it, or some part of it is reported."""
    names = [*(claim.partition(":")[0] for claim in report.unchecked), *report.remarks]
    field = field.replace("rests_on_solver", "bound")  # the flag asks for trust in the bound, which is named
    field = re.sub(r".*\breading\b", "reading", field)  # which is named once for a result and its parts
    return any(f"{field}.".startswith(f"{name}.") or name.startswith(f"{field}.") for name in names)


def assert_none_is_silent(data, judge, is_true, ignored=lambda path, changed: False):
    """A change may pass unnamed only if the result is still true, and some other change to that field fails."""
    assert judge(data)
    passed, failed = set(), set()
    for path, changed in corruptions(data, most=2):
        if ignored(path, changed):
            continue
        field = ".".join(key for key in path if isinstance(key, str))
        if (report := judge(changed)) is None:
            failed.add(field)
        elif not is_named(field, report):
            assert is_true(field, changed), (path, changed)
            passed.add(field)
    assert passed <= failed


@pytest.mark.parametrize("kind", ANSWERS)
def test_no_corrupted_answer_is_accepted_in_silence(kind):
    concept, options = as_concept(ANSWERS[kind][0]), ANSWERS[kind][1]
    listing = listed(concept) if len(concept.variables) <= 24 else None

    def is_true(field, changed):
        if field.startswith("classifier") and changed["question"] == {"model": "gaussian"}:
            rows = [list(map(str, example.values)) for example in listing.examples]
            labels = [listing.classes[example.label] for example in listing.examples]
            return oracle.from_json(json.dumps(changed)).classifier.predict(rows) == labels
        if field in PROOF:  # the checks of wide proofs are held to brute force in wide/test_formula.py
            return listing is None or reference_accepts(changed, listing)
        if field.startswith(("certificates", "other_polynomials")):
            return True  # another proof of the same numbers; test_certificate.py tries to prove false ones
        # Any scale and floor give the same classes, and a pair may be repeated.
        return field in ("posterior.scale", "posterior.floor", "obstructions.pairs")

    def ignored(path, changed):
        """A rank that equals its bound may be called either. test_chance.py tries one that does not."""
        return path == ("chance", "terms_is_bound")

    data = as_json(oracle.solve(concept, **options))
    assert_none_is_silent(data, lambda changed: report_or_none(changed, concept), is_true, ignored)


ASKED = ("order", "smoothing")
STUDIES = {
    "quasi-separation": ("separation", rows("0,1 0,2 0,3 1,1 1,2", "xyxyy", numeric="all"), {}),
    "naive Bayes": ("learn", "a & b | c", {"smoothing": 1}),
    "order 2": ("learn", "a & b ^ c", {"order": 2}),
    "gaussian": ("learn", MIXED, {}),
    "noise-free": ("teach", "maj(a, b, c)", {}),
    "description": ("teach", "a & b | c", {"kind": "description"}),
    "misleading": ("teach", "maj(a, b, c)", {"kind": "misleading"}),
    "noisy": ("teach", "a ^ b", {"kind": "noisy"}),
    "inseparable": ("teach", "a ^ b", {}),
    "constant": ("teach", "1", {}),
    "structure": ("explain", "a & b | c", {}),
}


@pytest.mark.parametrize("kind", STUDIES)
def test_no_corrupted_study_is_accepted_in_silence(kind):
    call, concept, options = STUDIES[kind]
    noun = {"learn": "learning", "teach": "teaching", "explain": "explanation"}.get(call, call)
    write, read = getattr(oracle, f"{noun}_to_json"), getattr(oracle, f"{noun}_from_json")
    data = json.loads(write(getattr(oracle, call)(concept, **options)))

    def ignored(path, changed):
        """An answer inside is tested above, and a client compares the order and smoothing with its own."""
        if (path[0] in ("answer", "constructed") and len(path) > 1) or (call == "learn" and path[0] in ASKED):
            return True
        with suppress(oracle.InputError):  # the reader works derived fields out afresh
            return json.loads(write(read(json.dumps(changed)))) == data
        return False

    judge = partial(report_or_none, concept=concept, read=read)
    other_proofs = ("directions", "overlap", "coefficients.proof")  # a diagnosis has many valid certificates

    def is_true(field, changed):
        return changed["status"] == "undecided" or field.startswith(other_proofs)

    assert_none_is_silent(data, judge, is_true, ignored)


@pytest.mark.parametrize(
    ("file", "concept", "code", "words"),
    [
        ("wrong_degree", FORGED / "conflict.csv", 1, "as few errors at degree 1 as at 3"),
        ("opposite_tables", "a", 1, "the probability tables do not recognise the concept"),
        ("no_distribution", "a", 1, "does not sum to 1"),
        ("stopped_early", "exactly(2, a, b, c, d)", 0, "on trust: degree: no higher degree"),
        ("false_curve", "exactly(2, a, b, c, d)", 0, "on trust: errors_by_degree"),
        ("false_optimum", "maj(a,b,c)", 0, "on trust: objective.bound"),
    ],
)
def test_a_forged_answer_fails_or_its_false_claim_is_named(file, concept, code, words):
    arguments = ["verify", FORGED / f"{file}.jsonl", *(["-e"] if isinstance(concept, str) else []), concept]
    result = command.oracle(*arguments)
    assert result.code == code and words in result.out
    [line] = command.oracle(*arguments, "--json").answers
    assert bool(line["unchecked"]) == result.out.endswith("with unchecked claims\n") == (code == 0)


@pytest.mark.parametrize(
    "kind",
    [
        "naive Bayes",
        "majority",
        "mixed naive Bayes",
        "no tree",
        "least weights",
        "fewest terms",
        "fewest errors",
    ],
)
def test_an_answer_that_proves_all_it_says_has_nothing_unchecked(kind):
    concept, options = ANSWERS[kind]
    assert not oracle.audit(oracle.solve(concept, **options), concept)
