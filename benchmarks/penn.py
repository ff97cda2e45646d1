"""How the benchmarks read the Penn tables, whose levels are integer codes."""

from pathlib import Path

import oracle

_SETTLED = {
    "analcatdata_bankruptcy": {"numeric": 1},
    "analcatdata_germangss": {"numeric": 5},
    "analcatdata_japansolvent": {"numeric": 1},
    "churn": {"numeric": 4},
    "cloud": {"ignore": 1},
    "collins": {"ignore": 1},
    "schizo": {"target": 2},
}
"""These have a column that looks like row numbers or counts, or two columns named target."""


def _keywords(path: Path, levels: bool = True) -> dict[str, object]:
    """Without `levels`, integer codes are read as numbers, which is the default."""
    codes = {"categorical_up_to": 12} if levels else {}
    return {"target": "target"} | codes | _SETTLED.get(path.name.partition(".")[0], {})


def read(path: Path, levels: bool = True) -> oracle.Table:
    [table] = oracle.read(path, **_keywords(path, levels))
    return table


def flags(path: Path, levels: bool = True) -> list[str]:
    """The same reading on the command line."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in _keywords(path, levels).items()]
