"""Dask arrays, and folders of parts on a real cluster on the loopback address."""

import os
import threading
import time
from pathlib import Path

import dask.array as da
import numpy as np
import psutil
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_array_equal

import omaha_fast as of

HANDS, BOARD = of.deal(1000, players=3, seed=1)


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.mark.slow
def test_arrays_are_scored_by_block_on_the_cluster(client):
    hands, board = da.from_array(HANDS, chunks=(300, 2, 3)), da.from_array(BOARD, chunks=(170, 5))
    result, expected = of.showdown(hands, board, hilo=True), of.showdown(HANDS, BOARD, hilo=True)
    cases = [
        (
            of.evaluate(hands, board[:, None], rules="no-wheel"),
            of.evaluate(HANDS, BOARD[:, None], rules="no-wheel"),
        ),
        (of.evaluate_low(hands[:, 0], BOARD), expected.low[:, 0]),
        (of.evaluate(hands[5], of.format_cards(BOARD[5])), expected.high[5]),
        (of.evaluate(hands[5, 0], board[5]), expected.high[5, 0]),
        (
            of.evaluate(da.from_array(of.format_cards(HANDS[:, 1]), chunks=400), board),
            expected.high[:, 1],
        ),
        (result.high, expected.high),
        (result.low, expected.low),
        (result.shares, expected.shares),
    ]
    for lazy, scores in cases:
        assert (lazy.shape, lazy.dtype) == (scores.shape, scores.dtype)
        assert_array_equal(lazy.compute(scheduler=client), scores, strict=True)


def test_arrays_stay_lazy_and_errors_name_the_row_in_the_whole():
    hole = HANDS[:, 0].astype(np.int64)
    hole[741, 2] = 308
    lazy = of.evaluate(da.from_array(hole, chunks=100), BOARD)
    assert lazy[:700].sum().compute() == of.evaluate(hole[:700], BOARD[:700]).sum()
    with pytest.raises(of.CardError, match="row 741: 308"):
        lazy.compute()


@pytest.mark.slow
def test_a_rerun_does_only_the_missing_and_outdated_parts(cli, client):
    os.mkdir("parts")
    for name in "abcd":
        cli("deal", 10, "-o", f"parts/{name}.csv")
    good = Path("parts/b.csv").read_text()
    Path("parts/b.csv").write_text(good + "AsAsQd2c,5s6sTd\n")
    command = ["eval", "parts/*.csv", "-o", "out/", "--scheduler", client.scheduler.address]
    assert "b.csv, line 12: As is twice" in cli(*command, status=1).stderr
    written = {path.name: path.stat().st_mtime_ns for path in Path("out").glob("*.csv")}
    assert sorted(written) == ["a.csv", "c.csv", "d.csv"]

    Path("parts/b.csv").write_text(good)
    cli("deal", 11, "-o", "parts/c.csv")
    assert "2 of 4 parts were done already\n41 rows" in cli(*command).stderr
    assert [
        name for name, at in sorted(written.items()) if Path("out", name).stat().st_mtime_ns != at
    ] == ["c.csv"]
    assert "already" not in cli(*command[:4], "--hilo").stderr
    assert Path("out/a.csv").read_text().startswith("hole,board,score,low\n")


def test_a_scheduler_with_no_workers_says_so_and_waits(cli, caplog):
    cli("deal", 10, "-o", "a.csv")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=0, processes=False, **options) as cluster:

        def start_a_worker_once_told():
            deadline = time.monotonic() + 30
            while "no workers" not in caplog.text and time.monotonic() < deadline:
                time.sleep(0.01)
            cluster.scale(1)

        starter = threading.Thread(target=start_a_worker_once_told)
        starter.start()
        result = cli("eval", "a.csv", "-o", "out/", "--scheduler", cluster.scheduler_address)
        starter.join()
    assert caplog.text.count("has no workers; waiting") == 1 and "10 rows" in result.stderr


@pytest.mark.slow
def test_a_worker_killed_mid_run_changes_nothing(cli, client):
    os.mkdir("parts")
    for number in range(12):
        cli("deal", 150_000, "--seed", number, "-o", f"parts/{number:02}.parquet")
    victim, done_at_kill = psutil.Process(min(client.run(os.getpid).values())), []

    def kill_after_the_first_parts():
        deadline = time.monotonic() + 100
        while (
            len(done := list(Path("out").glob("[0-9]*.parquet"))) < 2
            and time.monotonic() < deadline
        ):
            time.sleep(0.002)
        victim.kill()
        done_at_kill.append(len(done))

    killer = threading.Thread(target=kill_after_the_first_parts)
    killer.start()
    cli("eval", "parts/*.parquet", "-o", "out/", "--hilo", "--scheduler", client.scheduler.address)
    killer.join()
    cli("eval", "parts/*.parquet", "-o", "local.parquet", "--hilo")
    assert done_at_kill[0] < 12
    assert pq.read_table("out").equals(pq.read_table("local.parquet"))
