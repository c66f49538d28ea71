"""Parquet and Feather as dataframe libraries write them, alone and in folders."""

import json
import os
from datetime import date, datetime
from pathlib import Path

import dask.dataframe as dd
import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from file_samples import CLEAN, DEALS, SCORES, rows_of, write_clean

import omaha_fast as of

FRAME = pd.DataFrame(DEALS * 4, columns=["hole", "board"]).assign(
    hand_id=range(100, 112), day=[1] * 4 + [2] * 4 + [10] * 4, site=["a b/é", "007", None, "x"] * 3
)
SCORED = FRAME.assign(score=list(map(int, SCORES)) * 4)
PARTITIONED = {
    "pandas": lambda by: FRAME.to_parquet("ds", partition_cols=by),
    "polars": lambda by: pl.from_pandas(FRAME).write_parquet("ds", partition_by=by),
}


def assert_scored(table):
    expected = pa.Table.from_pandas(SCORED)
    assert sorted(table.schema.names) == sorted(expected.schema.names)
    assert (
        table.select(expected.schema.names).sort_by("hand_id").to_pylist() == expected.to_pylist()
    )


@pytest.mark.parametrize("writer", PARTITIONED)
@pytest.mark.parametrize("by", [["day", "site"], ["board"]], ids=str)
def test_partition_columns_are_kept(cli, writer, by):
    PARTITIONED[writer](by)
    Path("ds/_SUCCESS").touch()
    for inputs in [["ds"], ["ds/**/*.parquet"], Path("ds").rglob("*.parquet")]:
        cli("eval", *inputs, "-o", "out.parquet")
        assert_scored(pq.read_table("out.parquet"))


@pytest.mark.parametrize("given", ["ds", "ds/*/*.parquet"])
def test_parts_of_equal_names_keep_their_folders(cli, given):
    PARTITIONED["pandas"](["day"])
    cli("eval", given, "-o", "out/")
    assert_scored(pq.read_table("out"))
    assert "3 of 3 parts were done already" in cli("eval", given, "-o", "out/").stderr
    assert "into the input folder" in cli("eval", "ds", "-o", "ds/out/", status=1).stderr


def test_a_part_is_not_written_twice_when_a_namesake_appears(cli):
    for day, status in [(1, 0), (2, 1)]:
        os.makedirs(f"ds/day={day}")
        Path(f"ds/day={day}/a.csv").write_bytes(CLEAN.encode())
        cli("eval", "ds/*/a.csv", "-o", "out/", status=status)
    assert list(Path("out").rglob("*.csv")) == [Path("out/a.csv")]
    assert rows_of(Path("out/a.csv").read_text("utf-8"))[0]["day"] == "1"


def test_json_lines_gain_their_partition(cli):
    os.makedirs("ds/day=7")
    Path("ds/day=7/a.jsonl").write_text('{"hole": "AsKsQd2c", "board": "5s6sTdJdQc"}')
    assert json.loads(cli("eval", "ds", "--format", "jsonl").stdout)["day"] == 7


def test_parts_come_in_order_of_their_numbers(cli):
    dd.from_pandas(FRAME, npartitions=12).to_parquet("ds", write_metadata_file=True)
    for given in ("ds", "ds/*.parquet"):
        assert [int(row["hand_id"]) for row in rows_of(cli("eval", given).stdout)] == list(
            FRAME.hand_id
        )


@pytest.mark.parametrize("method", ["to_parquet", "to_feather"])
def test_an_index_that_pandas_kept_in_the_metadata(cli, method):
    frame = FRAME.drop(columns="hand_id").set_axis(pd.RangeIndex(100, 112, name="hand_id"))
    getattr(frame, method)("in")
    assert rows_of(cli("eval", "in").stdout)[-1]["hand_id"] == "111"
    cli("eval", "in", "-o", "out.parquet")
    assert_scored(pq.read_table("out.parquet"))
    assert pd.read_parquet("out.parquet").index.equals(frame.index)


@pytest.mark.parametrize("method", ["write_ipc", "write_ipc_stream"])
def test_arrow_files_from_polars(cli, method):
    frame = pl.from_pandas(FRAME).with_columns(pl.col("site").cast(pl.Categorical))
    getattr(frame, method)("a.arrow", compression="zstd")
    cli("eval", "a.arrow", "-o", "out/")
    assert_scored(pq.read_table("out/a.parquet"))
    piped = cli("eval", stdin=Path("a.arrow").read_bytes()).stdout
    assert [row["score"] for row in rows_of(piped)] == SCORES * 4


def test_int96_times_keep_their_years_and_their_nanoseconds(cli):
    times = {
        "far": pa.array([datetime(9999, 12, 31)]),
        "near": pa.array([datetime(2026, 1, 2)]),
        "fine": pa.array([1_600_000_000_123_456_789], pa.timestamp("ns")),
    }
    for name, time in times.items():
        table = pa.table({"hole": ["AsKsQd2c"], "board": ["5s6sTd"], "at": time})
        pq.write_table(table, name, use_deprecated_int96_timestamps=True)
        cli("eval", name, "-o", "out.parquet")
        assert pq.read_table("out.parquet")["at"].cast(time.type).chunk(0) == time
    cli("eval", "near", "far", "-o", "out.parquet")
    days = pq.read_table("out.parquet")["at"].cast(pa.date32())
    assert days.to_pylist() == [date(2026, 1, 2), date(9999, 12, 31)]


@pytest.mark.parametrize("nest", [lambda at: at, lambda at: pa.ListArray.from_arrays([0, 1], at)])
def test_int96_nanoseconds_are_not_dropped_for_a_distant_year(cli, nest):
    deal = {"hole": ["AsKsQd2c"], "board": ["5s6sTd"], "far": [datetime(9999, 12, 31)]}
    for nanoseconds, status in [(1_000, 0), (1_001, 1)]:
        at = nest(pa.array([nanoseconds], pa.timestamp("ns")))
        pq.write_table(pa.table(deal | {"at": at}), "a", use_deprecated_int96_timestamps=True)
        result = cli("eval", "a", "-o", "b.parquet", status=status)
    assert "coerce_int96_timestamp_unit='us'" in result.stderr
    of.evaluate_file(pq.read_table("a", coerce_int96_timestamp_unit="us"), "c.parquet")
    assert pq.read_table("c.parquet").to_pylist() == pq.read_table("b.parquet").to_pylist()


def test_a_partition_of_nulls_as_duckdb_names_it(cli):
    write_clean("ds/day=3/a.csv", "ds/day=NULL/a.csv")
    cli("eval", "ds", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["day"].to_pylist() == [3] * 3 + [None] * 3


@pytest.mark.parametrize(
    "as_table",
    [
        lambda frame: frame,
        pl.from_pandas,
        lambda frame: pa.Table.from_pandas(frame).to_reader(max_chunksize=5),
        lambda frame: duckdb.connect().from_df(frame),
    ],
    ids=["pandas", "polars", "a reader", "duckdb"],
)
def test_a_table_is_scored_into_a_file(tmp_path, as_table):
    of.evaluate_file(as_table(FRAME), tmp_path / "out.parquet")
    assert_scored(pq.read_table(tmp_path / "out.parquet"))
    with pytest.raises(of.FileError, match="the table, row 1: '2x'"):
        of.evaluate_file(as_table(FRAME.replace("AsKsQd2c", "AsKsQd2x")), tmp_path / "out.csv")
