"""The choices of a clustering. This module imports no library, as the command line reads it."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from stancegraph.errors import BadInputError
from stancegraph.presets import Preset, check_choice

FeatureSet = Literal["auto", "R", "T", "H", "TRH"]
"""Retweeted accounts, identical or retweeted posts, hashtags, or all three. `auto` takes the best that the data has."""

Projection = Literal["umap", "force", "tsne", "none"]
Method = Literal["spectral", "leiden", "meanshift", "dbscan"]

ON_THE_MAP = ("meanshift", "dbscan")
"""The methods that cluster the projection. For the others it is only a picture."""

LEAST_USERS = 10
MOST_CLUSTERS = 15


@dataclass(frozen=True)
class Parameter:
    owner: Projection | Method
    least: float
    most: float = math.inf
    default: float | None = None


PARAMETERS = {
    "neighbours": Parameter("umap", 2, default=15),
    "min_dist": Parameter("umap", 0, 1, default=0.1),
    "iterations": Parameter("force", 1, default=50),
    "perplexity": Parameter("tsne", 1, default=30),
    "exaggeration": Parameter("tsne", 1, default=12),
    "clusters": Parameter("spectral", 2, MOST_CLUSTERS),
    "resolution": Parameter("leiden", 0.001, default=0.3),
    "bandwidth": Parameter("meanshift", 0.001),
    "eps": Parameter("dbscan", 0.001, default=0.5),
    "min_points": Parameter("dbscan", 1, default=5),
}


@dataclass(frozen=True)
class ClusterSettings:
    """None leaves a choice to the preset, and a parameter to its default in `PARAMETERS` or to the data."""

    preset: Preset = "default"
    users: int = 1000
    min_posts: int = 5
    features: FeatureSet | None = None
    projection: Projection | None = None
    method: Method | None = None
    neighbours: int | None = None
    min_dist: float | None = None
    iterations: int | None = None
    perplexity: float | None = None
    exaggeration: float | None = None
    clusters: int | None = None
    resolution: float | None = None
    bandwidth: float | None = None
    eps: float | None = None
    min_points: int | None = None
    random_seed: int = 0

    def resolved(self) -> "ClusterSettings":
        """Checked, and with every choice made."""
        check_choice("preset", self.preset, Preset)
        is_paper = self.preset == "paper"
        features = self.features or ("R" if is_paper else "auto")
        method = self.method or ("meanshift" if is_paper else "spectral")
        projection = self.projection or ("umap" if is_paper or method in ON_THE_MAP else "force")
        check_choice("features", features, FeatureSet)
        check_choice("method", method, Method)
        check_choice("projection", projection, Projection)
        _check_range("users", self.users, LEAST_USERS)
        _check_range("min_posts", self.min_posts, 1)

        resolved = replace(self, features=features, method=method, projection=projection)
        for name, parameter in PARAMETERS.items():
            given, in_use = getattr(self, name), parameter.owner in (projection, method)
            if given is None:
                resolved = replace(resolved, **{name: parameter.default if in_use else None})  # type: ignore[arg-type]
            elif in_use:
                _check_range(name, given, parameter.least, parameter.most)
            else:
                choice = "--projection" if parameter.owner in ("umap", "force", "tsne") else "--method"
                raise BadInputError(f"{option(name)} belongs to {choice} {parameter.owner}. Add that, or leave it out.")
        return resolved


def _check_range(name: str, value: float, least: float, most: float = math.inf) -> None:
    if not (least <= value <= most and math.isfinite(value)):
        end = f"to {most}" if math.isfinite(most) else "up"
        raise BadInputError(f"{option(name)} cannot be {value}. Give a number from {least} {end}.")


def option(name: str) -> str:
    return f"--{name.replace('_', '-')}"
