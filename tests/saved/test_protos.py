"""The protocol only grows. It is compared with a frozen copy of 1.1.0's, so no history is needed."""

import re
import shutil
import sysconfig
from importlib import import_module

import pytest

from tests.release_1.support import ROOT, SAVED, run

RELEASED = SAVED / "release_1_1" / "protos"


def breaking(protos):
    """Under that release's rules, whatever today's buf.yaml says."""
    buf = shutil.which("buf", path=sysconfig.get_path("scripts")) or "buf"
    return run(
        [buf, "breaking", "--against", RELEASED, "--config", (RELEASED / "buf.yaml").read_text()], protos
    )


def test_no_change_breaks_a_client():
    done = breaking(ROOT / "protos")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_renamed_call_would_be_caught(tmp_path):
    service = shutil.copytree(RELEASED, tmp_path / "protos") / "oracle/v1/service.proto"
    service.write_text(service.read_text("utf-8").replace("rpc Teach(", "rpc Instruct("), "utf-8")
    done = breaking(tmp_path / "protos")
    assert done.returncode != 0 and '"Teach"' in done.stdout


@pytest.mark.parametrize("proto", sorted(RELEASED.glob("oracle/v1/*.proto")), ids=lambda path: path.stem)
def test_the_stubs_keep_their_modules_and_types(proto):
    stubs = import_module(f"oracle.v1.{proto.stem}_pb2")
    types = re.findall(r"^(?:message|enum) (\w+)", proto.read_text("utf-8"), re.MULTILINE)
    assert types and [name for name in types if not hasattr(stubs, name)] == []
