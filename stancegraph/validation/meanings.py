"""What each side means, in words for a coder or a zero-shot model."""

from collections.abc import Mapping

from stancegraph.cypher.runs import Run, Runs
from stancegraph.errors import BadInputError
from stancegraph.labels.sides import Sides
from stancegraph.labels.topics import TOPICS
from stancegraph.text import NEUTRAL

NEUTRAL_MEANING = "on none of these sides, or there is no telling"


def meanings(runs: Runs, described: Mapping[str, str]) -> dict[str, str | None]:
    """Each of the study's sides and its description, if there is one. Before it has sides, those described.

    A study that has the sides of one of the paper's topics, and a seed of each, has that topic's descriptions.
    """
    trained, propagated = runs.current("train"), runs.current("propagate")
    seeds = propagated.settings["seeds"] if propagated else {}
    sides = Sides(trained.figures["sides"] if trained else seeds.values() or described)
    found: dict[str, str | None] = dict.fromkeys(sides.names)
    for topic in TOPICS.values():
        seeded = {side for side, tags in topic.seeds.items() if any(seeds.get(tag) == side for tag in tags)}
        if seeded == set(topic.seeds) == set(found):
            found |= topic.descriptions
    for name, text in described.items():
        if not (side := sides.find(name)):
            raise BadInputError(f'"{name}" is not a side of this study. Describe: {", ".join(sides.names)}.')
        found[side] = text
    return found


def numbered_by(runs: Runs) -> Run | None:
    """The clustering, if the model's sides are its numbered groups. After another, "group 0" means something else."""
    trained, clustered = runs.current("train"), runs.current("cluster")
    if trained and clustered and set(trained.figures["sides"]) & set(clustered.figures["names"].values()):
        return clustered
    return None


def with_neutral(sides: Mapping[str, str | None]) -> dict[str, str]:
    """The answers to choose from: the sides and, unless one of them has that name, neutral."""
    answers = {side: meaning or "" for side, meaning in sides.items()}
    return answers if Sides(sides).find(NEUTRAL) else answers | {NEUTRAL: NEUTRAL_MEANING}
