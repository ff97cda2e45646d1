"""TLS, mutual TLS and the token, with certificates made for the test."""

import argparse
import os
import queue
import shutil
import socket
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from oracle.base.errors import InputError, ServiceError
from oracle.cli.commands import serve
from oracle.client.sync import Client
from tests.support.command import COMMAND
from tests.support.server import Server, wait_until
from tests.support.workloads import Stub

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not on PATH")


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("server", "client", "stranger"):
        command = (
            f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name}"
            f" -addext subjectAltName=IP:127.0.0.1 -keyout {name}.key -out {name}.pem"
        )
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    (folder / "token").write_text("open-sesame\r\n")
    return folder


@pytest.fixture(scope="module")
def running_server(keys):
    tls = (
        "--tls-cert",
        keys / "server.pem",
        "--tls-key",
        keys / "server.key",
        "--tls-client-ca",
        keys / "client.pem",
    )
    with Server(*tls, "--token-file", keys / "token", "--health-port", 0) as server:
        yield server


@pytest.fixture
def right(keys):
    identity = {"tls_cert": keys / "client.pem", "tls_key": keys / "client.key"}
    return identity | {"tls_ca": keys / "server.pem", "token": "open-sesame"}


def assert_refused(server, settings, cause):
    with Client(server.address, connect_timeout=0, **settings) as client:
        with pytest.raises(ServiceError, match=cause):
            client.degree("a")
        with pytest.raises(ServiceError, match=cause):
            list(client.solve_many(["a"]))


def test_the_right_certificate_and_token_are_admitted(server, right):
    with Client(server.address, **right) as client:
        assert client.degree("a ^ b") == 2
        assert [answer.degree for answer in client.solve_many(["a", "a ^ b"])] == [1, 2]


def test_the_command_line_passes_them_on(server, keys):
    flags = "--tls-ca server.pem --tls-cert client.pem --tls-key client.key --token-file token --verify --json"
    command = [
        sys.executable,
        "-m",
        "oracle",
        "solve",
        "-e",
        "a ^ b",
        "--server",
        server.address,
        *flags.split(),
    ]
    assert b'"degree":2' in subprocess.run(command, cwd=keys, check=True, capture_output=True).stdout


@pytest.mark.parametrize("token", [None, "open-sesam", "open-sesame!"])
def test_a_wrong_token_is_refused(server, right, token):
    assert_refused(server, right | {"token": token}, "UNAUTHENTICATED")
    assert "sesam" not in server.log_text()


def test_a_wrong_certificate_is_refused(server, keys, right):
    stranger = {"tls_cert": keys / "stranger.pem", "tls_key": keys / "stranger.key"}
    assert_refused(server, right | stranger, "no answer")
    assert_refused(server, right | {"tls_cert": None, "tls_key": None}, "no answer")
    assert_refused(server, right | {"tls_ca": keys / "stranger.pem"}, "no answer")
    assert_refused(server, {"token": right["token"]}, "no answer")


def test_the_health_port_needs_neither_and_serves_nothing_else(server):
    with grpc.insecure_channel(f"127.0.0.1:{server.listening['health_port']}") as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.SERVING
        with pytest.raises(grpc.RpcError) as refusal:
            channel.unary_unary("/oracle.v1.OracleService/GetInfo")(b"")
    assert refusal.value.code() is grpc.StatusCode.UNIMPLEMENTED


def test_unusable_files_are_named(keys):
    with pytest.raises(InputError, match=r"client\.pem: expected a PEM certificate that matches"):
        Client(tls_cert=keys / "client.pem", tls_key=keys / "server.key")
    with pytest.raises(InputError, match="token: expected certificates"):
        Client(tls_ca=keys / "token")


def test_a_caller_without_a_name_is_its_certificate(server, right):
    with Client(server.address, request_id="nameless", **right) as client:
        client.degree("a")
    [call] = wait_until(lambda: [call for call in server.events("call") if call["request_id"] == "nameless"])
    assert call["caller"].startswith("certificate:client:")


