"""What a model is given: the settings, and the graph and features that they call for."""

from dataclasses import dataclass, replace

from torch_geometric.data import Data

from stancegraph.cypher.runs import Run
from stancegraph.cypher.users import Users
from stancegraph.features import views
from stancegraph.features.encoding import mean_embeddings
from stancegraph.features.evidence import Evidence
from stancegraph.features.sentiment import ensure_sentiment
from stancegraph.features.transformers import Task, TextModel, choose_device
from stancegraph.features.vectors import unit_length
from stancegraph.gnn.data import user_graph
from stancegraph.labels.training import TrainingLabels
from stancegraph.presets import Model, Preset, check_choice

PAPER_ENCODER = "vinai/bertweet-base"
PAPER_SENTIMENT = "finiteautomata/bertweet-base-sentiment-analysis"
NONE = "none"


@dataclass(frozen=True)
class ModelSettings:
    preset: Preset = "default"
    model: Model = "sage"
    encoder: str | None = None
    """A Hugging Face model or folder whose embeddings describe the users, or "none"."""
    sentiment: str | None = None
    """A Hugging Face model or folder that signs the edges, or "none"."""
    device: str = "auto"
    random_seed: int = 0

    def resolved(self) -> "ModelSettings":
        """Checked, and with the preset's models where none is named."""
        check_choice("preset", self.preset, Preset)
        check_choice("model", self.model, Model)
        choose_device(self.device)
        is_paper = self.preset == "paper"
        return replace(
            self,
            encoder=self.encoder or (PAPER_ENCODER if is_paper else NONE),
            sentiment=self.sentiment or (PAPER_SENTIMENT if is_paper else NONE),
        )

    def text_model(self, task: Task) -> TextModel | None:
        name = self.encoder if task == "embedding" else self.sentiment
        return TextModel(name, task, self.device) if name and name.lower() != NONE else None


@dataclass(frozen=True)
class Inputs:
    data: Data
    evidence: Evidence
    content: views.Content | None
    """For the default model's second opinion. The paper's has none."""
    built_on: list[Run]


def gather(evidence: Evidence, labels: TrainingLabels, settings: ModelSettings) -> Inputs:
    is_paper, seed = settings.preset == "paper", settings.random_seed
    encoder, signer = settings.text_model("embedding"), settings.text_model("sentiment")
    embeddings = None
    if encoder:
        embeddings = unit_length(mean_embeddings(evidence.users, encoder, [] if is_paper else labels.seed_hashtags))
    built_on = [ensure_sentiment(Users(evidence.users.graph), signer)] if signer else []

    if is_paper and embeddings is not None:
        x, content = embeddings, None
    else:
        content = views.Content.of(evidence, labels.seed_hashtags)
        x = views.blended(evidence, content.views + views.account_views(evidence), seed, embeddings)
    data = user_graph(evidence, x, labels.y, labels.sides, evidence.sentiment() if signer else None, seed)
    return Inputs(data, evidence, None if is_paper else content, built_on)
