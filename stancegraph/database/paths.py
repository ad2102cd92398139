"""Paths that a user gives, on a machine where they may have no home folder."""

from pathlib import Path

from stancegraph.errors import BadInputError


def expand_home(path: str | Path) -> Path:
    """The path with the home folder in place of a leading `~`."""
    try:
        return Path(path).expanduser()
    except RuntimeError as error:
        raise BadInputError(f'there is no home folder for the "~" in {path}. Give the full path.') from error
