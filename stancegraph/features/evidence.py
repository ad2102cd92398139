"""What the graph says about each user, as sparse counts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from stancegraph.cypher.graph import Schema, paged
from stancegraph.cypher.users import Users
from stancegraph.features.vectors import BoolArray
from stancegraph.loaders.counts import INTERACTIONS
from stancegraph.loaders.entities import URL
from stancegraph.progress import track

_NOT_WORDS = rf"^rt @\S+|{URL}|[@＠#＃]\w+|\w*…"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_WORD = rf"[\p{{L}}\p{{M}}&&[^{_UNSPACED}]]{{2,30}}|[{_UNSPACED}]{{1,2}}|\p{{Extended_Pictographic}}"


@dataclass(frozen=True)
class Bag:
    """How often each user (row) has each item (column)."""

    counts: csr_array
    items: pl.Series

    @classmethod
    def of(cls, cells: pl.DataFrame, users: int, least_users: int = 1) -> "Bag":
        """From `row`, `item` and `count`. Items are sorted, so the order of the cells does not matter."""
        common = cells.group_by("item").len().filter(pl.col("len") >= least_users)["item"].drop_nulls()
        common = common.gather(common.cast(pl.String).arg_sort())
        columns = pl.DataFrame({"item": common}).with_row_index("column")
        cells = cells.join(columns, on="item")
        return cls(sparse(cells, "row", "column", "count", (users, len(common))), common.cast(pl.String))

    def shared(self, without: Iterable[str] = ()) -> "Bag":
        """Only the items that at least two users have."""
        kept = ~self.items.is_in(list(without)) & pl.Series(self.counts.count_nonzero(axis=0) >= 2)
        return Bag(self.counts[:, kept.to_numpy()], self.items.filter(kept))


class Evidence:
    """Each kind of evidence is exported from Neo4j when it is first needed."""

    def __init__(self, users: Users) -> None:
        self.users = users

    @property
    def authors(self) -> BoolArray:
        """Who has a collected post. The others are only retweeted, mentioned or quoted."""
        return (self.users.table["posts"] > 0).to_numpy(writable=True)

    @cached_property
    def hashtags(self) -> Bag:
        return self.bag("export/uses")

    @cached_property
    def domains(self) -> Bag:
        return self.bag("export/domains")

    @cached_property
    def words(self) -> Bag:
        """Hashtags and handles are not words, so a seed cannot leak in through them."""
        pages = self.users.pages("export/texts", {"text": pl.String})
        return self._word_bag(track(pages, "Reading the posts' words", len(paged(self.users.table))))

    @cached_property
    def profile_words(self) -> Bag:
        return self._word_bag([profile_text(self.users)])

    @cached_property
    def interactions(self) -> dict[str, csr_array]:
        """For retweets, mentions, replies and quotes: how often each user (row) addresses each other."""
        return self._between_users("export/interactions", dict.fromkeys(INTERACTIONS, pl.Int32))

    def sentiment(self) -> csr_array:
        """The stored mean sentiment of each user's (row) posts to each other."""
        return self._between_users("export/sentiments", {"sentiment": pl.Float32})["sentiment"]

    def retweeted_and_wrote(self) -> tuple[csr_array, csr_array]:
        """For the posts that anyone retweeted: who retweeted each, and who wrote it."""
        cells = self.users.read("export/retweeted_posts", {"item": pl.String, "count": pl.Int32, "author": pl.Int64})
        retweeted = Bag.of(cells, len(self.users))
        posts = cells.unique("item").sort("item").with_row_index("column")
        posts = posts.with_columns(self.users.row_of(posts["author"]), one=1).drop_nulls("author")
        return retweeted.counts, sparse(posts, "author", "column", "one", retweeted.counts.shape)

    def addressed(self, kinds: Sequence[str] = tuple(INTERACTIONS)) -> csr_array:
        return sum((self.interactions[kind] for kind in kinds[1:]), self.interactions[kinds[0]])

    def bag(self, query: str) -> Bag:
        """From a query that returns `node`, `item` and `count`."""
        return Bag.of(self.users.read(query, {"item": pl.String, "count": pl.Int32}), len(self.users))

    def _between_users(self, query: str, values: Schema) -> dict[str, csr_array]:
        edges = self.users.read(query, {"other": pl.Int64, **values})
        edges = edges.with_columns(self.users.row_of(edges["other"])).drop_nulls("other")
        shape = len(self.users), len(self.users)
        return {name: sparse(edges.filter(pl.col(name) != 0), "row", "other", name, shape) for name in values}

    def _word_bag(self, pages: Iterable[pl.DataFrame]) -> Bag:
        vocabulary = pl.Categorical(pl.Categories.random())
        cells = [pl.DataFrame(schema={"node": pl.Int64, "item": vocabulary, "count": pl.UInt32})]
        for page in pages:
            words = page.lazy().select("node", item=words_in(pl.col("text"))).explode("item").drop_nulls()
            cells.append(words.group_by("node", "item").len("count").cast({"item": vocabulary}).collect())
        return Bag.of(self.users.with_rows(pl.concat(cells)), len(self.users), least_users=2)


def profile_text(users: Users) -> pl.DataFrame:
    """Each `node`'s name and description as one `text`, in which hashtags and handles are plain words."""
    text = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).str.replace_all("[#＃@]", " ")
    return users.properties("name", "description").select(node=users.table["node"], text=text)


def words_in(text: pl.Expr) -> pl.Expr:
    """Lower-case words and emoji. A script that has no spaces is cut into pairs of characters."""
    return text.str.to_lowercase().str.replace_all(_NOT_WORDS, " ").str.extract_all(_WORD)


def sparse(cells: pl.DataFrame, row: str, column: str, value: str, shape: tuple[int, int]) -> csr_array:
    places = tuple(cells[name].to_numpy().astype(np.int32, copy=False) for name in (row, column))
    return csr_array((cells[value].to_numpy().astype(np.float32), places), shape=shape)
