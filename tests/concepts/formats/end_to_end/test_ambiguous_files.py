"""A file that could be read two ways is refused, and each way out that the error names gives its table."""

import json

import pytest

import oracle
from tests.support.command import oracle as command

SHOPS = "a,10,3,no\nb,20,5,no\nc,35,4,yes\nd,41,9,yes\na,12,7,no\n"
GROUPS = "a,10,3,no\na,20,5,no\n{0},30,8,yes\nb,35,4,yes\nb,41,9,yes\n{0},76,13,yes\n"
WEATHER = "sun,calm,go\nsun,windy,stay\nrain,calm,stay\nrain,windy,stay\n" * 3
ANSWERS = "Yes,Yes,No\nYes,No,No\nNo,Yes,No\nNo,No,Yes\n" * 3


def skip_or_keep(text, lines, rows):
    """`rows` counts those that are plainly data."""
    kept = rows + len(lines.split(","))
    return text, [], {f"--skip-lines {lines}": {"rows": rows}, f"--keep-lines {lines}": {"rows": kept}}


DOUBTS = {
    "rival target": (
        "survived,sex,age,port\nyes,f,20.5,A\nno,m,30.5,B\nyes,f,41.5,B\nno,m,52.5,A\nyes,f,63.5,C\nno,m,24.5,C\n",
        [],
        {"--target 1": {"classes": ("no", "yes")}, "--target 4": {"classes": ("A", "B", "C")}},
    ),
    "repeated target": (
        "target,x,target\n0,0.5,1\n1,1.5,1\n0,2.5,0\n1,3.5,0\n",
        ["--target", "target"],
        {"--target 1": {"labels": [0, 1, 0, 1]}, "--target 3": {"labels": [1, 1, 0, 0]}},
    ),
    "repeated feature": (
        "x,x,class\n1.5,5,no\n2,3,yes\n3,1,yes\n4,7,no\n",
        ["--ignore", "x"],
        {"--ignore 1": {"variables": ("x#2",)}, "--ignore 2": {"variables": ("x",)}},
    ),
    "comment": skip_or_keep(
        "tag,size,class\na,1.5,no\na,2.5,no\na,3.5,yes\n# 1,1.5,no\n# 1,2.5,yes\n", "5,6", 3
    ),
    "comment with no space": skip_or_keep("t,z,class\na,2,no\n#a,3,yes\nb,1,yes\nb,4,no\na,1,no\n", "3", 4),
    "comment with slashes": skip_or_keep("t,z,class\na,2,no\n// a,3,yes\nb,1,yes\nb,4,no\na,1,no\n", "3", 4),
    "comment above bare rows": skip_or_keep("# a,2,no\na,3,yes\nb,1,yes\nb,4,no\na,5,no\n", "1", 4),
    "metadata": (
        "Licence,CC-BY,\nSource,Field diary,\n,,\nsky,wind,class\n" + WEATHER,
        [],
        {"--skip-lines 1-3": {"variables": ("sky", "wind"), "rows": 12}},
    ),
    "full rows of metadata": (
        "Author,Jo,Smith\nSite,Field,North\nsky,wind,play\n" + WEATHER,
        [],
        {"--skip-lines 1-2": {"variables": ("sky", "wind"), "rows": 12}},
    ),
    "questions under the names": (
        "Q1,Q2,Q3\nA car?,A bike?,The bus?\nQID1,QID2,QID3\n" + ANSWERS,
        [],
        {"--skip-lines 2,3": {"classes": ("No", "Yes"), "rows": 12}, "--keep-lines 2,3": {"rows": 14}},
    ),
    "decimal mark": (
        "x;class\n1,234;no\n2,345;yes\n",
        [],
        {"--decimal comma": {"places": [3]}, "--decimal point": {"places": [0]}},
    ),
    "order of dates": (
        "d,class\n01/02/1970,no\n03/02/1970,yes\n",
        [],
        {"--dates dmy": {"values": [[31], [33]]}, "--dates mdy": {"values": [[1], [60]]}},
    ),
    "total first": skip_or_keep(f"shop,x,z,class\nInsgesamt,118,28,yes\n{SHOPS}", "2", 5),
    "rounded total": skip_or_keep(f"shop,x,z,class\n{SHOPS}Grand Total,119,28,yes\n", "7", 5),
    "total and mean": skip_or_keep(f"shop,x,z,class\n{SHOPS}Total,118,28,yes\nMean,23.6,5.6,no\n", "7,8", 5),
    "total with commas": skip_or_keep(
        "g;x;class\na;1.200;no\na;950,5;no\nb;30;yes\nSumme;2.180,5;no\n", "5", 3
    ),
    "subtotals and total": skip_or_keep(f"g,x,z,class\n{GROUPS.format('Sum')}Total,106,21,no\n", "4,7,8", 4),
    **{
        f"total called {word!r}": skip_or_keep(f"shop,x,z,class\n{SHOPS}{word},118,28,yes\n", "7", 5)
        for word in ("Total", "Итого", "合計", "Cyfanswm", "")
    },
    **{
        f"subtotals called {word!r}": skip_or_keep(f"g,x,z,class\n{GROUPS.format(word)}", "4,7", 4)
        for word in ("Subtotal", "Zwischensumme", "Sous-total", "Részösszeg")
    },
}


def written(folder, text, name="rows.csv"):
    (path := folder / name).write_text(text, "utf-8")
    return path


def facts(table):
    return {
        "rows": len(table.lines),
        "classes": table.classes,
        "variables": table.variables,
        "labels": table.labels.tolist(),
        "values": table.values.tolist(),
        "places": [column.places for column in table.columns],
    }


