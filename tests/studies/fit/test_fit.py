import itertools
import json
import pickle
from pathlib import Path

import grpc
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit

import oracle
from oracle.answers.proto.prediction import predictions_from_proto
from oracle.base.limits import Budget
from oracle.studies.fit import expansion
from oracle.studies.fit.features import OrderFeatures
from oracle.studies.fit.fit import training_of
from oracle.studies.fit.forms import fit_from_proto, fit_to_proto
from oracle.studies.fit.validation import fit_all_rows
from oracle.v1 import service_pb2 as pb
from tests.support import command
from tests.support.server import Server

CASES = Path(__file__).parent / "cases"
SAVED = Path(__file__).parents[2] / "saved" / "fit"


def case(name):
    [table] = oracle.read(CASES / f"{name}.csv")
    return table


def drawn(log_odds, rng):
    return rng.random(len(log_odds)) < expit(log_odds)


def mixed_rows(size=300):
    """Levels, a flag, a few integers, a number with gaps, and one that lies far from 0."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"sky": rng.choice(["sun", "rain", "fog"], size), "flag": rng.integers(2, size=size)})
    rows = rows.assign(
        floor=rng.integers(1, 4, size),
        heat=rng.normal(20, 5, size).round(1),
        year=rng.normal(2000, 3, size).round(2),
    )
    labels = np.where(drawn((rows.heat - 20) * np.where(rows.sky == "sun", 1, -1) / 2, rng), "go", "stay")
    labels[drawn(3 * rows.flag - 4, rng)] = "ask"
    rows.loc[::11, "heat"] = None
    return rows, labels


@pytest.fixture(scope="module")
def mixed():
    rows, labels = mixed_rows()
    table = oracle.from_rows(rows, labels, missing="indicator")
    return rows, table, oracle.fit(table)


def test_a_rare_outcome_gets_its_interaction_by_every_route():
    table = case("rare_interaction")
    found, explained = oracle.fit(table), oracle.explain(table, folds=5)
    estimator = oracle.RegularisedOrderClassifier().fit(table.values, table.labels)
    assert found.order == explained.cross_validation.order_to_use == estimator.order_ == 2
    assert [each.columns for each in found.interactions] == [("drug", "gene")]
    assert explained.interactions == oracle.explain(table).interactions == found.interactions
    assert estimator.held_out_losses_[2] == found.held_out[2].log_loss
    assert "drug × gene" in str(explained) and "drug × gene" in oracle.explanation_page(explained, table)


@pytest.mark.parametrize(("name", "order", "curved"), [("additive_curve", 2, ["a"]), ("pure_logistic", 1, [])])
def test_a_curve_or_a_straight_line_is_no_interaction(name, order, curved):
    found = oracle.fit(case(name))
    assert (found.order, found.interactions, [each.columns[0] for each in found.curved]) == (order, (), curved)


@pytest.mark.parametrize("seed", range(5))
def test_the_curve_of_one_of_two_correlated_columns_is_not_taken_for_their_product(seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(1000, 6))
    rows[:, 1] = 0.8 * rows[:, 0] + 0.6 * rows[:, 1]
    labels = drawn(rows[:, 0] ** 2 - 1 + np.sin(2 * rows[:, 2]), rng)
    assert oracle.fit(oracle.from_rows(rows.round(3), labels), degree=1).interactions == ()


def test_three_columns_that_matter_only_together_are_found_among_others():
    rng = np.random.default_rng(0)
    rows = rng.integers(2, size=(600, 12))
    found = oracle.fit(oracle.from_rows(rows, drawn(4 * (rows[:, [1, 4, 7]].sum(axis=1) % 2) - 2, rng)))
    assert found.order == 3 and [each.columns for each in found.interactions] == [("x1", "x4", "x7")]


def test_many_copies_of_few_rows_do_not_hide_overfitting():
    rng = np.random.default_rng(0)
    rows = rng.integers(5, size=(5000, 2))
    found = oracle.fit(
        oracle.from_rows(rows.astype(str), drawn(rows.sum(axis=1) / 2 - 2, rng), categorical="all")
    )
    assert found.order == 1 and found.held_out[2].log_loss > found.held_out[1].log_loss


@pytest.mark.parametrize(("order", "joined"), [(0, None), (1, None), (2, None), (3, None), (3, [(0, 3)])])
def test_the_terms_are_the_classifier_that_was_fitted(mixed, order, joined):
    training = training_of(mixed[1], Budget())
    columns = joined and training.expansion.columns_of(joined, order)
    scorer = fit_all_rows(OrderFeatures.of(training.sample, order, Budget(), columns), 0.01, Budget())
    scores, model = scorer.scores(training.sample.rows), training.expansion.model(scorer)
    odds = model.log_odds(training.space, training.cells[training.sample.origins])
    assert np.allclose(odds, scores - scores[:, :1], atol=1e-6)
    assert max(len(term.factors) for term in model.terms) == order


def test_the_json_alone_gives_the_probabilities_in_the_users_units(mixed):
    rows, _, found = mixed
    data = json.loads(oracle.fit_to_json(found))
    assert (data["status"], data["proved"], data["interactions"][0]["columns"]) == (
        "fitted",
        False,
        ["sky", "heat"],
    )

    def value(factor, row):
        cell = row[data["variables"][factor["column"]]]
        if "level" in factor or "missing" in factor:
            return pd.isna(cell) if "missing" in factor else str(cell) == factor["level"]
        return (factor["fill"] if pd.isna(cell) else cell) - factor.get("origin", 0)

    for row, probabilities in zip(rows[:12].to_dict("records"), found.predict_proba(rows[:12]), strict=True):
        values = [value(factor, row) for factor in data["model"]["factors"]]
        odds = sum(
            np.prod([values[f] for f in term["factors"]]) * np.array(term["coefficients"])
            for term in data["model"]["terms"]
        )
        assert np.allclose(odds, np.log(probabilities[1:] / probabilities[0]))


def test_the_coefficients_estimate_the_true_ones():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"age": rng.normal(50, 10, 8000).round(1), "sex": rng.choice(["f", "m"], 8000)})
    labels = drawn(-5 + 0.1 * rows.age + (rows.sex == "m") * (4 - 0.08 * rows.age), rng)
    terms = oracle.fit(oracle.from_rows(rows, labels), degree=2).terms
    assert terms["age·[sex=m]"][0] == pytest.approx(-0.08, rel=0.2)


def test_verify_refuses_a_fit_and_audit_lists_its_claims(mixed):
    _, table, found = mixed
    assert "model: these coefficients are fitted, and not proved" in oracle.audit(found, table)
    with pytest.raises(oracle.ProofError, match="not proved"):
        oracle.verify(found, table)


def test_it_survives_json_protobuf_and_pickle(mixed):
    rows, _, found = mixed
    copies = oracle.fit_from_json(oracle.fit_to_json(found)), fit_from_proto(fit_to_proto(found, True))
    for copy in (*copies, pickle.loads(pickle.dumps(found))):
        assert copy == found and copy.predict(rows) == found.predict(rows)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("terms", 1, "factors"), [999]),
        (("terms", 0, "coefficients"), [1]),
        (("factors", 0, "level"), "hail"),
        (("factors", 0, "unit"), 0),
    ],
)
def test_a_damaged_model_is_refused_by_its_field(mixed, path, value):
    data = json.loads(oracle.fit_to_json(mixed[2]))
    data["model"][path[0]][path[1]][path[2]] = value
    with pytest.raises(oracle.InputError, match=rf"model.{path[0]}\[{path[1]}\].{path[2]}"):
        oracle.fit_from_json(json.dumps(data))


def test_predict_takes_unseen_levels_and_names_a_row_that_is_too_far(mixed):
    rows, _, found = mixed
    row = rows.iloc[[1]]
    assert "unseen level" in oracle.predict(found, row.assign(sky="hail")).errors[1]
    known = np.log([found.predict_proba(row.assign(sky=sky))[0] for sky in ("sun", "rain", "fog")]).mean(axis=0)
    unseen = oracle.predict(found, row.assign(sky="hail"), unseen="average", why=1)
    assert np.allclose(np.diff(np.log(unseen.probabilities[0])), np.diff(known))
    assert sum(part.lead for part in unseen.why.terms) == pytest.approx(unseen.why.lead)
    assert "too far" in oracle.predict(found, row.assign(heat=1e200)).errors[1]


@pytest.mark.parametrize(("columns", "degree"), [(3, 1), (3, 2), (16, 2)])
def test_levels_get_class_distributions_with_the_same_probabilities(columns, degree):
    rng = np.random.default_rng(0)
    rows = rng.choice(list("abc"), (300, columns))
    found = oracle.fit(oracle.from_rows(rows, rng.integers(2, size=300) + (rows[:, 0] == "a")), degree=degree)
    classifier = oracle.fit_from_json(oracle.fit_to_json(found)).classifier
    assert np.allclose(classifier.predict_proba(rows), found.predict_proba(rows), atol=1e-9)
    assert bool(classifier.tables) == (degree == 1)
    if columns == 3:
        every = list(itertools.product("abc", repeat=3))
        assert np.allclose(np.exp(classifier.log_likelihood(every)).sum(axis=0), 1)


def test_nothing_saved_grows_with_the_rows_unless_they_are_asked_for():
    def sizes(size):
        rng = np.random.default_rng(0)
        rows = rng.normal(size=(size, 3))
        estimators = (
            oracle.RegularisedOrderClassifier(order=2, penalty=0.01, keep_rows=keep) for keep in (False, True)
        )
        plain, keeping = (each.fit(rows, rows[:, 0] * rows[:, 1] > 0) for each in estimators)
        assert np.allclose(plain.predict_proba(rows), keeping.predict_proba(rows), atol=1e-6)
        assert b"anchors" in pickle.dumps(keeping) and b"anchors" not in pickle.dumps(plain)
        return len(pickle.dumps(plain)), list(plain.terms_)

    assert sizes(50) == sizes(500)


def test_where_the_terms_are_too_many_products_join_only_the_columns_that_interact(monkeypatch):
    monkeypatch.setattr(expansion, "MOST_TERMS", 20)
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(500, 20)).round(2)
    labels = drawn(3 * rows[:, 3] * rows[:, 5] + rows[:, 9], rng)
    for given in (rows, sparse.csr_array(rows)):
        found = oracle.fit(oracle.from_rows(given, labels), degree=2)
        assert {name for name in found.terms if "·" in name} == {"x3·x5"} and "too many terms" in found.notes[
            -1
        ]


def test_a_limit_gives_no_model_and_says_why():
    found = oracle.fit(case("pure_logistic"), time_limit=1e-9)
    assert (found.status, found.order) == ("undecided", None) and "time limit" in str(found)
    assert oracle.fit_from_json(oracle.fit_to_json(found)) == found
    with pytest.raises(oracle.InputError, match="cannot predict"):
        oracle.predict(found, [[0, 0, 0, 0]])


@pytest.mark.parametrize(
    ("concept", "options", "fault"),
    [("a & b", {}, "needs a table"), ([1, 1], {}, "two or more"), ([0, 1], {"degree": 9}, "from 0 to 8")],
)
def test_bad_input_is_named(concept, options, fault):
    table = concept if isinstance(concept, str) else oracle.from_rows([[0.5], [1.5]], concept)
    with pytest.raises(oracle.InputError, match=fault):
        oracle.fit(table, **options)


@pytest.mark.parametrize("rows", [[[0.5], [1.5]], [["u"], ["u"]], [["u", 1.5], ["v", 1.5], ["u", 1.5]]])
@pytest.mark.parametrize("degree", [None, 0, 3])
def test_the_smallest_tables_get_a_model(rows, degree):
    found = oracle.fit(oracle.from_rows(rows, [0, 1, 1][: len(rows)]), degree=degree)
    assert np.allclose(found.predict_proba(rows).sum(axis=1), 1) and "not proved" in str(found)


def test_the_command_saves_a_model_that_predict_reads_and_verify_does_not_endorse(tmp_path):
    path, saved = CASES / "rare_interaction.csv", tmp_path / "model.jsonl"
    report = command.oracle("fit", path)
    assert report.code == 0 and "not proved" in report.out and "drug × gene" in report.out
    saved.write_text(command.oracle("fit", path, "--json", "--jobs", "1").out)
    assert command.oracle("predict", saved, path, "--summary").out.startswith("2,000 rows")
    assert "drug·gene" in command.oracle("predict", saved, path, "--why", "4").out
    checked = command.oracle("verify", saved, path)
    assert checked.code != 0 and "fitted and not proved" in checked.out + checked.err


def test_the_service_fits_and_classifies(mixed):
    rows, table, found = mixed
    with Server() as server, oracle.Client(server.address, verify=True) as client:
        remote = client.fit(table)
        assert remote.order == found.order
        assert np.allclose(client.classify(remote, rows).probabilities, found.predict_proba(rows), atol=1e-3)
        request = {
            "answer_json": oracle.fit_to_json(found),
            "file": {"data": rows[:5].to_csv(index=False).encode()},
        }
        with grpc.insecure_channel(server.address) as channel:
            call = channel.unary_unary("/oracle.v1.OracleService/Classify")
            response = pb.ClassifyResponse.FromString(call(pb.ClassifyRequest(**request).SerializeToString()))
    assert predictions_from_proto(response, found.classes).predicted == found.predict(rows[:5])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_saved_models_predict_as_they_did():
    rows, expected = mixed_rows()[0][:12], json.loads((SAVED / "probabilities.json").read_text("utf-8"))
    found = oracle.fit_from_json((SAVED / "model.jsonl").read_bytes())
    pickled, estimator = pickle.loads((SAVED / "models.pickle").read_bytes())
    assert pickled == found and np.allclose(found.predict_proba(rows), expected["fit"])
    assert np.allclose(estimator.predict_proba(rows), expected["estimator"])
