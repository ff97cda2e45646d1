import pytest


def test_each_rule_is_over_its_own_regulators(read_text):
    text = "# a model\n\ntargets, factors\nA, B | C & !A # why\nNOT, 4EBP1 & NOT\nC, 1\n"
    first, second, constant = read_text(text, "n.txt")
    assert (first.name, first.variables, second.variables) == ("n.txt:A", ("B", "C", "A"), ("4EBP1", "NOT"))
    assert first.truth_table().labels.tolist() == [-1, 1, 1, 1, -1, 1, -1, 1]
    assert constant.truth_table().labels.tolist() == [1]


def test_boolnet_functions_without_a_header(read_text):
    (rule,) = read_text("A, sumgt(a, b, c, 1) & !all(a, b, c)\n", "n.txt")
    assert rule.truth_table().labels.tolist() == [-1, -1, -1, 1, -1, 1, 1, -1]


def test_a_bad_rule_spoils_only_itself(read_text):
    rules = read_text("A, B\nB, A &\nA, !B\nnonsense\nC, A\n", "n.bnet")
    assert rules[1].message.startswith("n.bnet, line 2, column 6: the formula ends")
    assert "'A' has a rule on line 1 and another on line 3" in rules[2].message
    assert "'A' has a rule on line 1 and another on line 3" in rules[0].message
    assert "line 4: expected `target, rule`" in rules[3].message
    assert rules[4].variables == ("A",)
    assert len({rule.name for rule in rules}) == 5


def test_only_certain_rules_of_a_probabilistic_network_are_read(read_text):
    certain, chance = read_text("targets, factors, probabilities\nA, B, 1\nB, A, 0.5\n")
    assert certain.variables == ("B",)
    assert "probabilistic" in chance.message


@pytest.mark.parametrize(
    "text",
    [
        '"targets","factors"\n"A","B & !C"\n"B","1"\n',
        "targets\tfactors\nA\tB & !C\nB\t1\n",
        "targets;factors;probabilities\nA;B & !C;1\nB;1;1\n",
        'targets,factors\nA,"all(B, !C)"\nB,1\n',
    ],
)
def test_a_network_saved_by_r_or_a_spreadsheet(read_text, text):
    rule, constant = read_text(text, "n.csv")
    assert (rule.name, rule.variables) == ("n.csv:A", ("B", "C"))
    assert rule.truth_table().labels.tolist() == [-1, 1, -1, -1]
    assert constant.truth_table().labels.tolist() == [1]


def test_a_name_with_a_hyphen_needs_quotes(read_text):
    bare, quoted, inner = read_text('NF-kB, IKK\n"IL-6", "NF-kB"\nA, "NF-kB" & !IL-6\n', "n.bnet")
    assert "line 3, column 15: a name such as 'IL-6' goes in double quotes" in inner.message
    assert "line 1: a name such as 'NF-kB' goes in double quotes" in bare.message
    assert (quoted.name, quoted.variables) == ("n.bnet:IL-6", ("NF-kB",))
