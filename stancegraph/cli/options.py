"""The groups of options that `run` shares with the single steps."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stancegraph.cli.commands import listed, pairs
from stancegraph.errors import BadInputError
from stancegraph.presets import DateOrder, Model, Preset

if TYPE_CHECKING:
    from stancegraph.loaders.selection import Selection

Files = Annotated[list[str], Argument(metavar="FILE...", help="Files, folders or patterns, in any known format.")]
PresetOption = Annotated[Preset, Option(help="`paper` does exactly what the papers describe.")]
RandomSeed = Annotated[int, Option(min=0, max=2**31, metavar="N", help="The same seed gives the same result.")]
Device = Annotated[str, Option(help="Where models run: auto, cpu, cuda, cuda:1, mps.")]


@dataclass
class Reading:
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=NAME", help="A table's column for a field, as in text=body.")
    ] = None
    date_order: Annotated[DateOrder | None, Option(help="For dates like 01/02/2024.")] = None

    def arguments(self) -> dict[str, Any]:
        return {"columns": dict(pairs(self.column, "--column", "FIELD=NAME")), "date_order": self.date_order}


@dataclass
class Selecting:
    keywords: Annotated[
        list[str] | None,
        Option(
            metavar="A,B",
            help="Keep posts with any of these, and all that they refer to. topic:guns stands for the paper's.",
        ),
    ] = None
    since: Annotated[str | None, Option(metavar="DATE", help="Keep posts from this day or time on (UTC).")] = None
    until: Annotated[
        str | None, Option(metavar="DATE", help="Keep posts to the end of this day, or before this time.")
    ] = None
    language: Annotated[list[str] | None, Option(metavar="en,es", help="Keep posts marked with these languages.")] = (
        None
    )
    location: Annotated[
        str | None, Option(metavar="usa|FILE", help="Keep authors whose profile names one of these places.")
    ] = None
    sample: Annotated[int | None, Option(metavar="N", help="Keep this many posts, drawn at random.")] = None

    def selection(self, random_seed: int) -> "Selection":
        from stancegraph.labels.topics import topic
        from stancegraph.loaders.selection import Selection

        keywords = []
        for keyword in listed(self.keywords):
            keywords += topic(keyword[6:]).keywords if keyword.startswith("topic:") else [keyword]
        return Selection(
            keywords, self.since, self.until, listed(self.language), self.location, self.sample, random_seed
        )


@dataclass
class Seeding:
    seeds: Annotated[Path | None, Option(metavar="FILE", help="Seed hashtags, as hashtag,stance.")] = None
    side: Annotated[list[str] | None, Option(metavar="SIDE=TAG,TAG", help="One side's seed hashtags.")] = None
    topic: Annotated[str | None, Option(metavar="guns|climate", help="The paper's seeds for a topic.")] = None
    block: Annotated[list[str] | None, Option(metavar="TAG,TAG", help="Hashtags that may never join a side.")] = None

    def arguments(self) -> dict[str, Any]:
        from stancegraph.labels.seeds import GivenSeeds, by_side, read_seeds
        from stancegraph.labels.topics import topic

        given: list[GivenSeeds] = [{side: [tags]} for side, tags in pairs(self.side, "--side", "SIDE=TAG,TAG")]
        given += [self.seeds] if self.seeds else []
        given += [topic(self.topic).seeds] if self.topic else []
        return {"seeds": by_side(read_seeds(*given)) if given else None, "block": listed(self.block)}


@dataclass
class Training:
    model: Annotated[Model, Option(help="The graph neural network.")] = "sage"
    encoder: Annotated[
        str | None, Option(metavar="MODEL", help="A Hugging Face model or folder that embeds the posts.")
    ] = None
    sentiment: Annotated[
        str | None, Option(metavar="MODEL", help="A Hugging Face model or folder that signs the edges.")
    ] = None
    labels: Annotated[
        Path | None, Option(metavar="FILE", help="Users whose side is known: user_id or screen_name, stance.")
    ] = None
    profile_rules: Annotated[
        Path | None,
        Option(metavar="FILE", help="term,stance: a #hashtag in the description or a word in the name gives a side."),
    ] = None
    retweet_threshold: Annotated[
        list[str] | None,
        Option(metavar="N|SIDE=N", help="Also label users who retweeted N posts of one side and none of another."),
    ] = None
    exclude: Annotated[Path | None, Option(metavar="FILE", help="Accounts to keep out of training and shares.")] = None
    device: Device = "auto"
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Ray cluster for --encoder and --sentiment: auto or HOST:PORT.")
    ] = None

    def arguments(self) -> dict[str, Any]:
        given = listed(self.retweet_threshold)
        try:
            if len(given) == 1 and "=" not in given[0]:
                return asdict(self) | {"retweet_threshold": int(given[0])}
            by_side = {side: int(least) for side, least in pairs(given, "--retweet-threshold", "N or SIDE=N")}
        except ValueError:
            raise BadInputError("--retweet-threshold takes a whole number, or SIDE=N for each side.") from None
        return asdict(self) | {"retweet_threshold": by_side or None}
