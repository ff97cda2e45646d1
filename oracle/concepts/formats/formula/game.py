"""Read a weighted game in the notation of voting theory, [quota; weights]."""

import re
from fractions import Fraction

from oracle.base.errors import InputError
from oracle.base.wording import quote
from oracle.concepts.formats.cells.decimals import NUMBER, exact
from oracle.concepts.formats.formula.circuit import Circuit

_GAME = re.compile(rf"[\[({{<⟨]\s*+({NUMBER.pattern})\s*+[;:]([^\])}}>⟩]*+)[\])}}>⟩]")
_WEIGHT = re.compile(rf"({NUMBER.pattern})(?>(?:\s*+[×x]\s*+([0-9]{{1,9}}+))?)(?![^\s,])|[^\s,]++")
_GROUPED = re.compile(r"(?<![0-9.,])[0-9]{1,3}(?>(?:,[0-9]{3}){1,999})(?![0-9])")
_EXAMPLE = "[39; 7, 7, 7, 7, 7, 1 × 10]"


def add_game(circuit: Circuit, text: str) -> tuple[int, int]:
    """Add the game, and return its literal and its number of voters.

    The literal is true when the voters x1, x2, … reach the quota. `1 × 10` is ten weights of 1.
    """
    if not (game := _GAME.fullmatch(text.replace("−", "-"))):
        raise InputError(f"a weighted game is written [quota; weights], as in {_EXAMPLE}")
    if (grouped := _GROUPED.search(game[2])) and (len(game[2].split()) > 1 or ",0" in grouped[0]):
        raise InputError(f"{quote(grouped[0])} may be one weight or several; drop its commas, or space them")
    weights: dict[int, Fraction] = {}
    for item in _WEIGHT.finditer(game[2]):
        if item[1] is None:
            raise InputError(f"{quote(item[0])} is not a weight; a game is written as in {_EXAMPLE}")
        weight = exact(item[1])
        for _ in range(int(item[2] or 1)):
            weights[circuit.variable(f"x{len(weights) + 1}")] = weight
    return circuit.at_least(weights, exact(game[1]), strict=False), len(weights)
