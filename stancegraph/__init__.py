"""Find which side each user takes in an online debate."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stancegraph.errors import StancegraphError

if TYPE_CHECKING:
    from stancegraph.loaders.selection import Selection
    from stancegraph.loaders.summary import inspect
    from stancegraph.study import Study

__all__ = ["Selection", "StancegraphError", "Study", "inspect"]

_HOMES = {"Selection": "loaders.selection", "Study": "study", "inspect": "loaders.summary"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `stancegraph --help` waits for no library."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
