"""Bets and second boards in the columns of a file."""

import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from file_samples import SEAT_FLAGS, rows_of

import omaha_fast as of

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
        ('1,"1,000",0', "thousands separator"),
        ("1,1.000,0", "thousands separator"),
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
    "amount", ["1,250.00", "$1,250.0", "1.250,00", "1 250,00 €", "1'250", "1250,000", "1250.000"]
)
def test_thousands_separators(cli, amount):
    text = f'{HEADER}KsTs3c3d,QsQh4c4d,,2c7d9hJsQd,,"{amount}","1,000,000",0\n'
    assert payouts_of(rows_of(cli("eval", "-", *FLAGS, stdin=text).stdout)) == [
        ["2500", "998750", "0"]
    ]


def test_a_pot_won_before_the_flop(cli):
    text = f"{HEADER},QsQh4c4d,,,,5,10,\nKsTs3c3d,QsQh4c4d,,,,5,5,\n"
    won, contested = rows_of(cli("eval", "-", *FLAGS, "--on-error", "keep", stdin=text).stdout)
    assert payouts_of([won]) == [["0", "15", "0"]] and not won["score_p2"]
    assert "the board has no cards" in contested["error"]
