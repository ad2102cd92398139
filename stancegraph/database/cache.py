"""The folder of downloads that all studies share. It can be deleted while no server runs."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    folder = Path(os.environ.get("STANCEGRAPH_CACHE") or user_cache_path("stancegraph")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
