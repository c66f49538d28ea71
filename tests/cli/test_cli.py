import json
import re
import signal
from pathlib import Path

import pytest

import omaha_fast as of


def test_hand(cli):
    arguments = ["hand", "As2sKdKh", "Ad2d9c9h", "--board", "3c4h8sKsQc", "--hilo"]
    assert json.loads(cli(*arguments, "--json").stdout)["players"][0] == {
        "hand": "As2sKdKh", "best_five": "KhKdKsQc8s", "description": "THREE OF A KIND K",
        "score": 1690, "low": "84321", "low_five": "As2s8s4h3c", "share": 0.75,
        "made_hand": "set", "nut_rank": 1,
    }  # fmt: skip
    assert re.search(r"84321  Ad2d8s4h3c .* 25.0%$", cli(*arguments).stdout)
    assert "A HIGH STRAIGHT" in cli("hand", "As", "Ks", "Qd", "2c", "--board", "TdJdQc").stdout


def test_hand_shows_draws_and_outs(cli):
    arguments = ["hand", "QsJs8d7c", "--board", "Ts9s4d"]
    assert re.search(
        r"nothing +64  wrap fd .*\n.*20 straight, 9 flush, 12 nut", cli(*arguments).stdout
    )
    (player,) = json.loads(cli(*arguments, "--json").stdout)["players"]
    assert (player["draws"], player["straight_outs"], player["nut_outs"]) == (
        ["wrap", "fd"],
        20,
        12,
    )


@pytest.mark.parametrize(
    ("line", "paid"),
    [
        ("KsTs3c3d QsQh4c4d AsAh5c5d --bets 100,300,300", [300, 400, 0]),
        ("KsTs3c3d KhTh6c6d - --bets 0.50,0.50,0.01 --chip 0.01", [0.51, 0.5, 0]),
        ("KsTs3c3d AsAh5c5d --bets 0,50;0,75 --chip 0.25 --board-2 2d8c8hAd3h", [0.5, 0.75]),
    ],
)
def test_hand_pays_out(cli, line, paid):
    arguments = ["hand", "--board", "2c7d9hJsQd", *line.split()]
    players = json.loads(cli(*arguments, "--json").stdout)["players"]
    assert [player["payout"] for player in players] == paid
    rows = cli(*arguments).stdout.splitlines()[-len(paid) :]
    assert [float(row.split()[-1]) for row in rows] == paid


def test_equity_with_bets_and_a_second_board(cli):
    line = "equity AsAhKsKh - JdTd9c8c --board Qs7d2h --board-2 9d8d3c --bets 40,20,45"
    found = json.loads(cli(*line.split(), "--json").stdout)
    assert found["players"][0]["equity"] == pytest.approx(0.49644381)
    assert [player["expected"] for player in found["players"]] == pytest.approx(
        [49.644381, 0, 55.355619]
    )
    named = cli(*line.split(), *["--name", "Hero", "--name", "Blind", "--name", "Villain"]).stdout
    assert re.search(r"Blind +20 +0.00 +-20.00\nVillain +45 +55.36 +\+10.36", named)


def test_outs_of_ranges_are_a_grid(cli):
    players, board = ["AA$ds", "KK$ds"], "Qs7d2h3c"
    lines = cli("equity", *players, "--board", board, "--outs").stdout.splitlines()
    change = of.equity(players, board + "Ks").equity[0] - of.equity(players, board).equity[0]
    (spades,) = (line.split() for line in lines if line.startswith("s "))
    assert (len(spades), spades[2], spades[3]) == (14, f"{100 * change:+.0f}", ".")
    assert any(line.startswith("Total: ") for line in lines)


