import io

import pytest

from oracle.concepts.formats.read import read


@pytest.fixture
def read_text():
    """Reads text or bytes as if from a file of this name."""

    def read_text(content, name="input", **keywords):
        data = content.encode() if isinstance(content, str) else content
        return list(read(io.BytesIO(data), name=name, **keywords))

    return read_text


@pytest.fixture
def table(read_text):
    return lambda content, name="t.csv", **keywords: read_text(content, name, **keywords)[0]
