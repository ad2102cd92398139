"""What `zeroshot` asks of a model, whether it runs here or behind an endpoint."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Failure:
    """A post with no answer. It is not neutral, and it is asked about again on the next run."""

    reason: str


Verdicts = dict[int, str | Failure]
"""A side, "neutral" or a failure for some of the texts, by their places."""


class Judge(Protocol):
    @property
    def identity(self) -> str:
        """Everything besides the text that an answer depends on."""

    def __call__(self, texts: Sequence[str]) -> Iterator[Verdicts]:
        """Verdicts as soon as they are known, so that none is lost if the run is cut short."""
