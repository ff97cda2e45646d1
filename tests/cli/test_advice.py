"""Advice that is followed must not lead to another refusal."""

import re

import pytest

from oracle import InputError, from_rows, read, solve, to_sklearn
from tests.support.command import oracle

BIRDS = """\
class,island,bill,mass,sex
tern,Fair,39.1,3750.5,male
tern,Foula,,,
gull,Fair,46.5,4500.5,female
gull,Foula,50.2,5700.5,male
tern,Foula,36.7,3450.5,female
"""


@pytest.mark.parametrize(
    "flags", [[], ["--ignore", "island"], ["--ignore", "island,sex"], ["--missing", "drop"]]
)
def test_the_advice_for_a_gaussian_model_of_mixed_columns_works(tmp_path, flags):
    (path := tmp_path / "birds.csv").write_text(BIRDS)
    command = ["solve", path, "--model", "gaussian", "--json", *flags]
    message = oracle(*command).answers[0]["message"]
    assert "--categorical" not in message and "indicator" not in message
    advice = re.findall(r"(--\w+) ([\w,]*\w)", message.partition("; to go on without these")[0])
    [answer] = oracle(*command, *(word for option in advice for word in option)).answers
    assert (answer["status"], answer["variables"]) == ("solved", ["bill", "mass"])


def test_only_columns_of_numbers_are_to_be_read_as_numeric():
    rows = [["ash", 1, 0.5], ["elm", 2, None], ["ash", 3, 1.5]]
    table = from_rows(rows, [0, 1, 1], missing="indicator", categorical=["x1"])
    with pytest.raises(
        InputError, match=r"leave out 'x0' with --ignore; and read 'x1' with .*--missing drop.*'x2'"
    ):
        solve(table, model="gaussian")


def test_mixed_columns_are_not_sent_to_the_gaussian_model_for_an_export(tmp_path):
    (path := tmp_path / "birds.csv").write_text(BIRDS)
    [table] = read(path, missing="drop")
    with pytest.raises(InputError, match="both numeric and categorical") as refusal:
        to_sklearn(solve(table), table)
    assert "gaussian" not in str(refusal.value)
