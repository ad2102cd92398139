"""Removing people from a study, and keeping them out. The study remembers them by keyed codes only."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Runs
from stancegraph.cypher.users import Users
from stancegraph.database.folder import StudyFolder
from stancegraph.errors import BadInputError
from stancegraph.loaders import bolt, identity
from stancegraph.loaders.posts import ACCOUNT, REFERENCES

REDACTED = "[erased]"
FREE_TEXT = ("text", "name", "description", "location")


@dataclass(frozen=True)
class Erased:
    users: int
    posts: int
    """Theirs, and others' retweets of them."""
    redacted: int
    """Others' posts and profiles from which their handle was taken out."""


def codes(values: pl.Series, key: str, purpose: str) -> pl.Series:
    """A stable code for each value, which nobody without the key can work out or link to another purpose's."""
    secret, person = bytes.fromhex(key), purpose.encode()
    coded = [hashlib.blake2b(value.encode(), digest_size=10, key=secret, person=person).hexdigest() for value in values]
    return pl.Series(values.name, coded, pl.String)


def erase(graph: Graph, names: Sequence[str]) -> Erased:
    """Each user's node goes last, so an erasure that is cut short can be repeated."""
    folder, runs, everyone = graph.folder, Runs(graph), Users(graph)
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
    users = Users(graph, everyone.table[rows.drop_nulls().unique()])
    ids, handles = users.table["id"].to_list(), users.properties("handles").to_series().explode().drop_nulls().to_list()
    posts = graph.table("erase/posts", {"id": pl.String}, ids=ids)["id"]

    key = folder.secret_key()
    coded = (
        codes(users.table["id"], key, "user"),
        codes(pl.Series(handles, dtype=pl.String), key, "handle"),
        codes(posts, key, "post"),
    )
    folder.remember(erased=sorted({*folder.settings.erased, *pl.concat(coded)}))
    for file in folder.results:
        folder.own_files.delete(file)
    if folder.cache.exists():
        shutil.rmtree(folder.cache)

    schema = {"node": pl.Int64, **dict.fromkeys(FREE_TEXT, pl.String)}
    texts = graph.table("erase/texts", schema, ids=ids, handles=handles)
    texts = texts.with_columns(changes=pl.struct(_redacted(pl.col(FREE_TEXT), handles)))
    texts = texts.filter(pl.col("changes").ne_missing(pl.struct(FREE_TEXT)))
    graph.write("erase/write_texts", texts.select("node", "changes"))
    graph.run("erase/links", handles=handles)
    for run in runs.all:
        if figures := _without_accounts(run.figures, {*ids, *handles}):
            graph.run("erase/write_figures", id=run.id, figures=json.dumps(figures), handles=handles)
    graph.run_in_batches("erase/mark", ids=ids)
    graph.write("erase/delete_posts", posts.to_frame())
    graph.run("erase/delete_users", ids=ids)
    bolt.recount(graph)
    return Erased(len(ids), len(posts), len(texts))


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
        _redacted(pl.col("text", *profile), handles),
        pl.col("mentions").list.filter(~is_erased(mentioned("id"), mentioned("handle"))).cast(pl.List(ACCOUNT)),
        pl.col("urls").list.filter(_redacted(url, handles) == url),
    )


def _listed(folder: StudyFolder, values: pl.Series, purpose: str) -> list[str]:
    values = values.drop_nulls().unique()
    return values.filter(codes(values, folder.secret_key(), purpose).is_in(folder.settings.erased)).to_list()


def _redacted(text: pl.Expr, handles: Sequence[str]) -> pl.Expr:
    """Without @handle, or links to that account's pages."""
    if not handles:
        return text
    names = "|".join(map(pl.escape_regex, handles))
    page = rf"(?:https?://)?(?:\w+\.)?\b(?:twitter\.com|x\.com|bsky\.app/profile)/(?:{names})\b\S*"
    return text.str.replace_all(rf"(?i){page}|[@＠](?:{names})\b", REDACTED)


def _without_accounts(figures: object, names: set[str]) -> object:
    """A run's figures, with these users taken out of every list of `accounts`."""
    if isinstance(figures, list):
        return [_without_accounts(each, names) for each in figures]
    if not isinstance(figures, dict):
        return figures
    kept = {key: _without_accounts(value, names) for key, value in figures.items()}
    if isinstance(accounts := figures.get("accounts"), list):
        named = [str(each["account"] if isinstance(each, dict) else each).lstrip("@") for each in accounts]
        kept["accounts"] = [
            each for each, name in zip(accounts, named, strict=True) if not {name, name.lower()} & names
        ]
    return kept
