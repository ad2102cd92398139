"""The small tables that people write: seeds, users' labels, rules and lists of accounts."""

from collections.abc import Mapping, Sequence

import polars as pl

from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.loaders.formats.base import TableFormat
from stancegraph.loaders.ids import is_rounded, without_decimals
from stancegraph.loaders.sources import PathLike, one_source
from stancegraph.loaders.spreadsheet import LINE, NoHeaderError, read_small_table
from stancegraph.progress import log
from stancegraph.text import NEUTRAL, counted, normalise_side

STANCE = {"stance": "stance side label gold_stance"}
USER = {"user_id": "user_id author_id id", "screen_name": "screen_name handle username user account"}
_BLANKS = ["NA", "N/A", "NaN", "nan", "NULL"]  # as R, pandas and SQL write them


def read_columns(path: PathLike, columns: Mapping[str, str], needs: Sequence[Sequence[str]]) -> pl.DataFrame:
    """`columns` gives the names that each may go by. Of each group in `needs`, the file must have one."""
    layout = TableFormat("", "", columns)

    def is_header(header: Sequence[str]) -> bool:
        return all(layout.match(header).keys() & set(group) for group in needs)

    try:
        table = read_small_table(one_source(path), is_header)
    except NoHeaderError as error:
        wanted = " and ".join(" or ".join(f'"{name}"' for name in group) for group in needs)
        found = f"Its first row is: {', '.join(error.first_row)}" if error.first_row else "It is empty"
        raise BadInputError(f"{path} needs a header row with {wanted}. {found}.") from None
    if table.is_empty():
        raise BadInputError(f"{path} has a header but no rows.")
    present = {field: pl.nth(table.get_column_index(name)) for field, name in layout.match(table.columns).items()}
    table = table.select(LINE, **dict.fromkeys(columns, pl.lit(None, pl.String)) | present)
    table = table.with_columns(pl.exclude(LINE).str.strip_prefix("'"))  # what keeps a cell from being a formula
    return table.with_columns(pl.col("^stance$").replace(_BLANKS, None))


def read_users(path: PathLike, more: Mapping[str, str] = STANCE) -> pl.DataFrame:
    """A file that names users by `user_id` or `screen_name`, with the `more` columns."""
    table = read_columns(path, {**USER, **more}, [list(USER), *([name] for name in more)])
    table = table.with_columns(without_decimals(pl.col("user_id")))
    table = table.with_columns(rounded=is_rounded(pl.col("user_id")).fill_null(False))
    if len(damaged := table.filter("rounded", pl.col("screen_name").is_null())):
        raise BadInputError(
            f"{path}, line {damaged[LINE][0]}: the id {damaged['user_id'][0]} was rounded by a spreadsheet. "
            "Import that column as text, or name users in a screen_name column."
        )
    return table.drop("rounded")


def read_accounts(path: PathLike) -> pl.DataFrame:
    """`read_users` with no labels. One id or handle a line needs no header."""
    with one_source(path).open() as content:
        lines = content.read().decode("utf-8-sig", errors="replace").splitlines()
    names = pl.DataFrame({"screen_name": lines}, {"screen_name": pl.String}).with_row_index(LINE, 1)
    names = names.with_columns(pl.col("screen_name").str.strip_chars()).filter(pl.col("screen_name") != "")
    is_plain = names["screen_name"].str.contains(r"^@?[\w.:-]+$").all()
    if len(names) and is_plain and not TableFormat("", "", USER).match(names["screen_name"].head(1).to_list()):
        return names.with_columns(user_id=pl.lit(None, pl.String))
    return read_users(path, {})


def locate(table: pl.DataFrame, users: Users, path: PathLike) -> pl.DataFrame:
    """Add each user's `row`. Those who are not in the graph are named, and left out."""
    handles = table["screen_name"]
    table = table.with_columns(users.find(table["user_id"].fill_null(handles), handles))
    absent = table.filter(pl.col("row").is_null()).select(LINE, pl.coalesce("screen_name", "user_id"))
    examples = ", ".join(f"{name} (line {line})" for line, name in absent.head(5).rows())
    if len(absent) == len(table):
        raise BadInputError(f"no user of {path} is in this study: {examples}. Check the file and --study.")
    if len(absent):
        log.warning("%s names %s not in this study: %s", path, counted(len(absent), "user"), examples)
    return table.drop_nulls("row")


def one_label_each(table: pl.DataFrame, path: PathLike) -> pl.DataFrame:
    """Drop repeated rows, and refuse a user who has two different labels."""
    table = table.unique(["row", "stance"], keep="first", maintain_order=True)
    if len(twice := table.filter(pl.col("row").is_duplicated()).sort("row", LINE).head(2)):
        name = twice["screen_name"][0] or twice["user_id"][0]
        (first, one), (second, other) = twice.select(LINE, "stance").rows()
        raise BadInputError(f'{path}: {name} is "{one}" on line {first} and "{other}" on line {second}. Keep one.')
    return table


def described(path: PathLike | None) -> dict[str, str] | None:
    """A file as a run records it."""
    return {"name": str(path), "sha256": one_source(path).sha256} if path else None


def is_neutral() -> pl.Expr:
    """Whether a row's `stance` says that its user takes no side, however that is typed."""
    return pl.col("stance").map_elements(normalise_side, pl.String) == NEUTRAL
