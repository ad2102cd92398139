"""The choices of a training. By default this imports no library, and a slip is found before a long load."""

import re
from dataclasses import asdict, dataclass, replace
from importlib.util import find_spec
from typing import Any

from stancegraph.errors import BadInputError, missing_extra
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
    random_seed: int = 0
    device: str = "auto"
    ray: str | None = None
    """The address of a Ray cluster for the two text models."""

    def resolved(self) -> "ModelSettings":
        """Checked, and with the preset's models where none is named."""
        check_choice("preset", self.preset, Preset)
        check_choice("model", self.model, Model)
        is_paper = self.preset == "paper"
        encoder = self.encoder or (PAPER_ENCODER if is_paper else NONE)
        sentiment = self.sentiment or (PAPER_SENTIMENT if is_paper else NONE)
        if self.ray and encoder.lower() == sentiment.lower() == NONE:
            raise BadInputError("--ray spreads the work of --encoder and --sentiment. Name one, or leave --ray out.")
        if self.ray and not re.fullmatch(r"auto|[^/]+:\d{1,5}", self.ray):
            raise BadInputError(f'--ray cannot be "{self.ray}". Give auto, or the HOST:PORT of the head node.')
        if self.ray and not find_spec("ray"):
            raise missing_extra("ray")
        return replace(self, encoder=encoder, sentiment=sentiment)

    def check_machines(self) -> None:
        """Fail now if the device or the Ray cluster is not to be had."""
        if self.device != "auto":
            from stancegraph.features.transformers import choose_device

            choose_device(self.device)
        if self.ray:
            from stancegraph.features.ray_cluster import connected

            with connected(self.ray):
                pass

    def recorded(self) -> dict[str, Any]:
        """What it takes to repeat the training on any machine."""
        return {name: value for name, value in asdict(self).items() if name not in ("device", "ray")}
