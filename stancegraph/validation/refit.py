"""Training the study's model again in memory, on other labels. Nothing here writes to the graph."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.features.evidence import Evidence
from stancegraph.features.transformers import choose_device
from stancegraph.labels.folds import assign_folds, has_every_side
from stancegraph.labels.training import stored_labels
from stancegraph.metrics import Indexes
from stancegraph.model.inputs import Inputs, gather
from stancegraph.model.prediction import predict
from stancegraph.model.settings import ModelSettings
from stancegraph.progress import log
from stancegraph.validation.scores import indexes

FOLDS = 5

Method = Callable[[Indexes], Indexes]
"""From some users' labels to every user's predicted side."""


class Refitter:
    """The users, labels and settings of the current `train`."""

    def __init__(self, graph: Graph, device: str) -> None:
        self.runs = Runs(graph)
        self.run = self.runs.require("train")
        stored = {name: self.run.settings[name] for name in ModelSettings().recorded()}
        self.settings = ModelSettings(**stored, device=device).resolved()
        choose_device(device)
        self.everyone = Users(graph)
        self.included = self.everyone.properties("excluded")["excluded"].is_null()
        self.evidence = Evidence(self.everyone.where(self.included))
        self.labels = stored_labels(self.evidence, self.runs)
        self._gathered: tuple[ModelSettings, Inputs] | None = None

    @cached_property
    def seed_labels(self) -> Indexes | None:
        """The labels before propagation's first round of new hashtags, and those that were given."""
        if not self.labels.seeds:
            return None
        seeded = indexes(self.evidence.users.properties("seed_stance")["seed_stance"], self.labels.sides)
        return np.where(self.labels.given, self.labels.y, seeded)

    def has_every_side(self, labels: Indexes) -> bool:
        return has_every_side(labels, len(self.labels.sides))

    def method(self, settings: ModelSettings) -> Method:
        return lambda labels: predict(self._inputs(settings), labels, settings).leaning

    def folds(self, seed: int) -> Indexes:
        """Each labelled user's fold of cross-validation, or -1."""
        folds = assign_folds(self.labels.y, seed, FOLDS)
        if np.all(folds < 0):
            raise BadInputError("cross-validation needs a side with two labelled users or more. Give --gold instead.")
        return folds

    def for_everyone(self, values: Indexes) -> Indexes:
        """From the users who took part in training to all the study's, with -1 for the excluded."""
        spread = np.full(len(self.included), -1)
        spread[self.included.to_numpy()] = values
        return spread

    def _inputs(self, settings: ModelSettings) -> Inputs:
        """No feature depends on the labels. Only the last are kept, as they are large."""
        key = replace(settings, model=self.settings.model, random_seed=self.settings.random_seed)
        if not self._gathered or self._gathered[0] != key:
            self._gathered = None
            self._gathered = key, gather(self.evidence, self.labels, key)
        return self._gathered[1]


def held_out(method: Method, labels: Indexes, folds: Indexes) -> Indexes:
    """Each fold's predictions by a model that was trained without its labels."""
    predicted = np.full_like(labels, -1)
    for fold in np.unique(folds[folds >= 0]):
        log.info("Fold %d of %d", fold + 1, folds.max() + 1)
        predicted = np.where(folds == fold, method(np.where(folds == fold, -1, labels)), predicted)
    return predicted
