import os
import resource
import subprocess

import pytest

from oracle.base.machine import machine_memory, usable_cores
from tests.support.command import COMMAND

LAYOUTS = {
    "version 2, in a container": ("0::/", {"memory.max": "300000000", "cpu.max": "50000 100000"}),
    "version 2, limited further up": (
        "0::/pods/one/job",
        {
            "pods/one/job/memory.max": "max",
            "pods/one/job/cpu.max": "max 100000",
            "pods/one/memory.max": "900000000",
            "pods/memory.max": "300000000",
            "pods/cpu.max": "100000 100000",
        },
    ),
    "version 1, nested": (
        "5:memory:/jobs/7\n3:cpu,cpuacct:/jobs/7\n1:name=systemd:/other\n0::/",
        {
            "memory/jobs/7/memory.limit_in_bytes": "9223372036854771712",
            "memory/jobs/memory.limit_in_bytes": "300000000",
            "cpu/jobs/7/cpu.cfs_quota_us": "80000",
            "cpu/jobs/7/cpu.cfs_period_us": "100000",
            "cpu/cpu.cfs_quota_us": "-1",
            "cpu/cpu.cfs_period_us": "100000",
        },
    ),
    "version 1, in a container that sees only its own group": (
        "5:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc",
        {
            "memory/memory.limit_in_bytes": "300000000",
            "cpu/cpu.cfs_quota_us": "100000",
            "cpu/cpu.cfs_period_us": "100000",
        },
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_tightest_control_group_counts(layout, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    assert usable_cores(tmp_path) == 8
    groups, files = LAYOUTS[layout]
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": groups}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert (machine_memory(tmp_path), usable_cores(tmp_path)) == (300_000_000, 1)


def test_a_diagram_is_built_under_a_limit_on_address_space():
    chain = " | ".join(f"x{i} & x{i + 1}" for i in range(30))
    done = subprocess.run(
        [*COMMAND, "solve", "-e", chain, "--jobs", "1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1000 << 20, 1000 << 20)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "") and "k = 2" in done.stdout
