"""Loading and propagation beside the usual Neo4j recipe, one after the other on the same jars.

    python benchmarks/recipe.py            # congress2022
    python benchmarks/recipe.py 3000000    # that many generated tweets

Loading counts the server's start on both sides. Propagation is the paper's algorithm, three times over, since a
server gets faster as it warms.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import corpus, print_table, scratch_study, shared, write_debate
from neo4j import GraphDatabase

from stancegraph.progress import stopwatch

sys.path.append(str(shared("baselines")))
import neo4j_recipe

STEPS = ("load", "propagate, first run", "second run", "third run")


def seconds(work) -> float:
    elapsed = stopwatch()
    work()
    return elapsed()


def ours(folder: Path) -> dict[str, float]:
    with scratch_study() as study:
        load = seconds(lambda: study.load(folder / "tweets.csv.gz"))
        runs = [seconds(lambda: study.propagate(folder / "seeds.csv", preset="paper")) for _ in STEPS[1:]]
    return dict(zip(STEPS, [load, *runs], strict=True))


def recipe(folder: Path) -> dict[str, float]:
    with scratch_study() as host:
        start = seconds(host.start)
        server = host.status()
        with GraphDatabase.driver(
            server.uri, auth=(server.user, server.password), notifications_min_severity="OFF"
        ) as driver:
            load, runs = start + seconds(lambda: neo4j_recipe.load(driver, folder)), []
            for _ in STEPS[1:]:
                host.query("MATCH (h:Hashtag) REMOVE h.side")
                runs.append(seconds(lambda: neo4j_recipe.propagate(driver, folder)))
        host.stop()
    return dict(zip(STEPS, [load, *runs], strict=True))


def main(folder: Path) -> None:
    mine, theirs = ours(folder), recipe(folder)
    print_table(
        [
            {"step": step, "stancegraph": f"{mine[step]:.1f} s", "recipe": f"{theirs[step]:.1f} s"}
            | {"times as fast": f"{theirs[step] / mine[step]:.1f}"}
            for step in STEPS
        ]
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(write_debate(Path(scratch), int(sys.argv[1])) if sys.argv[1:] else corpus("congress2022"))
