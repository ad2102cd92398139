"""The `zeroshot` step: a language model reads each post, and a user takes the side of most of theirs."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field

import numpy as np
import polars as pl

from stancegraph import metrics
from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs, recording
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.features.text_cache import TextCache, keys_of
from stancegraph.labels import files
from stancegraph.labels.sides import Sides
from stancegraph.labels.stances import current_properties
from stancegraph.loaders.sources import PathLike
from stancegraph.progress import log, stopwatch, working
from stancegraph.text import NEUTRAL, counted
from stancegraph.validation.coders import read_listed
from stancegraph.validation.endpoint import Endpoint, EndpointError, EndpointJudge
from stancegraph.validation.judge import Failure, Judge
from stancegraph.validation.meanings import meanings, numbered_by, with_neutral
from stancegraph.validation.posts import POSTS_A_USER, popular_posts
from stancegraph.validation.scores import indexes, side_names

NLI_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

Confirm = Callable[[int], bool]
"""Is told how many requests would be sent, and says whether they may be."""


@dataclass(frozen=True)
class Question:
    """What to ask about whom."""

    describe: Mapping[str, str] = field(default_factory=dict)
    users: PathLike | None = None
    size: int = 200
    posts: int = POSTS_A_USER
    random_seed: int = 0


@dataclass(frozen=True)
class ModelLabelled:
    model: str
    stances: dict[str, int]
    undetermined: int
    """Users whose sides tie, or whose posts are all neutral."""
    unfinished: int
    """Users whose posts with no answer could change their label. They get none."""
    texts: int
    asked: int
    """How many of the distinct texts were not in the cache."""
    failures: dict[str, int]
    seconds: float


def zeroshot(
    graph: Graph, question: Question, model: str | None, endpoint: Endpoint | None, confirm: Confirm | None, device: str
) -> ModelLabelled:
    elapsed = stopwatch()
    if endpoint and not model:
        raise BadInputError("name the endpoint's model with --model.")
    if min(question.size, question.posts) < 1:
        raise BadInputError("--size and --posts must be at least 1.")
    runs, model = Runs(graph), model or NLI_MODEL
    load, sides = runs.require("load"), _described(runs, question.describe)
    judge, users = _judge(model, endpoint, sides, device), _chosen(graph, runs, question)
    cache = TextCache(graph.folder.cache, judge.identity)

    def pages() -> Iterator[pl.DataFrame]:
        for page in popular_posts(users, question.posts):
            page = page.drop_nulls("text")
            yield page.select("node", "text", key=keys_of(page["text"]))

    posts = pl.concat(_answered(page.drop("text"), cache) for page in pages())
    if posts.is_empty():
        raise BadInputError("none of these users has a collected post with text. Choose others with --users or --size.")
    waiting = set(posts.filter(pl.col("answer").is_null())["key"])
    asked = len(waiting)
    if endpoint and asked:
        whose = counted(posts["node"].n_unique(), "user")
        log.info(
            "This sends %s to %s, each with one post. They are by %s.", counted(asked, "request"), endpoint.url, whose
        )
        if not (confirm(asked) if confirm else endpoint.is_local):
            consent = "--yes (in Python, confirm=lambda requests: True)"
            raise BadInputError(f"nothing was sent. To send the posts without being asked, give {consent}.")
    failures = _ask(judge, model, pages(), waiting, cache) if asked else Counter()
    posts = pl.concat(_answered(part, cache) for part in posts.iter_slices(100_000))
    if failures:
        reasons = ", ".join(f"{reason}: {number:,}" for reason, number in failures.most_common())
        if posts["answer"].is_null().all():
            raise EndpointError(
                f"no request got an answer ({reasons}). Check the address, and that the model calls tools."
            )
        log.warning("%s got no answer (%s). Run again to retry only those.", counted(failures.total(), "text"), reasons)

    labels = _vote(posts, list(sides))
    finished = labels.filter("finished")
    settings = asdict(question) | {"users": files.described(question.users), "describe": sides, "sides": list(sides)}
    settings |= {"model": model, "endpoint": endpoint and asdict(endpoint)}
    with recording(graph, "zeroshot", settings, [numbered_by(runs) or load]) as run:
        judged = Users(graph, users.table.join(finished, on="node"))
        judged.write(judged.table.select("^zeroshot_.*$"))
        stances = finished["zeroshot_stance"]
        run.result = result = ModelLabelled(
            model=model,
            stances={side: int((stances == side).sum()) for side in sides},
            undetermined=stances.null_count(),
            unfinished=len(labels) - len(finished),
            texts=posts["key"].n_unique(),
            asked=asked,
            failures=dict(failures),
            seconds=elapsed(),
        )
    return result


def stored_zeroshot(users: Users) -> pl.DataFrame:
    """The `row` and `stance` of each user whom the last run judged."""
    return users.read("validate/zeroshot_labels", {"stance": pl.String})


def _described(runs: Runs, describe: Mapping[str, str]) -> dict[str, str]:
    sides = meanings(runs, describe)
    missing = [side for side, meaning in sides.items() if not meaning]
    if missing or len(sides) < 2:
        which = ", ".join(f'"{side}"' for side in missing) or "each of at least two sides"
        raise BadInputError(
            f"the model must be told the meaning of {which}. Give --describe SIDE=TEXT, where the text "
            'ends the sentence "The author is ...", as in pro="in favour of gun control".'
        )
    return {side: meaning for side, meaning in sides.items() if meaning}


def _judge(model: str, endpoint: Endpoint | None, sides: Mapping[str, str], device: str) -> Judge:
    answers = with_neutral(sides)
    if endpoint:
        return EndpointJudge(endpoint, model, answers)
    from stancegraph.validation.nli import EntailmentJudge  # only a local model waits for torch

    return EntailmentJudge(model, sides, Sides(answers).add(NEUTRAL), device)


def _chosen(graph: Graph, runs: Runs, question: Question) -> Users:
    """The users in the file, or else authors at random. A larger size keeps those of a smaller one."""
    users = Users(graph)
    if question.users:
        rows = read_listed(question.users, users, {})["row"].unique().to_numpy()
    else:
        eligible = (users.table["posts"] > 0) & current_properties(users, runs, "excluded")["excluded"].is_null()
        rows = np.random.default_rng(question.random_seed).permutation(eligible.arg_true().to_numpy())[: question.size]
    return Users(graph, users.table[rows])


def _answered(posts: pl.DataFrame, cache: TextCache) -> pl.DataFrame:
    known = {key: answer.decode() for key, answer in cache.get(posts["key"]).items()}
    answers = pl.DataFrame([list(known), list(known.values())], {"key": pl.Int64, "answer": pl.String}, orient="col")
    return posts.select("node", "key").join(answers, on="key", how="left")


def _ask(judge: Judge, model: str, pages: Iterator[pl.DataFrame], waiting: set[int], cache: TextCache) -> Counter[str]:
    """Ask once about each waiting text, save each answer as it comes, and count the failures by reason."""
    failures: Counter[str] = Counter()
    with working(f"Asking {model} about {counted(len(waiting), 'text')}", len(waiting)) as advance:
        for page in pages:
            new = {key: text for key, text in page["key", "text"].iter_rows() if key in waiting}
            waiting.difference_update(keys := list(new))
            for verdicts in judge(list(new.values())):
                cache.put((keys[place], said.encode()) for place, said in verdicts.items() if isinstance(said, str))
                failures.update(said.reason for said in verdicts.values() if isinstance(said, Failure))
                advance(len(verdicts))
    return failures


def _vote(posts: pl.DataFrame, sides: list[str]) -> pl.DataFrame:
    """A user is `finished` once their posts with no answer, if any, could not change the outcome."""
    nodes, user = np.unique(posts["node"].to_numpy(), return_inverse=True)
    on_a_side = posts.select(pl.when(pl.col("answer").is_in(sides)).then("answer")).to_series()
    votes = np.zeros((len(nodes), len(sides) + 1))  # the last column takes the rest
    np.add.at(votes, (user, indexes(on_a_side, sides)), 1)
    failed = np.bincount(user, posts["answer"].is_null().to_numpy()).astype(np.float64)
    side = metrics.plurality(votes[:, :-1], margin=failed)
    return pl.DataFrame(
        {
            "node": nodes,
            "zeroshot_stance": side_names(side, sides),
            "zeroshot_posts": (votes.sum(axis=1) - failed).astype(np.int64),
            "finished": (side >= 0) | (failed == 0),
        }
    )
