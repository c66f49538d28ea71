"""The flags of `omaha-fast equity` for folded players and dead money, and its refusals."""

import json
import re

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


def test_a_flop_among_the_players_is_refused_with_a_spelling_for_each_reading(cli):
    refusal = cli("equity", *HANDS, "Qs7d2h", status=1).stderr
    board, player = re.search(r"give it as --board '(.+?)'.* write '(.+)'", refusal).groups()
    assert json.loads(cli("equity", *HANDS, "--board", board, "--json").stdout)["deals"] == 820
    three_way = json.loads(cli("equity", *HANDS, player, "--trials", 10, "--json").stdout)
    assert [player["combos"] for player in three_way["players"]] == [1, 1, 41]
    assert "list it in --flops" in cli("flops", *HANDS, "Qs7d2h", status=1).stderr


def test_a_word_among_the_players_is_refused(cli):
    assert "no word between them" in cli("equity", "AA", "vs", "KK", status=1).stderr


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("--bets 9,9 --bets 5,6", "--bets"),
        ("--seed=1 --seed 1", "--seed"),
        ("--board-2 9d8d3c --board-2=4c5c6c", "--board-2"),
    ],
)
def test_a_flag_that_takes_one_value_is_refused_twice(cli, flags, name):
    assert f"{name} was given 2 times" in cli("equity", *HANDS, *flags.split(), status=2).stderr


def test_flags_are_counted_as_click_reads_them(cli):
    assert "--output was given 2" in cli("deal", 1, "-oa.csv", "--output", "b", status=2).stderr
    names = ["--name", "--seed", "--name", "--seed"]
    assert "--seed" in cli("equity", *HANDS, "--flop", "Qs7d2h", *names, "--seed", 1).stdout
    assert "No such option" in cli("equity", *HANDS, "--sed", 1, status=2).stderr


def test_bets_need_hands_that_are_whole_for_the_game(cli):
    line = ["equity", *HANDS, "--flop", "Qs7d2h", "--bets", "5,5", "--hole-cards", 5]
    assert "need whole hands, and 'AsAhKsKh' is not one" in cli(*line, status=2).stderr
