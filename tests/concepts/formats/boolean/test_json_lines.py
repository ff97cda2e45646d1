import pytest

from oracle.base.errors import InputError
from oracle.concepts.kinds import list_if_narrow


@pytest.mark.parametrize(
    "body",
    [
        '"formula": "!b & a"',
        '"hex": "2"',
        '"truth": "0010", "remarks": "kept aside"',
        '"positive": ["10"]',
        '"positive": [[1, 0]], "negative": ["0-", "11"]',
    ],
)
def test_each_way_to_give_a_concept(read_text, body):
    concept = list_if_narrow(read_text(f'{{"name": "n", "variables": ["a", "b"], {body}}}')[0])
    assert (concept.name, concept.variables, concept.labels.tolist()) == ("n", ("a", "b"), [-1, 1, -1, -1])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"formula": "a",}', "one whole JSON object"),
        ("[1]", "one JSON object"),
        ('{"formula": "a &"}', 'in "formula", column 3'),
        ('{"hex": 232}', "as text"),
        ('{"hex": "e8", "truth": "10"}', "exactly one"),
        ('{"positive": ["1"], "negatives": ["0"]}', 'was "negative" meant'),
        ('{"positive": ["1", "10"]}', "point 2 has 2 values"),
        ('{"hex": "e8", "variables": ["a"]}', "3 variables"),
        ('{"status": "solved", "bounds": [1, 1]}', "an answer, not a concept"),
    ],
)
def test_a_bad_line_spoils_only_itself(read_text, line, message):
    bad, good = read_text(line + '\n{"formula": "a"}', "c.jsonl")
    assert bad.message.startswith("c.jsonl, line 1") and message in bad.message
    assert (good.name, good.variables) == ("c.jsonl:1", ("a",))


def test_indented_json_gets_one_message(read_text):
    with pytest.raises(InputError, match="not JSON Lines"):
        read_text('[\n  {"formula": "a"}\n]', "c.json")


def test_the_rows_of_a_table_are_pointed_to_csv(read_text):
    (row,) = read_text('{"age": 31, "class": "yes"}\n')
    assert row.message.endswith("save the rows of a table as CSV")
