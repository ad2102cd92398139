"""From files to labelled users."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from stancegraph.cypher import propagation
from stancegraph.cypher.runs import Runs
from stancegraph.errors import SeedError, StudyError
from stancegraph.labels import stances
from stancegraph.labels.seeds import GivenSeeds, check_usage, read_seeds, split_hashtags
from stancegraph.loaders import load
from stancegraph.loaders.selection import Selection
from stancegraph.loaders.sources import PathLike, check_files
from stancegraph.loaders.staging import Input
from stancegraph.loaders.summary import Loaded
from stancegraph.model.results import Trained
from stancegraph.model.settings import ModelSettings
from stancegraph.presets import DateOrder, Model, Preset, check_choice
from stancegraph.study.base import StudyBase

if TYPE_CHECKING:
    import pandas as pd
    from torch_geometric.data import Data

    from stancegraph.model.explanation import Explanation


class Labelling(StudyBase):
    def load(
        self,
        *inputs: Input,
        select: Selection | None = None,
        columns: Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
    ) -> Loaded:
        """Add files, folders, globs or DataFrames to the graph. Loading the same posts again changes nothing.

        `columns` names a table's column for a field, as in {"text": "body"}.
        """
        self._folder.create()
        if self._folder.settings.generated:
            raise StudyError(f"{self.path} holds the demo's generated posts. Use another --study for real ones.")
        with self._writing() as graph:
            return load.load(graph, inputs, select or Selection(), columns or {}, date_order)

    def missing(self) -> list[str]:
        """The ids of the posts that are retweeted, quoted or replied to, but not loaded."""
        with self._reading() as graph:
            return load.missing(graph)

    def propagate(
        self, seeds: GivenSeeds, *, block: Iterable[str] = (), preset: Preset = "default"
    ) -> propagation.Propagated:
        """Spread seed hashtags to users, as `heuristic_stance`. The hashtags in `block` never join a side.

        `seeds` is each side's hashtags, or a file of `hashtag,stance`.
        """
        check_choice("preset", preset, Preset)
        sides, blocked = read_seeds(seeds), set(split_hashtags(block))
        if both := sorted(blocked.intersection(sides)):
            raise SeedError(f"#{both[0]} is both a seed and blocked. Keep one.")
        with self._relabelling() as graph:
            Runs(graph).require("load")
            check_usage(graph, sides, blocked)
            return propagation.propagate(graph, sides, blocked, preset)

    def hashtags(self) -> "pd.DataFrame":
        """The hashtags that have a side, with the round in which each joined and the users that it joined on."""
        with self._reading() as graph:
            return propagation.labelled_hashtags(graph).to_pandas()

    def train(
        self,
        *,
        preset: Preset = "default",
        model: Model = "sage",
        encoder: str | None = None,
        sentiment: str | None = None,
        labels: PathLike | None = None,
        profile_rules: PathLike | None = None,
        retweet_threshold: int | Mapping[str, int] | None = None,
        use_propagation: bool = True,
        exclude: PathLike | None = None,
        device: str = "auto",
        ray: str | None = None,
        random_seed: int = 0,
    ) -> Trained:
        """Learn from the labelled users, and give everyone a `leaning`, a `confidence` and, if sure, a `stance`.

        The labels are those of the current propagation and named clusters, and of `labels`, `profile_rules`
        and `retweet_threshold`. `use_propagation=False` leaves the first out. The accounts in the file `exclude`
        take no part. `ray` is the address of a Ray cluster that runs the `encoder` and the `sentiment` model.
        """
        settings = ModelSettings(preset, model, encoder, sentiment, random_seed, device, ray).resolved()
        check_files(labels, profile_rules, exclude)
        with self._relabelling() as graph:
            from stancegraph.labels.training import LabelSources
            from stancegraph.model.train import train

            sources = LabelSources(labels, profile_rules, retweet_threshold, use_propagation)
            return train(graph, settings, sources, exclude)

    def stances(self) -> "pd.DataFrame":
        """The rows of stances.csv. A result that is unfinished or outdated is blank."""
        with self._reading() as graph:
            return stances.stances(graph).to_pandas().astype({"cluster": "Int64"})

    def explain(self, user: str) -> "Explanation":
        """What lies behind the label of a user, named by id or handle."""
        from stancegraph.model.explanation import explain

        with self._reading() as graph:
            return explain(graph, str(user))

    def to_pyg(
        self, query: str | None = None, /, *, encoder: str | None = None, random_seed: int = 0, **parameters: Any
    ) -> "Data":
        """The user graph for PyTorch Geometric: all of it, or the part among the users that a query returns.

        x              (users, features) float: words, hashtags and accounts, averaged over retweet neighbours
        edge_index     (2, edges) long: each pair of users who interact, in both directions
        edge_attr      (edges, 9) float: see `edge_features`; counts are log(1 + n), sentiment is 0 unless scored
        y              (users,) long: the training label as an index into `sides`, or -1
        train_mask, val_mask    two thirds and one third of each side's labelled users
        author_mask    the users who have a collected post
        sides, user_ids, edge_features    lists of names
        """
        from stancegraph.model.train import to_pyg

        with self._reading() as graph:
            return to_pyg(graph, ModelSettings(encoder=encoder, random_seed=random_seed), query, parameters)
