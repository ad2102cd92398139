"""Time, memory and disk of the main job through the command line, and of what follows it with the server up.

    python benchmarks/scale.py demo congress2022 1440000 14400000    # corpora, or numbers of generated posts
    python benchmarks/scale.py 46000000/4800000 --run-only           # posts/authors

Set TMPDIR to choose the disk.
"""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import Measured, corpus, measured, print_table, write_debate

from stancegraph import Study
from stancegraph.database.files import size_of
from stancegraph.demo.debate import Debate


def figures(size: str, scratch: Path, run_only: bool) -> Iterator[tuple[str, str]]:
    study = scratch / "study"

    def command(*arguments: object) -> Measured:
        return measured(sys.executable, "-m", "stancegraph", *arguments, "--study", study, "--json")

    data = study if size == "demo" else _generated(size, scratch) if size[0].isdigit() else corpus(size)
    run = command("demo") if size == "demo" else command("run", data / "tweets.csv.gz", "--seeds", data / "seeds.csv")
    steps = json.loads(run.output)
    yield from ((name, f"{steps['load'][name]:,}") for name in ("posts", "authors"))
    yield "`run`", f"{run.seconds:.0f} s"
    yield from ((f"of that, {step}", f"{steps[step]['seconds']:.0f} s") for step in ("load", "propagate", "train"))
    yield "µs a post", f"{1e6 * run.seconds / steps['load']['posts']:.0f}"
    yield "memory", f"{run.gigabytes:.1f} GB"
    yield "disk at the peak, and after", f"{run.disk_gigabytes:.1f}, {size_of(study) / 1e9:.1f} GB"
    with Study(study) as held:
        held.query("RETURN 1")
        yield "macro-F1", f"{json.loads(command('evaluate', '--gold', data / 'gold.csv').output)['macro_f1']:.3f}"
        if run_only or size == "demo":
            return
        Debate(10_000, seed=1).posts.drop("tweet_id").write_parquet(more := scratch / "more.parquet")
        later = {f"`{name}`": [name] for name in ("cluster", "polarization", "report", "export")}
        for name, arguments in (later | {"adding 10,000 posts": ["load", more]}).items():
            done = command(*arguments)
            yield name, f"{done.seconds:.0f} s, {done.gigabytes:.1f} GB"


def _generated(size: str, folder: Path) -> Path:
    """In another process, which takes its memory with it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(write_debate, folder, *map(int, size.split("/"))).result()


if __name__ == "__main__":
    rows: dict[str, dict[str, str]] = {}
    for size in [each for each in sys.argv[1:] if each != "--run-only"] or ["congress2022"]:
        with TemporaryDirectory() as folder:
            for name, figure in figures(size, Path(folder), "--run-only" in sys.argv):
                print(f"{size}: {name}: {figure}", file=sys.stderr, flush=True)
                rows.setdefault(name, {"": name})[size] = figure
    print_table(list(rows.values()))
