"""The failures that a user can do something about. Each message gives the cause and the next step."""

import re

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(message: str) -> str:
    """A message with the characters that a terminal would obey, other than new lines, written as Python escapes."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), message)


class StancegraphError(Exception):
    """The base of every error that the command line prints without a traceback."""

    def __str__(self) -> str:
        return escape_controls(super().__str__())


class BadInputError(StancegraphError):
    """A file, a table or an option cannot be used as it stands."""


class SeedError(BadInputError):
    """The seed hashtags cannot start a propagation."""


class MissingStepError(StancegraphError):
    """A step needs the result of another, which has not run, did not finish or is outdated."""


class StudyError(StancegraphError):
    """The study's folder or database cannot be used: it is busy, too new or someone else's."""


class DiskFullError(StancegraphError):
    """The disk is full, or a job would fill it."""


class DownloadError(StancegraphError):
    """Java, Neo4j or a model could not be fetched intact."""


class ServerError(StancegraphError):
    """Neo4j would not start, could not be reached or refused us."""


class RayClusterError(StancegraphError):
    """The Ray cluster could not be reached, or could not do the work."""


class QueryError(StancegraphError):
    """Neo4j rejected a Cypher query."""


def missing_extra(name: str) -> StancegraphError:
    return StancegraphError(f'this needs the extra "{name}". In a clone of stancegraph: pip install ".[{name}]"')
