"""The library's face. It only delegates, with one file for each group of verbs."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stancegraph.clustering.results import Clustered
from stancegraph.cypher.propagation import Propagated
from stancegraph.cypher.runs import Runs
from stancegraph.labels.seeds import GivenSeeds, by_side, read_seeds
from stancegraph.loaders.selection import Selection
from stancegraph.loaders.sources import check_files
from stancegraph.loaders.staging import Input
from stancegraph.loaders.summary import Loaded
from stancegraph.model.results import Trained
from stancegraph.model.settings import ModelSettings
from stancegraph.presets import DateOrder, Preset
from stancegraph.progress import log, stopwatch
from stancegraph.study.grouping import Grouping
from stancegraph.study.labelling import Labelling
from stancegraph.study.presenting import Presenting
from stancegraph.study.validating import Validating

if TYPE_CHECKING:
    from stancegraph.validation.evaluate import Evaluation


@dataclass(frozen=True)
class Outcome:
    """What each step of a run found. A step that did not run is None."""

    load: Loaded
    propagate: Propagated | None = None
    cluster: Clustered | None = None
    train: Trained | None = None
    evaluate: "Evaluation | None" = None
    report: Path | None = None
    seconds: float = 0


class Study(Labelling, Grouping, Validating, Presenting):
    """One topic's posts, settings and results, in a folder."""

    def run(
        self,
        *inputs: Input,
        seeds: GivenSeeds | None = None,
        select: Selection | None = None,
        columns: Mapping[str, str] | None = None,
        date_order: DateOrder | None = None,
        block: Iterable[str] = (),
        preset: Preset = "default",
        **training: Any,
    ) -> Outcome:
        """`load`, `propagate` and `train`, which takes the remaining arguments. Then report.html is written.

        With no seeds and no other labels, `cluster` finds the sides. Nothing is trained if it finds no separate
        groups, or only groups by words or replies, which may be topics.
        """
        elapsed = stopwatch()
        checked = by_side(read_seeds(seeds)) if seeds is not None else None
        inspect.signature(self.train).bind(**training)  # a slip should not cost a whole load first
        chosen = {name: training[name] for name in training.keys() & vars(ModelSettings())}
        ModelSettings(preset, **chosen).resolved().check_machines()
        check_files(*map(training.get, ("labels", "profile_rules", "exclude")))
        self._folder.create()
        with self._writing():
            self._folder.own_files.check(*self._folder.results)
            loaded = self.load(*inputs, select=select, columns=columns, date_order=date_order)
            with self._relabelling():
                outcome = self._label(loaded, checked, block, preset, training)
            return replace(outcome, report=self._write_report(), seconds=elapsed())

    def demo(self) -> Outcome:
        """`run` on a generated debate, scored against its true sides. Its files are left in the study's folder."""
        from stancegraph.demo.files import load_demo

        elapsed = stopwatch()
        self._folder.create()
        with self._writing() as graph:
            loaded = load_demo(graph)
            with self._relabelling():
                outcome = self._label(loaded, self.path / "seeds.csv", (), "default", {})
            scores = self.evaluate(self.path / "gold.csv")
            return replace(outcome, evaluate=scores, report=self._write_report(), seconds=elapsed())

    def _label(
        self, loaded: Loaded, seeds: GivenSeeds | None, block: Iterable[str], preset: Preset, training: dict[str, Any]
    ) -> Outcome:
        if seeds:
            propagated = self.propagate(seeds, block=block, preset=preset)
            return Outcome(loaded, propagated, train=self.train(preset=preset, **training))
        if Runs(self._graph).current("propagate"):
            log.info("This run has no seeds, so it does not learn from the study's earlier propagation.")
        clustered = None
        if not (training.get("labels") or training.get("profile_rules")):
            shared = {name: training[name] for name in ("exclude", "random_seed") if name in training}
            clustered = self.cluster(preset=preset, **shared)
            if not (clustered.separate and clustered.from_interactions):
                log.warning("no sides were found to learn from, so this run labels nobody.")
                return Outcome(loaded, cluster=clustered)
        return Outcome(loaded, cluster=clustered, train=self.train(preset=preset, use_propagation=False, **training))
