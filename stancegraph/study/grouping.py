"""Finding the sides without seeds."""

from collections.abc import Mapping
from typing import Any

from stancegraph.clustering.results import Clustered, Named
from stancegraph.clustering.settings import ClusterSettings
from stancegraph.database.cache import cache_compiled_code
from stancegraph.loaders.sources import PathLike
from stancegraph.study.base import StudyBase


class Grouping(StudyBase):
    def cluster(self, *, exclude: PathLike | None = None, **settings: Any) -> Clustered:
        """Find groups among the most active users, as `cluster`, and place those users on a map, as `x` and `y`.

        The `settings` are the fields of `ClusterSettings`: `preset`, `users`, `features`, `projection`, `method`,
        their parameters, and `random_seed`. The accounts in the file `exclude` take no part.
        """
        from stancegraph.clustering.cluster import cluster

        resolved = ClusterSettings(**settings).resolved()
        if resolved.projection == "umap":
            cache_compiled_code()
        with self._relabelling() as graph:
            return cluster(graph, resolved, exclude)

    def clusters(self) -> Clustered:
        """The current clusters again, under the names that they were given."""
        from stancegraph.clustering.description import current_clusters

        with self._reading() as graph:
            return current_clusters(graph)

    def name_clusters(self, names: Mapping[int, str]) -> Named:
        """Make the current clusters the sides that `train` learns, as in {0: "pro", 2: "pro", 1: "anti"}.

        Clusters with one name merge, and those left out are dropped. Seed hashtags for the sides are
        suggested in the study's suggested_seeds.csv.
        """
        from stancegraph.clustering.naming import name_clusters

        with self._relabelling() as graph:
            return name_clusters(graph, names)
