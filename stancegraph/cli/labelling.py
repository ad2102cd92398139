"""Commands that label users."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument

from stancegraph.cli.commands import command
from stancegraph.cli.options import PresetOption, RandomSeed, Seeding, Training
from stancegraph.cli.output import print_frame, print_table, printable
from stancegraph.errors import SeedError
from stancegraph.model.results import Trained, shares_sentence
from stancegraph.text import counted, no_side

if TYPE_CHECKING:
    import pandas as pd

    from stancegraph.cypher.propagation import Propagated
    from stancegraph.model.explanation import Explanation
    from stancegraph.study import Study


def show_propagated(result: "Propagated") -> None:
    print(f"Propagation {'converged' if result.converged else 'stopped'} after {counted(len(result.rounds), 'round')}.")
    for side, users in result.users.items():
        print(
            printable(f"  {side}: {counted(users, 'user')}; {' '.join(f'#{tag}' for tag in result.top_hashtags[side])}")
        )


def show_shares(result: Trained) -> None:
    if result.shares:
        print(printable(shares_sentence(result.shares)), end="\n\n")
    elif result.diagnostics:
        print("Nothing can be said about the sides' shares: the labels do not predict other users' sides.", end="\n\n")


def show_stances(result: Trained) -> None:
    counts = [*result.stances.items(), (no_side(result.sides), result.undecided)]
    authors = max(sum(number for _, number in counts), 1)
    print_table(
        [
            {
                "stance": side,
                "authors": number,
                "of all authors": f"{number / authors:6.1%}",
                "training labels": result.labelled.get(side),
            }
            for side, number in counts
        ]
    )


def _show_trained(result: Trained) -> None:
    show_shares(result)
    show_stances(result)


@command(show_propagated)
def propagate(study: "Study", seeding: Seeding, preset: PresetOption = "default") -> "Propagated":
    """Spread seed hashtags to users."""
    arguments = seeding.arguments()
    if arguments["seeds"] is None:
        raise SeedError("there are no seeds. Give --seeds FILE, --side SIDE=TAG,TAG for each side, or --topic.")
    return study.propagate(**arguments, preset=preset)


@command(print_frame)
def hashtags(study: "Study") -> "pd.DataFrame":
    """List the hashtags that joined a side: when, and on whose use."""
    return study.hashtags()


@command(_show_trained)
def train(study: "Study", training: Training, preset: PresetOption = "default", random_seed: RandomSeed = 0) -> Trained:
    """Learn from the labelled users, and label everyone."""
    return study.train(**training.arguments(), preset=preset, random_seed=random_seed)


def _show_explanation(why: "Explanation") -> None:
    if why.excluded or why.leaning is None:
        verdict = "excluded" if why.excluded else "no evidence"
    else:
        verdict = f"{why.stance or f'undecided, leaning {why.leaning}'} (confidence {why.confidence:.2f})"
    print(printable(f"{why.screen_name or why.user_id}, {counted(why.posts, 'post')}: {verdict}"))
    if why.ring or why.outsider:
        print(
            f"In ring {why.ring} of coordinated accounts, whose labels are not learnt from."
            if why.ring
            else "Fits none of the sides."
        )
    if why.training_stance:
        print(printable(f"Labelled {why.training_stance} for training, by: {why.training_source}"))
    tables = (
        [{"part of the model": part, f"log-odds for {why.leaning}": value} for part, value in why.support.items()],
        why.hashtags,
        why.words,
        why.accounts,
        [{"neighbours": stance, "users": users} for stance, users in why.neighbours.items()],
    )
    for rows in filter(None, tables):
        print()
        print_table(rows)


@command(_show_explanation)
def explain(study: "Study", name: Annotated[str, Argument(metavar="USER", help="An id or a handle.")]) -> "Explanation":
    """Show what lies behind one user's label."""
    return study.explain(name)
