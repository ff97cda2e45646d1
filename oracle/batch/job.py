"""A batch that writes to a file and survives being killed at any moment.

Answers are appended in input order, so the whole lines of the output are exactly the concepts that are
done. To resume is to drop a torn last line and skip that many concepts.
"""

import logging
import math
import os
import shutil
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

import orjson

from oracle.answers.answer import Status
from oracle.answers.json.answer import from_json, write_question
from oracle.answers.json.values import json_line
from oracle.answers.question import Method, Options
from oracle.base.errors import InputError
from oracle.base.wording import count
from oracle.batch.journal import CAN_LOCK, Journal, is_journal, lock
from oracle.batch.pipeline import Resumed, run_batch
from oracle.batch.pool import Pool
from oracle.concepts.kinds import Unreadable
from oracle.report.lines import JSON_LINES, Item, Layout, Lines, Saved, Tally, drop_torn_line

_Hold: TypeAlias = Callable[[Path], None]
"""Locks a file until the job ends."""

_NAME_TAKEN = "the job needs this name, but did not write this file; move it away"

_log = logging.getLogger(__name__)


class IfExists(Enum):
    REFUSE = "refuse"
    RESUME = "resume"
    OVERWRITE = "overwrite"


@dataclass(frozen=True, slots=True)
class Job:
    """A batch and the file that it writes.

    `inputs` says what is read and how, in values that must be the same for the job to be resumed. A job is
    `piped` if some input cannot be read twice, so that `inputs` cannot vouch for it.
    """

    output: Path
    layout: Layout
    options: Options
    inputs: Mapping[str, object]
    piped: bool = False

    @property
    def settings(self) -> dict[str, Any]:
        asked = {f"--{key}": value for key, value in write_question(self.options.question).items()}
        written = {
            "--detail": self.options.detail,
            "--backend": self.options.backend,
            "--method": None if self.options.method is Method.AUTO else self.options.method,
            "the output's format": self.layout.name,
        }
        return dict(orjson.loads(json_line({**self.inputs, **asked, **written})))

    @property
    def limits(self) -> list[str]:
        """The time and memory limits as text, since JSON has no infinity. The default memory limit is "nan"."""
        return [repr(float(self.options.time_limit)), repr(float(self.options.memory_limit or math.nan))]


def journal_path(output: Path) -> Path:
    """Return the journal's path, with symbolic links resolved, unless release 1 left one beside the link."""
    beside = output.with_name(f"{output.name}.resume")
    return Path(f"{os.path.realpath(output)}.resume") if output.is_symlink() and not beside.exists() else beside


def retry_path(output: Path) -> Path:
    """Where the output is rewritten while undecided concepts are tried again."""
    return journal_path(output).with_suffix(".retry")


def run_job(job: Job, items: Iterable[Item], pool: Pool, if_exists: IfExists) -> Generator[Lines, None, None]:
    """Write an answer for every item. Yields each chunk once it is written, after a tally of earlier runs."""
    _check_output(job.output, if_exists)
    with ExitStack() as held:

        def hold(path: Path) -> None:
            """Lock the output as well as the journal, since it may have other names, with other journals."""
            if CAN_LOCK:  # Windows has no such lock, and cannot rename a file that is open
                lock(held.enter_context(path.open("ab")), job.output)

        if existed := job.output.exists():
            hold(job.output)
        journal = held.enter_context(closing(Journal(journal_path(job.output))))
        if not existed:
            hold(job.output)
        if if_exists is IfExists.RESUME and job.output.exists() and job.output.stat().st_size:
            _reopen(job, journal, hold)
        else:
            retry_path(job.output).unlink(missing_ok=True)
            job.output.write_bytes(b"")  # emptied in place, as it may be a link or have its own permissions
            journal.begin(settings=job.settings, limits=job.limits)
        with job.output.open("ab") as file:
            file.write(b"" if file.tell() else job.layout.header)
        remaining = journal.watched(items) if job.piped else iter(items)
        yield from _catch_up(job, journal, remaining, pool, hold)
        with job.output.open("ab") as file:
            for lines in run_batch(remaining, job.options, job.layout.render, pool):
                journal.flush()
                file.write(lines.text)
                file.flush()
                yield lines
            os.fsync(file.fileno())


def _check_output(output: Path, if_exists: IfExists) -> None:
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent}", str(output))
    if not output.exists():
        taken = [path for path in (journal_path(output), retry_path(output)) if path.exists()]
        if taken and if_exists is not IfExists.OVERWRITE and not is_journal(journal_path(output)):
            raise InputError(_NAME_TAKEN, str(taken[0]))
        return
    if not output.is_file():
        raise InputError("the output must be a plain file; to write elsewhere, redirect --json", str(output))
    if if_exists is IfExists.REFUSE:
        raise InputError("it exists; add --resume to continue it, or --overwrite to replace it", str(output))
    if if_exists is IfExists.RESUME and not journal_path(output).exists():
        cause = f"cannot be resumed without {journal_path(output).name}; start again with --overwrite"
        raise InputError(cause, str(output))


