"""Every user's probability for each side.

The paper's model is one graph neural network. The default adds up three opinions that err in
different ways: the network's, that of a linear model on the user's own words, and the retweet
network's. It learns twice, the second time also from the users that it was surest of.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from stancegraph.features.evidence import Evidence
from stancegraph.features.transformers import choose_device
from stancegraph.features.vectors import BoolArray, FloatArray, IntArray, undirected
from stancegraph.gnn import beliefs, calibration
from stancegraph.gnn.content import ContentModel
from stancegraph.gnn.folds import FOLDS, assign_folds, cross_fit
from stancegraph.gnn.inputs import Inputs
from stancegraph.gnn.settings import ModelSettings
from stancegraph.gnn.training import Trainer
from stancegraph.progress import working

SELF_TAUGHT_ABOVE = 0.9
HANDFUL = 10
HINT_STRENGTH = 0.2
NETWORK_WEIGHT = 3.0


@dataclass(frozen=True)
class Prediction:
    probabilities: FloatArray
    """Shape (users, sides)."""
    has_evidence: BoolArray
    opinions: list[FloatArray] = field(default_factory=list)
    """The log-odds from each of `presets.OPINIONS`, which add up to the prediction but for the sides' sizes."""
    term_weights: FloatArray | None = None
    """Shape (terms, sides)."""

    @property
    def leaning(self) -> IntArray:
        return np.where(self.has_evidence, self.probabilities.argmax(axis=1), -1)

    @property
    def confidence(self) -> FloatArray:
        return np.where(self.has_evidence, self.probabilities.max(axis=1), np.nan)

    def support(self) -> NDArray[np.float64]:
        """Each opinion's log-odds for the likeliest side over the next, shape (users, opinions)."""
        top_two = np.argsort(-self.probabilities, axis=1)[:, :2]
        margins = [np.take_along_axis(scores, top_two, axis=1) @ [1.0, -1.0] for scores in self.opinions]
        return np.column_stack(margins).round(2)


def predict(inputs: Inputs, labels: IntArray, settings: ModelSettings) -> Prediction:
    data, seed = inputs.data, settings.random_seed
    trainer = Trainer(data, settings.model, seed, choose_device(settings.device))
    has_evidence = data.x.numpy().any(axis=1) | (labels >= 0)
    has_evidence[data.edge_index[0]] = True
    if inputs.content is None:
        with working("Training the graph neural network"):
            held_out = assign_folds(labels, seed) == 0
            scores = trainer.scores(labels, (labels >= 0) & ~held_out, held_out)
        return Prediction(softmax(scores, axis=1), has_evidence)

    model = _DefaultModel(trainer, inputs.content.rows, inputs.evidence, has_evidence, labels, seed)
    first, trust = model.opinions(labels, "Training on the labelled users"), _trust(labels)
    taught = _self_taught(model.verdict(first, trust), labels, model.authors)
    both = trust / 2 * first + (1 - trust / 2) * model.opinions(taught, "Training on the surest users")
    # The opinions overlap, so their sum is too sure of itself until it is calibrated again.
    return model.verdict(model.sharpness(both.sum(axis=0)) * both, trust)


class _DefaultModel:
    def __init__(
        self, trainer: Trainer, content: csr_array, evidence: Evidence, known: BoolArray, labels: IntArray, seed: int
    ) -> None:
        self.trainer, self.content, self.seed = trainer, ContentModel(content, seed), seed
        self.has_evidence, self.labels = known, labels
        self.authors = (evidence.authors & known) | (labels >= 0)
        self.ties = undirected(evidence.interactions["retweets"])

    def opinions(self, taught: IntArray, description: str) -> FloatArray:
        """What each part makes of every user after learning from `taught`, shape (opinions, users, sides)."""
        folds = assign_folds(taught, self.seed)
        with working(description, 2 * FOLDS + 1) as advance:
            learners = self.trainer.scores, self.content
            learnt = np.stack([_centred(cross_fit(learn, taught, folds, advance)) for learn in learners])
            learnt -= (1 - _trust(taught)) * learnt[:, self.authors].mean(axis=1, keepdims=True)
            own = learnt.sum(axis=0)
            hints = own - own[self.authors].mean(axis=0)  # the network is left to find its own border
            hints *= HINT_STRENGTH / max(float(hints[self.authors].std()), 1e-6)
            network = NETWORK_WEIGHT * _centred(beliefs.network_scores(hints, self.ties, self.authors))
        return np.stack([*(self.sharpness(own) * learnt), network])

    def verdict(self, opinions: FloatArray, trust: float) -> Prediction:
        """Add the opinions up, and allow for how large each side seems to be."""
        scores = opinions.sum(axis=0)
        scores += trust * np.log(calibration.side_shares(scores[self.authors]))
        weights = np.mean(self.content.weights, axis=0) if self.content.weights else None
        return Prediction(softmax(scores, axis=1), self.has_evidence, list(opinions), weights)

    def sharpness(self, scores: FloatArray) -> np.float32:
        """Always on the original labels, never on the model's own guesses."""
        labelled = self.labels >= 0
        return np.float32(calibration.sharpness(scores[labelled], self.labels[labelled]))


def _trust(labels: IntArray) -> float:
    """From 0 to 1: how far these labels can say where the border between the sides runs.

    A handful of users shows in which direction their side lies, but a model draws the border tightly round
    them. So where one side has few, the border moves towards the middle of all authors.
    """
    fewest = int(np.bincount(labels[labels >= 0]).min())
    return fewest**2 / (fewest**2 + HANDFUL**2)


def _self_taught(first: Prediction, labels: IntArray, authors: BoolArray) -> IntArray:
    """The labels, with the model's sure guesses added: users who pick the seed hashtags are not typical.

    Each side gains at least its surest fifth. A label that a sure guess contradicts is dropped, unless its
    side would be left with none. This is done once, since repeating it lets one side swallow the others.
    """
    leaning, confidence, sure = first.leaning, first.confidence, np.zeros(len(labels), bool)
    for side in np.unique(leaning[authors]):
        members = authors & (leaning == side)
        sure |= members & (confidence > min(SELF_TAUGHT_ABOVE, np.quantile(confidence[members], 0.8)))
    taught = np.where(sure, np.where((labels >= 0) & (labels != leaning), -1, leaning), labels)
    return np.where((labels < 0) | np.isin(labels, taught), taught, labels)


def _centred(scores: FloatArray) -> FloatArray:
    centred: FloatArray = scores - scores.mean(axis=1, keepdims=True)
    return centred
