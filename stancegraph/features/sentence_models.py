"""Models that sentence-transformers saved, which bring their own pooling, projections and prompts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch

PROMPT_NAMES = ("classification", "document", "passage")
"""A model's prompts that suit a post, best first. One for queries does not."""


def is_sentence_model(folder: Path) -> bool:
    return (folder / "modules.json").exists()


def load_sentence_model(folder: Path, device: torch.device, precision: torch.dtype) -> Any:
    """A `SentenceTransformer` whose `encode` adds the right prompt. Neither remote code nor pickles are ever run."""
    from sentence_transformers import SentenceTransformer

    for pickle in folder.glob("[0-9]_*/pytorch_model.bin"):
        if not pickle.with_name("model.safetensors").exists():
            raise FileNotFoundError(f"{pickle.parent.name} has no safetensors weights.")
    model = SentenceTransformer(
        str(folder),
        device=str(device),
        trust_remote_code=False,
        local_files_only=True,
        model_kwargs={"dtype": precision, "use_safetensors": True},
    )
    model.default_prompt_name = model.default_prompt_name or choose_prompt(model.prompts)
    return model


def choose_prompt(prompts: Mapping[str, str]) -> str | None:
    """The name of the prompt for posts, for a model that names no default."""
    return next((name for wanted in PROMPT_NAMES for name in prompts if name.lower() == wanted and prompts[name]), None)
