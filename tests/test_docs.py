"""Every command and Python snippet in the README and docs/ runs, page by page, beside a copy of examples/.

A `text` block straight after a `sh` block shows what that prints, with … for what is left out.
The README's `./run` and `./test` install the project, so `.ci/run` runs those. Here `./run` is `oracle`.
"""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oracle
import oracle.api

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
SHOWN = re.compile(r"^```\n\n```text\n(.*?)^```$", re.M | re.S)
RUNNER = """
import json, subprocess, sys
names = {"__name__": "__main__"}
for language, code in json.load(sys.stdin):
    if language == "python":
        exec(compile(code, "<snippet>", "exec"), names)
    else:
        subprocess.run(["bash", "-ec", code], stdin=subprocess.DEVNULL, check=True)
"""


def runnable(page):
    text = re.sub(r"^\./run ", "oracle ", page.read_text().replace("\n./test\n", "\n"), flags=re.M)
    return [(kind, code) for kind, code in BLOCK.findall(text) if kind in ("sh", "python")]


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_the_page_runs(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = subprocess.run(
        [sys.executable, "-c", RUNNER],
        input=json.dumps(runnable(page)),
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    rest = done.stdout
    for part in "…".join(SHOWN.findall(page.read_text())).split("…"):
        assert part.strip() in rest
        rest = rest[rest.index(part.strip()) + len(part.strip()) :]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", page.read_text())):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_api_page_names_every_public_name():
    text = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in dir(oracle) if not re.search(rf"`{name}\b", text)] == []


@pytest.mark.parametrize("module", [oracle, oracle.api], ids=lambda module: module.__name__)
def test_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
