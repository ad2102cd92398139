import pytest
from hypothesis import given
from hypothesis import strategies as st

from stancegraph.text import normalise_hashtag, without_accents


@pytest.mark.parametrize(
    "spellings",
    [
        ["#GunReform", "gunreform", " ＃ＧｕｎＲｅｆｏｒｍ "],
        ["İSTANBUL", "ıstanbul", "Istanbul", "i\u0307stanbul"],
        ["España", "Espan\u0303a", "ESPAÑA"],
        ["Straße", "STRASSE"],
        ["ΟΧΙΣ", "οχις"],
    ],
)
def test_spellings_of_one_hashtag_are_one(spellings):
    assert len(set(map(normalise_hashtag, spellings))) == 1


@given(st.text(st.characters(categories=["L", "M", "Nd"]), min_size=1))
def test_normalising_twice_changes_nothing(tag):
    once = normalise_hashtag(tag)
    assert normalise_hashtag(once) == once


def test_accents_go_but_vowel_marks_stay():
    assert without_accents("españa") == "espana"
    assert without_accents("किसान") == "किसान"
