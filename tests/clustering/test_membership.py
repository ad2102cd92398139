import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stancegraph.clustering.membership import numbered, overlap

LABELS = st.lists(st.integers(-1, 5), min_size=1, max_size=30).map(np.array)


def test_clusters_are_numbered_by_size_and_small_ones_dissolve():
    assert numbered(np.array([7, 3, 3, -1, -1, -1, -1, 5, 5, 3, 9, 9]), 2).tolist() == [
        *[-1, 0, 0, -1, -1, -1, -1],
        *[1, 1, 0, 2, 2],
    ]


@given(LABELS, st.permutations(range(6)))
def test_numbering_ignores_the_names_that_a_method_gave(labels, names):
    assert numbered(np.array([*names, -1])[labels]).tolist() == numbered(labels).tolist()


def test_overlap_is_the_jaccard_index_of_the_best_match():
    assert overlap(np.array([0, 0, 0, 1, 1, -1]), np.array([2, 2, -1, 0, 1, 2])) == pytest.approx([2 / 4, 1 / 2])
    assert overlap(np.array([0, 0, 1]), np.array([-1, -1, -1])).tolist() == [0, 0]
