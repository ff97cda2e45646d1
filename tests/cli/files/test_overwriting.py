import pytest

from tests.support.command import oracle

TABLE = "a,class\n0,x\n1,y\n"
WRITERS = [("solve", "-o"), ("explain", "--html"), ("export", "--as", "lp", "-o")]


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (path := tmp_path / "data/t.csv").write_text(TABLE)
    (tmp_path / "link.csv").symlink_to(path)
    return path


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("given", ["data/t.csv", "link.csv", "data", "-"])
def test_an_input_is_never_replaced(table, monkeypatch, writer, given):
    with table.open() as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        result = oracle(*writer, table, "--overwrite", given)
    assert result.code == 2 and "it is an input too" in result.err
    assert table.read_text() == TABLE


@pytest.mark.parametrize("name", ["out.resume", "out.retry"])
def test_nor_is_one_that_has_the_name_of_a_file_beside_the_output(table, name):
    table = table.replace(name)
    assert "it is an input too" in oracle("solve", name, "-o", "out").err
    assert table.read_text() == TABLE


def test_a_job_may_be_saved_in_the_folder_that_it_reads(table):
    for flags in ([], ["--resume"], ["--overwrite"]):
        result = oracle("solve", "data", "-o", "data/out.csv", *flags)
        assert result.code == 0 and "1 concept in" in result.err