def test_range_on_a_board(cli):
    line = ["range", "TT$ds,QJ87", "--board", "Ts9s4d", "--versus", "AA$ds", "--dead", "2c"]
    expected = of.breakdown("TT$ds,QJ87", "Ts9s4d", "2c", versus="AA$ds")
    assert json.loads(cli(*line, "--json").stdout)["breakdown"]["share"] == expected.share
    printed = cli(*line, "--plot", "hits.svg", "--name", "Hero", "--name", "Villain").stdout
    assert re.search(rf"wrap +{expected.share['wrap']:.2%} +{expected.equity['wrap']:.2%}", printed)
    assert "equity against Villain" in Path("hits.svg").read_text()


def test_equity(cli):
    assert "exact, over 1,086,008 deals" in cli("equity", "AsAhKsKh", "JdTd9c8c").stdout
    assert "scoop" in cli("equity", "AsAh2s3h", "KdKcQdJc", "--hilo").stdout
    sampled = json.loads(cli("equity", "AA", "*", "--trials", 1, "--json").stdout)
    assert (sampled["exact"], sampled["deals"], sampled["players"][0]["combos"]) == (False, 1, 6961)
    outs = cli("equity", "5dQsQc7d", "KdKhAdKs", "--board", "2d5cQhJs", "--outs").stdout
    assert "AdKsKhKd leads after 5 of 40 cards" in outs


def test_repeated_card_flags_add_up(cli):
    flags = "--board Qs7d --board 2h --dead 3c --dead 4c"
    assert "over 741 deals" in cli("equity", "AsAhKsKh", "JdTd9c8c", *flags.split()).stdout


def test_plot(cli):
    cli("equity", "AA$ds", "KK$ds", "--board", "Qs7d2h3c", "--plot", "curves.svg")
    assert "AA$ds: " in Path("curves.svg").read_text()
    assert ".png" in cli("equity", "AA", "KK", "--plot", "curves.doc", status=2).stderr


def test_range_lists_read_back(cli):
    assert cli("range", "AA$ds").stdout.startswith("864 hands, 0.32% of all 270,725\nAsAhKsKh ")
    assert json.loads(cli("range", "AA!AA", "--json").stdout)["count"] == 0
    Path("hands.txt").write_text(cli("range", "AA$ds@12.5,AAKK", "--list").stdout)
    assert (
        of.Range.from_file("hands.txt").weights.tolist()
        == of.Range("AA$ds@12.5,AAKK").weights.tolist()
    )
    assert cli("range", "@hands.txt").stdout.startswith("894 hands")
    assert "\n@hands.txt " in cli("equity", "@hands.txt", "QQ", "--board", "2c3c4d9h9s").stdout
    assert "write @hands.txt" in cli("range", "hands.txt", status=2).stderr
    Path("hands.txt").write_text("AA\nTT-76")
    assert "hands.txt: both ends" in cli("range", "@hands.txt", status=1).stderr


