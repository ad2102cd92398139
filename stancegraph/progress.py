"""Messages and progress bars, on standard error.

Messages go through the `stancegraph` logger, so `logging.getLogger("stancegraph").setLevel(...)`
quiets a script, bars included.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from stancegraph.errors import escape_controls

T = TypeVar("T")

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class _ConsoleHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            console.print(f"Warning: {record.getMessage()}", style="yellow")
        else:
            console.print(record.getMessage())


def _escape_record(record: logging.LogRecord) -> bool:
    """Messages quote headers, labels and file names. As a filter, this also serves a program's own handlers."""
    record.msg, record.args = escape_controls(record.getMessage()), None
    return True


log = logging.getLogger("stancegraph")
log.addFilter(_escape_record)
log.addHandler(_ConsoleHandler())
log.propagate = False
if log.level == logging.NOTSET:
    log.setLevel(logging.INFO)


@contextmanager
def working(description: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs, and yield the function that advances it.

    A log file or a pipe gets the description alone.
    """
    if not (console.is_terminal and log.isEnabledFor(logging.INFO)):
        log.info("%s...", description)
        yield lambda _: None
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    with Progress(*columns, TimeElapsedColumn(), console=console, transient=True) as bar:
        task = bar.add_task(escape_controls(description), total=total)
        yield lambda amount: bar.advance(task, amount)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, with a bar that advances by one for each."""
    with working(description, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance(1)


def stopwatch() -> Callable[[], float]:
    """A function that gives the seconds since this call."""
    start = time.perf_counter()
    return lambda: round(time.perf_counter() - start, 2)
