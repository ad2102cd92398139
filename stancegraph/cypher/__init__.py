"""Every query, as a named .cypher file, and the Python that drives them."""

from functools import cache
from importlib.resources import files


@cache
def query_text(name: str) -> str:
    """The query in a file of this package, such as "propagate/label_users"."""
    return files(__package__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
