"""The page, as text and in a real browser."""

import csv
import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from oracle.answers.answer import Answer
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.formats.read import read
from oracle.concepts.kinds import Unreadable
from oracle.concepts.truth_table import TruthTable
from oracle.studies.explain.page import document
from oracle.studies.explain.page.document import explanation_page
from oracle.studies.explain.result import Explanation
from oracle.studies.explain.study import explain

EXAMPLES = Path(__file__).parents[4] / "examples"
HOSTILE = [
    "<script>document.title='run'</script>",
    '"><img src=x onerror="document.title=\'run\'">',
    "</style></title></svg><marquee>&amp;\u202e",
    "long" * 60,
]

# Runs in a host page, and reports on each page in a frame: the pages themselves allow no script.
PROBE = """
function report(frame) {
  const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
  all("details").forEach(details => details.open = true);
  const style = element => frame.contentWindow.getComputedStyle(element);
  const classAt = (x, y) => all(".region").findIndex(region => region.isPointInFill(new DOMPoint(x, y)));
  const places = path => [...path.getAttribute("d").matchAll(/M([\\d.]+) ([\\d.]+)/g)];
  const marks = row => [...row.querySelectorAll("td")].map(cell => cell.textContent[0]);
  return {
    title: page.title,
    text: page.body.textContent,
    tags: [...new Set(all("*").map(element => element.localName))],
    attributes: [...new Set(all("*").flatMap(element => element.getAttributeNames()))],
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    headings: all("h3").map(heading => heading.textContent),
    unlabelled: all("svg:not([aria-label]):not([aria-hidden])").length,
    colours: [style(page.body).backgroundColor, ...all("h1, h3, .note, .lead").map(e => style(e).color)],
    map: all(".karnaugh tbody tr").map(row => marks(row).join("")),
    bars: all(".signed .bar").map(bar => bar.getBoundingClientRect().width),
    regions: all("[role=img] .marker").map(path => places(path).map(m => classAt(+m[1], +m[2] + 0.1))),
  };
}
onload = () => {
  const frames = [...document.querySelectorAll("iframe")];
  document.body.textContent = JSON.stringify(Object.fromEntries(frames.map(f => [f.name, report(f)])));
};
"""


def page_of(concept, **options):
    return explanation_page(explain(concept, **options), concept)


def table_in(folder, header, rows, **reading):
    with (folder / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*header, "class"], *rows])
    return next(read(folder / "rows.csv", header=True, **reading))


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    cube = [[x & 1, x >> 1 & 1, x >> 2, HOSTILE[x.bit_count() & 1]] for x in range(8)]
    levels = [[a, b, HOSTILE[(i * j) % 3]] for i, a in enumerate(HOSTILE) for j, b in enumerate(HOSTILE)]
    rings = [
        [x, y, HOSTILE[(x * x + y * y > 3) + (x * x + y * y > 11)]] for x in range(-3, 4) for y in range(-3, 4)
    ]
    several = [(explain(f), f.truth_table()) for f in (from_formula("a ^ b", name=name) for name in HOSTILE)]
    broken = Explanation(Answer.error(*HOSTILE[:2])), Unreadable(*HOSTILE[:2])
    return {
        "formula": page_of("4*a + 2*b + c - 0*d >= 5 | 0 & e"),
        "map": page_of("a & !b | c & d"),
        "wide": page_of("exactly(15, x1..x30) & y"),
        "cube": page_of(table_in(folder, HOSTILE[:3], cube)),
        "levels": page_of(table_in(folder, HOSTILE[2:], levels)),
        "rings": page_of(table_in(folder, HOSTILE[:2], rings, numeric="all"), model="gaussian"),
        "conflict": page_of(table_in(folder, HOSTILE[:3], [*cube, [0, 0, 0, HOSTILE[1]]])),
        "several": document.page_html([*several, broken]),
    }


