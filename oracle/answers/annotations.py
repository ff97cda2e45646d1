"""Annotations that say what a result's integers and strings stand for.

The JSON and protobuf codecs work from the annotations of a result's fields (see `answers.schema`). To a type
checker each name here is its plain type. To the codecs it says how the value is spelt and what is in range.
A plain `int` is a whole number below 2^31, such as a degree.
"""

from typing import Annotated, TypeAlias

BigInt: TypeAlias = Annotated[int, "an integer of any size"]
BigInts: TypeAlias = Annotated[tuple[int, ...], "integers of any size, held as one array"]
Variable: TypeAlias = Annotated[int, "the index of a variable or column"]
AxisPairs: TypeAlias = Annotated[tuple[tuple[int, int], ...], "pairs of indices of the space's axes"]
Examples: TypeAlias = Annotated[tuple[int, ...], "lines of a table, or points whose bit i is variable i"]
ExamplePair: TypeAlias = Annotated[tuple[int, int], "two lines or points"]
PointText: TypeAlias = Annotated[str, "a Boolean point whose character i is variable i"]
