"""Every command's time, through the command line and through the library, on generated debates.

    python benchmarks/commands.py                  # 10,000, 100,000 and 1,000,000 posts
    python benchmarks/commands.py 50000

`load`, `backup` and `restore` start and stop the server, and the rest find it up. In the library, torch is imported
beforehand. scale.py times `run` and `demo`. `zeroshot` costs what its model costs, whatever the study's size.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import measured, print_table, write_debate

from stancegraph import Study, inspect
from stancegraph.progress import stopwatch

Step = tuple[list[object], Callable[[], object]]
"""A command's arguments, and the same in Python."""


def steps(data: Path, study: Study, restored: Study) -> Iterator[Step]:
    tweets, seeds, gold = (data / name for name in ("tweets.csv.gz", "seeds.csv", "gold.csv"))
    dump, count = study.path.with_suffix(".dump"), "MATCH (u:User) RETURN count(u)"
    yield ["inspect", tweets], lambda: inspect(tweets)
    yield ["load", tweets], lambda: study.load(tweets)
    study.close()
    yield ["start"], study.start
    yield ["status"], study.status
    yield ["query", count], lambda: study.query(count)
    yield ["missing"], study.missing
    yield ["propagate", "--seeds", seeds], lambda: study.propagate(seeds)
    yield ["hashtags"], study.hashtags
    yield ["train"], study.train
    yield ["explain", "9000100"], lambda: study.explain("9000100")
    yield ["evaluate", "--gold", gold], lambda: study.evaluate(gold)
    yield ["sample"], study.sample
    yield ["cluster"], study.cluster
    yield ["clusters"], study.clusters
    yield ["polarization"], study.polarization
    yield ["report"], study.report
    yield ["export"], study.export
    yield ["browse", "--no-open"], study.browse
    yield ["erase", "9000100"], lambda: study.erase("9000100")
    yield ["stop"], study.stop
    yield ["backup", dump], lambda: study.backup(dump)
    yield ["restore", dump], lambda: restored.restore(dump)


def timings(data: Path, by_command_line: bool) -> dict[str, float]:
    seconds = {}
    with TemporaryDirectory() as scratch, Study(Path(scratch, "a")) as study, Study(Path(scratch, "b")) as restored:
        for (name, *arguments), call in steps(data, study, restored):
            place = [] if name == "inspect" else ["--study", (restored if name == "restore" else study).path]
            elapsed = stopwatch()
            if by_command_line:
                measured(sys.executable, "-m", "stancegraph", name, *arguments, *place)
            else:
                call()
            seconds[name] = elapsed()
    print(seconds, file=sys.stderr, flush=True)
    return seconds


def main(sizes: list[int]) -> None:
    import stancegraph.model.train  # noqa: F401

    columns = {}
    for size in sizes:
        with TemporaryDirectory() as folder:
            data = write_debate(Path(folder), size)
            columns[f"{size:,}"] = timings(data, by_command_line=True), timings(data, by_command_line=False)
    names = next(iter(columns.values()))[0]
    print_table(
        [
            {"seconds: command line, library": f"`{name}`"}
            | {size: f"{shell[name]:.1f}, {library[name]:.1f}" for size, (shell, library) in columns.items()}
            for name in names
        ]
    )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [10_000, 100_000, 1_000_000])