def test_bench_runs_every_installed_peer(cli):
    entries = json.loads(cli("bench", "--deals", 1000, "--json").stdout)
    assert {"evaluate", "phevaluator", "treys", "pokerkit"} < {entry["name"] for entry in entries}
    assert {entry["vector_bits"] for entry in entries} in ({128}, {256}, {512})


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("hand AsAsQd2c --board 5s6sTd", 1, "As is twice"),
        ("range [A-J][red]", 1, "[A-J][red]"),
        ("range @missing.txt", 1, "missing.txt: No such file"),
        ("equity * * * --exact", 1, "--trials"),
        ("hand AsKsQd2c", 2, "--board"),
        ("equity AA KK --board Qs 7d 2h", 2, "7d stands alone"),
        ("hand As Ks Qd 2c --board 5s6sTd Jd Qc", 2, "Qc could be in the hand or the board"),
        ("equity AA KK QQ --board Qs7d2h3c --outs", 1, "must be fully known"),
        ("equity AA KK --outs", 1, "a flop or a turn"),
        ("equity AA KK --bets 1,1", 2, "whole hands"),
        ("equity AA KK --name Hero", 2, "a --name for each"),
        ("hand AsKsQd2c 9h9d3c4c --board 5s6sTd --bets 1,2,3", 2, "3 seats"),
        ("hand AsKsQd2c 9h9d3c4c --board 5s6sTd --bets 1,2.50", 1, "--chip"),
        ("hand AsKsQd2c 9h9d3c4c --board 5s6sTd --bets 1,-2", 1, "negative"),
        ("hand AsKsQd2c 9h9d3c4c --board 5s6sTd --bets 1,2 --chip 0", 2, "--chip"),
        ("hand - - --board 5s6sTd --bets 1,2", 1, "folded"),
        ("range AA --versus KK", 2, "need a --board"),
        ("hand AsKsQd2c 9h9d3c4c - --board 5s6sTd --bets 1,000,500", 2, "thousands"),
        ("range wrap", 1, "board"),
        ("equity AA KK TT-76", 1, "player 3: both ends"),
        ("equity AA", 2, "two players"),
        ("equity AA KK --trials 0", 2, "--trials"),
        ("equity AA KK --trials 5 --exact", 2, "not both"),
        ("eval a.csv --equity", 2, "--hole"),
        ("deal 5 -o deals.xlsx", 2, "write .csv"),
        ("eval a.csv -o b.xlsx", 2, "write .csv"),
        ("eval a.csv --encoding nope", 2, "'nope' is not a text encoding"),
        ("eval a.csv --scheduler somewhere", 2, "needs a folder"),
        ("eval - -", 2, "stdin at most once"),
        ("eval - -o out/", 2, "stdin has no name"),
        ("eval a.csv" + " --hole p" * 13, 2, "at most 12 seats"),
    ],
)
def test_exit_statuses(cli, line, status, message):
    result = cli(*line.split(), status=status)
    assert message in result.stderr and not result.stdout


@pytest.mark.parametrize(("text", "status"), [("AA", 0), ("AAds", 1)])
def test_a_command_leaves_the_signal_handlers_as_they_were(cli, text, status):
    earlier = signal.signal(signal.SIGTERM, signal.SIG_DFL)
    try:
        cli("range", text, status=status)
        assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    finally:
        signal.signal(signal.SIGTERM, earlier)


def test_a_space_that_could_be_inside_a_bet(cli):
    line = ["hand", "KsTs3c3d", "QsQh4c4d", "--board", "2c7d9hJsQd", "--bets", "1 000"]
    assert "Put ; between the bets" in cli(*line, status=2).stderr


@pytest.mark.parametrize(
    ("typed", "chip", "readings"),
    [
        ("100,300", "1", [100_300, 400]),
        ("50,100", "1", [50_100, 150]),
        ("100 200", "1", [100_200, 300]),
        ("50,50", "0.5", [50.5, 100]),
        ("10,20", "1", [30]),
    ],
)
def test_a_pot_that_could_be_an_amount_for_each_seat(cli, typed, chip, readings):
    line = f"hand KsTs3c3d QsQh4c4d --board 2c7d9hJsQd --json --chip {chip} --pot".split()
    advice = re.findall(r"([\d.]+) for", cli(*line, typed, status=2).stderr)
    paid = [json.loads(cli(*line, pot).stdout)["players"][0]["payout"] for pot in advice]
    assert paid == readings


def test_a_pot_with_a_thousands_separator(cli):
    line = ["hand", "KsTs3c3d", "QsQh4c4d", "--board", "2c7d9hJsQd", "--json", "--pot", "1,250"]
    assert json.loads(cli(*line).stdout)["players"][0]["payout"] == 1250


def test_an_output_without_its_flag_is_told_of_it(cli):
    cli("deal", 3, "-o", "in.csv")
    assert "put -o before it" in cli("eval", "in.csv", "out.csv", status=1).output
    assert "-o" not in cli("eval", "in.csv", "more.csv", "-o", "out.csv", status=1).output
