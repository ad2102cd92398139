"""What a model is given: the graph and the features that its settings call for."""

from dataclasses import dataclass

from torch_geometric.data import Data

from stancegraph.cypher.runs import Run
from stancegraph.cypher.users import Users
from stancegraph.features import views
from stancegraph.features.encoding import mean_embeddings
from stancegraph.features.evidence import Evidence
from stancegraph.features.sentiment import ensure_sentiment
from stancegraph.features.transformers import Task, TextModel
from stancegraph.features.vectors import BoolArray, unit_length
from stancegraph.gnn.data import user_graph
from stancegraph.labels.training import TrainingLabels
from stancegraph.model.settings import NONE, ModelSettings


@dataclass(frozen=True)
class Inputs:
    data: Data
    evidence: Evidence
    content: views.Content | None
    """For the default model's other components. The paper's has none."""
    indirect: BoolArray
    """Whose label came through a hashtag that joined a side, and so from other users' labels."""
    built_on: list[Run]


def gather(evidence: Evidence, labels: TrainingLabels, settings: ModelSettings) -> Inputs:
    is_paper, seed, hidden = settings.preset == "paper", settings.random_seed, list(labels.seeds)
    encoder, signer = _text_model(settings, "embedding"), _text_model(settings, "sentiment")
    embeddings = None
    if encoder:
        embeddings = unit_length(mean_embeddings(evidence.users, encoder, [] if is_paper else hidden))
    built_on = [ensure_sentiment(Users(evidence.users.graph), signer)] if signer else []

    if is_paper and embeddings is not None:
        x, content = embeddings, None
    else:
        content = views.Content.of(evidence, hidden)
        x = views.blended(evidence, content, seed, embeddings)
    data = user_graph(evidence, x, labels.y, labels.sides, evidence.sentiment() if signer else None, seed)
    return Inputs(data, evidence, None if is_paper else content, labels.indirect(evidence), built_on)


def _text_model(settings: ModelSettings, task: Task) -> TextModel | None:
    name = settings.encoder if task == "embedding" else settings.sentiment
    return TextModel(name, task, settings.device, settings.ray) if name and name.lower() != NONE else None
