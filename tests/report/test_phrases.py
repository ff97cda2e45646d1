import pytest

from oracle.answers.proof.finder import Finder
from oracle.report.phrases import found_by


@pytest.mark.parametrize("finder", Finder)
def test_every_finder_has_words(finder):
    """A method without words is quoted, as one from a later release is."""
    assert found_by("later") == ["Found by 'later', and checked exactly."]
    assert f"'{finder.value}'" not in found_by(finder.value)[0]
