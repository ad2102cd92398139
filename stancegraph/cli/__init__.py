"""The command line: a thin layer over `Study`."""

import sys
from importlib import import_module

from stancegraph.cli.commands import app
from stancegraph.errors import StancegraphError, escape_controls

# Importing a module registers its commands, and `--help` lists them in this order.
for _module in ("pipeline", "loading", "labelling", "grouping", "validating", "presenting", "server"):
    import_module(f"{__name__}.{_module}")
app.registered_commands.sort(key=lambda each: getattr(each.callback, "__name__", "") not in ("demo", "run"))


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="stancegraph")
    except StancegraphError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        cause = f"{error.strerror or error}" + (f" ({error.filename})" if error.filename else "")
        sys.exit(f"Error: {escape_controls(cause)}. Nothing that was stored is lost: mend that and try again.")
