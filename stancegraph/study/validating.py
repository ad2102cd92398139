"""Evidence that the labels are right."""

from typing import TYPE_CHECKING

from stancegraph.loaders.sources import PathLike
from stancegraph.study.base import StudyBase

if TYPE_CHECKING:
    from stancegraph.validation.evaluate import Evaluation


class Validating(StudyBase):
    def evaluate(self, gold: PathLike) -> "Evaluation":
        """Score the labels against a file of users' true sides."""
        from stancegraph.validation.evaluate import evaluate

        return evaluate(self._graph, gold)
