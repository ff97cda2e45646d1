"""A network must have one rule for each target. Of several, none is the whole rule, so none is answered."""

from dataclasses import dataclass, field

from oracle.base.errors import InputError
from oracle.base.wording import quote


@dataclass
class RuleLines:
    """The `lines` of each target's rules. With `lenient`, the first rule counts."""

    lenient: bool
    lines: dict[str, list[int]] = field(default_factory=dict)

    def add(self, target: str, line: int) -> None:
        self.lines.setdefault(target, []).append(line)

    def check(self, target: str, line: int) -> None:
        """Refuse the rule on this line if its target has another."""
        lines = self.lines[target]
        if line != lines[0] or (len(lines) > 1 and not self.lenient):
            both = f"a rule on line {lines[0]} and another on line {max(line, lines[1])}"
            raise InputError(f"{quote(target)} has {both}; remove one, or join them with | or &")
