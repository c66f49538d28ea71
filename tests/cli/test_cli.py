import json
from pathlib import Path

import pytest

import omaha_fast as of


def test_hand(cli):
    arguments = ["hand", "As2sKdKh", "Ad2d9c9h", "--board", "3c4h8sKsQc", "--hilo"]
    assert json.loads(cli(*arguments, "--json").stdout)["players"][0] == {
        "hand": "As2sKdKh", "best_five": "KhKdKsQc8s", "description": "THREE OF A KIND K",
        "score": 1690, "low": "84321", "low_five": "As2s8s4h3c", "share": 0.75,
    }  # fmt: skip
    assert cli(*arguments).stdout.splitlines()[-1].split()[-3:] == ["84321", "Ad2d8s4h3c", "25.0%"]
    assert "A HIGH STRAIGHT" in cli("hand", "As", "Ks", "Qd", "2c", "--board", "TdJdQc").stdout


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
    Path("hands.txt").write_text("AA\nTT-76")
    assert "hands.txt: both ends" in cli("range", "@hands.txt", status=1).stderr


def test_bench_runs_every_installed_peer(cli):
    entries = json.loads(cli("bench", "--deals", 1000, "--json").stdout)
    assert {"evaluate", "phevaluator", "treys", "pokerkit"} < {entry["name"] for entry in entries}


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
        ("equity AsAhKsKh JdTd9c8c --board Qs7d2h3c --hole-cards 5 --outs", 2, "all 5 cards"),
        ("equity AA KK TT-76", 1, "player 3: both ends"),
        ("equity AA", 2, "two players"),
        ("equity AA KK --trials 0", 2, "--trials"),
        ("equity AA KK --trials 5 --exact", 2, "not both"),
        ("eval a.csv --equity", 2, "--hole"),
        ("deal 5 -o deals.xlsx", 2, "--format"),
        ("eval a.csv -o b.xlsx", 2, "--format"),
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
