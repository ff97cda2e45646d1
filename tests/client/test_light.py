"""The light client is this source with fewer dependencies. `.ci/check-light-client` installs it for real."""

import subprocess
import sys
import tomllib
from pathlib import Path

from oracle.base.errors import MissingExtraError

ROOT = Path(__file__).parents[2]
HIDDEN = """ortools scipy flint pulp rich threadpoolctl cachetools prometheus_client psutil sklearn
google.rpc grpc_health grpc_status"""
WITHOUT = """
import runpy, sys
sys.modules.update(dict.fromkeys(sys.argv.pop(1).split()))
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def test_it_asks_batches_verifies_and_predicts_without_the_heavy_packages(server):
    arguments = [HIDDEN, ROOT / "tests/client/light_program.py", server.address, ROOT / "examples"]
    done = subprocess.run([sys.executable, "-c", WITHOUT, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_its_version_and_dependencies_are_those_of_the_full_package():
    full, light = (tomllib.loads((ROOT / to / "pyproject.toml").read_text()) for to in (".", "light-client"))
    assert light["project"]["version"] == full["project"]["version"]
    assert set(light["project"]["dependencies"]) < set(full["project"]["dependencies"])
    assert light["tool"]["setuptools"] == full["tool"]["setuptools"]
    assert light["project"]["optional-dependencies"].items() < full["project"]["optional-dependencies"].items()


def test_its_advice_never_installs_the_full_package_over_it(monkeypatch):
    assert 'run pip install "separability-oracle[parquet]"' in str(MissingExtraError("parquet"))
    monkeypatch.setitem(sys.modules, "ortools", None)
    assert 'run pip install "separability-oracle-client[parquet]"' in str(MissingExtraError("parquet"))
    assert "run pip uninstall separability-oracle-client and then" in str(MissingExtraError("sklearn"))
