from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omaha_fast import CardError
from omaha_fast.topcoder import Omaha, OmahaLow


@pytest.mark.parametrize(
    ("held", "communal", "answer"),
    [
        ("9S TS JS 9D", "5S KS AS 2C 4H", "A HIGH FLUSH"),
        ("9S TS JS 9D", "5S KS AS 2C 9C", "A HIGH FLUSH"),
        ("4C 4D TS JS", "5S KS AS 4S 4H", "FOUR OF A KIND 4"),
        ("AS KS QS 2C", "5S 6S TD JD QC", "A HIGH STRAIGHT"),
        ("QD KS QS 2C", "QC 3C 5D 7D 8S", "THREE OF A KIND Q"),
        ("QS QC 3S 4D", "5D 5C QH 7C 8S", "FULL HOUSE Q OVER 5"),
        ("AS KS AC KC", "TS JS QS JC QC", "A HIGH STRAIGHT FLUSH"),
        ("AS 2S KD KH", "3S 4S 5S 9D JC", "A HIGH FLUSH"),
        ("AS 2D KD KH", "3C 4H 5S KC JD", "THREE OF A KIND K"),
    ],
)
def test_best_hand(held, communal, answer):
    assert Omaha().bestHand(held.split(), communal.split()) == answer


@pytest.mark.parametrize(
    "case",
    ["123QK 45TJ 54321", "55443 2345 ", "1357Q 345J 75431", "76285 4816 65421", "12345 3339 ",
     "58463 947K 76543", "67521 J859 86521", "11111 1111 "],
)  # fmt: skip
def test_low(case):
    shared, player, answer = case.split(" ")
    assert OmahaLow().low(shared, player) == answer


@given(st.text("123456789TJQK", min_size=9, max_size=9))
def test_low_equals_trying_every_five(ranks):
    fives = [
        set(three + two)
        for three in combinations(ranks[:5], 3)
        for two in combinations(ranks[5:], 2)
    ]
    lows = [
        "".join(sorted(five, reverse=True)) for five in fives if len(five) == 5 and max(five) <= "8"
    ]
    assert OmahaLow().low(ranks[:5], ranks[5:]) == min(lows, default="")


def test_bad_arguments():
    with pytest.raises(CardError, match="sharedCards"):
        OmahaLow().low("345J", "1357Q")
    with pytest.raises(CardError, match="playersCards"):
        OmahaLow().low("1357Q", "345A")
    with pytest.raises(CardError, match="needs 5"):
        Omaha().bestHand(["QS", "QC", "3S", "4D"], ["5D", "5C", "QH"])
