"""What someone else needs to repeat a study. It holds no text, no profile and nobody's label."""

import json
import shlex
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any

import polars as pl

from stancegraph.cypher.runs import Run, Runs
from stancegraph.loaders.ids import MADE_UP
from stancegraph.loaders.spreadsheet import defused

_STEPS = ("propagate", "cluster", "name clusters", "train", "polarization")
_NOT_OPTIONS = ("inputs", "fingerprint", "seeds", "sides", "hidden")
_OPTIONS = {"columns": "column", "languages": "language", "blocked": "block"}


def write_replication(runs: Runs, post_ids: pl.LazyFrame | None, scratch: Path, path: Path) -> None:
    steps = [run for run in runs.all if (run.step == "load" and run.complete) or (run.step in _STEPS and run.current)]
    recorded = [
        {"step": run.step, "settings": _without_folders(run.settings), "versions": run.versions} for run in steps
    ]
    script = ["#!/bin/sh", "# Run this beside the input files, whose hashes are in settings.json.", "set -e"]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("settings.json", json.dumps(recorded, indent=2))
        package.writestr("repeat.sh", "\n".join([*script, *map(command_for, steps), "stancegraph report\n"]))
        if propagated := runs.current("propagate"):
            seeds = pl.DataFrame(list(propagated.settings["seeds"].items()), ["hashtag", "stance"], orient="row")
            package.writestr("seeds.csv", seeds.with_columns(defused()).write_csv())
        if post_ids is not None:
            made_up = pl.any_horizontal(pl.col("tweet_id").str.starts_with(prefix) for prefix in MADE_UP)
            post_ids.filter(~made_up).sink_csv(scratch / "post_ids.txt", include_header=False)
            package.write(scratch / "post_ids.txt", "post_ids.txt")


def command_for(run: Run) -> str:
    settings = _without_folders(run.settings)
    words = ["stancegraph", run.step, *(f"./{file['name']}" for file in settings.get("inputs", []))]
    if run.step == "name clusters":
        return shlex.join(["stancegraph", "cluster", *(f"--name={n}={side}" for n, side in settings["names"].items())])
    if run.step == "propagate":
        words += ["--seeds", "seeds.csv"]
    for name, value in settings.items():
        if name not in _NOT_OPTIONS and (name, run.step) != ("labels", "polarization"):
            words += [f"--{_OPTIONS.get(name, name).replace('_', '-')}={each}" for each in _values(value)]
    return shlex.join(words)


def _values(setting: Any) -> Iterator[object]:
    if isinstance(setting, dict):
        yield from [setting["name"]] if "sha256" in setting else (f"{key}={value}" for key, value in setting.items())
    elif isinstance(setting, list):
        yield from setting
    elif setting is not None:
        yield setting


def _without_folders(setting: Any) -> Any:
    """Files by name alone: their folders would show the researcher's own machine."""
    if isinstance(setting, dict):
        inner = {key: _without_folders(value) for key, value in setting.items()}
        return inner | {"name": PurePath(setting["name"]).name} if "sha256" in setting else inner
    return [_without_folders(each) for each in setting] if isinstance(setting, list) else setting
