"""A real `oracle serve` process on loopback: `with Server("--cache", "0") as server: server.address`."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import suppress

import psutil


def wait_until(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.01)
    return value


class Server:
    def __init__(self, *flags, workers=1, port=0, environment=None, prelude=None):
        """A `prelude` is Python that runs in the server before it starts."""
        program = (
            ["-c", f"{prelude}\nfrom oracle.cli.main import main; exit(main())"]
            if prelude
            else ["-m", "oracle"]
        )
        self._log = tempfile.NamedTemporaryFile("w+")  # noqa: SIM115 (closed by __exit__)
        command = ["serve", "--port", port, "--metrics-port", 0, "--workers", workers, *flags]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("ORACLE_")}
        self.process = subprocess.Popen(
            [sys.executable, *program, *map(str, command)],
            stderr=self._log,
            env=inherited | (environment or {}),
        )
        try:
            wait_until(lambda: '"listening"' in self.log_text() or self.process.poll() is not None, 120)
            assert self.process.poll() is None, self.log_text()
        except BaseException:
            self.__exit__()
            raise
        [self.listening] = self.events("listening")
        self.port = self.listening["port"]
        self.address = f"{self.listening['host']}:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        self._log.close()

    def kill(self):
        """With no warning. The workers follow by themselves."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Sends SIGTERM, and gives the exit code."""
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def log_text(self):
        with open(self._log.name) as log:  # noqa: PTH123
            return log.read()

    def events(self, name):
        lines = [json.loads(line) for line in self.log_text().splitlines() if line.startswith("{")]
        return [line for line in lines if line["event"] == name]

    def metric(self, prefix):
        """The sum of the samples whose name and labels start so."""
        url = f"http://{self.listening['host']}:{self.listening['metrics_port']}/metrics"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
            lines = page.read().decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(prefix))

    def workers(self):
        """The worker processes, which are children of the fork server."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                found += child.children()
        return found
