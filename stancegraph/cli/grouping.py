"""Commands that find the sides without seeds."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from stancegraph.cli.commands import command, pairs
from stancegraph.cli.options import PresetOption, RandomSeed
from stancegraph.cli.output import printable
from stancegraph.clustering.results import Cluster, Clustered, Named
from stancegraph.clustering.settings import ClusterSettings, FeatureSet, Method, Projection
from stancegraph.errors import BadInputError
from stancegraph.text import counted, normalise_side

if TYPE_CHECKING:
    from stancegraph.study import Study

POST_WIDTH = 200


@dataclass
class Clustering:
    preset: PresetOption = "default"
    users: Annotated[int, Option(metavar="N", help="Cluster at most this many, the most active.")] = (
        ClusterSettings.users
    )
    min_posts: Annotated[
        int, Option(metavar="N", help="The posts that a user needs; under R retweets, and under H hashtags.")
    ] = ClusterSettings.min_posts
    features: Annotated[
        FeatureSet | None,
        Option(help="R: retweeted accounts. T: shared posts. H: hashtags.  [default: auto; paper: R]"),
    ] = None
    projection: Annotated[
        Projection | None, Option(help="The map.  [default: force; paper, meanshift and dbscan: umap]")
    ] = None
    method: Annotated[Method | None, Option(help="What finds the groups.  [default: spectral; paper: meanshift]")] = (
        None
    )
    neighbours: Annotated[int | None, Option(metavar="N", help="For umap.  [default: 15]")] = None
    min_dist: Annotated[float | None, Option(metavar="X", help="For umap.  [default: 0.1]")] = None
    iterations: Annotated[int | None, Option(metavar="N", help="For force.  [default: 50]")] = None
    perplexity: Annotated[float | None, Option(metavar="X", help="For tsne.  [default: 30]")] = None
    exaggeration: Annotated[float | None, Option(metavar="X", help="For tsne.  [default: 12]")] = None
    clusters: Annotated[int | None, Option(metavar="N", help="For spectral: how many.  [default: estimated]")] = None
    resolution: Annotated[float | None, Option(metavar="X", help="For leiden.  [default: 0.3]")] = None
    bandwidth: Annotated[float | None, Option(metavar="X", help="For meanshift.  [default: estimated]")] = None
    eps: Annotated[float | None, Option(metavar="X", help="For dbscan.  [default: 0.5]")] = None
    min_points: Annotated[int | None, Option(metavar="N", help="For dbscan.  [default: 5]")] = None
    exclude: Annotated[Path | None, Option(metavar="FILE", help="Accounts to keep out.")] = None
    random_seed: RandomSeed = 0


def show_clustered(result: Clustered) -> None:
    features = ", ".join([*result.features[:-2], " and ".join(result.features[-2:])])
    basis = f"the {result.users:,} most active users, by their {features}"
    if not result.clusters:
        print(f"There are no separate groups among {basis}.")
        print("If you know the sides, give seed hashtags with --side, or some users' sides with --labels.")
        return
    print(f"{counted(len(result.clusters), 'cluster')} among {basis}; {result.recall:.0%} of them are in one.")
    for each in result.clusters:
        print()
        _show_cluster(each, result.names.get(str(each.cluster), "dropped"))
    print()
    if len(result.clusters) == 1:
        print("One cluster gives no sides. Try another --method, or the default preset.")
        return
    if not result.separate:
        print("The data shows no separate groups, so these clusters may be chance.")
    elif not result.from_interactions:
        print("These clusters come from words or replies, so they may be topics or languages and not sides.")
    print("To name those that are sides: `stancegraph cluster --name 0=SIDE --name 1=SIDE`, then `stancegraph train`.")


def _show_cluster(each: Cluster, name: str) -> None:
    print(printable(f"Cluster {each.cluster} ({name}): {counted(each.size, 'user')}, stability {each.stability:.2f}"))
    lines = [
        ("accounts", " ".join(f"@{account}" for account in each.accounts)),
        ("hashtags", " ".join(f"#{hashtag}" for hashtag in each.hashtags)),
        ("websites", " ".join(each.websites)),
        ("words", " ".join(each.words)),
        *(("post", post if len(post) <= POST_WIDTH else f"{post[:POST_WIDTH]}…") for post in each.posts),
    ]
    for label, text in lines:
        if text:
            print(printable(f"  {label:9}{text}"))


def _show_named(result: Named) -> None:
    for side, users in result.users.items():
        print(printable(" ".join([f"{side}: {counted(users, 'user')}", *(f"#{tag}" for tag in result.seeds[side])])))
    if result.dropped:
        print(f"Dropped: cluster {', '.join(map(str, result.dropped))}")
    if result.seeds_file:
        print(f"These hashtags are in {result.seeds_file}, for use as --seeds.")
    print("To label everyone with these names: `stancegraph train`.")


def _show(result: Clustered | Named) -> None:
    return _show_named(result) if isinstance(result, Named) else show_clustered(result)


@command(_show)
def cluster(
    study: "Study",
    clustering: Clustering,
    name: Annotated[
        list[str] | None,
        Option(metavar="N=SIDE", help="Name the clusters already found. One name merges, and none drops."),
    ] = None,
) -> Clustered | Named:
    """Find the sides with no seeds, or name them."""
    if not name:
        return study.cluster(**asdict(clustering))
    if clustering != Clustering():
        raise BadInputError("--name is for the clusters already found. Cluster first, then name with no other option.")
    return study.name_clusters(_names(name))


@command(show_clustered)
def clusters(study: "Study") -> Clustered:
    """Describe the current clusters again."""
    return study.clusters()


def _names(given: list[str]) -> dict[int, str]:
    names: dict[int, str] = {}
    for number, side in pairs(given, "--name", "N=SIDE"):
        if not number.isdecimal():
            raise BadInputError(f'--name takes a cluster\'s number and a side, as in 0=pro, not "{number}={side}".')
        if normalise_side(names.setdefault(int(number), side)) != normalise_side(side):
            raise BadInputError(f'cluster {number} is named both "{names[int(number)]}" and "{side}". Keep one.')
    return names
