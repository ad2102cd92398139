"""Time and memory of the main job through the command line, and of what follows it with the server up.

python benchmarks/scale.py congress2022 1440000 14400000    # corpora, or numbers of generated tweets
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import Measured, corpus, measured, print_table, write_debate

from stancegraph import Study
from stancegraph.demo.debate import Debate


def timings(size: str, scratch: Path) -> dict[str, object]:
    data, study = write_debate(scratch, int(size)) if size.isdigit() else corpus(size), scratch / "study"

    def command(*arguments: object) -> Measured:
        return measured(sys.executable, "-m", "stancegraph", *arguments, "--study", study, "--json")

    run = command("run", data / "tweets.csv.gz", "--seeds", data / "seeds.csv")
    steps = json.loads(run.output)
    row = {
        "posts": f"{steps['load']['posts']:,}",
        "authors": f"{steps['load']['authors']:,}",
        "`run`": f"{run.seconds:.0f} s",
        **{f"of that, {step}": f"{steps[step]['seconds']:.0f} s" for step in ("load", "propagate", "train")},
        "memory": f"{run.gigabytes:.1f} GB",
        "disk": f"{sum(file.stat().st_size for file in study.rglob('*') if file.is_file()) / 1e9:.1f} GB",
    }
    print(row, file=sys.stderr, flush=True)
    Debate(10_000, seed=1).posts.drop("tweet_id").write_parquet(scratch / "more.parquet")
    with Study(study) as held:
        row["macro-F1"] = f"{held.evaluate(data / 'gold.csv').macro_f1:.3f}"
        return row | {"adding 10,000 posts": f"{command('load', scratch / 'more.parquet').seconds:.0f} s"}


if __name__ == "__main__":
    columns = {}
    for size in sys.argv[1:] or ["congress2022"]:
        with TemporaryDirectory() as folder:
            columns[size] = timings(size, Path(folder))
    print_table([{"": name, **{size: row[name] for size, row in columns.items()}} for name in columns[size]])
