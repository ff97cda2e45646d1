"""TLS, mutual TLS and the token, with certificates made for the test."""

import shutil
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from oracle.base.errors import InputError, ServiceError
from oracle.client.sync import Client
from tests.support.server import Server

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
