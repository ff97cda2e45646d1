"""What this installation has. The light client is the same code, without the solvers and their libraries."""

from functools import cache
from importlib.util import find_spec

from oracle.base.errors import OracleError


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
