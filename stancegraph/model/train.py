"""The `train` step: labels and graph out of Neo4j, a model, and its predictions back in."""

from dataclasses import replace

import numpy as np
import polars as pl
from torch_geometric.data import Data

from stancegraph.cypher.graph import Graph
from stancegraph.cypher.runs import Run, Runs, recording
from stancegraph.cypher.users import Users
from stancegraph.errors import BadInputError
from stancegraph.features.evidence import Evidence
from stancegraph.labels import files
from stancegraph.labels.training import LabelSources, TrainingLabels, check_enough, combine, stored_labels
from stancegraph.loaders.sources import PathLike
from stancegraph.model.diagnostics import diagnose
from stancegraph.model.inputs import Inputs, gather
from stancegraph.model.prediction import Prediction, predict
from stancegraph.model.results import Trained
from stancegraph.model.settings import ModelSettings
from stancegraph.presets import COMPONENTS, DECIDED_ABOVE
from stancegraph.progress import log, stopwatch

KEPT_TERMS = 30_000


def train(graph: Graph, settings: ModelSettings, sources: LabelSources, exclude: PathLike | None) -> Trained:
    """`settings` are resolved."""
    elapsed, runs = stopwatch(), Runs(graph)
    settings.check_machines()
    load = runs.require("load")
    everyone = Users(graph)
    included = np.ones(len(everyone), bool)
    if exclude:
        included[files.locate(files.read_accounts(exclude), everyone, exclude)["row"]] = False
    evidence = Evidence(everyone.where(pl.Series(included)))
    labels = combine(evidence, runs, sources)
    check_enough(labels)
    inputs = gather(evidence, labels, settings)
    prediction = predict(inputs, labels.y, settings).certain_of(labels.given, labels.y)
    shares, diagnostics = None, None
    if prediction.ensemble and inputs.content:
        shares, diagnostics = diagnose(prediction.ensemble, prediction.probabilities, labels, evidence, inputs.content)
        for warning in diagnostics.warnings(names=True):
            log.warning("%s", warning[0].lower() + warning[1:])

    results = _results(prediction, labels, DECIDED_ABOVE[settings.preset])
    recorded = settings.recorded() | sources.described()
    recorded |= {"exclude": files.described(exclude), "hidden": list(labels.seeds)}
    with recording(graph, "train", recorded, [load, *labels.built_on, *inputs.built_on]) as run:
        in_place = pl.Series(np.cumsum(included) - 1).scatter(np.flatnonzero(~included), None)
        everyone.write(results[in_place].with_columns(excluded=pl.when(in_place.is_null()).then(True)))
        _keep_terms(graph, run, inputs, prediction)
        stances = results["stance"].filter(evidence.authors)
        run.result = trained = Trained(
            shares=shares,
            sides=labels.sides,
            labelled={side: int(np.sum(labels.y == index)) for index, side in enumerate(labels.sides)},
            stances={side: int((stances == side).sum()) for side in labels.sides},
            undecided=stances.null_count(),
            excluded=int(np.sum(~included)),
            diagnostics=diagnostics,
            seconds=elapsed(),
        )
    return trained


def to_pyg(graph: Graph, settings: ModelSettings, query: str | None, parameters: dict[str, object]) -> Data:
    runs = Runs(graph)
    runs.require("load")
    users = Users(graph)
    if query:
        users = users.where(pl.col("id").is_in(_users_in(graph, query, parameters)))
        if not len(users):
            raise BadInputError("the query returned no user. Return User nodes, or their ids, in any column.")
    evidence = Evidence(users)
    if scored := runs.current("sentiment"):
        settings = replace(settings, sentiment=scored.settings["model"])
    return gather(evidence, stored_labels(evidence, runs), settings.resolved()).data


def _users_in(graph: Graph, query: str, parameters: dict[str, object]) -> list[str]:
    """The ids of the User nodes that a query returns, alone or in lists, paths and relationships."""
    ids, values = [], [value for record in graph.gateway.run_unmanaged(query, parameters) for value in record]
    while values:
        value = values.pop()
        if isinstance(value, str):
            ids.append(value)
        elif "User" in getattr(value, "labels", ()):
            ids.append(value["id"])
        else:
            values += value if isinstance(value, list) else getattr(value, "nodes", ())
    return ids


def _results(prediction: Prediction, labels: TrainingLabels, decided_above: float) -> pl.DataFrame:
    leaning, confidence = prediction.leaning, prediction.confidence.astype(np.float64).round(4)
    results = pl.DataFrame(
        {
            "stance": labels.names(np.where(confidence > decided_above, leaning, -1)),
            "leaning": labels.names(leaning),
            "confidence": pl.Series(confidence, nan_to_null=True),
            "training_stance": labels.names(labels.y),
            "training_source": labels.source,
        }
    )
    if not (model := prediction.ensemble):
        return results.with_columns(support=None, ring=None, outsider=None)
    logits = model.support()
    support = pl.Series(prediction.margins([logits[name] for name in COMPONENTS])).cast(pl.List(pl.Float64))
    return results.with_columns(
        support=pl.when(pl.col("leaning").is_not_null()).then(support),
        ring=pl.Series(model.rings + 1).replace(0, None),
        outsider=pl.when(pl.Series(model.outsiders)).then(True),
    )


def _keep_terms(graph: Graph, run: Run, inputs: Inputs, prediction: Prediction) -> None:
    """The content model's strongest terms, which `explain` shows."""
    terms, weights = [], []
    if inputs.content and prediction.ensemble and (learnt := prediction.ensemble.term_weights) is not None:
        strongest = np.argsort(-np.ptp(learnt, axis=1), kind="stable")[:KEPT_TERMS]
        terms, weights = inputs.content.terms[strongest].to_list(), learnt[strongest].ravel().tolist()
    graph.run("results/write_terms", id=run.id, terms=terms, weights=weights)
