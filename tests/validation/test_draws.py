import re

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stancegraph.validation.draws import allocate, codes, draw
from tests.validation.simulation import CLASSIFIERS, coverage


@given(st.lists(st.integers(1, 3000), min_size=1, max_size=7), st.integers(14, 500))
def test_allocation_adds_up_and_reaches_every_stratum(populations, size):
    sizes = allocate(np.array(populations), size)
    assert sizes.sum() == min(size, sum(populations))
    assert all(np.minimum(populations, 2) <= sizes)
    assert all(sizes <= populations)


def test_allocation_follows_the_square_root():
    assert allocate(np.array([90_000, 10_000]), 200).tolist() == [150, 50]


def test_a_draw_has_no_repeats_and_follows_its_seed():
    strata = np.arange(1000) % 3
    assert len(set(draw(strata, 300, 1))) == 300
    assert draw(strata, 300, 1).tolist() == draw(strata, 300, 1).tolist() != draw(strata, 300, 2).tolist()


def test_codes_are_distinct_consonants_and_name_their_sample():
    one, other = (codes(pl.DataFrame({"id": range(start, start + 5000)})) for start in (0, 1))
    assert one.n_unique() == 5000
    assert all(re.fullmatch(r"[^\W\dAEIOUY]{4}-[^\W\dAEIOUY]{5}", code) for code in one)
    assert one.str.head(4).n_unique() == 1
    assert one[0][:4] != other[0][:4]


@pytest.mark.parametrize("rates", CLASSIFIERS.values(), ids=CLASSIFIERS)
def test_the_corrected_shares_interval_covers_the_truth(rates):
    found = coverage(rates, size=200, samples=1000)
    assert abs(found.naive_error) > 0.1
    assert abs(found.corrected_error) < 0.005
    assert 0.93 < found.covered < 0.97
