"""pandas and Polars DataFrames as input."""

from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from stancegraph.errors import BadInputError

RECORDS_AT_ONCE = 10_000


def holds_objects(frame: Any) -> bool:
    """Whether its rows are JSON documents with the author nested inside, as `pandas.read_json` leaves them."""
    nested = [name for name in ("user", "author", "data") if name in getattr(frame, "columns", ())]
    return any(isinstance(cell, dict) for name in nested for cell in frame[name].head(100))


def records(frame: Any) -> Iterator[tuple[int, Any]]:
    for start in range(0, len(frame), RECORDS_AT_ONCE):
        if isinstance(frame, pl.DataFrame):
            text = frame.slice(start, RECORDS_AT_ONCE).write_json()
        else:
            text = frame.iloc[start : start + RECORDS_AT_ONCE].to_json(orient="records", date_format="iso")
        for number, row in enumerate(msgspec.json.decode(text), start + 1):
            yield number, {key: value for key, value in row.items() if value is not None}


def as_polars(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.DataFrame):
        return frame
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise BadInputError(f"cannot load a {type(frame).__name__}. Pass paths or DataFrames.")
    frame = frame.reset_index(drop=frame.index.name is None or frame.index.name in frame.columns)
    frame = frame.loc[:, ~frame.columns.duplicated()].rename(columns=str)
    return pl.DataFrame(frame.astype({name: "string" for name, kind in frame.dtypes.items() if kind.kind in "Oc"}))
