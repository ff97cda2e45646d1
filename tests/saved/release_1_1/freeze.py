"""How release 1.1.0 made these samples from `inputs/`. It was run once, in this folder. Do not run it again."""

import json
import pickle
import shlex
from pathlib import Path

from observe import WRITERS, as_given, predictions, seen
from oracle.wire.proto.answer import answer_to_proto

import oracle
from tests.support.command import oracle as run

WIDE = "atleast(7, x1..x30) | (y & z)"
GAME = "4*a + 4*b + 2*c + d >= 7"
PLAIN_TABLES = """codes mixed sizes weather totals totals_with_class hashes headers_again titles settings_above
    spellings truths dates na_words commas thousands frequencies ids row_numbers rival_target
    repeated_name unclear_header numbered_header no_header"""
OTHER_FILES = """rules.formulas tables.hex products.formulas products.jsonl models.blif no_end.blif
    wrong_count.pla two_covers.pla one_clause.cnf parameter.aeon no_line_end.truth digits.truth numbers.txt
    wrong_count.hex transitions.sbml parts"""


def case(source, question="", command="solve", new=None, **reading):
    """`source` is a file in `inputs/` or a formula, and `new` a file of rows to classify."""
    own = sorted(Path("inputs").glob(f"{source.partition('.')[0]}-new.*")) if "*" not in source else []
    new = new or (own[0].name if own and command == "solve" else None)
    return {"command": command, "source": source, "reading": reading, "question": question, "new": new}


CASES = {
    **{name: case(f"{name}.csv") for name in PLAIN_TABLES.split()},
    **{name.replace(".", "_"): case(name) for name in OTHER_FILES.split()},
    "boolean": case("maj(a, b, c)", new="bits-new.txt"),
    "wide": case(WIDE),
    "product_name": case("x1x2 | x3"),
    "tan": case("(a ^ b) | c", "--model tan", new="bits-new.txt"),
    "least_weights": case(GAME, "--minimise weights"),
    "fewest_terms": case("a ^ b ^ c", "--minimise terms --basis sign", new="bits-new.txt"),
    "fewest_errors": case("exactly(1, a, b, c)", "--minimise errors --degree 1", new="bits-new.txt"),
    "inseparable": case("a ^ b", "--degree 1"),
    "undecided": case("sizes.csv", "--time-limit 1e-6"),
    "error": case("unclosed.formula"),
    "gaussian": case("sizes.csv", "--model gaussian"),
    "gaussian_codes": case("codes.csv", "--model gaussian"),
    "tan_table": case("weather.csv", "--model tan"),
    "table_weights": case("codes.csv", "--minimise weights"),
    "table_terms": case("weather.csv", "--minimise terms"),
    "table_errors": case("noisy.csv", "--minimise errors --degree 1"),
    "proof_only": case("codes.csv", "--detail proof"),
    "conflict": case("noisy.csv"),
    "majority": case("noisy.csv", "--conflicts majority"),
    "numeric_codes": case("codes.csv", numeric=["dose"]),
    "versions": case("versions.csv", categorical=["version"]),
    "declared_spellings": case("spellings.csv", categorical=["colour"]),
    "decimal_given": case("thousands.csv", decimal="comma"),
    "drop": case("gaps.csv", missing="drop"),
    "drop_and_ignore": case("gaps.csv", missing="drop", ignore=["note"]),
    "drop_with_terms": case("gaps.csv", "--terms age", missing="drop"),
    "drop_na_words": case("na_words.csv", missing="drop"),
    "indicator": case("gaps.csv", missing="indicator"),
    "counts": case("counts.csv", "--conflicts majority", counts="people"),
    "positive": case("sizes.csv", positive="long"),
    "target": case("weather.csv", new="weather.csv", target="sky"),
    "repeated_target": case("repeated_name.csv", target="target"),
    "header_given": case("numbered_header.csv", header=True),
    "second_header": case("second_header.csv", target="Q3", header=True),
    "arff": case("declared.arff"),
    "libsvm": case("sparse.libsvm"),
    "orange": case("roles.tab"),
    "book_dates": case("book_dates.xlsx"),
    "book_errors": case("book_errors.xlsx", missing="drop"),
    "book_formulas": case("book_formulas.xlsx"),
    "parquet": case("kinds.parquet"),
    "parquet_unlabelled": case("unlabelled.parquet"),
    "padded_xz": case("padded.csv.xz", new="size-new.csv"),
    "damaged_bz2": case("damaged.csv.bz2", new="size-new.csv"),
    "separation_missing_level": case("trial.csv", command="separation"),
    "separation_drop": case("gaps.csv", "--terms age,town", "separation", missing="drop"),
    "separation_product": case("trial.csv", "--terms dose*smoker", "separation", ignore=["site"]),
    "separation_na": case("na_words.csv", command="separation"),
    "separation_of_counts": case("grouped.csv", command="separation"),
    "separation_totals": case("totals.csv", command="separation"),
    "explain_boolean": case("a ^ b | c", command="explain"),
    "explain_table": case("mixed.csv", command="explain"),
    "explain_noisy": case("noisy.csv", command="explain"),
    "learn_boolean": case("atleast(2, a, b, c, d)", command="learn"),
    "learn_codes": case("codes.csv", "--smoothing 1", "learn"),
    "learn_mixed": case("mixed.csv", command="learn"),
    "teach_boolean": case("atleast(2, a, b, c, d)", command="teach"),
    "teach_table": case("truths.csv", command="teach"),
}
PROTOBUF = """boolean wide tan least_weights inseparable undecided error gaussian codes mixed totals commas
    indicator majority rival_target"""
