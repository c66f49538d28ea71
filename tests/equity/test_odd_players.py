"""Flops and words among the players are refused, and the advice of each refusal works."""

import re
from math import comb

import pytest

import omaha_fast as of

HANDS = ["AsAhKsKh", "JdTd9c8c"]
FEW = {"method": "sample", "trials": 10}


@pytest.mark.parametrize(
    ("players", "flop"),
    [
        ([*HANDS, "Qs7d2h"], ["Qs7d2h"]),
        (["Qs7d2h", *HANDS], ["Qs7d2h"]),
        (["AsAhKs", "JdTd9c", "Qs7d2h"], ["Qs7d2h"]),
        ([*HANDS, "Qs", "7d", "2h"], ["Qs", "7d", "2h"]),
        (["Qs", "7d", "2h", *HANDS], ["Qs", "7d", "2h"]),
    ],
)
def test_a_flop_among_the_players(players, flop):
    with pytest.raises(of.CardError, match="could be a flop") as refusal:
        of.equity(players)
    board, *starred = re.findall(r"'(.+?)'", refusal.value.cause)
    assert board == "".join(flop)
    assert len(of.equity([p for p in players if p not in flop], board, **FEW).equity) == 2

    meant = [f"{player}*" if f"{player}*" in starred else player for player in players]
    assert len(of.equity(meant, **FEW).equity) == len(players)
    for text in starred:
        known = of.parse_cards(text.removesuffix("*"))
        hands = of.Range(text).hands
        assert len(hands) == comb(52 - len(known), 4 - len(known))
        assert all((hands == card).any(axis=1).all() for card in known)


@pytest.mark.parametrize("flop", ["Qs,7d,2h", "[Qs, 7d, 2h]", "['Qs', '7d', '2h']"])
def test_a_flop_with_commas_among_the_players(flop):
    with pytest.raises(of.CardError, match="could be a flop, or a range") as refusal:
        of.equity([*HANDS, flop])
    board, meant = re.findall(r"'(.+?)'", refusal.value.cause)
    assert board == "Qs7d2h" and len(of.Range(meant)) == comb(52, 4) - comb(49, 4)
    assert len(of.equity([*HANDS, meant], **FEW).equity) == 3


def test_a_whole_board_of_single_cards_among_the_players():
    with pytest.raises(of.CardError, match="board='2c7d9hJsQd'"):
        of.equity([*HANDS, "2c", "7d", "9h", "Js", "Qd"])


def test_a_flop_as_ids_is_refused_too():
    with pytest.raises(of.CardError, match="board='Qs7d2h'"):
        of.equity([*HANDS, of.parse_cards("Qs7d2h")])


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (["AsAhKs", "JdTd9c"], {}),
        ([*HANDS, "Qs", "7d"], {}),
        ([*HANDS, "Qs7d2h"], {"board": "3c4c5c"}),
        (HANDS, {"mucked": ["Qs7d2h"]}),
    ],
)
def test_known_cards_that_cannot_be_the_flop_are_a_player(players, options):
    assert len(of.equity(players, **options, **FEW).equity) == len(players)


@pytest.mark.parametrize("word", ["vs", "VS", "v", " vs. ", "versus", "or", "OR"])
def test_a_word_between_the_players(word):
    with pytest.raises(of.RangeError, match=r"player 2 is the word .* no word between them"):
        of.equity(["AA", word, "KK"])


def test_the_advice_for_words_works():
    for word, advice in ("top", "write just 20%"), ("OR", r"with a comma; .* write 'OR\*'"):
        with pytest.raises(of.RangeError, match=advice):
            of.equity(["AA", word, "20%"])
    top, either, two_ranks = of.equity(["20%", "AA,KK", "OR*"], **FEW).combos
    assert top / 270_725 == pytest.approx(0.2, abs=0.001)
    assert (either, two_ranks) == (2 * 6961 - 36, 270_725 - 13)


@pytest.mark.parametrize(
    "ask",
    [
        lambda players: of.equity(players, "2d5cQh3s8s"),
        lambda players: of.equity_by_card(players, "2d5cQh3s"),
        lambda players: of.equity_by_hand(players, "2d5cQh3s8s"),
        lambda players: of.equity_by_flop(players, flops=["2d5cQh"]),
        lambda players: of.breakdown(players[0], "2d5cQh3s8s", versus=players[1]),
        lambda players: of.deal(1, ranges=players),
    ],
)
def test_a_player_is_read_once(ask):
    """An iterator of cards is empty at a second reading."""
    ask([iter(["As", "Ah", "Ks", "Kh"]), "JdTd9c8c"])
    with pytest.raises(of.CardError, match="As is twice in player 1's hand"):
        ask([iter(["As", "As", "Ks", "Kh"]), "JdTd9c8c"])
