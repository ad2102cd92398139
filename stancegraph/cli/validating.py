"""Commands that test the labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from stancegraph.cli.commands import command

if TYPE_CHECKING:
    from stancegraph.study import Study
    from stancegraph.validation.evaluate import Evaluation


def show_evaluation(scores: "Evaluation") -> None:
    print(f"Against {scores.users:,} gold users: macro-F1 {scores.macro_f1:.3f}")
    if scores.accuracy is not None:
        print(f"  {scores.coverage:.1%} have a stance, and {scores.accuracy:.1%} of those are right")


@command(show_evaluation)
def evaluate(study: "Study", gold: Annotated[Path, Option(metavar="FILE", help="Users' true sides.")]) -> "Evaluation":
    """Score the labels."""
    return study.evaluate(gold)
