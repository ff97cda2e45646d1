import io
import random
from dataclasses import replace

import numpy as np
import pytest
from google.protobuf.message import DecodeError

from oracle.answers.proto.bulk_concepts import ConceptReader, ConceptWriter
from oracle.answers.proto.concept import concept_from_proto, concept_to_proto
from oracle.answers.proto.question import options_from_proto, options_to_proto
from oracle.answers.question import Options
from oracle.base.errors import InputError
from oracle.concepts.formats.formula.parser import from_formula
from oracle.concepts.formats.read import read
from oracle.concepts.formula import Formula, Gate, Op
from oracle.concepts.truth_table import TruthTable
from oracle.v1 import concept_pb2 as pb
from tests.support.workloads import plain, random_tables

HUGE = 7**6000
ROWS = f"x,colour,y\n0.5,red,a\n\n{10**40},green,b\n-3,red,c\n".encode()
CONCEPTS = [
    TruthTable(np.array([1, 0, -1, 0], np.int8), ("é", "b"), conflicts=(3,), notes=("a note",)),
    TruthTable(np.array([-1], np.int8), ()),
    from_formula("maj(a, b, !c) ^ (2*a - 3*d > 0) | 0"),
    Formula(("a", "b"), (Gate(Op.AT_LEAST, (0, 1), (HUGE, -HUGE), -HUGE),), 2, negative=0),
    next(read(io.BytesIO(ROWS), format="csv", numeric=["x"])),
]


@pytest.mark.parametrize("concept", CONCEPTS, ids=range(len(CONCEPTS)))
def test_a_concept_survives_but_for_its_name(concept):
    back = concept_from_proto(pb.Concept.FromString(concept_to_proto(concept).SerializeToString()))
    assert plain(replace(back, name=concept.name)) == plain(concept)


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"degree": 0, "detail": "degree", "time_limit": float("inf"), "memory_limit": 1 << 40},
        {"terms": []},
        {"terms": [["a"], ["a", "b"]], "detail": "proof"},
        {"minimise": "terms", "basis": "sign", "backend": "cbc"},
        {"model": "gaussian"},
    ],
)
def test_options_survive(keywords):
    options = Options.of(**keywords)
    assert options_from_proto(options_to_proto(options)) == options


def ints(*values):
    return {"values": list(map(str, values))}


TABLE = {"columns": [{"name": "x"}], "values": ints(1, 2), "classes": ["a", "b"], "labels": ints(0, 1)}


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"truth_table": {"labels": b"\1\1\1"}}, "truth_table.labels: 1 variables need 2"),
        ({"truth_table": {"labels": b"\1\2"}}, "truth_table.labels: each byte"),
        ({"truth_table": {"variables": list(map(str, range(99)))}}, "truth_table: a truth table may have 24"),
        ({"truth_table": {"variables": ["a", "a"], "labels": bytes(4)}}, "truth_table.variables: a name is"),
        ({"truth_table": {"labels": bytes(2), "conflicts": [2]}}, "truth_table.conflicts"),
        ({"table": TABLE | {"values": ints(1)}}, "table.values: expected 2 integers"),
        ({"table": TABLE | {"values": ints(1, "1e9")}}, "table.values: expected an integer"),
        ({"table": TABLE | {"values": {"packed": b"abc", "width": 2}}}, "table.values.width"),
        ({"table": TABLE | {"labels": ints(0, 2)}}, "table: the labels must hold"),
        ({"table": TABLE | {"labels": {"packed": bytes(1_000_001), "width": 1}}}, "table.labels: there may be"),
        ({"table": TABLE | {"labels": {"shape": [4_000_000_000, 0]}}}, "table.labels.shape"),
        ({"table": TABLE | {"columns": [{"places": 10**9}]}}, r"table.columns\[0\].places"),
        ({"circuit": {"variables": ["a"], "gates": [{}]}}, r"circuit.gates\[0\].op: is required"),
        ({"circuit": {"gates": [{"op": "OP_NOT", "inputs": [5]}]}}, "circuit: node 0 reads"),
        ({"file": {"text": "10", "format": "truth", "concept_number": 3}}, "file.concept_number"),
    ],
)
def test_a_fault_is_laid_at_its_field(form, message):
    with pytest.raises(InputError, match=f"^{message}"):
        concept_from_proto(pb.Concept(**form))


def test_the_bulk_forms_agree_with_the_general_ones():
    tables = random_tables(3, 2) + random_tables(3, 7) + CONCEPTS[:1] * 2 + random_tables(2, 2)
    tables += [replace(tables[0], notes=("other",)), CONCEPTS[2], tables[0]]
    writer, reader, read = ConceptWriter(), ConceptReader(), {}
    for position, concept in enumerate(tables):
        data = writer.write(concept)
        assert data == concept_to_proto(concept).SerializeToString()
        read[position] = reader.read(position, data)
    for group in reader.groups.values():
        read |= group.tables()
    assert next(iter(reader.groups.values())).positions == [0, 1, 2, 8, 9, 12]
    for position, concept in enumerate(tables):
        assert plain(read[position]) == plain(concept_from_proto(concept_to_proto(concept)))


def test_the_bulk_reader_is_not_misled_by_another_order_of_fields():
    reader, table = ConceptReader(), pb.Concept(truth_table={"labels": b"\1\xff"}).SerializeToString()
    for name in ("\1\1", "\0\0"):
        concept = reader.read(0, table + pb.Concept(name=name).SerializeToString())
        assert (concept.name, concept.labels.tolist()) == (name, [1, -1])


def test_the_bulk_reader_refuses_a_bad_label_in_a_run():
    reader, table = ConceptReader(), pb.Concept(truth_table={"labels": b"\1\xff"}).SerializeToString()
    assert reader.read(0, table) is None
    with pytest.raises(InputError, match="labels: each byte"):
        reader.read(1, table[:-1] + b"\2")


def test_damaged_bytes_give_a_concept_or_an_input_error():
    rng, refused = random.Random(0), 0
    originals = [concept_to_proto(concept).SerializeToString() for concept in CONCEPTS[:3] + CONCEPTS[4:]]
    for _ in range(3000):
        data = bytearray(rng.choice(originals))
        data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 8, 127, rng.randrange(256)])
        try:
            concept_from_proto(pb.Concept.FromString(bytes(data)))
        except (DecodeError, InputError):
            refused += 1
    assert 500 < refused < 3000
