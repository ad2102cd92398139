"""Removing people from a study, and keeping them out. The study remembers them by keyed codes only."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.users import Users
from stancegraph.database.folder import StudyFolder
from stancegraph.errors import BadInputError
from stancegraph.loaders import bolt, identity
from stancegraph.loaders.posts import ACCOUNT, REFERENCES
from stancegraph.loaders.redaction import account_page, drop_accounts_from_runs, drop_unused_terms_from_runs, redacted

FREE_TEXT = ("text", "name", "description", "location")


@dataclass(frozen=True)
class Erased:
    users: int
    posts: int
    """Theirs, and others' retweets of them."""
    redacted: int
    """Others' posts and profiles from which their handle was taken out."""
    left_to_do: list[str] = field(default_factory=list)
    """What only you can clean: a server of your own, and files of the study that were edited."""


def codes(values: pl.Series, key: str, purpose: str) -> pl.Series:
    """A stable code for each value, which nobody without the key can work out or link to another purpose's."""
    secret, person = bytes.fromhex(key), purpose.encode()
    coded = [hashlib.blake2b(value.encode(), digest_size=10, key=secret, person=person).hexdigest() for value in values]
    return pl.Series(values.name, coded, pl.String)


def find(graph: Graph, names: Sequence[str]) -> Users:
    """The users with these ids or handles. A name that was erased before is skipped, and any other is an error."""
    folder, everyone = graph.folder, Users(graph)
    given = pl.Series(names, dtype=pl.String)
    rows = everyone.find(given, given)
    for name in given.filter(rows.is_null()):
        if not (
            _listed(folder, pl.Series([name]), "user")
            or _listed(folder, pl.Series([name.lstrip("@").lower()]), "handle")
        ):
            raise BadInputError(
                f'this study has no user "{name}", so nobody was erased. '
                "Give an id, or a handle that only one user has had."
            )
    return Users(graph, everyone.table[rows.drop_nulls().unique()])


def erase(users: Users) -> Erased:
    """Delete the users from the graph. Their nodes go after all that is found through them, so this can be repeated."""
    graph, folder = users.graph, users.graph.folder
    ids, handles = users.table["id"].to_list(), users.properties("handles").to_series().explode().drop_nulls().to_list()
    posts = graph.table("erase/posts", {"id": pl.String}, ids=ids)["id"]

    key = folder.secret_key()
    coded = (
        codes(users.table["id"], key, "user"),
        codes(pl.Series(handles, dtype=pl.String), key, "handle"),
        codes(posts, key, "post"),
    )
    folder.remember(erased=sorted({*folder.settings.erased, *pl.concat(coded)}), rebuilt=False)

    graph.run_in_batches("erase/delete_posts", ids=ids)
    changed = _redact_others(graph, ids, handles)
    drop_accounts_from_runs(graph, {*ids, *handles})
    graph.run("erase/delete_users", ids=ids)
    _lower_counts(graph)
    drop_unused_terms_from_runs(graph)
    return Erased(len(ids), len(posts), changed)


def without_erased(posts: pl.LazyFrame, folder: StudyFolder) -> pl.LazyFrame:
    """New posts, less the erased people's, the retweets of those, and every reference to them."""
    if not folder.settings.erased:
        return posts
    seen = identity.sightings_in(posts).select("id", "handle", by_handle=identity.HANDLE_ONLY + pl.col("handle"))
    known = _listed(folder, pl.concat([seen["id"], seen["by_handle"]]), "user")
    seen_again = seen.filter(pl.col("id").is_in(known) | pl.col("by_handle").is_in(known))
    profile = "author_name", "description", "location"
    about = pl.concat_str(profile, separator=" ", ignore_nulls=True).unique().str.to_lowercase()
    in_profiles = posts.select(about.str.extract_all(r"@\w+").explode().str.slice(1))
    written = pl.concat([seen["handle"], in_profiles.collect().to_series()])
    ids = seen_again["id"].drop_nulls().to_list()
    handles = [*_listed(folder, written, "handle"), *seen_again["handle"].drop_nulls()]

    def is_erased(user_id: pl.Expr, handle: pl.Expr) -> pl.Expr:
        """An id decides, since a handle may have passed to someone else."""
        return pl.coalesce(user_id.is_in(ids), handle.str.to_lowercase().is_in(handles), False)

    theirs = is_erased(pl.col("author_id"), pl.col("author_handle"))
    referred = pl.concat(posts.select(id=f"{kind}_id").unique() for kind in REFERENCES).collect()["id"]
    gone = [*_listed(folder, referred, "post"), *posts.filter(theirs).select("id").collect()["id"]]
    aims_at = {
        kind: is_erased(pl.col(f"{kind}_user_id"), pl.col(f"{kind}_handle"))
        | pl.col(f"{kind}_id").is_in(gone).fill_null(False)
        for kind in REFERENCES
    }
    mentioned, url = pl.element().struct.field, pl.element()
    return posts.filter(~theirs, ~aims_at.pop("retweet")).with_columns(
        *(
            pl.when(~aims).then(pl.col(f"{kind}_id", f"{kind}_user_id", f"{kind}_handle"))
            for kind, aims in aims_at.items()
        ),
        *(redacted(pl.col(name), handles) for name in ("text", *profile)),
        pl.col("mentions").list.filter(~is_erased(mentioned("id"), mentioned("handle"))).cast(pl.List(ACCOUNT)),
        pl.col("urls").list.filter(~url.str.contains(account_page(handles))),
    )


def _listed(folder: StudyFolder, values: pl.Series, purpose: str) -> list[str]:
    values = values.drop_nulls().unique()
    return values.filter(codes(values, folder.secret_key(), purpose).is_in(folder.settings.erased)).to_list()


def _redact_others(graph: Graph, ids: list[str], handles: list[str]) -> int:
    """Take the handles out of others' posts, profiles and links. Returns how many posts and profiles changed."""
    schema = {"node": pl.Int64, **dict.fromkeys(FREE_TEXT, pl.String)}
    texts = graph.table("erase/texts", schema, ids=ids, handles=handles)
    texts = texts.with_columns(changes=pl.struct(redacted(pl.col(name), handles) for name in FREE_TEXT))
    texts = texts.filter(pl.col("changes").ne_missing(pl.struct(FREE_TEXT)))
    graph.write("erase/write_texts", texts.select("node", "changes"))
    links = graph.table("erase/links", {"url": pl.String}, handles=handles)
    graph.write("erase/delete_links", links.filter(pl.col("url").str.contains(account_page(handles))))
    return len(texts)


def _lower_counts(graph: Graph) -> None:
    """Unlike a load's recount, this keeps sentiment and the user's own properties on USES and INTERACTS."""
    for rows in bolt.recounted(graph):
        for row, name in product(rows, ("uses", "interacts")):
            row[name] = {counts.pop("object"): counts for counts in row[name] or []}
        graph.run("erase/lower_counts", rows=rows)
    graph.run_in_batches("load/drop_orphans")