BEGUN = "codes.csv totals.csv hashes.csv na_words.csv dates.csv rival_target.csv book_dates.xlsx kinds.parquet"
JOBS = {  # the files, how to read them, how many of the last answers are cut off, and options for the first run
    "tables.jsonl": (f"{BEGUN} mixed.csv weather.csv", "", 2, ""),
    "tables.csv": (f"{BEGUN} mixed.csv weather.csv", "", 2, ""),
    "drop.jsonl": ("gaps.csv na_words.csv sizes.csv", "--missing drop", 1, ""),
    "boolean.jsonl": ("models.blif no_end.blif products.formulas tables.hex", "", 5, ""),
    "undecided.jsonl": ("codes.csv totals.csv sizes.csv", "", 1, "--time-limit 1e-6"),
}

NUMBERS, NEW_NUMBERS = [[1, 0.5], [2, 1.5], [3, 0.25], [1, 2.5], [2, 0.75], [3, 3.5]], [[2, 1.0], [3, 3.0]]
WORDS, NEW_WORDS = [["a", "x"], ["b", "x"], ["c", "y"], ["a", "y"], ["b", "y"], ["c", "x"]], [["b", "y"]]
FRAME = {
    "town": ["ash", "Ash", None, "NA", "elm", "ash"],
    "ward": [10, 20, 30, 10, 20, 30],
    "day": ["2024-01-05", "2024-02-05", "2024-01-05", "2024-03-05", "2024-02-05", "2024-03-05"],
    "visits": [1, 2, 3, 1, 2, 3],
    "smokes": [True, False, True, False, False, True],
    "age": [20.5, 31.5, 44.5, 58.5, 25.5, 62.5],
}
NEW_FRAME = {name: column[1:4] for name, column in FRAME.items()} | {"age": [30.0, 50.0, 21.0]}
GAPS = {"age": [20.5, None, 44.5, 58.5, None, 62.5]}
LABELS, THREE = [0, 1, 0, 0, 1, 1], ["low", "mid", "high", "low", "mid", "high"]


def input_arguments(source, reading):
    arguments = [f"inputs/{source}"] if Path("inputs", source).exists() else ["-e", source]
    for key, value in reading.items():
        arguments += [f"--{key}"] + [",".join(value) if isinstance(value, list) else value] * (
            value is not True
        )
    return arguments


def freeze_result(name, case):
    path, inputs = Path("results", f"{name}.jsonl"), input_arguments(case["source"], case["reading"])
    path.write_text(run(case["command"], *inputs, *shlex.split(case["question"]), "--json").out, "utf-8")
    record = case | {"arguments": inputs}
    if case["command"] in ("solve", "separation"):
        checked = run("verify", path, *inputs, "--json").out.splitlines()
        record["outcomes"] = [json.loads(line)["outcome"] for line in checked]
    if case["new"] and (printed := run("predict", path, f"inputs/{case['new']}", "--json").out):
        record["predictions"] = predictions(map(json.loads, printed.splitlines()))
    if name in PROTOBUF.split():
        message = answer_to_proto(oracle.from_json(path.read_text("utf-8")), packed=len(name) % 2 == 0)
        path.with_suffix(".pb").write_bytes(message.SerializeToString())
    return record


def freeze_job(name, files, reading, cut, first_run):
    path, inputs = Path("jobs", name), [*(f"inputs/{file}" for file in files.split()), *reading.split()]
    run("solve", *inputs, *first_run.split(), "--detail", "proof", "-o", path)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-cut]) + lines[-cut][:9])
    return {"arguments": inputs, "kept": 0 if first_run else len(lines) - cut, "lines": len(lines)}


def table(file, **keywords):
    return next(oracle.read(f"inputs/{file}", **keywords))


