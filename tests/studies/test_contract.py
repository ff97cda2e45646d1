"""A study takes its folder, its proto and one line of the table. One is added here to a copy of the package."""

import asyncio
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import oracle
from oracle.studies.table import STUDIES

ROOT, TOY = Path(oracle.__file__).parents[1], Path(__file__).parent / "toy"

PROGRAM = """
import asyncio, dataclasses, sys, oracle

async def awaited():
    async with oracle.AsyncClient(sys.argv[1]) as client:
        return await client.width("a & b", extra=1)

with oracle.Client(sys.argv[1], verify=True) as client:
    results = [oracle.width("a & b", extra=1), client.width("a & b", extra=1), asyncio.run(awaited())]
print([each.width for each in results], oracle.audit(results[0], "a & b"))
oracle.verify(dataclasses.replace(results[0], width=7), "a & b")
"""


def insert(path, before, text):
    path.write_text(path.read_text().replace(before, text + before, 1))


@pytest.fixture
def extended(tmp_path):
    """The keywords that make a subprocess use the copy."""
    shutil.copytree(ROOT / "oracle", tmp_path / "oracle")
    shutil.copytree(ROOT / "protos", tmp_path / "protos")
    shutil.copytree(TOY, tmp_path / "oracle/studies/width")
    service = tmp_path / "protos/oracle/v1/service.proto"
    insert(service, "  rpc GetInfo(", "  rpc Width(WidthRequest) returns (WidthResponse);\n")
    service.write_text(service.read_text() + (TOY / "messages.txt").read_text())
    protoc = [sys.executable, "-m", "grpc_tools.protoc"]  # it cannot share a process with OR-Tools
    subprocess.run([*protoc, f"-I{tmp_path}/protos", f"--python_out={tmp_path}", service], check=True)
    insert(tmp_path / "oracle/studies/table.py", '    "explain":', '    "width": "count the variables",\n')
    return {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}, "text": True}


def test_a_new_study_gets_its_function_command_call_and_methods(extended):
    def run(*arguments):
        return subprocess.run([sys.executable, *arguments], capture_output=True, check=False, **extended)

    assert "width       count the variables" in run("-m", "oracle", "--help").stdout
    in_a_worker = run("-m", "oracle", "width", "-e", "atleast(2, x1..x14)")
    assert "Width: 14" in in_a_worker.stdout, in_a_worker.stderr
    serve = [sys.executable, "-m", "oracle", "serve", "--host", "127.0.0.1", "--port", "0", "--workers", "1"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **extended) as server:
        try:
            port = next(
                found[1]
                for line in server.stdout
                if (found := re.search(r'(?:"port": ?|127.0.0.1:)(\d+)', line))
            )
            asked = run(
                "-m", "oracle", "width", "-e", "a", "--extra", "2", "--json", "--server", f"127.0.0.1:{port}"
            )
            program = run("-c", PROGRAM, f"127.0.0.1:{port}")
        finally:
            server.terminate()
    assert json.loads(asked.stdout)["width"] == 3
    assert program.stdout == "[3, 3, 3] ()\n" and "ProofError: the width is wrong" in program.stderr


@pytest.mark.parametrize("name", STUDIES)
def test_a_clients_method_shows_the_librarys_signature_and_docstring(name):
    function = getattr(oracle, name)
    for client in (oracle.Client("127.0.0.1:1"), oracle.AsyncClient("127.0.0.1:1")):
        method = getattr(client, name)
        assert (inspect.signature(method), method.__doc__) == (inspect.signature(function), function.__doc__)
        assert asyncio.iscoroutinefunction(method) == isinstance(client, oracle.AsyncClient)
        client.close()
    assert f"{name} = _Typed(oracle.{name})" in (ROOT / "oracle/client/studies.py").read_text()
