"""Times as files spell them, to UTC. A time with no zone is taken to be UTC."""

from collections.abc import Iterable, Iterator

import polars as pl

from stancegraph.errors import BadInputError
from stancegraph.loaders.spreadsheet import LINE
from stancegraph.presets import DateOrder

TIME = pl.Datetime("us", "UTC")

_NUMERIC = r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)\b,?"
_COMMON = ("%Y-%m-%dT%H:%M:%S%.f%#z", "%a %b %d %H:%M:%S %z %Y", "%Y-%m-%d %H:%M:%S%.f%#z")
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%B %d %Y", "%d-%b-%y", "%d-%b-%Y", "%a %d %b %Y", "%A %B %d %Y")
_CLOCKS = (" %H:%M:%S%.f", " %H:%M", " %I:%M:%S %p", " %I:%M %p")
_OTHER = (
    *(day + clock + zone for day in _DAYS for clock in _CLOCKS for zone in ("", " %#z")),
    *_DAYS,
    *("%Y%m%d", "%Y%m%d%H%M", "%Y%m%d%H%M%S", "%I:%M %p %b %d %Y", "%I:%M %p %d %b %Y"),
)


def parse_times(texts: pl.Series) -> pl.Series:
    """Null where a text is no time, or is one like 1/2/2024 that `settle_order` has not rewritten."""
    times = _fill(pl.repeat(None, len(texts), dtype=TIME, eager=True), texts, _COMMON)
    if times.null_count() > texts.null_count():
        # Twelve or fourteen digits that start like a year are a date without its separators.
        digits = texts.str.replace(r"^(19|20)\d{10}(\d\d)?$", "").str.extract(r"^(1\d{9}(?:\d{3}){0,3})(\.\d*)?$")
        microseconds = digits.str.pad_end(16, "0").str.head(16)  # from seconds, milli-, micro- or nanoseconds alike
        times = times.fill_null(microseconds.cast(pl.Int64).cast(TIME))
    if times.null_count() > texts.null_count():
        plain = texts.str.replace(r"(\d)T(\d)", "$1 $2").str.replace(r"\s*(UTC|GMT|Z)$", "")
        times = _fill(times, plain.str.replace_all(r"(,|\s|·| at | - )+", " "), _OTHER)
    plausible = times.dt.year().is_between(1970, 2200)
    return pl.select(pl.when(plausible).then(times)).to_series().alias(texts.name)


def _fill(times: pl.Series, texts: pl.Series, layouts: Iterable[str]) -> pl.Series:
    for layout in layouts:
        if times.null_count() == texts.null_count():
            break
        times = times.fill_null(texts.str.to_datetime(layout, time_unit="us", time_zone="UTC", strict=False))
    return times


def settle_order(batches: Iterable[pl.DataFrame], name: str, order: DateOrder | None) -> Iterator[pl.DataFrame]:
    """Rewrite one file's dates like 1/2/2024 as ISO dates. Batches wait until a date shows the order."""
    waiting: list[pl.DataFrame] = []
    doubt = None
    for batch in batches:
        if not waiting and not batch["created_at"].str.contains(_NUMERIC).any():
            yield batch
            continue
        waiting.append(batch)
        if order is None:
            first, second = (_part(number).cast(pl.Int8) for number in (1, 2))
            if batch.select((first > 12).any()).item():
                order = "day-first"
            elif batch.select((second > 12).any()).item():
                order = "month-first"
            elif doubt is None and len(doubtful := batch.filter(first != second)):
                doubt = doubtful.select(LINE, "created_at").row(0)
        if order or doubt is None:
            yield from (held.with_columns(_as_iso(order or "day-first")) for held in waiting)
            waiting.clear()
    if waiting and doubt:
        raise BadInputError(
            f'{name}, line {doubt[0]}: "{doubt[1]}" could be day-first or month-first, and so could every '
            "date in the file. Set --date-order day-first or --date-order month-first."
        )


def _part(number: int) -> pl.Expr:
    return pl.col("created_at").str.extract(_NUMERIC, number)


def _as_iso(order: DateOrder) -> pl.Expr:
    day, month = ("${1}", "${2}") if order == "day-first" else ("${2}", "${1}")
    with_century = pl.col("created_at").str.replace(r"^(\d\d?[/.-]\d\d?[/.-])(\d\d)\b", "${1}20${2}")
    return with_century.str.replace(_NUMERIC, f"${{3}}-{month}-{day}")
