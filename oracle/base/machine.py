"""Reports what this process can use: cores and memory, in a container too, and installed libraries.

The light client is the same code, installed without the solvers and their libraries.
"""

import math
import mmap
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from oracle.base.errors import OracleError

_ROOT = Path("/")


class LightClientError(OracleError, ImportError):
    """Something was asked of the light client that needs the full package."""


@cache
def is_installed(module: str) -> bool:
    return find_spec(module) is not None


def require_full_package(purpose: str, way_out: str = "", module: str = "ortools") -> None:
    if not is_installed(module):
        advice = f"{way_out}, or " * bool(way_out) + "install separability-oracle in its place"
        raise LightClientError(f"{purpose} is not part of the light client; {advice}")


def version() -> str:
    from importlib import metadata

    try:
        return metadata.version("separability-oracle")
    except metadata.PackageNotFoundError:
        return metadata.version("separability-oracle-client")


@cache
def machine_memory(root: Path = _ROOT) -> int:
    """In bytes: the least of what is installed and what any enclosing control group allows."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 8 << 30]
    for group in _control_groups("memory", root):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    return min(limits)


def usable_cores(root: Path = _ROOT) -> int:
    """The affinity mask counts, and the quota of any enclosing control group, rounded up."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _control_groups("cpu", root):
        match _numbers(group / "cpu.max") or _numbers(group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period] if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


@cache
def address_space() -> float:
    """The bytes that `ulimit -v` or `ulimit -d` lets this process map; infinite without them."""
    if os.name != "posix":
        return math.inf
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return min((limit for limit in limits if limit != resource.RLIM_INFINITY), default=math.inf)


def unmapped_space() -> float:
    """What is left of `address_space`."""
    pages = _numbers(_ROOT / "proc/self/statm") if address_space() < math.inf else []
    return address_space() - (pages[0] * mmap.PAGESIZE if pages else 0)


def _control_groups(controller: str, root: Path) -> Iterator[Path]:
    """The folders of this process's control group and of those above it, in versions 1 and 2.

    A container may see only its own group, at the top of the mount, so not all of these need exist.
    """
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text(errors="surrogateescape").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):  # version 2 names none
                mount, group = root / "sys/fs/cgroup" / (controllers and controller), Path(path.lstrip("/"))
                yield from (mount / each for each in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """Those that the files hold; none if one is missing, or says "max"."""
    try:
        return [int(word) for file in files for word in file.read_text().split()]
    except (OSError, ValueError):
        return []
