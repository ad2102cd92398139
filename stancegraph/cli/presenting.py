"""Commands that show and export the debate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from stancegraph.cli.commands import command, listed
from stancegraph.cli.options import RandomSeed
from stancegraph.cli.output import print_table, printable
from stancegraph.text import counted, percent

if TYPE_CHECKING:
    from stancegraph.loaders.erasure import Erased
    from stancegraph.polarization.measures import Scores
    from stancegraph.polarization.polarize import Polarization
    from stancegraph.report.browsing import Browsing
    from stancegraph.report.export import Exported
    from stancegraph.report.page import Reported
    from stancegraph.study import Study


def _show_polarization(result: "Polarization") -> None:
    from stancegraph.polarization.measures import MEASURES

    def row(edges: str, basis: str, scores: "Scores") -> dict[str, object]:
        values = {
            name: "undefined" if (value := getattr(scores, name)) is None else round(value, 3) for name in MEASURES
        }
        counts = {"ties": "edges", "across": "across", "undecided share": "undecided_share"}
        return {
            "edges": edges,
            "": basis,
            **values,
            **{title: getattr(scores, name, None) for title, name in counts.items()},
        }

    parts = ({} if len(result.by_type) == 1 else {"all": result}) | result.by_type | result.by_period
    rows = []
    for name, part in parts.items():
        rows += [row(name, "observed", part), row("", "shuffled", part.shuffled)]
        rows += [row("", "text alone", part.text_only)] if part.text_only else []
        rows += [row("", "authors only", part.authors_only)] if part.authors_only else []
    print_table(rows)
    if result.no_posts_share:
        print(f"{percent(result.no_posts_share)} of the measured ties end at an account with no collected post.")
    for name, reason in result.undefined.items():
        print(f"{name} is undefined: {reason}.")
    if not result.text_only:
        print("Users wrote too little to be labelled by text alone.")
    tones = [
        {"tone of": side, **vars(tone), "interval": tone.interval and "{:.2f} to {:.2f}".format(*tone.interval)}
        for side, tone in result.affective.items()
    ]
    for table in filter(None, (tones, result.accounts, result.websites)):
        print()
        print_table(table)


@command(_show_polarization)
def polarization(
    study: "Study",
    edges: Annotated[
        list[str] | None, Option(metavar="KIND,KIND", help="Of retweet, mention, reply and quote.  [default: all]")
    ] = None,
    sides: Annotated[
        Path | None, Option(metavar="FILE", help="Your own labels: user_id or screen_name, stance.")
    ] = None,
    by: Annotated[Literal["day", "week", "month"] | None, Option(help="Also measure each period.")] = None,
    sentiment: Annotated[
        str | None, Option(metavar="MODEL", help="A Hugging Face model or folder, for the affective measure.")
    ] = None,
    shuffles: Annotated[
        int | None, Option(metavar="N", help="How many random graphs to compare with.  [default: 5, or fewer if large]")
    ] = None,
    random_seed: RandomSeed = 0,
) -> "Polarization":
    """Measure how divided the sides are, and who is influential."""
    return study.polarization(
        edges=listed(edges), sides=sides, by=by, sentiment=sentiment, shuffles=shuffles, random_seed=random_seed
    )


def _show_report(result: "Reported") -> None:
    print(result.path)


@command(_show_report)
def report(
    study: "Study",
    public: Annotated[
        Path | None, Option(metavar="FILE", help="Public accounts that may be named: an id or handle a line.")
    ] = None,
    names: Annotated[bool, Option("--names", help="Name anyone. Such a report is not for sharing.")] = False,
) -> "Reported":
    """Write the findings as one HTML file, which by default names nobody."""
    return study.report(public=public, names=names)


def _show_files(result: "Exported") -> None:
    print(*result.files, sep="\n")


@command(_show_files)
def export(
    study: "Study",
    formats: Annotated[
        list[str] | None,
        Option("--format", metavar="A,B", help="Of csv, parquet, gexf, npz and replication.  [default: csv]"),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Where to write.  [default: the study's export/ or pseudonymized/]")
    ] = None,
    pseudonymize: Annotated[
        bool, Option("--pseudonymize", help="Codes for users; no text, profiles or post ids. In a folder of its own.")
    ] = False,
    most_users: Annotated[int, Option(metavar="N", help="For gexf: keep this many, the best connected.")] = 20_000,
) -> "Exported":
    """Write tables, a graph for Gephi, arrays for PyG or a replication package."""
    return study.export(*listed(formats), out=out, pseudonymize=pseudonymize, most_users=most_users)


def _show_erased(result: "Erased") -> None:
    print(f"Erased {counted(result.users, 'user')} and {counted(result.posts, 'post')}, retweets of theirs included.")
    print(f"Their handles were taken out of {counted(result.redacted, 'other text')}. Later loads will leave them out.")


@command(_show_erased)
def erase(study: "Study", names: Annotated[list[str], Argument(metavar="USER...", help="Ids or handles.")]) -> "Erased":
    """Remove people from the study for good."""
    return study.erase(*names)


def _show_browsing(browsing: "Browsing") -> None:
    from stancegraph.cli.server import show_status  # importing it registers its commands, which `--help` lists last

    show_status(browsing)
    for side, label in browsing.labels.items():
        print(f"{label:<10}{printable(side)}")
    if browsing.password:
        print("\nLog in with that password, and a guide opens. `stancegraph stop` ends the server.")
    else:
        print(f"\nFor the colours and the saved queries, drag the files of {browsing.saved_queries} into Browser.")


@command(_show_browsing)
def browse(
    study: "Study", launch: Annotated[bool, Option("--open/--no-open", help="Open it in your web browser.")] = True
) -> "Browsing":
    """Explore the graph in Neo4j Browser, with a guide and the sides in colour."""
    import webbrowser
    from urllib.parse import urlencode

    browsing = study.browse()
    if launch:
        webbrowser.open(f"{browsing.browser_url}?{urlencode({'dbms': browsing.uri})}")
    return browsing
