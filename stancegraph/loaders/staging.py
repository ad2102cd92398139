"""Read every input into one table of clean posts on disk, before anything touches the graph."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from stancegraph.errors import BadInputError
from stancegraph.loaders import dates, ids
from stancegraph.loaders.entities import with_entities
from stancegraph.loaders.formats import academictwitter
from stancegraph.loaders.posts import tidy
from stancegraph.loaders.readers import NoTweetsError, Reader
from stancegraph.loaders.rejects import Rejects
from stancegraph.loaders.retweets import complete_retweets
from stancegraph.loaders.sources import PathLike, Source, find_sources
from stancegraph.loaders.spreadsheet import LINE
from stancegraph.presets import DateOrder, check_choice
from stancegraph.progress import log, working

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "PathLike | pd.DataFrame | pl.DataFrame"

FORECAST_POSTS = 500_000
"""A forecast is made after each so many."""


@dataclass(frozen=True)
class FileRead:
    name: str
    format: str
    columns: dict[str, str]
    """Each field, and the column or JSON path that it was read from."""
    source: Source | None = None


@dataclass(frozen=True)
class Inputs:
    sources: list[Source]
    frames: list[object]

    @classmethod
    def of(cls, given: Sequence[Input]) -> "Inputs":
        flat = [one for each in given for one in (each if isinstance(each, list | tuple) else [each])]
        paths = (each for each in flat if isinstance(each, PathLike))
        return cls(find_sources(paths), [each for each in flat if not isinstance(each, PathLike)])


@dataclass(frozen=True)
class Forecast:
    """For all the files, if the rest are like what has been read."""

    posts: float
    text_bytes_a_post: float
    staged_bytes_to_come: float


@dataclass
class Staging:
    folder: Path
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    on_forecast: Callable[[Forecast], None] = lambda _: None

    files: list[FileRead] = field(default_factory=list)
    rejects: Rejects = field(default_factory=Rejects)
    rounded_ids: int = 0
    unreadable_dates: int = 0
    _parts: list[Path] = field(default_factory=list)
    _collected: int = 0
    _text_bytes: int = 0
    _bytes_read: float = 0
    _bytes_in_all: int = 0

    @property
    def text_bytes_a_post(self) -> float:
        return self._text_bytes / max(self._collected, 1)

    def read(self, inputs: Inputs) -> pl.LazyFrame:
        """Every copy of every post: one that the inputs hold twice is there twice."""
        if self.date_order:
            check_choice("date_order", self.date_order, DateOrder)
        size = sum(source.size for source in inputs.sources)
        self._bytes_in_all = 0 if inputs.frames else size  # a DataFrame says nothing about the files
        with working("Reading", size or None) as advance_bar, _no_cycle_search():

            def advance(consumed: float) -> None:
                self._bytes_read += consumed
                advance_bar(consumed)

            for frame in inputs.frames:
                reader = self._reader("the DataFrame")
                self._stage(reader, reader.read_frame(frame))
            self._stage_files(inputs.sources, advance)
        if not self._parts:
            raise BadInputError("there is nothing to read. Name a file or folder of tweets.")
        return pl.scan_ipc(self._parts, glob=False)

    def _stage_files(self, sources: list[Source], advance: Callable[[float], None]) -> None:
        skipped = []
        for source in sources:
            if academictwitter.partner(source, "data") and len(sources) > 1:
                continue
            reader = self._reader(source.name)
            try:
                self._stage(reader, reader.read_file(source, advance), source)
            except NoTweetsError as error:
                if source.named:
                    raise
                skipped.append(error)
        if skipped and not self.files:
            raise skipped[0]
        for reason in skipped:
            log.warning("skipped: %s", reason)

    def _reader(self, name: str) -> Reader:
        return Reader(name, self.columns, partial(self.rejects.add, name))

    def _stage(self, reader: Reader, batches: Iterable[pl.DataFrame], source: Source | None = None) -> None:
        before, rejected = len(self._parts), len(self.rejects.listed)
        for posts in self._cleaned(reader, batches):
            self._keep(posts)
        if len(self._parts) == before:
            why = [f" Line {reject.line}: {reject.reason}." for reject in self.rejects.listed[rejected:]]
            raise NoTweetsError(f"{reader.name} has no rows with a tweet in them.{''.join(why[:1])}")
        complete_retweets(self._parts[before:])
        self.files.append(FileRead(reader.name, ", ".join(reader.formats), reader.columns, source))

    def _keep(self, posts: pl.DataFrame) -> None:
        self._parts.append(self.folder / f"posts-{len(self._parts)}.ipc")
        posts.write_ipc(self._parts[-1], compression="lz4")
        lengths, before = posts["text"].str.len_bytes().filter(~posts["embedded"]), self._collected
        self._collected, self._text_bytes = before + len(lengths), self._text_bytes + int(lengths.sum())
        if before // FORECAST_POSTS < self._collected // FORECAST_POSTS and self._bytes_read:
            times = max(self._bytes_in_all / self._bytes_read, 1)
            staged = sum(part.stat().st_size for part in self._parts)
            self.on_forecast(Forecast(self._collected * times, self.text_bytes_a_post, staged * (times - 1)))

    def _cleaned(self, reader: Reader, batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        give_ids = ids.IdMaker()
        for batch in dates.settle_order(_read_ahead(batches), reader.name, self.date_order):
            has_content = pl.any_horizontal(pl.col(pl.String).is_not_null())
            posts, rounded = ids.drop_rounded(batch.filter(has_content))
            self.rounded_ids += rounded
            posts = self._with_times(tidy(posts))
            posts = posts.filter(~pl.col("embedded") | pl.col("id").is_not_null())
            hollow = pl.all_horizontal(pl.col("author_id", "author_handle", "text").is_null())
            for line in posts.filter(hollow & ~pl.col("embedded"))[LINE]:
                reader.reject(line, "neither an author nor a text")
            posts = posts.filter(~hollow)
            if len(posts):
                yield give_ids(with_entities(posts)).drop("plain", LINE)

    def _with_times(self, posts: pl.DataFrame) -> pl.DataFrame:
        created, captured = (dates.parse_times(posts[name]) for name in ("created_at", "captured_at"))
        self.unreadable_dates += created.null_count() - posts["created_at"].null_count()
        return posts.with_columns(created, captured.fill_null(created))


@contextmanager
def _no_cycle_search() -> Iterator[None]:
    """Parsed JSON has no cycles, yet Python's search for them would take two fifths of the reading time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _read_ahead(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Let Python parse the next batch on one core while Polars cleans this one on the other."""
    remaining = iter(batches)
    with ThreadPoolExecutor(1) as pool:
        upcoming = pool.submit(next, remaining, None)
        while (batch := upcoming.result()) is not None:
            upcoming = pool.submit(next, remaining, None)
            yield batch
