"""Commands that do the whole job."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from stancegraph.cli.commands import Place, command
from stancegraph.cli.grouping import show_clustered
from stancegraph.cli.labelling import show_propagated, show_shares, show_stances
from stancegraph.cli.loading import show_loaded
from stancegraph.cli.options import Files, PresetOption, RandomSeed, Reading, Seeding, Selecting, Training
from stancegraph.cli.validating import show_evaluation

if TYPE_CHECKING:
    from stancegraph.study import Outcome, Study


@dataclass
class DemoPlace(Place):
    study: Annotated[Path, Option(metavar="DIR", help="The demo's folder.")] = Path("stancegraph-demo")


def _show_outcome(outcome: "Outcome") -> None:
    if outcome.train:
        show_shares(outcome.train)
    show_loaded(outcome.load)
    if outcome.propagate:
        print()
        show_propagated(outcome.propagate)
    if outcome.cluster:
        print()
        show_clustered(outcome.cluster)
    if outcome.train:
        print()
        show_stances(outcome.train)
    if outcome.evaluate:
        print()
        show_evaluation(outcome.evaluate)
    print(f"\nThe report is {outcome.report}, and each user's result is in stances.csv beside it.")


@command(_show_outcome, DemoPlace)
def demo(study: "Study") -> "Outcome":
    """Run on a generated debate, start to finish."""
    return study.demo()


@command(_show_outcome)
def run(
    study: "Study",
    files: Files,
    seeding: Seeding,
    reading: Reading,
    selecting: Selecting,
    training: Training,
    preset: PresetOption = "default",
    random_seed: RandomSeed = 0,
) -> "Outcome":
    """Load, propagate (or with no seeds, cluster), train, write back and report."""
    options = seeding.arguments() | reading.arguments() | training.arguments()
    return study.run(*files, select=selecting.selection(random_seed), preset=preset, random_seed=random_seed, **options)
