"""Names that every solver's file format accepts, as near to the user's own as that allows."""

import re
import unicodedata
from collections import Counter

_LONGEST = 60
"""CBC reads 100 characters in an LP file; this leaves room for prefixes and a number."""


class Names:
    """Hands out names that differ even where case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def new(self, text: str) -> str:
        """ASCII letters, digits and underscores. Callers add a prefix, so it may start with a digit."""
        letters = unicodedata.normalize("NFKD", text.replace("·", " x "))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        name = stem = re.sub(r"[^A-Za-z0-9]+", "_", plain)[:_LONGEST].strip("_") or "unnamed"
        while name.lower() in self._taken:
            self._repeats[stem.lower()] += 1
            name = f"{stem}__{self._repeats[stem.lower()] + 1}"
        self._taken.add(name.lower())
        return name
