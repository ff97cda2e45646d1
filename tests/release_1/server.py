"""A real `oracle serve` on loopback, set up through its environment variables."""

import json
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.release_1.support import COMMAND, environment

TOKEN = "release-1-token"


@contextmanager
def serving():
    """Gives the address. The server must exit with 0 after SIGTERM."""
    settings = environment(ORACLE_WORKERS="1", ORACLE_MAX_TIME_LIMIT="777", ORACLE_TOKEN=TOKEN)
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen([*COMMAND, "serve", "--port", "0"], stderr=log, env=settings) as process,
    ):
        try:
            yield f"127.0.0.1:{_port(process, Path(log.name))}"
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()


def _port(process, log):
    """The manual promises it in the log's first line."""
    deadline = time.monotonic() + 120
    while "\n" not in (text := log.read_text("utf-8")):
        assert process.poll() is None and time.monotonic() < deadline, text
        time.sleep(0.02)
    return json.loads(text.splitlines()[0])["port"]
