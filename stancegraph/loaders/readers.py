"""One file or DataFrame as batches of raw posts, in whichever format it turns out to have."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec
import polars as pl

from stancegraph.errors import BadInputError
from stancegraph.loaders import frames, json_records
from stancegraph.loaders.formats import JSON_FORMATS, TABLE_FORMATS, academictwitter
from stancegraph.loaders.formats.base import Post, TableFormat, scalar
from stancegraph.loaders.posts import RAW_SCHEMA, TEXT_FIELDS, conform
from stancegraph.loaders.rejects import OnReject
from stancegraph.loaders.sources import ARCHIVE_DAMAGE, Source
from stancegraph.loaders.spreadsheet import BATCH_ROWS, LINE, NoHeaderError, as_text, column_key, read_table
from stancegraph.text import counted

NO_COLUMN = "none"
HEAD_BYTES = 2**16
FIELD_ALIASES = {
    "tweet_id": "id",
    "date": "created_at",
    "time": "created_at",
    "user_id": "author_id",
    **dict.fromkeys(["author", "user", "handle", "screen_name"], "author_handle"),
}


class NoTweetsError(BadInputError):
    """A file holds something other than posts."""


@dataclass
class Reader:
    """Reads one input, and notes what it found."""

    name: str
    overrides: Mapping[str, str]
    """The user's own choice of a column for a field."""
    reject: OnReject
    formats: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.overrides = {FIELD_ALIASES.get(key, key): column for key, column in self.overrides.items()}
        if unknown := [key for key in self.overrides if key not in TEXT_FIELDS]:
            raise BadInputError(f'--column knows no field "{unknown[0]}". It takes: {", ".join(TEXT_FIELDS)}.')

    def read_file(self, source: Source, advance: Callable[[float], None]) -> Iterator[pl.DataFrame]:
        head = _head(source)
        if not head.strip():
            raise NoTweetsError(f"{self.name} is empty. Check the export that made it.")
        if json_records.looks_like_json(head):
            records = self._records(source, head, advance)
            if users := academictwitter.partner(source, "users"):
                records = academictwitter.as_page(records, self._records(users, _head(users), lambda _: None))
            yield from self._from_json(records)
            return
        try:
            for batch in read_table(source, self._is_header, self.reject, advance):
                yield self._from_table(batch)
        except NoHeaderError as error:
            raise self._not_a_tweet_table(error.first_row) from None

    def read_frame(self, given: object) -> Iterator[pl.DataFrame]:
        if frames.holds_objects(given):
            yield from self._from_json(frames.records(given))
            return
        frame = frames.as_polars(given)
        if not self._is_header(frame.columns):
            raise self._not_a_tweet_table(frame.columns)
        for start in range(0, len(frame), BATCH_ROWS):
            yield self._from_table(as_text(frame.slice(start, BATCH_ROWS), start + 1))

    def _records(self, source: Source, head: bytes, advance: Callable[[float], None]) -> Iterator[tuple[int, Any]]:
        with source.open(advance) as content:
            yield from json_records.read_records(content, head, self.reject)

    def _from_json(self, records: Iterable[tuple[int, Any]]) -> Iterator[pl.DataFrame]:
        posts: list[Post] = []
        rows: list[Post] = []
        others: Counter[tuple[str, ...]] = Counter()
        is_row = lru_cache(self._is_header)
        for line, record in records:
            if type(record) is not dict:
                others[()] += 1
            elif (found := self._posts_in(record, line)) is not None:
                posts += found
            elif is_row(tuple(record)):
                rows.append({LINE: line} | {key: scalar(value) for key, value in record.items()})
            else:
                others[_shape(record)] += 1
            if len(posts) + len(rows) >= BATCH_ROWS // 2:
                yield from self._flush(posts, rows)
        yield from self._flush(posts, rows)
        if not self.formats:
            raise NoTweetsError(f"{self.name} holds no tweets. {_describe(others)}")

    def _posts_in(self, record: dict[str, Any], line: int) -> list[Post] | None:
        try:
            for json_format in JSON_FORMATS:
                if json_format.recognises(record):
                    if json_format.name not in self.formats:
                        self._note(json_format.name, json_format.fields.paths)
                    return [post | {LINE: line} for post in json_format.read(record)]
        except RecursionError:
            self.reject(line, json_records.TOO_DEEP)
            return []
        return None

    def _flush(self, posts: list[Post], rows: list[Post]) -> Iterator[pl.DataFrame]:
        if posts:  # by way of JSON, which Polars reads many times faster than it does dictionaries
            yield conform(pl.read_ndjson(msgspec.json.Encoder().encode_lines(posts), schema=RAW_SCHEMA))
        if rows:
            schema = {key: pl.String for row in rows for key in row} | {LINE: pl.UInt32}
            yield self._from_table(pl.DataFrame(rows, schema))
        posts.clear()
        rows.clear()

    def _match(self, header: Sequence[str]) -> tuple[TableFormat, dict[str, str]]:
        table_format = next(each for each in TABLE_FORMATS if each.recognises(header))
        by_key = {column_key(name): name for name in header}
        chosen = {key: by_key[column_key(name)] for key, name in self.overrides.items() if column_key(name) in by_key}
        free = [name for name in header if name not in chosen.values() and name != LINE]
        guessed = {key: name for key, name in table_format.match(free).items() if key not in self.overrides}
        return table_format, guessed | chosen

    def _is_header(self, header: Sequence[str]) -> bool:
        return not self._lacking(header)

    def _lacking(self, header: Sequence[str]) -> str | None:
        """What keeps these names from being the header of a table of posts, and what to do about it."""
        columns = self._match(header)[1]
        for key, name in self.overrides.items():
            if key not in columns and name.lower() != NO_COLUMN:
                return f'no column "{name}" for --column {key}'
        if "text" not in columns:
            return "no text column (name it with --column text=NAME)"
        if not columns.keys() & {"author_id", "author_handle"}:
            return "no author column (name it with --column author_handle=NAME or --column author_id=NAME)"
        return None

    def _not_a_tweet_table(self, header: Sequence[str]) -> NoTweetsError:
        return NoTweetsError(f"{self.name} has {self._lacking(header)}. Its columns: {', '.join(header)}.")

    def _from_table(self, batch: pl.DataFrame) -> pl.DataFrame:
        table_format, columns = self._match(batch.columns)
        self._note(table_format.name, columns)
        blank = dict.fromkeys(table_format.columns, pl.lit(None, pl.String))
        fields = blank | {key: pl.nth(batch.get_column_index(name)) for key, name in columns.items()}
        return conform(table_format.finish(batch.select(LINE, **fields)))

    def _note(self, format_name: str, columns: Mapping[str, str]) -> None:
        if format_name not in self.formats:
            self.formats.append(format_name)
            self.columns = {**columns, **self.columns}


