"""Run records: what each step was given, what it found, and whether its result still counts."""

import json
import platform
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from stancegraph.cypher.graph import Graph
from stancegraph.database.revisions import recorded_revisions
from stancegraph.errors import MissingStepError

LABELLING_STEPS = ("load", "propagate", "cluster", "name clusters", "train")
RECORDED_PACKAGES = ("stancegraph", "polars", "scikit-learn", "torch", "torch-geometric", "transformers", "umap-learn")


@dataclass
class Run:
    id: str
    step: str
    settings: dict[str, Any]
    figures: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    complete: bool = False
    current: bool = False
    result: Any = None
    """While recording, the step's summary. It is stored as the `figures`."""


class Runs:
    """A snapshot of the study's runs, oldest first."""

    def __init__(self, graph: Graph) -> None:
        self.all = [
            Run(**row | {key: json.loads(row[key] or "{}") for key in ("settings", "figures", "versions")})
            for row in graph.run("study/runs")
        ]

    def current(self, step: str) -> Run | None:
        """The step's result, if it is complete and what it built on is unchanged."""
        return next((run for run in self.all if run.step == step and run.current), None)

    def require(self, step: str) -> Run:
        if run := self.current(step):
            return run
        earlier = [run for run in self.all if run.step == step]
        if not earlier:
            raise MissingStepError(f"this study has had no `{step}` yet. Run `stancegraph {step}` first.")
        state = "is outdated, as what it built on has changed" if earlier[-1].complete else "did not finish"
        raise MissingStepError(f"the last `{step}` {state}. Run `stancegraph {step}` again.")


@contextmanager
def recording(graph: Graph, step: str, settings: Mapping[str, Any], built_on: Iterable[Run] = ()) -> Iterator[Run]:
    """Enter before a step's first write. The step's last result, and all built on it, stop counting.

    The new one counts once the block ends without an error, so no result is ever half of two runs.
    """
    run = Run(str(uuid.uuid4()), step, dict(settings), versions=_versions(graph, settings))
    if step in LABELLING_STEPS:
        exported = [file for folder in graph.folder.export_folders for file in folder.glob("*")]
        for file in (*graph.folder.results, *exported):
            graph.folder.own_files.set_aside(file)
        graph.run_in_batches("report/uncolour")
    graph.run(
        "study/begin_run",
        id=run.id,
        step=step,
        settings=json.dumps(run.settings, default=str),
        versions=json.dumps(run.versions),
        built_on=[basis.id for basis in built_on],
    )
    yield run
    graph.run(
        "study/complete_run", id=run.id, figures=json.dumps(asdict(run.result) if run.result else {}, default=str)
    )


def _versions(graph: Graph, settings: Mapping[str, Any]) -> dict[str, str]:
    """Of Python, Neo4j and the libraries, and the commit of each Hugging Face model that the settings name."""
    versions = {"python": platform.python_version(), "neo4j": graph.run("study/version")[0]["version"]}
    for package in RECORDED_PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions | {name: commit for name, commit in recorded_revisions().items() if name in settings.values()}
