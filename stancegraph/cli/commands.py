"""What every command shares: the study's options, `--json`, and groups of options written once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer import Option

from stancegraph.errors import BadInputError

if TYPE_CHECKING:
    from stancegraph.study import Study

Result = TypeVar("Result")

app = typer.Typer(
    help="Find which side each user takes in an online debate. Start with `stancegraph demo`.",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@dataclasses.dataclass
class Place:
    study: Annotated[Path, Option(metavar="DIR", help="The study's folder.")] = Path("study")
    uri: Annotated[str | None, Option(help="A Neo4j server of your own. Its password is read from NEO4J_PASSWORD.")] = (
        None
    )
    user: Annotated[str, Option(help="The user on that server.")] = "neo4j"
    database: Annotated[str | None, Option(help="The database on that server.")] = None

    def open(self) -> "Study":
        from stancegraph.study import Study

        return Study(self.study, self.uri, self.user, self.database)


@dataclasses.dataclass
class Output:
    json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False


def command(
    show: Callable[[Result], None], place: type[Place] = Place
) -> Callable[[Callable[..., Result]], Callable[..., None]]:
    """Register a function as a command, whose result is printed by `show` or as JSON.

    A parameter named `study` receives the open study. One whose type is a dataclass stands for that
    class's fields, each an option.
    """

    def register(function: Callable[..., Result]) -> Callable[..., None]:
        declared = dict(inspect.signature(function).parameters)
        groups: dict[str, Any] = {
            name: each.annotation for name, each in declared.items() if dataclasses.is_dataclass(each.annotation)
        }
        groups |= {"study": place, "output": Output} if "study" in declared else {"output": Output}
        flat = [each for name, each in declared.items() if name not in groups]
        flat += [each for group in groups.values() for each in inspect.signature(group).parameters.values()]

        @functools.wraps(function)
        def run(**given: Any) -> None:
            from stancegraph.cli.output import print_json

            grouped = {
                name: group(*(given.pop(field.name) for field in dataclasses.fields(group)))
                for name, group in groups.items()
            }
            printer = print_json if grouped.pop("output").json else show
            with ExitStack() as stack:
                if "study" in grouped:
                    grouped["study"] = stack.enter_context(grouped["study"].open())
                result = function(**given, **grouped)
            printer(result)

        keywords = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in flat]
        run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in flat}
        return app.command()(run)

    return register


def pairs(given: list[str] | None, option: str, form: str) -> list[tuple[str, str]]:
    """The two halves of each `KEY=VALUE`."""
    halves = [each.partition("=") for each in given or []]
    for key, equals, value in halves:
        if not (key.strip() and value.strip()):
            raise BadInputError(f'{option} takes {form}, not "{key}{equals}{value}".')
    return [(key.strip(), value.strip()) for key, _, value in halves]


def listed(given: list[str] | None) -> list[str]:
    """The values of an option that may be repeated, or given once with commas."""
    return [value.strip() for each in given or [] for value in each.split(",") if value.strip()]
