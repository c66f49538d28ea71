import duckdb
import numpy as np
import oracle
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
            of.evaluate(pa.array([[0, 1, 2, 3], [0, 1, bad, 3]], pa.list_(pa.int32(), 4)), "AsKsQs")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_of_single_cards_and_of_seats(frame):
    ids = frame({f"h{card}": HOLE[:, card] for card in range(4)})
    assert_array_equal(of.evaluate(ids, BOARD), of.evaluate(HOLE, BOARD))
    seats = frame({"a": ["As2sKdKh"], "b": ["Ad2d9c9h"]})
    assert of.showdown(seats, "3c4h8sKsQc", hilo=True).shares.tolist() == [[0.75, 0.25]]


def as_relation(columns):
    return duckdb.from_arrow(pa.table(columns))


TABLES = {
    "duckdb": as_relation,
    "a reader, which can be read only once": lambda columns: pa.table(columns).to_reader(2),
    "arrow": pa.table,
    "polars": pl.DataFrame,
    "pandas": lambda columns: pd.DataFrame(columns, index=[9, 7, 8]),
    "nullable pandas": lambda columns: pd.DataFrame(columns).convert_dtypes(),
}
STREETS = [BOARD[0].tolist(), BOARD[1, :4].tolist(), BOARD[2, :3].tolist()]
FILLED = [board + [None] * (5 - len(board)) for board in STREETS]
SCORES = [oracle.high(hole, board) for hole, board in zip(IDS, STREETS, strict=False)]


def by_column(rows):
    return {f"b{place}": list(cells) for place, cells in enumerate(zip(*rows, strict=True))}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_nulls_that_end_a_row_are_cards_to_come(table):
    names = [[card if card is None else oracle.names([card]) for card in row] for row in FILLED]
    for rows in (FILLED, names):
        assert of.evaluate(HOLE[:3], table(by_column(rows))).tolist() == SCORES
        with_a_gap = [rows[0], [*rows[1][:3], None, rows[1][3]], rows[2]]
        with pytest.raises(of.CardError, match=r"row 1: (None|nan|<NA>) in the board"):
            of.evaluate(HOLE[:3], table(by_column(with_a_gap)))
    turns = [[*board[:4], None] for board in BOARD[:3].tolist()]
    assert_array_equal(
        of.evaluate(HOLE[:3], table(by_column(turns))), of.evaluate(HOLE[:3], BOARD[:3, :4])
    )


def test_nulls_that_end_a_list_or_a_column_are_cards_to_come():
    for lists in (pl.Series(FILLED), pl.Series(FILLED, dtype=pl.Array(pl.UInt8, 5))):
        assert of.evaluate(HOLE[:3], lists).tolist() == SCORES
        assert of.evaluate(HOLE[1:3], lists[1:]).tolist() == SCORES[1:]
    for column in (pl.Series(FILLED[1]), pd.Series(FILLED[1]), pa.array(FILLED[1])):
        assert of.evaluate(HOLE[1], column) == SCORES[1]
        assert len(of.Range("set+", board=column)) == len(of.Range("set+", board=STREETS[1]))


def test_floats_are_not_ids_for_having_a_null_beside_them():
    for river in ([7.5, None], [7.0, 8.0]):
        board = pd.DataFrame({"a": 4, "b": 5, "c": 6, "river": river})
        with pytest.raises(of.CardError, match="whole card ids"):
            of.evaluate([0, 1, 2, 3], board)


@pytest.mark.parametrize("stream", list(TABLES.values())[:2], ids=list(TABLES)[:2])
def test_a_stream_is_a_column_or_a_table(stream):
    expected = of.evaluate(HOLE, BOARD)
    for hole in ({"hole": TEXT}, {"hole": IDS}, by_column(IDS)):
        assert_array_equal(of.evaluate(stream(hole), BOARD), expected, strict=True)
        assert_array_equal(of.parse_cards(stream(hole)), HOLE)
    seats = {"a": ["As2sKdKh"] * 2, "b": ["Ad2d9c9h", None]}
    board = stream({"board": ["3c4h8sKsQc"] * 2})
    bets = stream({"a": [20, 20], "b": [20, 0]})
    assert of.payouts(stream(seats), board, bets, hilo=True).tolist() == [[30, 10], [20, 0]]
    assert of.evaluate(stream({"hole": pa.array([], pa.string())}), "AsKsQs").shape == (0,)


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
