"""What the benchmarks share: the real corpora, scratch studies, and Markdown tables."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from stancegraph import Study

SHARED = Path(__file__).resolve().parents[2] / "shared"
SEEDED = ("congress2018", "congress2022", "dutch_mps", "catalonia_es", "conover2010", "trump")

logging.getLogger("stancegraph").setLevel(logging.ERROR)


def shared(*parts: str) -> Path:
    """A path in the folder of real data. Without that folder, the benchmark is skipped."""
    if not SHARED.is_dir():
        print(f"Skipped: this benchmark needs the real data in {SHARED}.", file=sys.stderr)
        sys.exit(0)
    return SHARED.joinpath(*parts)


def corpus(name: str) -> Path:
    """The folder with tweets.csv.gz, seeds.csv and gold.csv."""
    return shared("corpora", name)


@contextmanager
def scratch_study() -> Iterator[Study]:
    with TemporaryDirectory() as folder, Study(folder) as study:
        yield study


@contextmanager
def loaded(name: str) -> Iterator[Study]:
    with scratch_study() as study:
        study.load(corpus(name) / "tweets.csv.gz")
        yield study


def print_table(rows: Sequence[Mapping[str, object]]) -> None:
    names = list(dict.fromkeys(name for row in rows for name in row))
    for cells in (names, ["---"] * len(names), *([row.get(name, "") for name in names] for row in rows)):
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)
