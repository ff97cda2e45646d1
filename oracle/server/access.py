"""Decides who may call and what each caller is named, from tokens and certificates that are reloaded."""

import asyncio
import hashlib
import re
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import grpc

from oracle.base.errors import InputError
from oracle.client.endpoint import check_token, read_authority, read_identity
from oracle.server.log import log
from oracle.server.refusal import Refusal
from oracle.server.settings import Settings, Tls

_OPEN_TO_ALL = "/grpc.health.v1.Health/"
"""Probes cannot send a token."""
_NAME = re.compile(r"[A-Za-z0-9._@-]{1,64}")
_LOOK_SECONDS = 0.5


class Access:
    """The server's credentials. Raises `InputError` or `OSError` if their files cannot be used."""

    def __init__(self, settings: Settings) -> None:
        self._tls, self._token_file = settings.tls, settings.token_file
        self._tls_files = [Path(file) for file in self._tls or () if file]
        self._token_files = [Path(self._token_file)] if self._token_file else []
        self._as_loaded = _contents(self._tls_files), _contents(self._token_files)
        self._certificates = self._tls and _certificates(self._tls)
        self._renewed = False
        self._names: dict[bytes, str] | None = (
            None  # by the token's digest, so that a look-up's time tells nothing
        )
        if self._token_file is not None:
            self._names = _read_tokens(self._token_file)
            if not self._names:
                raise InputError("it holds no token", self._token_file)
        elif settings.token is not None:
            self._names = {_digest(check_token(settings.token)): ""}

    @property
    def needs_token(self) -> bool:
        return self._names is not None

    def admits(self, metadata: Any) -> bool:
        return self._names is None or _offered(metadata) in self._names

    def caller(self, context: Any) -> str:
        """Name a call's caller: by its token's name, or else its certificate, or else its connection."""
        if self._names and (name := self._names.get(_offered(context.invocation_metadata()))):
            return name
        if self._tls and self._tls.client_authority:
            shown = context.auth_context()
            [name_bytes, *_] = shown.get("x509_common_name") or context.peer_identities() or [b""]
            digest = hashlib.sha256(b"".join(shown.get("x509_pem_cert", ()))).hexdigest()
            return f"certificate:{name_bytes.decode(errors='replace')}:{digest[:12]}"
        return str(context.peer())

    def server_credentials(self) -> grpc.ServerCredentials | None:
        """Return credentials that give each new connection the latest certificates; None without TLS."""
        if self._tls is None:
            return None

        def renewed() -> Any:
            fresh, self._renewed = self._renewed, False
            return self._certificates if fresh else None

        first: Any = self._certificates
        return grpc.dynamic_ssl_server_credentials(first, renewed, self._tls.client_authority is not None)

    async def watch_files(self, tokens_changed: Callable[[], object]) -> None:
        """Reload the tokens and the certificates whenever their files change, until cancelled."""

        def reload_certificates() -> None:
            self._certificates = self._tls and _certificates(self._tls)
            self._renewed = True

        def reload_tokens() -> None:
            self._names = _read_tokens(self._token_file or "")
            tokens_changed()

        await asyncio.gather(
            _reload_on_change("certificates", self._tls_files, self._as_loaded[0], reload_certificates),
            _reload_on_change("tokens", self._token_files, self._as_loaded[1], reload_tokens),
        )


class TokenCheck(grpc.aio.ServerInterceptor):
    """Hands a call without a valid token to `refuse`, before any of its request is read."""

    def __init__(self, access: Access, refuse: Callable[[object, Any], Awaitable[object]]) -> None:
        self._access, self._refuse = access, refuse

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        is_probe = handler_call_details.method.startswith(_OPEN_TO_ALL)
        if is_probe or self._access.admits(handler_call_details.invocation_metadata):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(self._refuse)


def unauthenticated() -> Refusal:
    cause = 'the token is missing or wrong; send "authorization: Bearer TOKEN"'
    return Refusal(grpc.StatusCode.UNAUTHENTICATED, cause)


def _read_tokens(file: str) -> dict[bytes, str]:
    """Read lines of "NAME TOKEN", or of a token alone, whose name is then empty. No message quotes a line."""
    names: dict[bytes, str] = {}
    for number, line in enumerate(Path(file).read_text("utf-8-sig", "replace").splitlines(), 1):
        if not (words := line.split()) or words[0].startswith("#"):
            continue
        name, token = " ".join(words[:-1]), words[-1]
        try:
            if name and not _NAME.fullmatch(name):
                raise InputError("expected NAME TOKEN, where a name is up to 64 ASCII letters, digits and ._@-")
            if names.setdefault(_digest(check_token(token)), name) != name:
                raise InputError("an earlier line gives this token another name")
        except InputError as fault:
            raise InputError(fault.cause, file, number) from None
    return names


def _offered(metadata: Any) -> bytes:
    """Return the digest of a call's bearer token."""
    scheme, _, token = dict(metadata).get("authorization", "").partition(" ")
    return _digest(token) if scheme.lower() == "bearer" else b""


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _certificates(tls: Tls) -> grpc.ServerCertificateConfiguration:
    certificate, key = read_identity(tls.certificate, tls.key)
    authority = read_authority(tls.client_authority) if tls.client_authority else None
    return grpc.ssl_server_certificate_configuration([(key, certificate)], authority)


def _contents(files: list[Path]) -> list[bytes] | None:
    """Read the files. None if one is missing, or is a pipe, which can be read only once."""
    try:
        return [file.read_bytes() for file in files] if all(file.is_file() for file in files) else None
    except OSError:
        return None


async def _reload_on_change(
    what: str, files: list[Path], loaded: list[bytes] | None, reload: Callable[[], None]
) -> None:
    """Reload files once they have changed and two looks agree, so that none is read half written."""
    if not loaded:
        return
    before: list[bytes] | None = loaded
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        now = await asyncio.to_thread(_contents, files)
        if now == before != loaded:
            loaded = now
            try:
                reload()
            except (InputError, OSError) as fault:
                log("not_reloaded", level="error", what=what, cause=str(fault))
            else:
                log("reloaded", what=what)
        before = now
