"""The flags that point a command at a running service."""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from oracle.base.errors import InputError
from oracle.base.machine import require_full_package

if TYPE_CHECKING:
    from oracle.client.sync import Client


def add_server_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("asking a service")
    group.add_argument("--server", metavar="HOST:PORT", help="ask this service; put commas between replicas")
    group.add_argument("--token-file", metavar="FILE", help="holds the bearer token (default: $ORACLE_TOKEN)")
    group.add_argument("--tls", action="store_true", help="use TLS; the next three imply it")
    group.add_argument("--tls-ca", metavar="FILE", help="trust these authorities, not the public ones")
    group.add_argument("--tls-cert", metavar="FILE", help="your certificate, for mutual TLS")
    group.add_argument("--tls-key", metavar="FILE", help="its key")
    group.add_argument(
        "--allow-plaintext-token", action="store_true", help="send the token beyond loopback without TLS"
    )
    group.add_argument("--verify", action="store_true", help="check the service's proofs on this machine")


def connect(args: argparse.Namespace) -> Client | None:
    """None without --server."""
    if args.server is None:
        for name in ("token_file", "tls", "tls_ca", "tls_cert", "tls_key", "allow_plaintext_token"):
            if getattr(args, name):
                raise InputError(f"--{name.replace('_', '-')} applies only with --server")
        require_full_package("solving on this machine", "give --server HOST:PORT")
        return None
    from oracle.client.sync import Client

    return Client(
        args.server,
        token=read_token(args.token_file),
        tls=args.tls,
        tls_ca=args.tls_ca,
        tls_cert=args.tls_cert,
        tls_key=args.tls_key,
        allow_plaintext_token=args.allow_plaintext_token,
        verify=args.verify,
    )


def read_token(file: str | None) -> str | None:
    """No flag takes the token itself, since other users of a machine can see a command's arguments."""
    text = os.environ.get("ORACLE_TOKEN") if file is None else Path(file).read_text("utf-8-sig", "replace")
    return None if text is None else text.strip()
