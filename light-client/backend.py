"""Builds the light client with setuptools, from a copy of ../oracle that lasts only for the build.

A symbolic link would be simpler, but Git makes none on some systems.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from setuptools import build_meta

_HERE = Path(__file__).resolve().parent


@contextmanager
def _with_source() -> Iterator[None]:
    if (_HERE / "PKG-INFO").exists():  # an unpacked source archive has its own copy
        yield
        return
    copy = _HERE / "oracle"
    shutil.rmtree(copy, ignore_errors=True)  # left by a build that was killed
    shutil.copytree(_HERE.parent / "oracle", copy, ignore=shutil.ignore_patterns("__pycache__"))
    try:
        yield
    finally:
        shutil.rmtree(copy)


build_sdist = _with_source()(build_meta.build_sdist)
build_wheel = _with_source()(build_meta.build_wheel)
