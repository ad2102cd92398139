"""The library's face. It only delegates, with one file for each group of verbs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from stancegraph.cypher.propagation import Propagated
from stancegraph.labels.seeds import GivenSeeds, by_side, read_seeds
from stancegraph.loaders.selection import Selection
from stancegraph.loaders.staging import Input
from stancegraph.loaders.summary import Loaded
from stancegraph.presets import DateOrder, Preset
from stancegraph.progress import stopwatch
from stancegraph.study.labelling import Labelling
from stancegraph.study.validating import Validating

if TYPE_CHECKING:
    from stancegraph.gnn.train import Trained
    from stancegraph.validation.evaluate import Evaluation


@dataclass(frozen=True)
class Outcome:
    """What each step of a run found. A step that did not run is None."""

    load: Loaded
    propagate: Propagated | None
    train: "Trained | None"
    seconds: float
    evaluate: "Evaluation | None" = None


class Study(Labelling, Validating):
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
        """`load`, `propagate` and `train`, which takes the remaining arguments."""
        elapsed = stopwatch()
        checked = by_side(read_seeds(seeds)) if seeds is not None else None
        self._folder.create()
        with self._writing():
            loaded = self.load(*inputs, select=select, columns=columns, date_order=date_order)
            return replace(self._label(loaded, checked, block, preset, training), seconds=elapsed())

    def demo(self) -> Outcome:
        """`run` on a generated debate, scored against its true sides. Its files are left in the study's folder."""
        from stancegraph.demo.files import load_demo

        elapsed = stopwatch()
        self._folder.create()
        with self._writing() as graph:
            loaded = load_demo(graph)
            outcome = self._label(loaded, self.path / "seeds.csv", (), "default", {})
            return replace(outcome, evaluate=self.evaluate(self.path / "gold.csv"), seconds=elapsed())

    def _label(
        self, loaded: Loaded, seeds: GivenSeeds | None, block: Iterable[str], preset: Preset, training: dict[str, Any]
    ) -> Outcome:
        propagated = self.propagate(seeds, block=block, preset=preset) if seeds else None
        return Outcome(loaded, propagated, self.train(preset=preset, **training), 0)
