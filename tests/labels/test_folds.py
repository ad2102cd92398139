import numpy as np

from stancegraph.labels.folds import assign_folds, cross_fit


def test_no_user_is_scored_by_a_model_that_knew_their_label():
    labels = np.array([0, 0, 0, 1, 1, 1, 1, -1])

    def parrot(labels, train, _):
        return ((labels[:, None] == [0, 1]) & train[:, None]).astype(np.float32)

    assert not cross_fit(parrot, labels, assign_folds(labels, 0)).any()