@pytest.mark.parametrize("name", DOUBTS)
def test_a_doubt_is_refused_and_its_advice_works(name, tmp_path):
    text, flags, ways_out = DOUBTS[name]
    path = written(tmp_path, text)
    refused = command("solve", path, *flags)
    assert refused.code == 2
    for advice, expected in ways_out.items():
        assert advice in refused.err
        solved = command("solve", path, *advice.split(), "--json")
        assert solved.code in (0, 1), solved.err
        answer = oracle.from_json(solved.out)
        (table,) = oracle.read(path, as_in=answer)
        assert facts(table).items() >= expected.items()
        oracle.verify(answer, table)
        if answer.polynomial is not None:
            assert oracle.predict(answer, path).accuracy == 1


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("company,x,class\nShell,1.5,no\nBP,2.5,no\nShell,1,no\nTotal,4.5,yes\n", 4),
        ("size,x,class\ns,0,0\nl,1,1\ns,0,0\nall,2,0\n", 4),
        ("Survey of May\n\nx,class\n0.5,p\n1.5,q\n", 2),
        ("x,class\n0.5,p\n0.5,p\n0.5,q\n1.5,r\n", 4),
        ("colour,class\n#ff0000,a\n#00ff00,b\n#ff0000,a\nred,b\n", 4),
        ("x0,x1,x2,x3,class\n0,1,1,0,1\n1,0,1,0,1\n1,1,1,1,0\n0,0,0,0,0\n", 4),
        ("t,z,class\na,2,no\n# a note, with, commas\nb,1,yes\nb,4,no\n", 3),
        ("g,x,class\na,10,0\nb,20,0\na,35,1\nb,41,1\nTotal,106,2\n", 4),
    ],
)
def test_a_plain_file_is_read_quietly(text, rows, tmp_path):
    (table,) = oracle.read(path := written(tmp_path, text))
    assert len(table.lines) == rows
    oracle.verify(answer := oracle.solve(table), *oracle.read(path, as_in=answer))


@pytest.mark.parametrize("at", [0, 3000])
def test_a_total_is_found_in_a_long_table(at, tmp_path):
    rows = [f"a,{i % 7},{i % 11},no" for i in range(3000)]
    rows.insert(at, f"Cyfanswm,{sum(i % 7 for i in range(3000))},{sum(i % 11 for i in range(3000))},no")
    with pytest.raises(oracle.InputError, match=f"--skip-lines {at + 2} "):
        list(oracle.read(written(tmp_path, "\n".join(["g,x,z,class", *rows]))))


def test_a_kept_line_that_looks_like_prose_is_kept_in_verifying(tmp_path):
    path = written(tmp_path, "t,z,class\na,2,no\n# x,big,yes\nb,1,yes\nb,4,no\n")
    solved = command("solve", path, "--keep-lines", 3, "--categorical", "z", "--json")
    assert command("verify", written(tmp_path, solved.out, "answer.jsonl"), path).code == 0


@pytest.mark.parametrize(
    ("text", "flags", "degree"),
    [
        ("dose,target\n1,0\n2,1\n3,0\n", [], 2),
        ("dose,target\n1,0\n2,1\n3,0\n", ["--categorical-up-to", 12], 1),
        ("joined,class\n2023-02-12,a\n2023-05-07,b\n2024-01-01,a\n", [], 2),
        ("at,class\n2024-01-01T10:00Z,a\n2024-01-01T12:30+02:00,a\n2024-01-01T06:00-05:00,b\n", [], 1),
        ("version,class\n3.1,ok\n3.10,bad\n3.2,ok\n3.1,ok\n", ["--categorical", "version"], 1),
        ("x,class\n1.5,None\n2.5,1\n3.5,1\n4.5,None\n", ["--categorical", "class"], 2),
    ],
)
def test_the_rule_for_columns(text, flags, degree, tmp_path):
    assert json.loads(command("solve", written(tmp_path, text), *flags, "--json").out)["degree"] == degree


PORTS = "port,target\nC,0\nC,1\nS,0\nS,1\n,1\n"
CELLS = "a,b,target\nu,p,0\nu,p,1\nu,q,1\nu,q,1\nv,p,0\nv,p,1\nv,q,0\nv,q,1\n"
UNUSED = "x,note,target\n1,1.5,0\n2,2.5,0\n3,3.5,1\n4,4.5,1\n1,,1\n4,,0\n"
SMOKERS = '"age","smoker","ill"\n31,"y",1\n45,"y",0\n52,"y",1\n38,"n",0\n47,"n",1\n60,"n",0\n55,NA,1\n41,NA,1\n'


@pytest.mark.parametrize(
    ("text", "flags", "advice", "found"),
    [
        ('"dose","outcome"\n1.5,"well"\n2.5,"ill"\n3.5,"well"\n4.5,"ill"\n9.5,NA\n10.5,NA\n', "", "", "none"),
        (SMOKERS, "", "--missing drop", "none"),
        (PORTS, "", "--missing drop", "none"),
        (PORTS, "", "--missing indicator", "quasi"),
        (UNUSED, "--terms x", "", "none"),
        (UNUSED, "--terms x --missing drop", "", "none"),
        (UNUSED, "", "--missing drop", "complete"),
        (CELLS, "--terms a*b", "--products-alone", "none"),
        (CELLS, "--terms a,b,a*b", "", "quasi"),
        ("dose,y\n0.5,0\n1.5,1\n2.5,1\n3.5,3\n4.5,3\n5.5,5\n6.5,5\n", "", "--categorical 2", "complete"),
    ],
)
def test_separation_asks_before_it_assumes(text, flags, advice, found, tmp_path):
    arguments = ["separation", written(tmp_path, text), *flags.split(), "--json"]
    if advice:
        refused = command(*arguments)
        assert refused.code == 2 and advice in refused.err
    assert command(*arguments, *advice.split()).answers[0]["separation"] == found
