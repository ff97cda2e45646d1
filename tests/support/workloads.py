"""Concepts for loading a server, and a way to call one with no client in between."""

import dataclasses

import grpc
import numpy as np

from oracle.answers.proto.concept import concept_to_proto
from oracle.base.limits import MESSAGE_BYTES
from oracle.concepts.truth_table import TruthTable, default_variables
from oracle.v1 import service_pb2 as pb


def random_tables(count, n=6, seed=0):
    """Named by their positions."""
    rows = np.random.default_rng(seed).integers(0, 2, (count, 1 << n), np.int8) * 2 - 1
    return [TruthTable(labels, default_variables(n), str(i)) for i, labels in enumerate(rows)]


def hard_table(seed=0):
    """A random table of an odd number of variables, so large that it takes far longer than any test."""
    return dataclasses.replace(random_tables(1, 21, seed)[0], name="hard")


def hard_request(seed=0):
    return pb.SolveRequest(concept=concept_to_proto(hard_table(seed)))


def formula_request(text, **options):
    return pb.SolveRequest(concept={"formula": text}, options=options)


class Stub:
    """Takes messages or raw bytes. Unlike the client, it never retries."""

    def __init__(self, address):
        options = [("grpc.max_receive_message_length", MESSAGE_BYTES), ("grpc.use_local_subchannel_pool", 1)]
        self.channel = channel = grpc.insecure_channel(address, options)
        path = "/oracle.v1.OracleService/"
        self.solve, self.verify, self.learn, self.teach, self.explain = (
            channel.unary_unary(path + name, _bytes, getattr(pb, f"{name}Response").FromString)
            for name in ("Solve", "Verify", "Learn", "Teach", "Explain")
        )
        self.batch = channel.stream_stream(path + "SolveBatch", _bytes, pb.SolveBatchResponse.FromString)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.channel.close()


def _bytes(message):
    return message if isinstance(message, bytes) else message.SerializeToString()


def plain(value):
    """Nested dataclasses and arrays as lists, to be compared exactly, number types included."""
    if dataclasses.is_dataclass(value):
        saved = (field for field in dataclasses.fields(value) if field.name != "rules")  # made on loading
        return [type(value), *(plain(getattr(value, field.name)) for field in saved)]
    if isinstance(value, np.ndarray):
        return [value.shape, [(type(x), x) for x in value.ravel().tolist()]]
    return [plain(each) for each in value] if isinstance(value, tuple) else value


def hard_cnf(variables=100, clauses=200):
    """Random clauses of three literals, in DIMACS. Degree 3 is evidently enough; the diagram is huge."""
    rng = np.random.default_rng(0)
    rows = [(rng.choice(variables, 3, replace=False) + 1) * rng.choice([-1, 1], 3) for _ in range(clauses)]
    return f"p cnf {variables} {clauses}\n" + "".join(f"{a} {b} {c} 0\n" for a, b, c in rows)
