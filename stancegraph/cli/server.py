"""Commands for the database itself."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stancegraph.cli.commands import command, pairs
from stancegraph.cli.output import print_frame
from stancegraph.text import counted

if TYPE_CHECKING:
    import pandas as pd

    from stancegraph.database.connection import Status
    from stancegraph.loaders.backup import BackedUp, Restored
    from stancegraph.study import Study


def show_status(status: "Status") -> None:
    if not status.running:
        print("The study's server is stopped.")
        return
    print(f"Browser   {status.browser_url}\nBolt      {status.uri}\nUser      {status.user}")
    if status.password:
        print(f"Password  {status.password}")


@command(print_frame)
def query(
    study: "Study",
    cypher: Annotated[str, Argument(metavar="CYPHER")],
    param: Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="A parameter, as JSON or plain text.")] = None,
) -> "pd.DataFrame":
    """Run Cypher and print the rows."""
    return study.query(cypher, **{name: _value(text) for name, text in pairs(param, "--param", "NAME=VALUE")})


@command(show_status)
def start(study: "Study") -> "Status":
    """Keep the study's server up between commands."""
    return study.start()


@command(show_status)
def stop(study: "Study") -> "Status":
    """Stop the study's server, once no other command is using it."""
    return study.stop()


@command(show_status)
def status(study: "Study") -> "Status":
    """Say whether the server is up, and how to reach it."""
    return study.status()


def _show_backup(done: "BackedUp") -> None:
    print(f"{counted(done.posts, 'post')} are in {done.dump}. Keep {done.secrets.name} with it, and to yourself.")


@command(_show_backup)
def backup(study: "Study", file: Annotated[Path, Argument(metavar="FILE", help="As in guns.dump.")]) -> "BackedUp":
    """Write the graph and its results as a Neo4j dump."""
    return study.backup(file)


def _show_restored(done: "Restored") -> None:
    print(f"The study has its {counted(done.posts, 'post')} again.")


@command(_show_restored)
def restore(study: "Study", file: Annotated[Path, Argument(metavar="FILE", help="From `backup`.")]) -> "Restored":
    """Fill a new study from a backup."""
    return study.restore(file)


def _value(text: str) -> Any:
    with suppress(ValueError):
        return json.loads(text)
    return text