def _reopen(job: Job, journal: Journal, hold: _Hold) -> None:
    """Refuse a job that has changed; else tidy up after the run that was cut short."""
    journal.load()
    before, now = journal.state["settings"], job.settings
    changed = [key for key in before | now if before.get(key) != now.get(key)]
    for flag, old, new in zip(
        ("--time-limit", "--memory-limit"), journal.state["limits"], job.limits, strict=True
    ):
        if float(new) < float(old):
            changed.append(f"{flag} (it may only be raised)")
    if changed:
        listed = ", ".join(changed[:5]) + ", …" * (len(changed) > 5)
        cause = f"cannot resume, as these have changed: {listed}; restore them, or start again with --overwrite"
        raise InputError(cause, str(job.output))
    drop_torn_line(job.output)
    if retry_path(job.output).exists():
        _check_retried(job, journal)
        _keep_retried(job, journal, hold)


def _check_retried(job: Job, journal: Journal) -> None:
    """Refuse a rewritten copy whose lines answer other concepts than the output's first lines do."""
    copy = retry_path(job.output)
    with copy.open("rb") as new, job.output.open("rb") as old:
        pairs = ((ours, theirs) for ours, theirs in zip(new, old, strict=False) if ours.endswith(b"\n"))
        try:
            alike = all(a == b or job.layout.recall(a).name == job.layout.recall(b).name for a, b in pairs)
        except (ValueError, LookupError, TypeError):
            alike = False
    if not alike or "retried" not in journal.state:
        raise InputError(_NAME_TAKEN, str(copy))


def _catch_up(job: Job, journal: Journal, items: Iterator[Item], pool: Pool, hold: _Hold) -> Iterator[Lines]:
    """Take from `items` those that have a line already. With higher limits, answer the undecided again."""
    raised = job.limits != journal.state["limits"]
    retried = journal.state["retried"] if journal.state.get("retry_limits") == job.limits else 0
    kept: Tally = Counter()
    again = 0
    for position, saved in enumerate(job.layout.saved(job.output)):
        if raised and _is_due(position, saved, retried):
            again += 1
        else:
            kept[saved.status, saved.degree] += 1
    if kept or again:
        retrying = f"; trying {again:,} undecided again" if again else ""
        _log.warning("%s: resuming after %s%s", job.output, count(kept.total() + again, "answer"), retrying)
    yield Lines(tally=kept)
    matched = enumerate(_matched(job, items))
    due = (
        _resumed(job, item, line)
        for position, (item, saved, line) in matched
        if raised and _is_due(position, saved, retried)
    )
    if again:
        journal.update(retry_limits=job.limits, retried=retried)
        yield from _rewrite(job, run_batch(due, job.options, job.layout.render, pool), retried)
        _keep_retried(job, journal, hold)
    else:
        next(due, None)  # none is due, so this passes over them all
    if raised:
        journal.update(limits=job.limits)


def _is_due(position: int, saved: Saved, retried: int) -> bool:
    """Whether a line is to be tried again. The first `retried` lines have already had the raised limits."""
    return (saved.status is Status.UNDECIDED or saved.unread) and position >= retried


def _matched(job: Job, items: Iterator[Item]) -> Iterator[tuple[Item, Saved, bytes]]:
    """Pair each line of the output with the next item, and refuse one that has another name."""
    with job.output.open("rb") as file:
        for line in islice(file, bool(job.layout.header), None):
            item, saved = next(items, None), job.layout.recall(line)
            if item is None or job.layout.spell(item.name) != saved.name:
                found = "has ended" if item is None else f"has {item.name!r}"
                cause = f"cannot resume: where it answers {saved.name!r}, the input {found}"
                raise InputError(cause, str(job.output))
            yield item, saved, line


def _resumed(job: Job, item: Item, line: bytes) -> Item | Resumed:
    """Return an item with its saved answer, if the line holds a proof to start from."""
    if job.layout is JSON_LINES and not isinstance(item, Unreadable):
        with suppress(InputError):
            earlier = from_json(line.decode())
            if earlier.polynomial or earlier.witness:
                return Resumed(item, replace(earlier, classifier=None))
    return item


def _rewrite(job: Job, fresh: Iterator[Lines], retried: int) -> Iterator[Lines]:
    """Copy the output, with a fresh line in place of each one that is due."""
    with job.output.open("rb") as old, retry_path(job.output).open("wb") as new:
        new.write(old.readline() if job.layout.header else b"")
        numbered = enumerate(old)
        for lines in fresh:
            for replacement in lines.text.splitlines(keepends=True):
                for position, line in numbered:
                    if _is_due(position, job.layout.recall(line), retried):
                        break
                    new.write(line)
                new.write(replacement)
            new.flush()
            yield lines


def _keep_retried(job: Job, journal: Journal, hold: _Hold) -> None:
    """Complete the rewritten copy from the old output, and put it in that one's place in a single step.

    The journal hears of it last, so a kill on the way can only cause some concepts to be tried once more.
    """
    copy, target = retry_path(job.output), job.output.resolve()
    whole = target.with_name(f".{target.name}.merged")
    drop_torn_line(copy)
    with copy.open("rb") as new, job.output.open("rb") as old, whole.open("wb") as merged:
        done = 0
        for line, _ in zip(new, old, strict=False):
            merged.write(line)
            done += 1
        shutil.copyfileobj(old, merged)
        merged.flush()
        os.fsync(merged.fileno())
    shutil.copymode(target, whole)
    hold(whole)
    whole.replace(target)
    copy.unlink()
    journal.update(retried=max(journal.state["retried"], done - bool(job.layout.header)))
