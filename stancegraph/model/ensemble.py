"""The default model: four components that err in different ways, added up and calibrated.

Naive Bayes learns from the direct labels, and finds the users who clearly resemble a side. Those teach a graph
neural network and a logistic regression, and belief propagation spreads the sum of the three over retweets.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import expit, softmax

from stancegraph.features.evidence import Evidence
from stancegraph.features.vectors import BoolArray, FloatArray, IntArray, lazy_walk, undirected
from stancegraph.features.views import Content, account_views
from stancegraph.gnn.training import Trainer
from stancegraph.labels.folds import FOLDS, Learner, assign_folds, cross_fit
from stancegraph.model.belief_propagation import neighbour_logits
from stancegraph.model.calibration import NEUTRAL_PRIOR, Calibration, ScoredUsers, fit_temperature
from stancegraph.model.content import ContentModel
from stancegraph.model.coordination import find_rings, first_duplicates
from stancegraph.model.lifts import Lifts
from stancegraph.model.naive_bayes import BACKGROUND_PRIOR, resemblance
from stancegraph.model.sample import Sample
from stancegraph.model.shares import overlap, shares_of
from stancegraph.model.skill import Skill
from stancegraph.progress import working

PSEUDO_LABEL_ABOVE = 0.6
LIFT_SCALE_GUESS = 0.5
PRIOR_STRENGTH = 0.2
"""The spread of the log-odds that belief propagation starts from."""
NETWORK_WEIGHT = 3.0
INSIDER_LOG_ODDS = 5.0
INSIDER_HOPS = 4


class Ensemble:
    """Fitted when it is made. No labelled user is scored by a component that was told their label."""

    def __init__(
        self, evidence: Evidence, content: Content, trainer: Trainer, labels: IntArray, indirect: BoolArray, seed: int
    ) -> None:
        self.sides, accounts = int(labels.max()) + 1, account_views(evidence)
        retweets, posts = evidence.interactions["retweets"], evidence.users.table["posts"].fill_null(0).to_numpy()
        has_text, *has_accounts = (np.diff(matrix.indptr) > 0 for matrix in (content.rows, *accounts))
        self.has_evidence: BoolArray = has_text | np.any(has_accounts, axis=0) | (labels >= 0)
        self._ties = undirected(retweets)

        with working("Training", 2 * FOLDS + 3) as advance:
            self.rings = find_rings(content.words, posts, retweets, labels)
            self.authors: BoolArray = evidence.authors & (self.rings < 0)
            self.labels = _keeping_every_side(labels, self.rings >= 0, indirect)
            duplicate_of = first_duplicates([content.rows, *accounts], self.labels)
            self._sample = sample = Sample.draw(self.authors, self.labels, duplicate_of, content.rows.nnz, seed)
            self._labelled = sample.users[self.labels[sample.users] >= 0]
            advance(1)
            self._lifts = Lifts(
                lambda users: [*content.views(users), *(view[users] for view in accounts)],
                *(sample, self.labels[sample.users], seed),
            )
            advance(1)
            taught = self._pseudo_labels(labels, self.authors & (duplicate_of == np.arange(len(labels))))
            linear = ContentModel(content.rows, seed)
            self._fit_components(trainer.scores, linear, taught, assign_folds(taught, seed), advance)
            self.term_weights = np.mean(linear.weights, axis=0) if linear.weights else None
            advance(1)

        logits = np.sum(self.components, axis=0)
        self.users = ScoredUsers(logits, self._lifts.of_sides, self.labels, content.link_share, has_text)
        self._weights = sample.weights * self.insider[sample.users]
        sampled = self.users[sample.users]
        self.skill = Skill.of(sampled.lifts, sampled.labels)
        self.calibration = Calibration(sampled, self._weights, self.skill.gini)
        self.has_skill = self.skill.is_enough(overlap(self.calibration.probabilities(sampled), self._weights))

    def probabilities(self) -> FloatArray:
        """Shape (users, sides). Without skill every side is as likely, and the scores only break the tie."""
        if self.has_skill:
            probabilities = self.calibration.probabilities(self.users)
        else:
            probabilities = (1 - NEUTRAL_PRIOR) * softmax(1e-3 * np.tanh(self.users.logits), axis=1)
        return probabilities * np.maximum(self.insider, 1e-6)[:, None]

    @property
    def outsiders(self) -> BoolArray:
        """Who probably fits no side, rings aside."""
        outsiders: BoolArray = (self.insider < 0.5) & (self.rings < 0) & self.has_evidence
        return outsiders

    def label_logits(self) -> FloatArray:
        """What each user's own label adds to their log-odds for each side."""
        unlabelled = replace(self.users, labels=np.full_like(self.labels, -1))
        return (self.calibration.log_priors(self.users) - self.calibration.log_priors(unlabelled))[:, :-1]

    def shares_without(self, dropped: BoolArray) -> FloatArray | None:
        """The shares had some users no label. None if a side would then have none."""
        labels = np.where(dropped, -1, self.labels)[self._sample.users]
        has_every_side = len(np.unique(labels[labels >= 0])) == self.sides
        return self._shares_from(labels, self._lifts.refitted(labels)) if has_every_side else None

    def shares_without_each_fold(self) -> list[FloatArray]:
        return [self._shares_from(labels, lifts) for labels, lifts in self._lifts.fold_fits]

    def _shares_from(self, labels: IntArray, lifts: FloatArray) -> FloatArray:
        """Only naive Bayes was fitted again. The other components learn from it, and are taken to move with it."""
        before = self.users[self._sample.users]
        lifts = np.where(labels[:, None] >= 0, before.lifts, lifts)  # those are held out
        logits = before.logits + self._bayes_scale * _centred(lifts - before.lifts)
        after = replace(before, logits=logits, lifts=lifts, labels=labels)
        return shares_of(Calibration(after, self._weights, self.skill.gini).probabilities(after), self._weights)

    def _pseudo_labels(self, labels: IntArray, eligible: BoolArray) -> IntArray:
        """Clear cases, the direct labels that no clear case contradicts, and the indirect ones that are likeliest."""
        likeliest, direct = self._lifts.of_sides.argmax(axis=1), self._labelled
        is_clear = resemblance(self._lifts.of_sides, BACKGROUND_PRIOR).max(axis=1) > PSEUDO_LABEL_ABOVE
        taught = np.where(eligible & (is_clear | (labels == likeliest)), likeliest, -1)
        taught[direct] = _keeping_every_side(self.labels[direct], (is_clear & (self.labels != likeliest))[direct])
        return taught

    def _fit_components(
        self, gnn: Learner, linear: Learner, taught: IntArray, folds: IntArray, advance: Callable[[float], None]
    ) -> None:
        users, labelled, truth = self._sample.users, self._labelled, self.labels[self._labelled]
        bayes = _centred(self._lifts.of_sides)

        def learnt(learner: Learner) -> FloatArray:
            """On naive Bayes' scale. A classifier's own zero lies wherever its training labels happen to put it."""
            logits = _standardised(_centred(cross_fit(learner, taught, folds, advance)), users)
            aligned: FloatArray = logits * bayes[users].std(axis=0).mean() + bayes[users].mean(axis=0)
            return aligned

        parts = [learnt(gnn), learnt(linear), bayes]
        own = np.mean(parts, axis=0)
        own_scale = fit_temperature(own[labelled], truth, LIFT_SCALE_GUESS)
        priors = PRIOR_STRENGTH * _standardised(own, users)
        network = NETWORK_WEIGHT * _centred(neighbour_logits(priors, self._ties, self.authors))
        scale = fit_temperature(own_scale * own[labelled] + network[labelled], truth)

        self._bayes_scale = scale * own_scale
        self.components = [self._bayes_scale / len(parts) * logits for logits in parts]
        """Each user's log-odds from each of the first four `presets.COMPONENTS`."""
        self.components.insert(2, scale * network)
        self.insider = self._insiders(own_scale)

    def _insiders(self, scale: float) -> FloatArray:
        """The probability that each user fits a side at all: by their own terms, or by those near them in retweets.

        An outsider is more like the users who fit no side than like any side, and leans to none clearly.
        """
        second, best = np.sort(self._lifts.of_sides, axis=1)[:, -2:].T
        own = expit(INSIDER_LOG_ODDS + scale * ((best - self._lifts.of_other) + (best - second)))
        step, near = lazy_walk(self._ties), np.column_stack([own, np.ones_like(own)]) * (self.authors[:, None] + 1e-3)
        for _ in range(INSIDER_HOPS):
            near = step @ near
        insider: FloatArray = (np.maximum(own, near[:, 0] / near[:, 1]) * (self.rings < 0)).astype(np.float32)
        return insider


def _keeping_every_side(labels: IntArray, *doubts: BoolArray) -> IntArray:
    """The labels less those in each doubt in turn, but for a side that would be left with none."""
    for doubtful in doubts:
        labels = np.where(doubtful & np.isin(labels, labels[~doubtful]), -1, labels)
    return labels


def _centred(logits: FloatArray) -> FloatArray:
    centred: FloatArray = logits - logits.mean(axis=1, keepdims=True)
    return centred


def _standardised(logits: FloatArray, users: IntArray) -> FloatArray:
    """With a mean of 0 for each side and a spread of 1 among these users."""
    standard: FloatArray = (logits - logits[users].mean(axis=0)) / max(float(logits[users].std(axis=0).mean()), 1e-6)
    return standard