@pytest.fixture(scope="module", params=[(360, "dark"), (1200, "light")], ids=["phone", "desk"])
def seen(request, pages, tmp_path_factory):
    """What a browser makes of each page."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if browser is None:
        pytest.skip("no Chromium on PATH")
    (width, scheme), folder = request.param, tmp_path_factory.mktemp("browser")
    frames = (
        f'<iframe name="{name}" width="{width}" srcdoc="{html.escape(text)}"></iframe>'
        for name, text in pages.items()
    )
    (folder / "host.html").write_text(
        f'<meta charset="utf-8"><script>{PROBE}</script>{"".join(frames)}', "utf-8"
    )
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    )
    command = [
        browser,
        *(f"--{flag}" for flag in flags.split()),
        "--disable-sync",
        f"--user-data-dir={folder}/profile",
    ]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command += [f"--blink-settings=preferredColorScheme={int(scheme == 'light')}", "--dump-dom"]
    dump = subprocess.run(
        [*command, (folder / "host.html").as_uri()], capture_output=True, check=True, timeout=120
    )
    reports = json.loads(html.unescape(re.search("<body>(.*)</body>", dump.stdout.decode(), re.DOTALL)[1]))
    return {name: report | {"scheme": scheme} for name, report in reports.items()}


def test_names_stay_text(seen):
    for name in ("cube", "levels", "rings", "conflict", "several"):
        assert HOSTILE[0] in seen[name]["text"] and "\u202e" not in seen[name]["text"]
    for report in seen.values():
        assert not {"script", "img", "marquee", "link", "iframe"} & set(report["tags"])
        assert not {"src", "href", "onerror"} & set(report["attributes"])
        assert report["title"] != "run"


def test_no_page_scrolls_sideways_and_every_drawing_is_described(seen):
    assert {name: (report["overflow"], report["unlabelled"]) for name, report in seen.items()} == dict.fromkeys(
        seen, (0, 0)
    )


def luminance(colour):
    channels = np.array(re.findall(r"\d+", colour)[:3], float) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


def test_text_has_the_contrast_that_wcag_asks_in_either_scheme(seen):
    page, *inks = map(luminance, seen["cube"]["colours"])
    assert (page < 0.1) == (seen["cube"]["scheme"] == "dark")
    assert min((max(page, ink) + 0.05) / (min(page, ink) + 0.05) for ink in inks) >= 4.5


def test_each_concept_gets_the_figures_that_fit(seen):
    for name in ("formula", "cube", "levels", "rings"):
        assert {"Structure", "Weights", "Interactions", "Errors against order", "Parameters"} <= set(
            seen[name]["headings"]
        )
    assert {"Karnaugh map", "Why degree 2 will not do"} <= set(seen["cube"]["headings"])
    assert {"Probabilities by class", "Dependence given the class"} <= set(seen["levels"]["headings"])
    assert {"Conflicts", "Karnaugh map"} <= set(seen["conflict"]["headings"])
    assert "Why degree 1 will not do" in seen["wide"]["headings"]
    assert seen["several"]["headings"].count("Structure") == len(HOSTILE)


def test_the_karnaugh_map_is_in_gray_code(seen):
    assert seen["map"]["map"] == ["0010", "0010", "0010", "1111"]
    assert seen["formula"]["map"] == ["0000", "0111"]
    assert seen["conflict"]["map"][0][0] == "!"


def test_bars_are_as_long_as_their_weights(seen):
    weights = sorted(np.abs(explain("a & !b | c & d").answer.polynomial.weights), reverse=True)
    bars = np.array(seen["map"]["bars"])
    assert bars / bars[0] == pytest.approx(np.array(weights) / weights[0], abs=0.02)


def test_every_row_is_drawn_in_the_region_of_its_class(seen):
    regions = seen["rings"]["regions"]
    assert [set(found) for found in regions] == [{0}, {1}, {2}]
    assert sum(map(len, regions)) == 49


def card_of(page, title):
    return re.search(f"<h3>{title}</h3>.*?</section>", page, re.DOTALL)[0]


def test_a_missing_number_is_never_shown_as_zero(tmp_path):
    rows = [[50 + i, 100 + i * 7 % 20, "ab"[i > 9]] for i in range(20)] + [["", 105, "b"], ["", 106, "b"]]
    page = page_of(table_in(tmp_path, ["age", "fare"], rows, numeric="all", missing="indicator"))
    plot = card_of(page, "The rows")
    assert min(map(float, re.findall(r'class="tick"[^>]*>([^<]+)<', plot))) >= 45
    assert "Not drawn: 2 rows in which age is missing." in plot
    assert ">age<" not in card_of(page, "Class probabilities")
    assert re.findall(r'class="factor">([^<]+)', card_of(page, "Weights"))[-1] == "age_missing"
    rows.append(["", 105, "a"])
    page = page_of(table_in(tmp_path, ["age", "fare"], rows, numeric="all", missing="indicator"), time_limit=2)
    assert re.findall(r"<td><code[^>]*>([^<]+)", card_of(page, "Conflicts")) == ["missing", "1", "105"]


def test_counts_size_the_marks_and_the_totals(tmp_path):
    rows = [[1, 1, 160, "a"], [1, 1, 10, "b"], [2, 2, 10, "a"], [2, 2, 40, "b"]]
    page = page_of(table_in(tmp_path, ["x", "y", "n"], rows, numeric=["x", "y"], counts="n"))
    drawn = re.findall(r'<path d="M[\d. ]+m-([\d.]+)[^"]*" class="marker c(\d)', card_of(page, "The rows"))
    assert drawn[:4] == [("12", "0"), ("5.4", "1"), ("3", "0"), ("2.7", "1")]
    assert "The fewest of the 220 rows" in page and "line 2 (160 rows)" in page


def test_a_long_list_explains_only_its_first_concepts_in_full(monkeypatch):
    monkeypatch.setattr(document, "MOST_IN_FULL", 2)
    page = document.page_html((explain(name), from_formula(name).truth_table()) for name in "abc")
    assert (page.count("<h3>Structure"), page.count('class="badge')) == (2, 3)
    assert "The first 2 are explained in full" in page


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_edge_cases_have_pages(tmp_path):
    concepts = [
        from_formula("1"),
        from_formula("a"),
        TruthTable(np.zeros(4, np.int8), ("a", "b")),
        TruthTable(np.array([0, 1, -1, 0], np.int8), ("a", "b"), conflicts=(0,)),
        table_in(tmp_path, ["x"], [[1.5, "a"], [2.5, "b"], [3.5, "a"]]),
        table_in(tmp_path, ["x", "y"], [[1.5, 0.5, "a"], [1.5, 0.5, "b"]], numeric="all"),
        table_in(tmp_path, ["x", "y"], [["1e400", 0.5, "a"], [1.5, 2.5, "b"]], numeric="all"),
        table_in(tmp_path, ["x", "y"], [[f"{10**20}.1", 0.5, "a"], [f"{10**20}.2", 0.5, "b"]], numeric="all"),
        table_in(tmp_path, ["x"], [[0, "a"], ["1e-323", "b"]], numeric="all"),
        table_in(tmp_path, ["x"], [[f"{i}e90", "ab"[i % 2]] for i in range(5)], numeric="all"),
        table_in(tmp_path, ["x", "y"], [["u", "v", "a"], ["v", "v", "a"]]),
        *(next(read(path)) for path in sorted(EXAMPLES.glob("*.csv"))),
    ]
    for concept in concepts:
        page = page_of(concept)
        assert "<h3>" in page and not re.search(r"\b(nan|inf)\b", page)
