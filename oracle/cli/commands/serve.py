"""`oracle serve`: run the gRPC service."""

import argparse
import math
import os
import re
from collections.abc import Callable

from oracle.base.errors import InputError
from oracle.base.limits import MESSAGE_BYTES, default_memory_limit
from oracle.base.machine import usable_cores
from oracle.batch.workers.tuning import blas_environment
from oracle.cli.arguments.connection import read_token
from oracle.cli.output import Exit
from oracle.server.log import LEVELS, start_logging
from oracle.server.settings import Settings, Tls

DESCRIPTION = """\
Run the gRPC service, until SIGTERM or Ctrl-C.

examples:
  oracle serve                                    on 127.0.0.1:50051, with a worker for each core
  oracle solve -e 'a ^ b' --server localhost:50051
  oracle serve --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem --token-file token

Each flag can also be set in the environment: --max-calls is ORACLE_MAX_CALLS.
The files of tokens and certificates are read again whenever they change.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    port, count, size, seconds = _number(int, 0, 65_535), _number(int, 1), _number(int, 0), _number(float, 0)

    add = _adder(parser.add_argument_group("listening"))
    add("--host", "HOST", str, "127.0.0.1", "the address to listen on")
    add("--port", "PORT", port, "50051", "0 picks a free port, which the log names")
    add("--health-port", "PORT", port, None, "answer health checks here too, without TLS")
    add("--metrics-port", "PORT", port, None, "serve Prometheus metrics here")

    add = _adder(access := parser.add_argument_group("access"))
    add("--tls-cert", "FILE", str, None, "serve TLS with this PEM certificate")
    add("--tls-key", "FILE", str, None, "its key")
    add("--tls-client-ca", "FILE", str, None, "admit only callers whose certificate this authority signed")
    add(
        "--token-file",
        "FILE",
        str,
        None,
        "admit only these tokens, one NAME TOKEN to a line (or set ORACLE_TOKEN)",
    )
    access.add_argument(
        "--allow-anonymous",
        action="store_true",
        help="start beyond loopback with no token or client certificates",
    )

    add = _adder(parser.add_argument_group("limits"))
    add("--workers", "N", _number(int, 1, 1024), None, "questions worked on at once (default: one per core)")
    add("--max-time-limit", "SECONDS", _number(float, 0.01), "3600", "the most time for a concept")
    add("--memory-limit", "MB", count, None, "for each worker (default: an equal share of 80%% of the memory)")
    add(
        "--max-message",
        "MB",
        _number(int, 1, MESSAGE_BYTES >> 20),
        str(MESSAGE_BYTES >> 20),
        "the largest request",
    )
    add("--max-calls", "N", count, "256", "unary calls at once")
    add("--max-streams", "N", count, "256", "batches at once")
    add("--queue", "MB", count, "512", "unanswered requests held")
    add("--cache", "MB", size, "128", "answers remembered")

    add = _adder(parser.add_argument_group("running"))
    add("--grace", "SECONDS", seconds, "25", "how long calls may go on after SIGTERM")
    add("--otlp-endpoint", "URL", _url, None, "send OpenTelemetry traces to this OTLP/gRPC collector")
    add("--log-level", "LEVEL", _level, "info", ", ".join(LEVELS))


def run(args: argparse.Namespace) -> int:
    os.environ.update(blas_environment(1))
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # its lines are not JSON
    settings = _settings(args)
    from oracle.server.server import serve

    start_logging(args.log_level)
    serve(settings)
    return Exit.OK


def _settings(args: argparse.Namespace) -> Settings:
    from oracle.client.endpoint import is_loopback

    workers, token = args.workers or usable_cores(), read_token(None)
    guarded = args.token_file is not None or token is not None or args.tls_client_ca
    if not (guarded or is_loopback(args.host) or args.allow_anonymous or _is_on("ORACLE_ALLOW_ANONYMOUS")):
        raise InputError(
            f"anyone who can reach {args.host} could use this server; give --token-file, ORACLE_TOKEN or"
            " --tls-client-ca, or add --allow-anonymous"
        )
    share = int(1.6 * default_memory_limit()) // (workers + 1)  # one more for a guest on a spare worker
    return Settings(
        host=args.host,
        port=args.port,
        health_port=args.health_port,
        metrics_port=args.metrics_port,
        workers=workers,
        max_time_limit=args.max_time_limit,
        memory_limit=args.memory_limit << 20 if args.memory_limit else share,
        max_message_bytes=args.max_message << 20,
        max_calls=args.max_calls,
        max_streams=args.max_streams,
        queue_bytes=args.queue << 20,
        cache_bytes=args.cache << 20,
        grace=args.grace,
        tls=_tls(args),
        token_file=args.token_file,
        token=token,
        otlp_endpoint=args.otlp_endpoint,
    )


def _tls(args: argparse.Namespace) -> Tls | None:
    if args.tls_cert and args.tls_key:
        return Tls(args.tls_cert, args.tls_key, args.tls_client_ca)
    if args.tls_cert or args.tls_key:
        raise InputError("a TLS certificate and its key must be given together")
    if args.tls_client_ca:
        raise InputError("--tls-client-ca needs --tls-cert and --tls-key")
    return None


def _is_on(variable: str) -> bool:
    text = os.environ.get(variable, "").lower()
    if text not in ("", "0", "false", "1", "true"):
        raise InputError(f"expected true or false, not {text!r}", variable)
    return text in ("1", "true")


def _adder(group: argparse._ArgumentGroup) -> Callable[..., None]:
    """Return a function that adds a flag to the group, with its environment variable as the default."""

    def add(flag: str, metavar: str, read: Callable[[str], object], default: str | None, help: str) -> None:
        variable = "ORACLE_" + flag[2:].upper().replace("-", "_")

        def convert(text: str) -> object:
            try:
                return read(text)
            except ValueError as fault:
                source = f" (from {variable})" if text == os.environ.get(variable) else ""
                raise argparse.ArgumentTypeError(f"{fault}, not {text!r}{source}") from None

        help += f" (default: {default})" if default else ""
        group.add_argument(
            flag, metavar=metavar, type=convert, default=os.environ.get(variable) or default, help=help
        )

    return add


def _number(kind: type[float], least: float, most: float = 10**9) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise ValueError(f"expected a {'whole ' * (kind is int)}number from {least} to {most:,}")
        return value

    return read


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^/\s]+/?", text):
        raise ValueError("expected http://HOST:PORT or https://HOST:PORT")
    return text


def _level(text: str) -> str:
    if text.lower() not in LEVELS:
        raise ValueError(f"expected one of {', '.join(LEVELS)}")
    return text.lower()
