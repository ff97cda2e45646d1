"""`--missing` and `--counts` reach every command that reads a table."""

import json
from pathlib import Path

from oracle.cli.main import main

GAPS = str(Path(__file__).parents[2] / "saved" / "additions" / "gaps.csv")


def test_a_job_is_solved_verified_and_resumed_with_the_same_flags_alone(tmp_path, capsys):
    out, flags = tmp_path / "out.jsonl", ["--missing", "drop", "--counts", "people"]
    job = ["solve", GAPS, "--conflicts", "majority", "--json", "--jobs", "1", "-o", str(out)]
    assert main([*job, *flags]) == 0
    answer = json.loads(out.read_text())
    assert (answer["variables"], answer["degree"], answer["set_aside"]) == (["age", "town"], 1, [6])
    assert main(["verify", str(out), GAPS, *flags]) == 0
    assert main([*job, *flags, "--resume"]) == 0
    assert main([*job, "--missing", "indicator", "--resume"]) == 2
    assert "these have changed: --missing, --counts" in capsys.readouterr().err