def estimators():
    data = {
        "array": (NUMBERS, LABELS, NEW_NUMBERS, {}),
        "codes": (NUMBERS, THREE, NEW_NUMBERS, {"categorical": [0]}),
        "words": (WORDS, THREE, NEW_WORDS, {}),
        "frame": (FRAME, LABELS, NEW_FRAME, {}),
    }
    shown = ["predict", "predict_proba", "decision_function", "classes_"]
    for name, (rows, labels, new, keywords) in data.items():
        exact = oracle.MinimalOrderClassifier(**keywords).fit(as_given(rows), labels)
        yield f"minimal_{name}", exact, new, [*shown, "degree_"]
    data["gaps"] = FRAME | GAPS, THREE, NEW_FRAME | {"age": [None, 50.0, 21.0], "town": ["fir", None, "NA"]}, {}
    for name, (rows, labels, new, keywords) in data.items():
        noisy = oracle.RegularisedOrderClassifier(order=1 + len(name) % 2, penalty=0.01, **keywords)
        yield f"regularised_{name}", noisy.fit(as_given(rows), labels), new, [*shown, "order_"]


def pickles():
    """Each name and object, with new rows and the attributes to record."""
    both = ["predict", "predict_proba"]
    mixed = [{"age": 22, "town": "ash", "visits": 1}, {"age": 24.25, "town": "oak", "visits": 3}]
    answers = {
        "boolean": (oracle.from_formula("maj(a, b, c)"), {}, [[1, 1, 0], [1, 0, 0]]),
        "wide": (oracle.from_formula(WIDE), {}, [[1] * 7 + [0] * 25, [0] * 32]),
        "codes": (table("codes.csv"), {}, [[2], [3]]),
        "mixed": (table("mixed.csv"), {}, mixed),
        "gaussian": (table("sizes.csv"), {"model": "gaussian"}, [[1, 1], [7, 6]]),
        "indicator": (table("gaps.csv", missing="indicator"), {}, [{"age": "?", "town": "?", "note": 2}]),
        "dates": (table("dates.csv"), {}, [["2024-02-05"], ["2024-03-05"]]),
        "na_words": (table("na_words.csv"), {}, [["NA", 2.5], ["EU", 4]]),
        "array": (oracle.from_rows(as_given(NUMBERS), LABELS), {}, NEW_NUMBERS),
        "frame": (oracle.from_rows(as_given(FRAME), LABELS), {}, NEW_FRAME | {"town": ["ash", None, "NA"]}),
    }
    for name, (concept, keywords, new) in answers.items():
        answer = oracle.solve(concept, **keywords)
        yield f"concept_{name}", concept, None, ["name"]
        yield f"answer_{name}", answer, new, ["degree", "predict", "classifier.predict_proba"]
        if name in ("codes", "mixed", "gaussian"):
            yield f"classifier_{name}", answer.classifier, new, [*both, "classes"]
        if name in ("boolean", "codes", "dates", "gaussian"):
            yield f"pipeline_{name}", oracle.to_sklearn(answer, concept, encoder=True), new, both
    yield "concept_truth_table", oracle.from_hex("0xe8"), None, ["name", "variables"]
    predicted = oracle.predict(oracle.solve(table("mixed.csv")), "inputs/mixed-new.csv", why=2)
    yield "predictions", predicted, None, ["predicted", "classes", "lines", "accuracy", "why.lead"]
    yield "learn_mixed", oracle.learn(table("mixed.csv")), mixed, ["fitted.predict", "fitted.predict_proba"]
    yield "teach_boolean", oracle.teach("maj(a, b, c)"), None, ["answer.degree"]
    yield "explain_mixed", oracle.explain(table("mixed.csv")), None, ["answer.degree"]
    yield "separation_mixed", oracle.separation(table("mixed.csv")), None, ["separation", "predicted"]
    yield "pulp", oracle.to_pulp(GAME, minimise="weights"), None, ["problem.numConstraints"]
    yield "error_input", oracle.InputError("no number", "a.csv", 3, 2), None, ["__str__", "line", "column"]
    yield "error_extra", oracle.MissingExtraError("parquet"), None, ["extra"]
    for kind in ("ProofError", "LimitError", "ServiceError"):
        yield f"error_{kind.removesuffix('Error').lower()}", getattr(oracle, kind)("cause"), None, ["__str__"]
    yield from estimators()


def freeze_pickle(name, value, rows, paths):
    Path("pickles", f"{name}.pickle").write_bytes(pickle.dumps(value))
    record = {"rows": rows, "seen": {path: seen(value, path, rows) for path in paths}}
    if write := WRITERS.get(name.partition("_")[0]):
        record["json"] = json.loads(write(value))
    return record


if __name__ == "__main__":
    for folder in ("results", "jobs", "pickles"):
        Path(folder).mkdir()
    expected = {
        "results": {name: freeze_result(name, case) for name, case in CASES.items()},
        "jobs": {name: freeze_job(name, *job) for name, job in JOBS.items()},
        "pickles": {name: freeze_pickle(name, *rest) for name, *rest in pickles()},
    }
    sections = (
        f'"{section}": {{\n'
        + ",\n".join(f'"{name}": {json.dumps(one)}' for name, one in records.items())
        + "\n}"
        for section, records in expected.items()
    )
    Path("expected.json").write_text("{\n" + ",\n".join(sections) + "\n}\n", "utf-8")
