import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import omaha_fast as of

HOLE, BOARD = of.deal(200, seed=3)
TEXT, IDS = of.format_cards(HOLE).tolist(), HOLE.tolist()
SPACED = [" ".join(hand[at : at + 2] for at in range(0, 8, 2)).center(14) for hand in TEXT]

COLUMNS = {
    "arrow": (TEXT, pa.array),
    "arrow large": (TEXT, lambda rows: pa.array(rows, pa.large_string())),
    "arrow view": (TEXT, lambda rows: pa.array(rows, pa.string_view())),
    "arrow long view": (SPACED, lambda rows: pa.array(rows, pa.string_view())),
    "arrow chunked": (TEXT, lambda rows: pa.chunked_array([rows[:70], [], rows[70:]], pa.string())),
    "arrow dictionary": (TEXT, lambda rows: pa.array(rows).dictionary_encode()),
    "arrow dictionary of nulls": (TEXT, lambda rows: pa.array(rows).dictionary_encode("encode")),
    "arrow fixed list": (IDS, lambda rows: pa.array(rows, pa.list_(pa.int16(), 4))),
    "arrow chunked list": (IDS, lambda rows: pa.chunked_array([rows[:9], rows[9:]])),
    "pandas": (TEXT, pd.Series),
    "pandas object": (TEXT, lambda rows: pd.Series(rows, dtype=object, index=range(500, 700))),
    "pandas category": (TEXT, lambda rows: pd.Series(rows, dtype="category")),
    "pandas array": (TEXT, lambda rows: pd.array(rows, dtype="string")),
    "pandas lists": (IDS, pd.Series),
    "polars": (TEXT, pl.Series),
    "polars long": (SPACED, pl.Series),
    "polars category": (TEXT, lambda rows: pl.Series(rows, dtype=pl.Categorical)),
    "polars chunked": (
        TEXT,
        lambda rows: pl.concat([pl.Series(rows[:70]), pl.Series(rows[70:])], rechunk=False),
    ),
    "polars array": (IDS, lambda rows: pl.Series(rows, dtype=pl.Array(pl.UInt8, 4))),
    "polars lists of cards": ([hand.split() for hand in SPACED], pl.Series),
}


@pytest.mark.parametrize(("rows", "make"), COLUMNS.values(), ids=COLUMNS)
def test_columns_whole_sliced_and_with_nulls(rows, make):
    column, expected = make(rows), of.evaluate(HOLE, BOARD)
    assert_array_equal(of.evaluate(column, BOARD), expected, strict=True)
    assert_array_equal(of.evaluate(column[13:150], BOARD[13:150]), expected[13:150])
    assert of.evaluate(column[:0], BOARD[:0]).shape == (0,)
    with_null = make([*rows[:100], None, *rows[101:]])[13:]
    with pytest.raises(of.CardError, match=r"row 87: the hand is missing"):
        of.evaluate_low(with_null, BOARD[13:])
    assert np.flatnonzero(~of.valid(with_null, BOARD[13:])).tolist() == [87]


def test_a_bad_id_inside_a_list():
    for bad in (None, 308):
        with pytest.raises(of.CardError, match=f"row 1: {bad} in the hand"):
            of.evaluate(pa.array([[0, 1, 2, 3], [0, 1, 2, bad]], pa.list_(pa.int32(), 4)), "AsKsQs")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_of_single_cards_and_of_seats(frame):
    ids = frame({f"h{card}": HOLE[:, card] for card in range(4)})
    assert_array_equal(of.evaluate(ids, BOARD), of.evaluate(HOLE, BOARD))
    seats = frame({"a": ["As2sKdKh"], "b": ["Ad2d9c9h"]})
    assert of.showdown(seats, "3c4h8sKsQc", hilo=True).shares.tolist() == [[0.75, 0.25]]


def test_heavy_libraries_load_only_when_used(python):
    code = """
import sys, omaha_fast as of
loaded = lambda *names: print([name for name in names if name in sys.modules])
import omaha_fast._cli
loaded("numpy", "numba", "rich")
of.format_cards(of.parse_cards("AsKsQd2c")), of.evaluate(["AsKsQd2c"], "5s6sTd")
loaded("numba", "pyarrow", "lark", "rich")
open("in.csv", "w").write("h1,h2,h3,h4,board\\nAs,Ks,Qd,2c,5s6sTd\\nAs,As,,2c,5s6sTd\\n")
for source, target in zip("csv jsonl parquet npy".split(), "jsonl parquet npy csv.gz".split()):
    of.evaluate_file(f"in.{source}", f"in.{target}", hilo=True, describe=True, on_error="keep")
loaded("pandas", "polars", "dask")
import polars
of.evaluate(polars.Series(["AsKsQd2c"]), polars.Series([[4, 5, 6]]))
loaded("pandas", "dask", "matplotlib")
"""
    assert python(code).split() == ["[]"] * 4


def test_the_names_of_a_frames_columns_are_not_taken_for_ranges():
    with pytest.raises(of.CardError, match="a list of hands or ranges"):
        of.equity(pd.DataFrame({"a": ["AsKsQd2c"], "b": ["9h9d3c4c"]}))
