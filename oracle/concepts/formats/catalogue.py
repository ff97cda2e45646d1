"""The formats that are read: each one's reader, and the evidence by which a file is known to be in it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import TypeAlias

from oracle.concepts.formats.boolean import dimacs, json_lines, pla, truth
from oracle.concepts.formats.cells.sheet import Sheet
from oracle.concepts.formats.columns.choices import Choices
from oracle.concepts.formats.columns.selection import unused_columns
from oracle.concepts.formats.formula import lines as formula_lines
from oracle.concepts.formats.netlist import aiger, bench, blif
from oracle.concepts.formats.netlist.cuts import cut_concepts
from oracle.concepts.formats.netlist.netlist import Netlist, output_concepts
from oracle.concepts.formats.network import aeon, bnet, sbml
from oracle.concepts.formats.table import arff, delimited, libsvm, parquet
from oracle.concepts.formats.table.make_table import make_table
from oracle.concepts.formats.text import Text
from oracle.concepts.formats.workbook import sheets
from oracle.concepts.kinds import Concept, Unreadable

Reader: TypeAlias = Callable[[Text, Choices], Iterator[Concept | Unreadable]]
LinesTest: TypeAlias = Callable[[list[str]], object]
"""A test of a file's first lines. They are stripped and cut short, with no blank lines or comments."""


@dataclass(frozen=True)
class Format:
    """A reader, and the evidence for its format from the strongest to the weakest.

    Attributes:
        opening: tests the first bytes, for a format that is not text.
        signature: tests for something that no other format has, such as a keyword.
        extensions: in lower case. A folder's files are chosen by them too.
        look: tests whether lines with no signature fit the format.
        has_cuts: whether the reader heeds `cuts`, as a netlist's does.
        growth: the bytes of memory that a byte of its text takes, beside any cells, signals and gates.
    """

    read: Reader
    opening: Callable[[bytes], object] | None = None
    signature: LinesTest | None = None
    extensions: tuple[str, ...] = ()
    look: LinesTest | None = None
    has_cuts: bool = False
    growth: int = 3


def _boolean(read: Callable[[Text], Iterator[Concept | Unreadable]]) -> Reader:
    return lambda text, _: read(text)


def _table(read: Callable[[Text, Choices], Sheet]) -> Reader:
    def table(text: Text, choices: Choices) -> Iterator[Concept | Unreadable]:
        sheet = read(text, choices)
        sheet.record(format=text.format)
        return iter([make_table(sheet, choices, text.name)])

    return table


def _netlist(read: Callable[[Text], Netlist]) -> Reader:
    def concepts(text: Text, choices: Choices) -> Iterator[Concept | Unreadable]:
        if choices.cuts is None:
            return output_concepts(read(text), text.source, text.name)
        return cut_concepts(read(text), choices.cuts, text.name)

    return concepts


def _delimited(name: str) -> Reader:
    return _table(partial(delimited.read_delimited, delimiters=delimited.DELIMITED[name]))


FORMATS = {
    "truth": Format(_boolean(truth.read_truth), extensions=(".truth",), look=truth.looks_binary, growth=8),
    "hex": Format(_boolean(truth.read_hex), extensions=(".hex",), look=truth.looks_hex, growth=32),
    "aiger": Format(
        _netlist(aiger.read_aiger),
        opening=aiger.has_opening,
        signature=aiger.has_signature,
        extensions=(".aig", ".aag"),
        has_cuts=True,
    ),
    "blif": Format(
        _netlist(blif.read_blif), signature=blif.has_signature, extensions=(".blif",), has_cuts=True, growth=40
    ),
    "bench": Format(
        _netlist(bench.read_bench),
        signature=bench.has_signature,
        extensions=(".bench",),
        has_cuts=True,
        growth=20,
    ),
    "pla": Format(_boolean(pla.read_pla), signature=pla.has_signature, extensions=(".pla",)),
    "bnet": Format(
        _boolean(bnet.read_bnet),
        signature=bnet.has_signature,
        extensions=(".bnet",),
        look=bnet.looks_like_rules,
        growth=30,
    ),
    "aeon": Format(_boolean(aeon.read_aeon), signature=aeon.has_signature, extensions=(".aeon",), growth=30),
    "sbml": Format(_boolean(sbml.read_sbml), signature=sbml.has_signature, extensions=(".sbml",), growth=30),
    "formula": Format(
        _boolean(formula_lines.read_formulas),
        extensions=(".formula", ".formulas"),
        look=formula_lines.looks_like_formulas,
        growth=12,
    ),
    "cnf": Format(
        _boolean(dimacs.read_dimacs), signature=dimacs.has_signature, extensions=(".cnf", ".dimacs"), growth=8
    ),
    "jsonl": Format(
        _boolean(json_lines.read_json_lines),
        signature=json_lines.has_signature,
        extensions=(".jsonl", ".json", ".ndjson"),
        growth=30,
    ),
    "libsvm": Format(
        _table(libsvm.read_libsvm),
        extensions=(".libsvm", ".svm", ".svmlight"),
        look=libsvm.looks_sparse,
    ),
    "table": Format(_delimited("table"), extensions=(".csv", ".tsv", ".tab"), look=delimited.looks_like_rows),
    "csv": Format(_delimited("csv")),
    "tsv": Format(_delimited("tsv")),
    "whitespace": Format(_delimited("whitespace")),
    "arff": Format(_table(arff.read_arff), signature=arff.has_signature, extensions=(".arff",)),
    "workbook": Format(
        sheets.read_workbook, opening=sheets.has_opening, extensions=(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
    ),
    "parquet": Format(
        _table(lambda text, choices: parquet.read_parquet(text, partial(unused_columns, choices))),
        opening=parquet.has_opening,
        extensions=(".parquet",),
    ),
}
"""By the name that `--format` takes. Where evidence of one strength fits several, the earliest wins."""
EXTENSIONS = {suffix: name for name, format in FORMATS.items() for suffix in format.extensions}


def extension(name: str) -> str:
    """The one that tells the format, which comes before any that tells the compression."""
    return PurePath(re.sub(r"\.(?:gz|bz2|xz|zst)$", "", name.lower())).suffix