def test_beyond_loopback_the_server_refuses_to_start_without_credentials():
    clean = {name: value for name, value in os.environ.items() if not name.startswith("ORACLE_")}
    with socket.create_server(("127.0.0.1", 0)) as taken:  # so that it could not listen even if it tried
        flags = ["serve", "--host", "0.0.0.0", "--port", str(taken.getsockname()[1])]
        done = subprocess.run([*COMMAND, *flags], env=clean, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and "--allow-anonymous" in done.stderr


@pytest.mark.parametrize(
    ("given", "allowed"),
    [
        ("--allow-anonymous", True),
        ("ORACLE_ALLOW_ANONYMOUS=true", True),
        ("ORACLE_TOKEN=secret", True),
        ("--token-file tokens", True),
        ("--tls-cert c --tls-key k --tls-client-ca a", True),
        ("--tls-cert c --tls-key k", False),
        ("ORACLE_ALLOW_ANONYMOUS=false", False),
    ],
)
def test_what_lets_a_server_go_beyond_loopback(given, allowed, monkeypatch):
    """Only the settings are made, so nothing listens."""
    if "=" in given:
        monkeypatch.setenv(*given.split("="))
    serve.configure(parser := argparse.ArgumentParser())
    args = parser.parse_args(["--host", "0.0.0.0", *given.split() * ("=" not in given)])
    if allowed:
        assert serve._settings(args).host == "0.0.0.0"
    else:
        with pytest.raises(InputError, match="anyone who can reach"):
            serve._settings(args)


def test_a_client_takes_a_token_beyond_loopback_only_with_tls_or_when_told():
    """No call is made, so nothing is sent."""
    addresses = ["localhost:1", "[::1]:1", "oracle.invalid:1"]
    with pytest.raises(InputError, match=r"would travel to oracle\.invalid:1 unencrypted"):
        Client(addresses, token="secret")
    Client(addresses[:2], token="secret").close()
    Client(addresses, token="secret", tls=True).close()
    Client(addresses, token="secret", allow_plaintext_token=True).close()


def rewritten(server, event, files):
    seen = len(server.events(event))
    for path, text in files.items():
        path.write_text(text)
    return wait_until(lambda: server.events(event)[seen:])[0]


def test_named_tokens_tell_callers_apart_and_are_reloaded(tmp_path):
    (tokens := tmp_path / "tokens").write_text("# who may call\nlab secret-1\n\nshop secret-2\nsecret-3\n")
    with Server("--token-file", tokens) as server, Stub(server.address) as stub:
        for number in "123":
            with Client(server.address, token=f"secret-{number}") as client:
                assert client.degree("a") == 1
        calls = wait_until(lambda: server.events("call")[2:] and server.events("call"))
        assert [call["caller"].rsplit(":", 1)[0] for call in calls] == ["lab", "shop", "ipv4:127.0.0.1"]

        never = queue.Queue()
        stream = stub.batch(iter(never.get, None), metadata=[("authorization", "Bearer secret-2")])
        wait_until(lambda: server.metric("oracle_open_streams"))
        rewritten(server, "reloaded", {tokens: "lab secret-4\n"})
        assert stream.code() is grpc.StatusCode.UNAUTHENTICATED
        never.put(None)
        assert_refused(server, {"token": "secret-1"}, "UNAUTHENTICATED")

        assert (
            "line 1: expected NAME TOKEN" in rewritten(server, "not_reloaded", {tokens: "a b secret"})["cause"]
        )
        with Client(server.address, token="secret-4") as client:
            assert client.degree("a") == 1
        assert "secret" not in server.log_text()


def test_certificates_are_reloaded(keys, tmp_path):
    files = {tmp_path / f"own.{kind}": kind for kind in ("pem", "key")}
    for path, kind in files.items():
        shutil.copy(keys / f"server.{kind}", path)
    with Server("--tls-cert", tmp_path / "own.pem", "--tls-key", tmp_path / "own.key") as server:
        assert_refused(server, {"tls_ca": keys / "stranger.pem"}, "no answer")
        rewritten(
            server, "reloaded", {path: (keys / f"stranger.{kind}").read_text() for path, kind in files.items()}
        )
        with Client(server.address, tls_ca=keys / "stranger.pem") as client:
            assert client.degree("a") == 1
        assert_refused(server, {"tls_ca": keys / "server.pem"}, "no answer")
