"""The folder of downloads that all studies share. It can be deleted while no server runs."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from stancegraph.errors import DownloadError

_ADVICE = "Set STANCEGRAPH_CACHE to a folder that you can write to."


def cache_folder() -> Path:
    try:
        # Where there is no home folder, platformdirs either raises or leaves a "~", depending on its version.
        folder = Path(os.environ.get("STANCEGRAPH_CACHE") or user_cache_path("stancegraph")).expanduser().resolve()
    except RuntimeError as error:
        raise DownloadError(f"there is no home folder to keep downloads in. {_ADVICE}") from error
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not (os.access(folder, os.W_OK) and folder.is_dir()):
        raise DownloadError(f"cannot keep downloads in {folder}. {_ADVICE}")
    return folder


def cache_compiled_code() -> None:
    """Call before UMAP is imported. Its compiler, Numba, would otherwise need a home folder or a writable install."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
