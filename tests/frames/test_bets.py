"""Bets and second boards in the columns of a file."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from file_samples import SEAT_FLAGS, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of
from omaha_fast._files.formats.writing import write_tables

HEADER = "p1,p2,p3,board,second,b1,b2,b3\n"
POTS = (
    HEADER
    + "KsTs3c3d,QsQh4c4d,AsAh5c5d,2c7d9hJsQd,,1,3.00,3\n"
    + "KsTs3c3d,KhTh6c6d,,2c7d9hJsQd,,0.50,0.5,0.01\n"
    + "KsTs3c3d,,AsAh5c5d,2c7d9hJsQd,2d8c8hAd3h,0.29,,0.35\n"
)
PAID = [["3.00", "4.00", "0.00"], ["0.51", "0.50", "0.00"], ["0.29", "0.00", "0.35"]]
PAYOUTS = ["payout_p1", "payout_p2", "payout_p3"]
FLAGS = [*SEAT_FLAGS, "--board", "board", "--board-2", "second"]
FLAGS += ["--bet", "b1", "--bet", "b2", "--bet", "b3"]


def payouts_of(rows):
    return [[str(row[name]) for name in PAYOUTS] for row in rows]


@pytest.mark.parametrize(
    "text", [POTS, POTS.replace(",", ";").replace(".", ","), POTS.replace(",0.", ",$0.")]
)
def test_amounts_are_exact_decimals(cli, text):
    printed = cli("eval", "-", *FLAGS, "--chip", "0.01", stdin=text).stdout
    assert payouts_of(rows_of(printed)) == PAID


def test_every_format_holds_the_payouts(cli):
    for name in ("a.parquet", "a.npy", "a.jsonl"):
        cli("eval", "-", *FLAGS, "--chip", "0.01", "-o", name, stdin=POTS)
    lines = Path("a.jsonl").read_text().splitlines()
    assert payouts_of(json.loads(line, parse_float=Decimal) for line in lines) == PAID
    assert (
        payouts_of(pq.read_table("a.parquet").to_pylist()) == PAID == payouts_of(np.load("a.npy"))
    )


@pytest.mark.parametrize("kind", [pa.float64(), pa.float32(), pa.decimal128(9, 4)])
def test_bets_stored_as_numbers(cli, kind):
    columns = {name: [row[name] or None for row in rows_of(POTS)] for name in rows_of(POTS)[0]}
    bets = {name: pa.array(columns[name]).cast(kind) for name in ("b1", "b2", "b3")}
    pq.write_table(pa.table(columns | bets), "a.parquet")
    assert payouts_of(rows_of(cli("eval", "a.parquet", *FLAGS, "--chip", "0.01").stdout)) == PAID


def test_expected_payouts_from_python(tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + "5dQsQc7d,,KdKhAdKs,2d5cQhJs,,4,0,5.50\n")
    columns = {"hole": ["p1", "p2", "p3"], "board": "board", "bet": ["b1", "b2", "b3"]}
    of.evaluate_file(tmp_path / "a.csv", tmp_path / "b.csv", equity=True, chip=0.1, **columns)
    (row,) = rows_of((tmp_path / "b.csv").read_text())
    assert [float(row[f"expected_p{seat}"]) for seat in "123"] == pytest.approx([7, 0, 2.5])


@pytest.mark.parametrize(
    ("bets", "cause"),
    [
        ("1,2.50,0", "'b2', the bet '2.50' is not a whole number of chips"),
        ("1,-2,0", "negative"),
        ("1,lots,0", "not an amount"),
        ("1,1.000,0", "thousands separator"),
        ("1,-,0", "'b2' is empty"),
        ("1,,0", "'b2' is empty"),
        (f"{2**62},{2**62},0", "add up to more than"),
    ],
)
def test_a_bad_bet_names_its_line_and_cause(cli, bets, cause):
    hands = "KsTs3c3d,KhTh6c6d,,2c7d9hJsQd,,"
    text = f"{HEADER}{hands}50,50,1\n{hands}{bets}\n"
    message = cli("eval", "-", *FLAGS, stdin=text, status=1).stderr
    assert "line 3" in message and cause in message
    good, bad = rows_of(cli("eval", "-", *FLAGS, "--on-error", "keep", stdin=text).stdout)
    assert payouts_of([good, bad]) == [["51", "50", "0"], [""] * 3] and cause in bad["error"]


@pytest.mark.parametrize(
    "amount",
    [
        "1,250.00",
        "$1,250.0",
        "1.250,00",
        "1 250,00 €",
        "1'250",
        "1250,000",
        "1250.000",
        "$1,250",
        "¥1250",
    ],
)
def test_thousands_separators(cli, amount):
    text = f'{HEADER}KsTs3c3d,QsQh4c4d,,2c7d9hJsQd,,"{amount}","1,000,000",0\n'
    assert payouts_of(rows_of(cli("eval", "-", *FLAGS, stdin=text).stdout)) == [
        ["2500", "998750", "0"]
    ]


def test_a_misspelt_hand_is_reported_before_its_empty_bet(cli):
    text = f"{HEADER}KsTs3c3d,QsQh4c4d,,2c7d9hJsQd,,1,1,\nTotal,,,,,,,\n"
    assert "'Total' is not a card" in cli("eval", *FLAGS, stdin=text, status=1).stderr


def test_a_pot_won_before_the_flop(cli):
    text = f"{HEADER},QsQh4c4d,,,,5,10,\nKsTs3c3d,QsQh4c4d,,,,5,5,\n"
    won, contested = rows_of(cli("eval", "-", *FLAGS, "--on-error", "keep", stdin=text).stdout)
    assert payouts_of([won]) == [["0", "15", "0"]] and not won["score_p2"]
    assert "the board has no cards" in contested["error"]


# A big-blind ante, a dead blind on two boards, chips that the site adds, and no dead money.
DEAD_MONEY = (
    "p1,p2,p3,board,second,b1,b2,b3,dead\n"
    'JsThTd6d,AdTsTc8h,,3c2dKcQh8c,,"$100,000",100000,-,"$100,000"\n'
    "AdJdJcKs,,5d2s5c2h,2d4hAc7hQs,TdQc2cKcAh,4800,500,4800,200\n"
    ",,AhAcAs7h,,,1,2,6,20\n"
    "KsTs3c3d,QsQh4c4d,,2c7d9hJsQd,,5,5,,\n"
)
WITH_DEAD_MONEY = [[150_000, 150_000, 0], [5150, 0, 5150], [0, 0, 29], [10, 0, 0]]


def test_dead_money_joins_the_main_pot(cli):
    paid = payouts_of(rows_of(cli("eval", *FLAGS, "--pot", "dead", stdin=DEAD_MONEY).stdout))
    assert [list(map(int, row)) for row in paid] == WITH_DEAD_MONEY
    rows = rows_of(cli("eval", *FLAGS, "--pot", "dead", "--equity", stdin=DEAD_MONEY).stdout)
    assert [[float(row[f"expected_p{seat}"]) for seat in "123"] for row in rows] == WITH_DEAD_MONEY


def test_a_pot_needs_no_bets(cli):
    rows = rows_of(cli("eval", *FLAGS[:10], "--pot", "dead", stdin=DEAD_MONEY).stdout)
    assert payouts_of(rows)[:2] == [["50000", "50000", "0"], ["100", "0", "100"]]
    assert "two or more seats" in cli("eval", "--pot", "dead", stdin=DEAD_MONEY, status=2).stderr


@pytest.mark.parametrize(
    ("pot", "cause"),
    [("-5", "in 'dead', the pot '-5' is negative"), (2**63 - 1, "add up to more than")],
)
def test_a_bad_pot_names_its_line_and_cause(cli, pot, cause):
    text = f"{DEAD_MONEY.rstrip()}{pot}\n"
    message = cli("eval", *FLAGS, "--pot", "dead", stdin=text, status=1).stderr
    assert "line 5" in message and cause in message


def test_a_rerun_with_a_pot_does_the_parts_again(cli):
    Path("a.csv").write_text(DEAD_MONEY)
    cli("eval", "a.csv", *FLAGS, "-o", "out/")
    cli("eval", "a.csv", *FLAGS, "--pot", "dead", "-o", "out/")
    assert rows_of(Path("out/a.csv").read_text())[0]["payout_p1"] == "150000"


def test_a_sum_of_floats_is_a_whole_number_of_cents(cli):
    row = {"p1": "KsTs3c3d", "p2": "QsQh4c4d", "p3": None, "board": "2c7d9hJsQd", "second": None}
    bets = {"b1": 0.1 + 0.2, "b2": 0.3, "b3": float("nan")}
    pq.write_table(pa.Table.from_pylist([row | bets]), "a.parquet")
    rows = rows_of(cli("eval", "a.parquet", *FLAGS, "--chip", "0.01").stdout)
    assert payouts_of(rows) == [["0.60", "0.00", "0.00"]]


@pytest.mark.parametrize("chip", ["0.01", "0.25", "0.00000001", "5", "1.0", "0.999999999999"])
def test_payouts_are_written_in_full(cli, chip):
    amounts = [f"{Decimal(chip) * chips:f}" for chips in (1, 7, 4 * 10**15)]
    text = HEADER + "".join(f"KsTs3c3d,KhTh6c6d,,2c7d9hJsQd,,{bet},{bet},\n" for bet in amounts)
    rows = rows_of(cli("eval", *FLAGS, "--chip", chip, stdin=text).stdout)
    assert [Decimal(row["payout_p1"]) for row in rows] == list(map(Decimal, amounts))
    assert {Decimal(row["payout_p3"]) for row in rows} == {0}


def test_a_card_on_two_boards_that_have_parted_makes_a_bad_row(cli):
    row = "KsTs3c3d,QsQh4c4d,,{},{},1,1,\n"
    stray = row.format("2c7d9hJsQd", "2d8dJs5h6h")
    text = HEADER + row.format("2c7d9hJsQd", "2c7d9hJsQc") + stray * 2
    refusal = cli("eval", *FLAGS, stdin=text, status=1).stderr
    assert "line 3: Js is on both" in refusal and "Js2c7d9hQd and Js2d8d5h6h" in refusal

    text += row.format("Js2c7d9hQd", "Js2d8d5h6h") + row.format("2c7d9hJsQd", "2d8dJsJs6h")
    rows = rows_of(cli("eval", *FLAGS, "--on-error", "keep", stdin=text).stdout)
    causes = ["", "Js is on both", "Js is on both", "", "Js is twice i"]
    assert [row["error"][:13] for row in rows] == causes
    assert [row["payout_p1"] for row in rows] == ["2", "", "", "1", ""]


@settings(max_examples=40)
@given(st.lists(st.none() | st.integers(-5, 1005) | st.integers(0, 2**65)), st.integers(0, 7))
def test_decimals_are_written_as_arrow_spells_them(tmp_path_factory, units, places):
    amounts = [None if unit is None else Decimal(unit).scaleb(-places) for unit in units]
    column = pa.array([0, *amounts], pa.decimal128(38, places))[1:]
    path = tmp_path_factory.getbasetemp() / "amounts.csv"
    write_tables([pa.table({"row": range(len(column)), "amount": column})], str(path))
    written = [row["amount"] or None for row in rows_of(path.read_text())]
    assert written == column.cast(pa.string()).to_pylist()
