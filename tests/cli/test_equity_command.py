"""The flags of `omaha-fast equity` for folded players and dead money, and its notes."""

import json

import pytest

import omaha_fast as of

HANDS = ["AsAhKsKh", "JdTd9c8c"]


def test_mucked_may_be_repeated(cli):
    line = ["equity", *HANDS, "--flop", "Qs7d2h", "--mucked", "AdAcQdQc", "--json"]
    found = json.loads(cli(*line, "--mucked", "8d8s7c[2-6]").stdout)["players"]
    expected = of.equity(HANDS, "Qs7d2h", mucked=["AdAcQdQc", "8d8s7c[2-6]"])
    assert [player["equity"] for player in found] == expected.equity.tolist()
    assert len(json.loads(cli(*line, "--outs").stdout)["outs"]) == 37
    assert "takes cards, not 'KK'" in cli(*line, "--mucked", "KK", "--outs", status=2).stderr


def test_a_pot_is_played_for_beside_the_bets(cli):
    line = ["equity", "5dQsQc7d", "KdKhAdKs", "--board", "2d5cQhJs", "--pot", "80", "--json"]
    for bets, expected in (([], [70, 10]), (["--bets", "40;50"], [140, 30])):
        players = json.loads(cli(*line, *bets).stdout)["players"]
        assert [player["expected"] for player in players] == pytest.approx(expected)


def test_a_flop_among_the_players_gets_a_note(cli):
    note = cli("equity", *HANDS, "Qs7d2h", "--trials", 10).stderr
    assert note.startswith("Note: Qs7d2h is read as") and "give it as --board" in note


@pytest.mark.parametrize(
    ("players", "note"),
    [
        (["AA", "top", "20%"], "write just 20%"),
        (["AA", "or", "KK"], "no word between them"),
    ],
)
def test_other_things_among_the_players_get_a_note(cli, players, note):
    assert note in cli("equity", *players, "--trials", 10).stderr


def test_in_python_a_flop_given_card_by_card_gets_a_warning():
    with pytest.warns(of.RangeWarning, match="give them together as `board=`"):
        assert len(of.equity([*HANDS, "Qs", "7d", "2h"], trials=10).equity) == 5
