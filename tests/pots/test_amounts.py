"""Amounts of money, as they are typed on the command line and stored in columns."""

import json
import re
from decimal import Decimal

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from omaha_fast._histories.formats.values import cents
from omaha_fast._pots.amount_columns import UNREAD, plain_chips
from omaha_fast._pots.amounts import in_chips

TIE = ["hand", "KsTs3c3d", "KhTh6c6d", "-", "--flop", "2c7d9h", "--board", "JsQd"]
CHIPS = st.sampled_from(["1", "5", "100", "0.01", "0.25", "0.5", "0.001", "1.00"]).map(Decimal)


def column(result, name):
    return [player[name] for player in json.loads(result.stdout)["players"]]


@pytest.mark.parametrize(
    ("bets", "chip", "read"),
    [
        ("$1,250; 1,250; -", "1", [1250, 1250, 0]),
        ("$1,000;1.250 €;R$5", "1", [1000, 1250, 5]),
        ("¥500,500₽,-", "¥100", [500, 500, 0]),
        ("100,300,300", "1", [100, 300, 300]),
        ("0.30000000000000004;1,234.50;0,5", "0.01", [0.3, 1234.5, 0.5]),
        ("1.250;1.250;0", "0.005", [1.25, 1.25, 0]),
    ],
)
def test_amounts_with_one_reading(cli, bets, chip, read):
    result = cli(*TIE, "--bets", bets, "--chip", chip, "--json")
    assert column(result, "bet") == read and not result.stderr


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--bets 1000,1000,0 --chip 1,000", 2, "--chip '1,000' could be 1 or 1000"),
        ("--bets 1000,1000,0 --chip 1.000", 2, "--chip '1.000' could be 1 or 1000"),
        ("--bets $1,250;1;0 --chip 0.01", 1, "thousands separator"),
        ("--bets 1,000;1;0", 1, "thousands separator"),
        ("--bets $1.250;1;0", 1, "thousands separator"),
        ("--bets 50¢;1;0", 1, "not an amount"),
        ("--bets 0.3000001;1;0 --chip 0.01", 1, "not a whole number"),
        ("--bets 5,-,5", 1, "player 2 has a hand"),
        ("--pot -5", 1, "the pot '-5' is negative"),
        ("--pot 0.5", 1, "the pot '0.5' is not a whole number"),
        ("--flop 3h", 2, "three cards, not 4"),
    ],
)
def test_refusals(cli, flags, status, cause):
    assert cause in cli(*TIE, *flags.split(), status=status).stderr


@pytest.mark.parametrize(
    ("bets", "chip", "readings"),
    [
        ("$1,234.50", "0.01", [[1, 234.5], [1234.5, 1234.5]]),
        ("1,250", "1", [[1, 250], [1250, 1250]]),
        ("100,000", "1", [[100, 0], [100_000, 100_000]]),
        ("12,50", "0.5", [[12, 50], [12.5, 12.5]]),
        ("$12,50", "1", [[12, 50]]),
    ],
)
def test_a_comma_with_two_readings_is_refused_with_a_spelling_for_each(cli, bets, chip, readings):
    line = ["hand", "KsTs3c3d", "KhTh6c6d", "--flop", "2c7d9h", "--chip", chip, "--json", "--bets"]
    spellings = re.findall(r"'(\S+;\S+)'", cli(*line, bets, status=2).stderr)
    assert [column(cli(*line, spelling), "bet") for spelling in spellings] == readings


@pytest.mark.parametrize("bets", ["$1,250 $900", "$1,250,$900", "1,250, 900", "1,000,2,000,0"])
def test_a_comma_among_other_separators_is_refused(cli, bets):
    assert "Put ; between the bets" in cli(*TIE, "--bets", bets, status=2).stderr


@pytest.mark.parametrize(("chip", "odd_chip"), [("1.000", 1), ("1,000", 1), ("$2.500", 2.5)])
def test_a_chip_with_two_readings_is_refused_with_a_spelling_for_each(cli, chip, odd_chip):
    refusal = cli(*TIE, "--pot", "5000", "--chip", chip, status=2).stderr
    spellings = re.search(r"could be (\S+) or (\d+)", refusal).groups()
    assert list(map(float, spellings)) == [odd_chip, 1000 * odd_chip]
    for spelling in spellings:
        paid = cli(*TIE, "--pot", f"{float(spelling):.2f}", "--chip", spelling, "--json")
        assert column(paid, "payout") == [float(spelling), 0, 0]


def test_the_pot_is_played_for(cli):
    assert column(cli(*TIE, "--bets", "5,5,1", "--pot", "9", "--json"), "payout") == [10, 10, 0]
    alone = cli(*TIE, "--pot", "$0.75", "--chip", "0.25", "--json")
    assert column(alone, "payout") == [0.5, 0.25, 0]


PIECES = st.sampled_from([*"0125.,$€- ", ",250", ".500", ",000", ".000", "999999"])


@given(st.lists(st.none() | st.lists(PIECES, max_size=5).map("".join), max_size=30), CHIPS)
def test_a_column_of_text_is_read_as_its_cells_are(cells, chip):
    cells = ["700", "$1500.00", "$1,200.00", "1.200,00 €", "¥1,000,000", *cells]
    found = plain_chips(pa.array(["", *cells]).slice(1), chip).tolist()
    assert UNREAD not in found[:5]
    for cell, chips in zip(cells, found, strict=True):
        assert chips == UNREAD or chips == in_chips(cell, chip)


@pytest.mark.parametrize(
    ("cells", "kind", "chip", "expected"),
    [
        ([0.1 + 0.2, 100.1 - 100, 0.305, -1.0, None], pa.float64(), "0.01", [30, 10, -1, -1, -1]),
        ([float("nan"), float("inf"), 1e30], pa.float64(), "1", [-1, -1, -1]),
        ([0.29, 1234.56, 1234567.9], pa.float32(), "0.01", [29, 123456, -1]),
        ([3, -3, None, 2**62], pa.int64(), "0.25", [12, -1, -1, -1]),
        ([10, 11, 2**64 - 1], pa.uint64(), "5", [2, -1, -1]),
        ([Decimal("1.5000"), Decimal("1.5010")], pa.decimal128(9, 4), "0.01", [150, -1]),
        ([True], pa.bool_(), "1", [-1]),
    ],
)
def test_a_column_of_numbers(cells, kind, chip, expected):
    assert plain_chips(pa.chunked_array([cells], kind), Decimal(chip)).tolist() == expected


@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u2019.", "\u202f,"]))
def test_options_and_histories_read_one_grammar(amount, marks):
    whole, decimals = divmod(amount, 100)
    text = "€" + f"{whole:,}.{decimals:02}".translate(str.maketrans(",.", marks))
    assert in_chips(text, Decimal("0.01")) == cents(text) == amount
