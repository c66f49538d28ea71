"""Arrays that numpy can only convert, as torch's and JAX's are."""

import numpy as np
import pytest
from numpy.testing import assert_equal

import omaha_fast as of

HERO, RIVAL, RIVER = map(of.parse_cards, ["As2sKdKh", "Ad2d9c9h", "3c4h8sKsQc"])
TABLE, TURN, DEAD = np.array([HERO, RIVAL]), RIVER[:4], of.parse_cards("7c7d")


class Bare:
    def __init__(self, values):
        self.values = np.array(values, dtype=np.int64)

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)


class Tensor(Bare):
    """Like torch's, its items are tensors too, even single numbers."""

    def __int__(self):
        return int(self.values)

    def __len__(self):
        return len(self.values)

    def __iter__(self):
        return map(Tensor, self.values)


def items(values):
    return list(Tensor(values))


CALLS = {
    "evaluate": lambda form: of.evaluate(form(TABLE), form(RIVER)),
    "uneven rows": lambda form: of.evaluate(form(HERO), [form(RIVER), form(TURN)]),
    "best_five": lambda form: of.best_five(form(HERO), form(RIVER)),
    "format_cards": lambda form: (of.format_cards(form(HERO)), of.parse_cards(form(TABLE))),
    "hand_index": lambda form: (of.hand_index(form(HERO)), of.canonical(form(HERO), form(TURN))),
    "starting_hand": lambda form: of.starting_hand(form(HERO)).equity,
    "draws": lambda form: (
        repr(of.draws(form(HERO), form(TURN))),
        of.made_hand(form(HERO), form(TURN)),
    ),
    "showdown": lambda form: (
        of.showdown(form(TABLE), form(RIVER), more_boards=form([RIVER])).shares
    ),
    "payouts": lambda form: of.payouts(
        [form(HERO), None, form(RIVAL)], form(RIVER), form([5, 0, 5])
    ),
    "equity": lambda form: of.equity(form(TABLE), form(TURN), form(DEAD)).equity,
    "batch_equity": lambda form: of.batch_equity(form([TABLE]), form([TURN]), dead=form(DEAD)),
    "deal": lambda form: of.deal(3, board=form(TURN), dead=form(DEAD), seed=1),
    "Range": lambda form: form(HERO) in of.Range("set+", board=form(TURN)),
    "Terminal": lambda form: of.Terminal(form(RIVER), form(TABLE), dead=form(DEAD)).hands,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_they_are_read_as_numpys_are(call):
    expected = call(np.array)
    for form in (Bare, Tensor, items):
        assert_equal(call(form), expected)


def test_a_bad_id_in_one_is_named():
    for call in (of.evaluate, lambda hand, board: of.equity([hand, RIVAL], board)):
        with pytest.raises(of.CardError, match=r"308 in .* hand is not a card id"):
            call(Tensor([0, 1, 2, 308]), RIVER)
