"""How the frozen data were made. It is kept as their record, and runs on release 1 alone.

In a checkout of release 1 to which this folder has been copied: `python -m tests.release_1.freeze`.
"""

import hashlib
import json
import pickle
import re
import sys

import oracle
from tests.release_1 import names, pickles, samples
from tests.release_1.server import TOKEN, serving
from tests.release_1.support import HERE, PICKLES, ROOT, SAVED, output

COMMANDS = ["solve", "verify", "explain", "learn", "teach", "export", "census", "serve"]


def write(path, entries):
    """JSON with an entry on each line."""
    lines = [f"{json.dumps(key)}: {json.dumps(entry, ensure_ascii=False)}" for key, entry in entries.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def public(entries):
    """All of an exported class. Of a type that is only reached, its fields and what the manual mentions."""
    manual = "\n".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    fitted = {"predict", "predict_proba", "predict_log_proba", "log_likelihood", "priors", "parameter_count"}
    for name, entry in entries.items():
        owner, _, member = name.rpartition(".")
        if name.startswith("learning.fitted"):  # the manual promises these members, and no fields
            if member in fitted:
                yield name, entry
        elif member.endswith("_request"):  # scikit-learn's own
            continue
        elif (
            entry["kind"] in ("class", "enum")
            or owner in ("", *dir(oracle))
            or member in entries[owner]["fields"]
            or re.search(rf"[`.]{member}\b", manual)
        ):
            yield name, {key: value for key, value in entry.items() if value}


def main():
    assert not hasattr(oracle, "__all__"), "this is a later release"
    with serving() as address, oracle.Client(address, token=TOKEN) as client:
        write(HERE / "names.json", dict(public(names.describe_package(client.info()))))
    commands = ["oracle", *(f"oracle {name}" for name in COMMANDS)]
    write(HERE / "flags.json", json.loads(output([sys.executable, "-P", HERE / "flags.py", *commands])))

    tables = {name: samples.table(name) for name in samples.ROWS | samples.SPARSE}
    answers = {
        name: pickles.observe_answer(oracle.solve(table), table, samples.rows(name))
        for name, table in tables.items()
    }
    write(HERE / "tables.json", answers)

    PICKLES.mkdir(exist_ok=True)
    expected = {}
    for stem, value in pickles.make().items():
        expected[stem] = pickles.observe(stem, value)  # first, so that the pickle holds whatever use has cached
        (PICKLES / f"{stem}.pickle").write_bytes(pickle.dumps(value))
    write(PICKLES / "expected.json", expected)

    files = sorted([*(SAVED / "format_1").iterdir(), *PICKLES.iterdir()])
    sums = {path.relative_to(SAVED).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
    write(HERE / "checksums.json", sums)


if __name__ == "__main__":
    main()
