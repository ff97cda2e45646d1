import json
import random
from pathlib import Path

import psutil
import pytest

from oracle.batch import job
from tests.support.command import oracle, started, write_tables
from tests.support.server import wait_until

QUICK = ("--detail", "degree", "--jobs", 1)
NO_TIME = ("--time-limit", 1e-6)


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def tables(tmp_path):
    return write_tables(tmp_path / "t.hex", 30)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


def grown_past(path, size):
    return lambda: path.exists() and path.stat().st_size > size


def test_real_kills_lose_and_repeat_nothing(tmp_path, out):
    """The last concept comes from a pipe that is held open, so no run can finish before it is killed."""
    arguments = ("solve", write_tables(tmp_path / "t.hex", 20_000, variables=3), "-", "--detail", "degree")
    with started(*arguments, "--json", "--jobs", 1) as process:
        expected = process.communicate(b"0xe8\n")[0]
    for jobs, size in ((1, -1), (2, len(expected) // 10), (1, len(expected) // 2)):
        with started(*arguments, "-o", out, "--resume", "--jobs", jobs):
            wait_until(grown_past(out, size))
        assert expected.startswith(out.read_bytes())
    assert out.stat().st_size < len(expected)
    with started(*arguments, "-o", out, "--resume", "--jobs", 1) as process:
        assert b"20,001 concepts" in process.communicate(b"0xe8\n")[1]
    assert (process.returncode, out.read_bytes()) == (0, expected)


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_an_output_cut_at_any_byte_is_completed(tables, tmp_path, name):
    out = tmp_path / name
    oracle("solve", tables, *QUICK, "-o", out)
    whole = out.read_bytes()
    for size in (0, 1, len(whole) - 1, len(whole), *random.Random(0).sample(range(len(whole)), 8)):
        out.write_bytes(whole[:size])
        assert oracle("solve", tables, *QUICK, "-o", out, "--resume").code == 0
        assert out.read_bytes() == whole


def test_nothing_is_silently_overwritten(tables, out):
    out.write_text("mine")
    for flags, message in (([], "--overwrite"), (["--resume"], "without out.jsonl.resume")):
        result = oracle("solve", tables, "-o", out, *flags)
        assert result.code == 2 and message in result.err
    assert "no such file" in oracle("solve", "t.hx", "-o", out, "--overwrite").err
    assert "an input too" in oracle("solve", out, "-o", out, "--overwrite").err
    assert out.read_text() == "mine"
    assert oracle("solve", tables, *QUICK, "-o", out, "--overwrite").code == 0
    assert len(out.read_text().splitlines()) == 30


@pytest.mark.parametrize(
    "change",
    [("--degree", 2), ("--detail", "proof"), ("--format", "hex"), ("--time-limit", 1), ("--backend", "cbc")],
)
def test_changed_options_are_refused(tables, out, change):
    oracle("solve", tables, *QUICK, "-o", out)
    result = oracle("solve", tables, *QUICK, "-o", out, "--resume", *change)
    assert result.code == 2 and f"have changed: {change[0]}" in result.err


def test_changed_files_are_refused(tables, out):
    oracle("solve", tables, *QUICK, "-o", out)
    lines = out.read_text().splitlines(keepends=True)
    for text, message in ((lines[1:], "where it answers 't.hex:1'"), ([lines[0], "?\n"], "line 2")):
        out.write_text("".join(text))
        assert message in oracle("solve", tables, *QUICK, "-o", out, "--resume").err
    write_tables(tables, 30, seed=1)
    assert "have changed: file t.hex" in oracle("solve", tables, *QUICK, "-o", out, "--resume").err


def test_a_pipe_resumes_only_with_the_same_concepts_and_one_job_at_a_time(out):
    arguments = ("solve", "-", *QUICK, "-o", out, "--resume")
    first = b'{"hex": "0xe8"}\n{"formula": "a ^ b"}\n'
    with started(*arguments) as process:
        process.stdin.write(first)
        process.stdin.flush()
        wait_until(lambda: out.exists() and out.read_text().count("\n") == 2)
        assert "another job is writing" in oracle("solve", "-e", "a", "-o", out, "--overwrite").err
    with started(*arguments) as process:
        assert b"the input has changed" in process.communicate(first.replace(b"^", b"&"))[1]
    with started(*arguments) as process:
        process.communicate(first + b'{"hex": "0x96"}\n')
    assert [json.loads(line)["degree"] for line in out.read_text().splitlines()] == [1, 2, 3]


@pytest.fixture
def half_decided(tmp_path):
    """Arguments for errors, which no limit changes, between tables that a tiny limit leaves undecided."""
    hard = write_tables(tmp_path / "hard.hex", 4, variables=12).read_text().split()
    (tmp_path / "mixed.hex").write_text("".join(f"{line}\n0xz\n" for line in hard))
    return "solve", "mixed.hex", *QUICK


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_more_time_settles_the_undecided_in_place(half_decided, tmp_path, name):
    out, fresh = tmp_path / name, tmp_path / f"fresh-{name}"
    oracle(*half_decided, "-o", fresh)
    oracle(*half_decided, "-o", out, *NO_TIME)
    assert "again" not in oracle(*half_decided, "-o", out, "--resume", *NO_TIME).err.splitlines()[0]
    out.write_bytes(b"".join(out.read_bytes().splitlines(keepends=True)[:-2]))
    result = oracle(*half_decided, "-o", out, "--resume")
    assert "trying 3 undecided again" in result.err and "8 concepts" in result.err
    assert out.read_bytes() == fresh.read_bytes()


def test_an_interrupted_retry_keeps_what_it_had_settled(half_decided, out, monkeypatch):
    oracle(*half_decided, "-o", out, *NO_TIME)

    def interrupted(items, *arguments, real=job.run_batch):
        yield from real([next(items), next(items)], *arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(job, "run_batch", interrupted)
        assert oracle(*half_decided, "-o", out, "--resume").code == 130
    with job.retry_path(out).open("a") as torn:
        torn.write('{"format":1,"na')
    assert "trying 2 undecided again" in oracle(*half_decided, "-o", out, "--resume").err
    assert out.read_text() == oracle(*half_decided, "--json").out
    assert not job.retry_path(out).exists()


@pytest.mark.parametrize("retried_before", [False, True])
def test_a_file_of_the_users_is_not_taken_for_a_retry(half_decided, out, retried_before):
    oracle(*half_decided, "-o", out, *NO_TIME)
    if retried_before:
        oracle(*half_decided, "-o", out, "--resume")
    answers = out.read_text()
    chosen = "".join(answers.splitlines(keepends=True)[2:4]) + "a last line without an end"
    job.retry_path(out).write_text(chosen)
    result = oracle(*half_decided, "-o", out, "--resume")
    assert result.code == 2 and "out.jsonl.retry: the job needs this name" in result.err
    assert (out.read_text(), job.retry_path(out).read_text()) == (answers, chosen)


def test_an_output_keeps_its_link_and_its_permissions(half_decided, out, tmp_path):
    target = tmp_path / "elsewhere"
    target.touch(0o600)
    out.symlink_to(target)
    for flags in (("--overwrite", *NO_TIME), ("--resume",)):
        oracle(*half_decided, "-o", out, *flags)
        assert out.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_text() == oracle(*half_decided, "--json").out


def test_a_kill_before_the_journal_is_begun_does_not_stop_a_resume(tables, out):
    out.touch()
    job.journal_path(out).touch()
    assert oracle("solve", tables, *QUICK, "-o", out, "--resume").code == 0


@pytest.mark.parametrize("beside", [job.journal_path, job.retry_path])
def test_a_new_job_spares_a_file_of_the_users_but_not_an_old_journal(tables, out, beside):
    beside(out).write_text("mine")
    assert "the job needs this name" in oracle("solve", tables, *QUICK, "-o", out).err
    assert beside(out).read_text() == "mine"
    beside(out).unlink()
    for _ in range(2):
        assert oracle("solve", tables, *QUICK, "-o", out).code == 0
        out.unlink()


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_a_second_job_is_refused_under_any_name(out, tmp_path, link):
    with started("solve", "-", *QUICK, "-o", out) as process:
        process.stdin.write(b"0xe8\n")
        process.stdin.flush()
        wait_until(grown_past(out, 0))
        getattr(other := tmp_path / "other.jsonl", link)(out)
        assert "another job is writing" in oracle("solve", "-e", "a", "-o", other, "--overwrite").err
        process.communicate(b"0x96\n")
    assert [json.loads(line)["degree"] for line in out.read_text().splitlines()] == [1, 3]
    assert not (tmp_path / "other.jsonl.resume").exists()


@pytest.mark.parametrize("as_release_1", [False, True])
def test_a_job_is_resumed_through_a_link(tables, out, tmp_path, as_release_1):
    oracle("solve", tables, *QUICK, "-o", out)
    whole = out.read_bytes()
    out.write_bytes(whole[:500])
    (link := tmp_path / "link.jsonl").symlink_to(out)
    if as_release_1:
        job.journal_path(out).rename(tmp_path / "link.jsonl.resume")
    assert oracle("solve", tables, *QUICK, "-o", link, "--resume").code == 0
    assert out.read_bytes() == whole


def test_without_file_locks_no_open_file_is_renamed(half_decided, out, monkeypatch):
    """Windows has no such locks, and refuses to rename a file that is open."""
    renamed, rename = [], Path.replace

    def strictly(source, target):
        assert not {str(source), str(target)} & {file.path for file in psutil.Process().open_files()}
        renamed.append(target)
        return rename(source, target)

    oracle(*half_decided, *NO_TIME, "-o", out)
    monkeypatch.setattr(job, "CAN_LOCK", False)
    monkeypatch.setattr(Path, "replace", strictly)
    assert "trying 4 undecided again" in oracle(*half_decided, "-o", out, "--resume").err
    assert renamed == [out]
