import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from oracle.base.errors import InputError
from oracle.cli.commands import serve
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def load(name):
    return yaml.safe_load((DEPLOY / name).read_text())


def kubernetes_validate(*files):
    command = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", *files]
    return subprocess.run(command, capture_output=True, text=True)


def test_every_manifest_is_valid():
    manifests = sorted((DEPLOY / "kubernetes").iterdir())
    result = kubernetes_validate(*manifests)
    assert result.returncode == 0, result.stdout + result.stderr
    assert all(str(manifest) in result.stdout for manifest in manifests)


def test_the_validator_notices_a_misspelt_key(tmp_path):
    text = (DEPLOY / "kubernetes/service.yaml").read_text()
    (tmp_path / "bad.yaml").write_text(text.replace("clusterIP:", "clusterIp:"))
    assert kubernetes_validate(tmp_path / "bad.yaml").returncode != 0


def test_the_manifests_agree_with_one_another():
    deployment, service = load("kubernetes/deployment.yaml"), load("kubernetes/service.yaml")
    pod = deployment["spec"]["template"]
    [container] = pod["spec"]["containers"]
    settings = {entry["name"]: entry.get("value") for entry in container["env"]}
    assert service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
    assert (
        load("kubernetes/autoscaler.yaml")["spec"]["scaleTargetRef"]["name"] == deployment["metadata"]["name"]
    )
    assert container["image"].endswith(f":{PROJECT['version']}")
    probes = {container[f"{kind}Probe"]["grpc"]["port"] for kind in ("startup", "readiness", "liveness")}
    assert probes == {int(settings["ORACLE_HEALTH_PORT"])}
    assert float(settings["ORACLE_GRACE"]) < pod["spec"]["terminationGracePeriodSeconds"]
    workers_memory = (int(settings["ORACLE_WORKERS"]) + 1) * int(settings["ORACLE_MEMORY_LIMIT"])
    assert workers_memory < 1024 * int(container["resources"]["limits"]["memory"].removesuffix("Gi"))


def test_every_setting_that_is_deployed_exists():
    usage = subprocess.run([sys.executable, "-m", "oracle", "serve", "--help"], capture_output=True, text=True)
    known = {flag.upper().replace("-", "_") for flag in re.findall(r"--([a-z-]+)", usage.stdout)} | {"TOKEN"}
    files = ("Dockerfile", "compose.yaml", "kubernetes/deployment.yaml")
    used = {name for file in files for name in re.findall(r"ORACLE_([A-Z_]+)", (DEPLOY / file).read_text())}
    assert {"HOST", "WORKERS"} <= used <= known


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not on PATH")
def test_the_compose_file_is_valid():
    result = subprocess.run(["docker-compose", "-f", DEPLOY / "compose.yaml", "config"], capture_output=True)
    assert result.returncode == 0, result.stderr


def test_the_compose_health_check_passes_on_a_real_server():
    script = load("compose.yaml")["services"]["oracle"]["healthcheck"]["test"][-1]
    with Server() as server:
        command = [sys.executable, "-c", script.replace("127.0.0.1:50051", server.address)]
        assert subprocess.run(command).returncode == 0


def test_the_pins_are_hashed_and_meet_the_projects_requirements():
    text = (DEPLOY / "requirements.txt").read_text()
    pins = dict(re.findall(r"^([\w.-]+)==(\S+) \\\n +--hash=sha256:", text, re.MULTILINE))
    assert len(pins) == len(re.findall(r"^\w", text, re.MULTILINE))
    assert not re.search("://|index", text)
    extras = [each for name in ("dask", "otel", "parquet") for each in PROJECT["optional-dependencies"][name]]
    for requirement in map(Requirement, PROJECT["dependencies"] + extras):
        pinned = pins.get(canonicalize_name(requirement.name))
        assert pinned and pinned in requirement.specifier, f"run deploy/pin.sh for {requirement}"


def test_the_deployed_settings_pass_the_check_for_credentials(monkeypatch):
    """Only the settings are made, so nothing listens. The image by itself is refused."""
    [container] = load("kubernetes/deployment.yaml")["spec"]["template"]["spec"]["containers"]
    in_pod = {entry["name"]: entry["value"] for entry in container["env"]}
    composed = load("compose.yaml")["services"]["oracle"]
    assert str(Path(in_pod["ORACLE_TOKEN_FILE"]).parent) in [
        each["mountPath"] for each in container["volumeMounts"]
    ]
    assert all(port.startswith("127.0.0.1:") for port in composed["ports"])
    [host] = re.findall(r"ORACLE_HOST=(\S+)", (DEPLOY / "Dockerfile").read_text())

    def settings(environment):
        monkeypatch.setattr(os, "environ", {name: str(value) for name, value in environment.items()})
        serve.configure(parser := argparse.ArgumentParser())
        return serve._settings(parser.parse_args(["--host", host, "--workers", "1"]))

    assert settings(in_pod).host == settings(composed["environment"]).host == host
    with pytest.raises(InputError, match="--allow-anonymous"):
        settings({})
