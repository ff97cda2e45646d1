"""Telling that two files hold the same model, though formats order, spell and bracket its rules differently."""

import hashlib
import re
import zlib
from collections.abc import Iterable

import numpy as np

from oracle.base.arithmetic.integers import Bools
from oracle.concepts.formats.network.signs import LISTED_REGULATORS
from oracle.concepts.formula import Formula

_DENSITIES = np.repeat([0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.99], 1024)
"""The chance that a regulator is on, for each sampled point. Wide rules seldom vary at an even chance."""


def rule_digest(target: str, rule: Formula) -> bytes | None:
    """Equal for rules with one target, one set of regulators and one function. A wide rule is sampled.

    It is None for a node that only keeps its own value: some formats write an input so, and others omit it.
    """
    target, names = _plain(target), list(map(_plain, rule.variables))
    if len(names) <= LISTED_REGULATORS:
        size, ranks = 1 << len(names), np.argsort(np.argsort(names, kind="stable"))
        inputs = [(np.arange(size) >> rank & 1).astype(bool) for rank in ranks]
    else:
        size, inputs = len(_DENSITIES), list(map(_sampled, names))
    positive, _ = rule.evaluate(inputs, size)
    if names == [target] and positive.tolist() == [False, True]:
        return None
    return hashlib.sha256(ascii([target, sorted(names)]).encode() + positive.tobytes()).digest()


def model_digest(rules: Iterable[bytes]) -> bytes:
    return hashlib.sha256(b"".join(sorted(rules))).digest()


def _plain(name: str) -> str:
    """A name less what converters change: case, punctuation, and the v_ that AEON puts in front."""
    return re.sub(r"[\W_]", "", name.removeprefix("v_")).casefold()


def _sampled(name: str) -> Bools:
    return np.random.default_rng(zlib.crc32(name.encode())).random(len(_DENSITIES)) < _DENSITIES