def _head(source: Source) -> bytes:
    """The first bytes, as far as they can be read."""
    head = b""
    with source.open() as content:
        try:
            while len(head) < HEAD_BYTES and (more := content.read(1024)):
                head += more
        except ARCHIVE_DAMAGE as error:
            if not head:
                raise NoTweetsError(f"{source.name} is a damaged archive ({error}).") from error
    return head


def _shape(record: dict[str, Any]) -> tuple[str, ...]:
    """The keys that say what an object is: its own, or those of the items of an API page."""
    inner = record.get("data")
    inner = inner[0] if type(inner) is list and inner else inner
    return tuple(sorted(inner if type(inner) is dict else record))[:20]


def _describe(shapes: Counter[tuple[str, ...]]) -> str:
    if not shapes:
        return "No line of it is whole JSON."
    keys = shapes.most_common(1)[0][0]
    kinds = {
        "user profiles": {"username", "screen_name", "users", "handle"},
        "tweet counts": {"tweet_count"},
        "a stream's notices": {"limit", "delete", "warning", "disconnect", "scrub_geo"},
        "API errors": {"errors"},
        "Bluesky events other than posts": {"time_us"},
    }
    kind = next((name for name, telling in kinds.items() if telling.intersection(keys)), "other JSON")
    with_keys = f" with the keys {', '.join(key[:40] for key in keys)}" if keys else ""
    return f"It seems to hold {kind}: {counted(shapes.total(), 'record')}{with_keys}."
