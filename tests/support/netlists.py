"""Random circuits of AND gates, written in each netlist format."""

import random
from dataclasses import dataclass


@dataclass
class Aig:
    """Literals are AIGER's. The inputs come first, then the latches, then the gates."""

    inputs: int
    latches: list[int]
    gates: list[tuple[int, int]]
    outputs: list[int]

    @classmethod
    def random(cls, seed, inputs=5, latches=1, gates=14):
        rng, first = random.Random(seed), inputs + latches + 1
        pairs = [(rng.randrange(2, 2 * v), rng.randrange(2 * v)) for v in range(first, first + gates)]
        literals = [rng.randrange(2 * first, 2 * (first + gates)) for _ in range(latches + 3)]
        return cls(inputs, literals[:latches], [(max(p), min(p)) for p in pairs], literals[latches:])

    @property
    def names(self):
        """By variable."""
        sources = [f"i{i}" for i in range(self.inputs)] + [f"l{i}" for i in range(len(self.latches))]
        return ["n0", *sources, *(f"n{variable}" for variable, _ in self.numbered_gates)]

    @property
    def numbered_gates(self):
        return list(enumerate(self.gates, self.inputs + len(self.latches) + 1))

    def value(self, literal, given):
        """`given` holds values by name. It raises KeyError if a path to an input avoids them all."""
        variable, gates = literal >> 1, dict(self.numbered_gates)
        if variable in gates and self.names[variable] not in given:
            return min([self.value(each, given) for each in gates[variable]]) ^ literal & 1
        return (given[self.names[variable]] if variable else 0) ^ literal & 1

    def _header(self, kind):
        sizes = len(self.names) - 1, self.inputs, len(self.latches), len(self.outputs), len(self.gates)
        return " ".join(map(str, [kind, *sizes]))

    def aag(self):
        lines = [self._header("aag"), *range(2, 2 * self.inputs + 1, 2)]
        lines += [f"{2 * v} {after}" for v, after in enumerate(self.latches, self.inputs + 1)]
        lines += [*self.outputs, *(f"{2 * v} {a} {b}" for v, (a, b) in reversed(self.numbered_gates))]
        return "".join(f"{line}\n" for line in lines).encode()

    def aig(self):
        data = bytearray(
            "".join(f"{x}\n" for x in [self._header("aig"), *self.latches, *self.outputs]), "ascii"
        )
        for variable, (a, b) in self.numbered_gates:
            for difference in (2 * variable - a, a - b):
                while difference >= 128:
                    data.append(difference & 127 | 128)
                    difference >>= 7
                data.append(difference)
        return bytes(data)

    def _ends(self):
        yield from ((f"o{i}", literal) for i, literal in enumerate(self.outputs))
        yield from ((f"d{i}", literal) for i, literal in enumerate(self.latches))

    def blif(self):
        names = self.names
        lines = [".model m", ".inputs " + " ".join(names[1 : self.inputs + 1]), ".outputs o0 o1 \\\n o2"]
        lines += [f".latch d{i} l{i} 0" for i in range(len(self.latches))]
        lines += [f".names {names[x >> 1]} {name}\n1 {1 - x % 2}" for name, x in self._ends()]
        for v, (a, b) in self.numbered_gates:
            lines.append(f".names {names[a >> 1]} {names[b >> 1]} n{v}\n{1 - a % 2}{1 - b % 2} 1")
        return "\n".join([*lines, ".names n0", ".end", ""]).encode()

    def bench(self):
        spelt = [prefix + name for name in self.names for prefix in ("", "not_")]
        lines = [f"INPUT(i{i})" for i in range(self.inputs)] + [f"OUTPUT(o{i})" for i in range(3)]
        lines += [f"l{i} = DFF(d{i})" for i in range(len(self.latches))]
        lines += [f"{name} = BUFF({spelt[x]})" for name, x in self._ends()]
        lines += [f"not_{name} = NOT({name})" for name in self.names]
        lines += [f"n{v} = NOR({spelt[a ^ 1]}, {spelt[b ^ 1]})" for v, (a, b) in self.numbered_gates]
        return "\n".join([*lines, "n0 = gnd", ""]).encode()


def points(concept):
    """Each point of a Boolean concept as a dict of values by name, with 1, 0, or None if it is unlabelled."""
    table = concept.truth_table() if hasattr(concept, "gates") else concept
    for index, label in enumerate(table.labels.tolist()):
        yield {name: index >> i & 1 for i, name in enumerate(table.variables)}, {1: 1, -1: 0, 0: None}[label]


def computes(concept, function):
    return all(label == function(**point) for point, label in points(concept))
