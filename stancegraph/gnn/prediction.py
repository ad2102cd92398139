"""Every user's probability for each side.

The paper's model is one graph neural network. The default adds up three opinions that err in
different ways: the network's, that of a linear model on the user's own words, and the retweet
network's. Then it allows for how large each side really is.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from stancegraph.features.transformers import choose_device
from stancegraph.features.vectors import BoolArray, FloatArray, IntArray, side_by_side, undirected
from stancegraph.gnn import beliefs, calibration
from stancegraph.gnn.folds import FOLDS, assign_folds, cross_fit
from stancegraph.gnn.inputs import Inputs, ModelSettings
from stancegraph.gnn.training import Trainer
from stancegraph.progress import track, working

DECIDED_ABOVE = {"default": 0.8, "paper": 0.6}
HINT_STRENGTH = 0.2
NETWORK_WEIGHT = 2.0
CONTENT_USERS = 50_000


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


class ContentModel:
    """A class-balanced logistic regression on sparse rows, as a `folds.Learner`."""

    def __init__(self, rows: csr_array, seed: int) -> None:
        self.rows, self.random = rows, np.random.default_rng(seed)
        self.weights: list[FloatArray] = []

    def __call__(self, labels: IntArray, train: BoolArray, _validate: BoolArray) -> FloatArray:
        sides = labels.max() + 1
        users = np.concatenate(
            [
                self.random.permutation(np.flatnonzero(train & (labels == side)))[: CONTENT_USERS // sides]
                for side in range(sides)
            ]
        )
        if not self.rows[users].nnz:
            return np.zeros((len(labels), sides), np.float32)
        model = LogisticRegression(C=3, class_weight="balanced", max_iter=500).fit(self.rows[users], labels[users])
        weights, bias = model.coef_.T, model.intercept_
        if sides == 2:  # scikit-learn keeps only the second side's
            weights, bias = weights * [-0.5, 0.5], bias * [-0.5, 0.5]
        self.weights.append(weights.astype(np.float32))
        scores: FloatArray = self.rows @ self.weights[-1] + bias.astype(np.float32)
        return scores


def predict(inputs: Inputs, labels: IntArray, settings: ModelSettings) -> Prediction:
    data, seed = inputs.data, settings.random_seed
    folds = assign_folds(labels, seed)
    trainer = Trainer(data, settings.model, seed, choose_device(settings.device))
    has_evidence = data.x.any(dim=1).numpy() | (labels >= 0)
    has_evidence[data.edge_index[0]] = True
    if inputs.content is None:
        with working("Training the graph neural network"):
            scores = trainer.scores(labels, (labels >= 0) & (folds != 0), folds == 0)
        return Prediction(softmax(scores, axis=1), has_evidence)

    graph_scores = cross_fit(trainer.scores, labels, folds, track(range(FOLDS), "Training the graph neural network"))
    del trainer
    with working("Weighing the words and the retweets"):
        content = ContentModel(side_by_side(inputs.content.views), seed)
        opinions = [_centred(graph_scores), _centred(cross_fit(content, labels, folds))]
        held_out, authors = folds >= 0, inputs.evidence.authors
        sharpness = calibration.sharpness(np.add(*opinions)[held_out], labels[held_out]) if held_out.any() else 1
        opinions = [sharpness * scores for scores in opinions]
        own = opinions[0] + opinions[1]
        ties = undirected(inputs.evidence.interactions["retweets"])
        hints = own * np.float32(HINT_STRENGTH / max(float(own[authors].std()), 1e-6))
        opinions.append(NETWORK_WEIGHT * _centred(beliefs.network_scores(hints, ties, authors)))
        scores = own + opinions[2]
        scores += np.log(calibration.side_shares(scores[authors & has_evidence]))
    weights = np.mean(content.weights, axis=0) if content.weights else None
    return Prediction(softmax(scores, axis=1), has_evidence, opinions, weights)


def _centred(scores: FloatArray) -> FloatArray:
    centred: FloatArray = scores - scores.mean(axis=1, keepdims=True)
    return centred
