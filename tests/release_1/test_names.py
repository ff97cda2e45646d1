"""A program written against release 1 finds every name, argument and default that it used."""

import enum
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypedDict, Unpack

import grpc
import pytest

import oracle
from tests.release_1 import names
from tests.release_1.server import TOKEN
from tests.release_1.support import frozen, output

LIMITS = {"time_limit": 60, "memory_limit": None}
QUESTION = {"degree": None, "terms": None, "model": "polynomial", "minimise": None, "basis": "binary"}
HIDDEN_DEFAULTS = {
    "solve": QUESTION | {"detail": "full", "backend": "ortools"} | LIMITS,
    "learn": {"order": 1, "smoothing": 0, "counts": None} | LIMITS,
    "teach": {"kind": "noise_free"} | LIMITS,
    "explain": {"model": "polynomial"} | LIMITS,
}
"""Those of the keywords behind `**options`, which no signature shows."""


def test_every_name_keeps_its_signature(address):
    with oracle.Client(address, token=TOKEN) as client:
        today = names.describe_package(client.info())
    assert list(names.breaks(today, frozen("names.json"))) == []


def test_all_lists_the_public_names():
    first = {name for name in frozen("names.json") if name.isidentifier()}
    assert first <= set(oracle.__all__) == set(dir(oracle))


def test_a_star_import_needs_no_extra():
    script = "import sys; sys.modules['sklearn'] = None; from oracle import *; print(solve('a ^ b').degree)"
    assert output([sys.executable, "-c", script]) == "2\n"


@pytest.mark.parametrize("call", HIDDEN_DEFAULTS)
def test_leaving_a_keyword_out_means_what_it_meant(call):
    defaults = HIDDEN_DEFAULTS[call]
    assert {"concept", *defaults} == set(frozen("names.json")[call]["keywords"])
    plain, spelled_out = (getattr(oracle, call)("a & b | c", **keywords) for keywords in ({}, defaults))
    assert str(plain) == str(spelled_out)
    assert request_of(call, {}) == request_of(call, defaults)  # the limits show in no result


def request_of(call, keywords):
    """The bytes that a client sends, to a server that notes them and refuses."""
    requests = []

    def note(request, context):
        requests.append(request)
        context.abort(grpc.StatusCode.INVALID_ARGUMENT, "noted")

    methods = {call.title(): grpc.unary_unary_rpc_method_handler(note)}
    with ThreadPoolExecutor(1) as threads:
        server = grpc.server(
            threads, [grpc.method_handlers_generic_handler("oracle.v1.OracleService", methods)]
        )
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            with oracle.Client(f"127.0.0.1:{port}") as client, pytest.raises(oracle.InputError, match="noted"):
                getattr(client, call)("a & b | c", **keywords)
        finally:
            server.stop(None).wait()
    return requests


class Few(TypedDict, total=False):
    c: int


class More(Few, total=False):
    d: int


def original(a, b=1, **options: Unpack[Few]): ...
def extended(a, b=1, z=0, *, y=0, **options: "Unpack[More]"): ...
def spelled_out(a, b=1, *, c=0): ...
def without_hidden(a, b=1): ...


@pytest.mark.parametrize(
    ("changed", "fault"),
    [
        (extended, None),
        (spelled_out, None),
        (without_hidden, "keywords lack ['c']"),
        (lambda a, b=2, c=0: None, "defaults/b was 1, and is 2"),
        (lambda a, b, c=0: None, "now requires ['b']"),
        (lambda a, b=1, *, c=0, z: None, "now requires ['z']"),
        (lambda a, c=0, b=1: None, "positional must begin"),
        (lambda a, *, b=1, c=0: None, "positional must begin"),
        (lambda x, b=1, c=0: None, "keywords lack ['a']"),
        (lambda a, /, b=1, c=0: None, "keywords lack ['a']"),
    ],
)
def test_the_comparison_tells_an_addition_from_a_break(changed, fault):
    found = list(names.breaks(*({"f": names.describe_function(each)} for each in (changed, original))))
    assert any(fault in each for each in found) if fault else found == []


def test_the_comparison_sees_changes_to_classes():
    def record(*fields, **members):
        cls = type("Record", (), {"__annotations__": dict.fromkeys(fields, int), **members})
        return names.describe_class("Record", dataclass(cls))

    def choice(**values):
        return names.describe_class("Choice", enum.Enum("Choice", values))

    old = record("a", "b", size=property(len)) | choice(X="x")
    assert not list(names.breaks(record("a", "b", "c", c=0, size=property(len)) | choice(X="x", Y="y"), old))
    assert list(names.breaks(record("b", "a") | choice(X="y"), old)) == [
        "Record: fields must begin with ['a', 'b']",
        "Record.size is gone",
        "Choice: values/X was 'x', and is 'y'",
    ]
