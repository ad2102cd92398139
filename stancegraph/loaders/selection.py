"""Choosing the tweets: by keyword, date, language, chance or the author's location."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from stancegraph.errors import BadInputError
from stancegraph.loaders import gazetteer
from stancegraph.loaders.dates import parse_times
from stancegraph.loaders.posts import REFERENCES, digest
from stancegraph.loaders.sources import PathLike
from stancegraph.loaders.tables import normalised
from stancegraph.text import normalise_hashtag

Moment = str | dt.date


@dataclass(frozen=True)
class Selection:
    """Which of the inputs' posts to load. A post must pass every test that is set."""

    keywords: Sequence[str] = ()
    """Words, phrases or #hashtags, any of which the text must have."""
    since: Moment | None = None
    until: Moment | None = None
    """A date includes its whole day, in UTC."""
    languages: Sequence[str] = ()
    location: PathLike | None = None
    """ "usa", or a file with one place name a line."""
    sample: int | None = None
    """How many posts to draw from those that pass the other tests."""
    random_seed: int = 0

    def __post_init__(self) -> None:
        for name in ("keywords", "languages"):
            if isinstance(getattr(self, name), str):
                object.__setattr__(self, name, [getattr(self, name)])
        if self.sample is not None and self.sample < 1:
            raise BadInputError("--sample is a number of posts, and must be at least 1.")
        self._conditions()

    @property
    def narrows(self) -> bool:
        return bool(self._conditions() or self.keywords or self.sample)

    def apply(self, posts: pl.LazyFrame) -> pl.LazyFrame:
        """The chosen posts, and everything that they refer to, recursively.

        What a match refers to needs no keyword. Where it fails another test it is kept as an embedded
        post, which is evidence about its author but counts towards no total.
        """
        if not self.narrows:
            return posts
        eligible = posts.filter(~pl.col("embedded"))
        for option, condition in self._conditions().items():
            eligible = eligible.filter(condition)
            if not eligible.select(pl.len()).collect().item():
                raise BadInputError(f"no post passes {option}. `stancegraph inspect` shows which fields were read.")
        eligible_ids = _ids(eligible)
        if self.keywords:
            matching = _with_references(posts, _matching(eligible, self.keywords))
            eligible_ids = eligible_ids.filter(eligible_ids.is_in(matching.implode()))
        if eligible_ids.is_empty():
            raise BadInputError("no post has any of the keywords. Check --keywords.")
        if self.sample:
            chance = digest(pl.col("id"), pl.lit(self.random_seed))
            eligible_ids = eligible_ids.to_frame().bottom_k(self.sample, by=chance)["id"]
        kept = posts.filter(pl.col("id").is_in(_with_references(posts, eligible_ids).implode()))
        return kept.with_columns(pl.col("embedded") | ~pl.col("id").is_in(eligible_ids.implode()))

    def _conditions(self) -> dict[str, pl.Expr]:
        conditions, time = {}, pl.col("created_at")
        if self.since:
            conditions["--since"] = time >= _moment(self.since, "--since")
        if self.until:
            whole_day = dt.timedelta(days=":" not in str(self.until))
            conditions["--until"] = time < _moment(self.until, "--until") + whole_day
        if self.languages:
            codes = [code.strip().lower() for code in self.languages]
            conditions["--language"] = pl.col("lang").is_in(codes) | pl.col("lang").str.extract(r"^(\w+)-").is_in(codes)
        if self.location:
            conditions["--location"] = pl.col("location").str.contains(gazetteer.pattern(self.location))
        return conditions


def _moment(given: Moment, option: str) -> dt.datetime:
    moment: dt.datetime | None = parse_times(pl.Series([str(given)]))[0]
    if moment is None:
        raise BadInputError(f'{option} cannot read "{given}". Write it like 2022-05-24 or 2022-05-24T16:30Z.')
    return moment


def _ids(posts: pl.LazyFrame) -> pl.Series:
    return posts.select(pl.col("id").unique()).collect().to_series()


def _matching(posts: pl.LazyFrame, keywords: Sequence[str]) -> pl.Series:
    keywords = [keyword.strip() for keyword in keywords if keyword.strip()]
    wanted = [normalise_hashtag(keyword) for keyword in keywords if re.match("[#＃]", keyword)]
    tags = posts.select("id", "hashtags").explode("hashtags").collect()
    found = tags["id"].filter(normalised(tags["hashtags"]).is_in(wanted))
    if phrases := [keyword for keyword in keywords if not re.match("[#＃]", keyword)]:
        found.append(_ids(posts.filter(pl.col("text").str.contains(gazetteer.any_phrase(phrases)))))
    return found.unique()


def _with_references(posts: pl.LazyFrame, start: pl.Series) -> pl.Series:
    """The ids that can be reached from some posts by retweets, quotes and replies, and their own."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import breadth_first_order

    root = pl.LazyFrame({"end": start}).select(id=pl.lit(""), end="end")
    links = pl.concat([root, *(posts.select("id", end=f"{kind}_id") for kind in REFERENCES)]).drop_nulls().collect()
    ids = pl.concat([pl.Series([""]), links["id"], links["end"]]).unique().sort()
    cells = tuple(ids.search_sorted(links[end]).to_numpy() for end in ("id", "end"))
    graph = coo_array((np.ones(len(links)), cells), shape=(len(ids), len(ids))).tocsr()
    return ids.gather(breadth_first_order(graph, 0, return_predecessors=False)[1:])
