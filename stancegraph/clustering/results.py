"""What clustering and naming found."""

from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Cluster:
    """The accounts, hashtags, websites and words are those that set it apart, the most salient first."""

    cluster: int
    size: int
    stability: float
    """From 0 to 1: how much of it comes back with other seeds and a tenth of the evidence hidden."""
    accounts: list[str]
    hashtags: list[str]
    websites: list[str]
    words: list[str]
    """Only where the clusters come from words."""
    posts: list[str] = field(default_factory=list)
    """Typical posts. They are personal data, so they are read from the graph each time and never kept in a Run."""


@dataclass(frozen=True)
class Clustered:
    users: int
    """How many were chosen."""
    recall: float
    """The share of them that is in a cluster."""
    features: list[str]
    separation: float
    """How much more the users divide than they would by chance, which is 1."""
    separate: bool
    """Whether the data shows separate groups."""
    from_interactions: bool
    """Without retweets or mentions behind them, clusters may be topics or languages."""
    clusters: list[Cluster]
    names: dict[str, str]
    """Each cluster's side, by its number."""
    seconds: float

    @classmethod
    def stored(cls, figures: dict[str, Any]) -> "Clustered":
        return replace(cls(**figures), clusters=[Cluster(**each) for each in figures["clusters"]])


@dataclass(frozen=True)
class Named:
    names: dict[str, str]
    """Each kept cluster's side, by its number."""
    users: dict[str, int]
    dropped: list[int]
    seeds: dict[str, list[str]]
    """Suggested seed hashtags for each side."""
    seeds_file: str | None
    """None if fewer than two sides have any."""
    seconds: float
