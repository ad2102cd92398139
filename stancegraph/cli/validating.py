"""Commands that test the labels."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, confirm

from stancegraph.cli.commands import command, listed, pairs
from stancegraph.cli.options import Device, RandomSeed
from stancegraph.cli.output import print_table, printable
from stancegraph.errors import BadInputError
from stancegraph.text import counted
from stancegraph.validation.comparison import Comparison, TableFormat

if TYPE_CHECKING:
    from stancegraph.study import Study
    from stancegraph.validation.cross_validation import Agreement
    from stancegraph.validation.evaluate import Evaluation
    from stancegraph.validation.sample import Sampled
    from stancegraph.validation.scores import Scores
    from stancegraph.validation.seed_check import SeedCheck
    from stancegraph.validation.zeroshot import ModelLabelled

Describe = Annotated[
    list[str] | None, Option(metavar="SIDE=TEXT", help='What a side means: the end of "The author is ...".')
]


@dataclass
class Comparing:
    compare: Annotated[bool, Option("--compare", help="Train and score the papers' baselines and networks too.")] = (
        False
    )
    encoder: Annotated[
        list[str] | None, Option(metavar="MODEL", help="With --compare: a Hugging Face model or folder, or several.")
    ] = None
    against_zeroshot: Annotated[
        bool, Option("--against-zeroshot", help="With --compare: score against the labels from `zeroshot`.")
    ] = False
    format: Annotated[TableFormat, Option(help="With --compare: the table's form.")] = "text"


@dataclass
class Sending:
    endpoint: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible API to send the posts to.")] = None
    key_variable: Annotated[
        str | None,
        Option(metavar="NAME", help="The environment variable with its key. OpenAI alone gets OPENAI_API_KEY."),
    ] = None
    concurrency: Annotated[int, Option(metavar="N", help="Requests at a time.")] = 8
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long to wait for each try.")] = 60
    retries: Annotated[int, Option(metavar="N", help="Further tries after a time-out, a 429 or a server error.")] = 4
    temperature: Annotated[float | None, Option(metavar="T", help="The endpoint's own, unless given.")] = None


def show_evaluation(scores: "Evaluation") -> None:
    """The headline figures. `evaluate` goes on to the rest."""
    authors = "all authors" if scores.corrected_shares else "only the strata that were coded"
    weighted = f", weighted back to {authors}" if scores.from_sample else ""
    f1 = _with_interval(scores.macro_f1, *scores.macro_f1_interval)
    print(f"Against {counted(scores.users, 'gold user')}{weighted}: macro-F1 {f1}")
    if scores.accuracy is not None:
        print(f"  {scores.coverage:.1%} have a stance, and {scores.accuracy:.1%} of those are right")


def _show_evaluated(result: "Evaluation | Agreement | Comparison") -> None:
    from stancegraph.validation.evaluate import Evaluation

    if isinstance(result, Comparison):
        print(result)
        return
    if isinstance(result, Evaluation):
        _show_against_gold(result)
    else:
        print(
            f"Agreement with the training labels of {counted(result.agreement_scores.users, 'user')}, "
            f"by {result.folds}-fold cross-validation: {result.agreement:.1%}\n"
            "  Those labels can be wrong. To learn how often, have people code a `stancegraph sample`."
        )
        _show_scores(result.agreement_scores, result.confusion, "label \\ leaning")
    if result.seed_check:
        _show_seed_check(result.seed_check)


def _show_against_gold(result: "Evaluation") -> None:
    show_evaluation(result)
    if result.left_out:
        print(f"  Not scored: {', '.join(f'{number:,} {reason}' for reason, number in result.left_out.items())}")
    if "neutral" in result.left_out:
        print(f"  The model gave a stance to {result.neutral_with_stance:,} of the neutral users")
    _show_scores(result, result.confusion, "gold \\ stance")
    groups = result.by_activity | result.by_seed_use
    _section([{"group": name, **asdict(group)} for name, group in groups.items()])
    if result.corrected_shares:
        shares = result.corrected_shares | ({"neutral": result.neutral_share} if result.neutral_share else {})
        _section([{"side": side, "corrected share of authors": _with_interval(*each)} for side, each in shares.items()])
    if result.coders > 1:
        kappa, alpha = ("undefined" if value is None else f"{value:.3f}" for value in (result.kappa, result.alpha))
        print(f"\n{result.coders} coders: Cohen's kappa {kappa}, Krippendorff's alpha {alpha}")
    if disputed := [each for each in result.disagreements if not each.settled]:
        print(f"{counted(len(disputed), 'disagreement')} to settle, in a file for --settled:")
        _section(
            [
                {
                    "user": each.user,
                    "answers": ", ".join(f"{coder}: {answer}" for coder, answer in each.answers.items()),
                    "counted as": each.stance or "(a tie)",
                }
                for each in disputed
            ]
        )


def _show_scores(scores: "Scores", confusion: Mapping[str, Mapping[str, int]], corner: str) -> None:
    rows = [
        (side, each.users, f"{each.precision:.3f}", f"{each.recall:.3f}", _with_interval(each.f1, *each.f1_interval))
        for side, each in scores.by_side.items()
    ]
    precision = _with_interval(scores.macro_precision, *scores.macro_precision_interval)
    recall = _with_interval(scores.macro_recall, *scores.macro_recall_interval)
    rows.append(("macro", scores.users, precision, recall, _with_interval(scores.macro_f1, *scores.macro_f1_interval)))
    _section([dict(zip(("side", "users", "precision", "recall", "F1"), row, strict=True)) for row in rows])
    _section([{corner: side, **counts} for side, counts in confusion.items()])


def _show_seed_check(check: "SeedCheck") -> None:
    print("\nEach seed left out, from a model of the users whom the seeds label directly:")
    _section(
        [
            {
                "without": f"#{seed.hashtag}",
                "side": seed.stance,
                "users lost": seed.users_lost,
                "leanings moved": "the side has no other users" if seed.moved is None else f"{seed.moved:6.1%}",
                "side's share": None if seed.share_change is None else f"{100 * seed.share_change:+5.1f} points",
            }
            for seed in check.seeds
        ]
    )
    print(
        f"\nAnother random seed alone moves {check.moved_by_chance:.1%}. "
        f"That model and the study's own differ on {check.moved_by_propagation:.1%} of authors."
    )


def _section(rows: Sequence[Mapping[str, Any]]) -> None:
    print()
    print_table(rows)


def _with_interval(value: float, low: float, high: float) -> str:
    return f"{value:.3f} ({low:.3f}-{high:.3f})"


@command(_show_evaluated)
def evaluate(
    study: "Study",
    comparing: Comparing,
    more: Annotated[list[Path] | None, Argument(metavar="[FILE]...", help="Further files for --gold.")] = None,
    gold: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Users' true sides, or each coder's filled sheet.")
    ] = None,
    settled: Annotated[Path | None, Option(metavar="FILE", help="Answers that overrule the coders'.")] = None,
    seed_check: Annotated[
        bool | None, Option(help="Leave out each seed hashtag in turn. It is the default without --gold.")
    ] = None,
    device: Device = "auto",
    random_seed: RandomSeed = 0,
) -> "Evaluation | Agreement | Comparison":
    """Score the labels: against gold, or else by cross-validation. Intervals are 95%."""
    files = [*(gold or []), *(more or [])] or None
    shared: dict[str, Any] = {"settled": settled, "device": device, "random_seed": random_seed}
    if comparing.compare:
        if seed_check:
            raise BadInputError("--seed-check is not part of the --compare table. Run them one at a time.")
        encoders, against_zeroshot = listed(comparing.encoder), comparing.against_zeroshot
        table = study.compare(files, against_zeroshot=against_zeroshot, encoders=encoders, **shared)
        return replace(table, format=comparing.format)
    if comparing != Comparing():
        raise BadInputError("--encoder, --against-zeroshot and --format are for the comparison. Add --compare.")
    return study.evaluate(files, seed_check=seed_check, **shared)


def _show_sampled(result: "Sampled") -> None:
    print_table([asdict(stratum) for stratum in result.strata])
    print(f"\nWrote {counted(result.users, 'user')} to {result.xlsx} and {result.csv}.")
    print(printable(f"Give each coder a copy of either, to answer with: {', '.join(result.answers)}."))
    print("Then run `stancegraph evaluate --gold FILE...` on the filled copies.")


@command(_show_sampled)
def sample(
    study: "Study",
    size: Annotated[int, Option(metavar="N", help="How many authors to draw.")] = 200,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The name of the xlsx and the CSV. [default: DIR/sample]")
    ] = None,
    describe: Describe = None,
    random_seed: RandomSeed = 0,
) -> "Sampled":
    """Write a blind sheet of users for people to code."""
    return study.sample(size, out=out, describe=_described(describe), random_seed=random_seed)


def _show_model_labelled(result: "ModelLabelled") -> None:
    print(printable(f"Model-labelled by {result.model}, from {counted(result.texts, 'text')} ({result.asked:,} new):"))
    counts = [*result.stances.items(), ("undetermined", result.undetermined)]
    counts += [("unfinished", result.unfinished)] if result.unfinished else []
    _section([{"zero-shot stance": name, "users": users} for name, users in counts])


@command(_show_model_labelled)
def zeroshot(
    study: "Study",
    sending: Sending,
    describe: Describe = None,
    topic: Annotated[str | None, Option(metavar="guns|climate", help="The descriptions of a topic's sides.")] = None,
    model: Annotated[
        str | None, Option(help="The endpoint's model; with no endpoint, a Hugging Face NLI model or folder.")
    ] = None,
    users: Annotated[
        Path | None, Option(metavar="FILE", help="The users to read: a gold file, or a sheet from `sample`.")
    ] = None,
    size: Annotated[int, Option(metavar="N", help="Without --users: this many authors, at random.")] = 200,
    posts: Annotated[int, Option(metavar="N", help="How many of each user's most popular posts.")] = 20,
    yes: Annotated[bool, Option("--yes", help="Send the posts to the endpoint without asking.")] = False,
    device: Device = "auto",
    random_seed: RandomSeed = 0,
) -> "ModelLabelled":
    """Have a language model label users from their posts alone."""
    from stancegraph.labels import topics
    from stancegraph.validation.endpoint import Endpoint

    limits = asdict(sending)
    url = limits.pop("endpoint")
    if url is None and sending != Sending():
        raise BadInputError("--key-variable, --concurrency, --timeout, --retries and --temperature need an --endpoint.")
    return study.zeroshot(
        (topics.topic(topic).descriptions if topic else {}) | _described(describe),
        model=model,
        endpoint=None if url is None else Endpoint(url, **limits),
        confirm=lambda _: yes or (sys.stdin.isatty() and confirm("Send them?", err=True)),
        users=users,
        size=size,
        posts=posts,
        device=device,
        random_seed=random_seed,
    )


def _described(given: list[str] | None) -> dict[str, str]:
    return dict(pairs(given, "--describe", "SIDE=TEXT"))
