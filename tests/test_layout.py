"""The shape of the source tree. `lint-imports` checks the direction of imports."""

from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MOST_MODULES = 15


def test_no_folder_is_crowded():
    modules = [path for top in ("oracle", "tests") for path in (ROOT / top).rglob("*.py")]
    sizes = Counter(str(path.parent.relative_to(ROOT)) for path in modules if path.name != "__init__.py")
    assert "oracle/check" in sizes
    assert {folder: size for folder, size in sizes.items() if size > MOST_MODULES} == {}
