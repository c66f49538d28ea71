import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest

import omaha_fast as of


@pytest.fixture(scope="module")
def deals_csv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def make(rows):
        path = folder / f"{rows}.csv"
        if not path.exists():
            subprocess.run(
                [sys.executable, "-m", "omaha_fast", "deal", str(rows), "--seed", "1", "-o", path],
                check=True,
            )
        return path

    yield make
    for path in folder.iterdir():
        path.unlink()


def test_csv_to_csv(race, deals_csv):
    source = deals_csv(20_000_000)
    ours, theirs = source.with_name("ours.csv"), source.with_name("theirs.csv")

    def rewrite():
        table = pyarrow.csv.read_csv(source)
        pyarrow.csv.write_csv(table, theirs)
        return table

    def agree(_, table):
        scored = pyarrow.csv.read_csv(ours)
        return (
            scored.select(["hole", "board"]).equals(table)
            and (scored["score"].to_numpy() == of.evaluate(*table.columns)).all()
        )

    race(
        "files",
        "CSV to CSV, 20 million rows",
        lambda: of.evaluate_file(source, ours),
        rewrite,
        against="pyarrow, reading and rewriting",
        agree=agree,
        rounds=3,
    )


@pytest.mark.parametrize("columns", ["cards", "cards, names and signed amounts"])
def test_csv_to_csv_against_the_release(race, release, tmp_path, columns):
    rows, random = 2_000_000, np.random.default_rng(1)
    hole, board = map(of.format_cards, of.deal(rows, seed=1))
    table = {"hole": hole, "board": board}
    if columns != "cards":
        table["player"] = np.array(["ann", "Bob_77", "c-dog"])[random.integers(3, size=rows)]
        table["net"] = random.integers(-10_000, 10_000, rows) / 100
    source, ours, theirs = (tmp_path / f"{name}.csv" for name in ("source", "ours", "theirs"))
    pyarrow.csv.write_csv(pa.table(table), source)
    race(
        "files",
        f"CSV to CSV, 2 million rows of {columns}",
        lambda: of.evaluate_file(source, ours),
        lambda: release.evaluate_file(source, theirs),
        against="the release",
        agree=lambda *_: ours.read_bytes() == theirs.read_bytes(),
    )


@pytest.mark.parametrize(("amounts", "chips_in_one"), [("whole chips", 1), ("cents", 100)])
def test_payouts_in_a_file(race, tmp_path, amounts, chips_in_one):
    rows, seats, bets = 1_000_000, ["p1", "p2", "p3"], ["b1", "b2", "b3"]
    hands, board = of.deal(rows, players=len(seats), seed=1)
    chips = np.random.default_rng(1).integers(1, 100_000, (rows, len(seats)))
    columns = [*of.format_cards(hands).T, of.format_cards(board), *(chips / chips_in_one).T]
    source, paid, shown = (tmp_path / f"{name}.csv" for name in ("tables", "paid", "shown"))
    pyarrow.csv.write_csv(pa.table(columns, [*seats, "board", *bets]), source)

    def agree(with_bets, without):
        written = pyarrow.csv.read_csv(paid)
        payouts = np.column_stack([written[f"payout_{seat}"] for seat in seats])
        return (
            with_bets.categories == without.categories
            and (np.rint(payouts * chips_in_one) == of.payouts(hands, board, chips)).all()
        )

    race(
        "files",
        f"CSV with three seats' bets in {amounts}, a million rows",
        lambda: of.evaluate_file(source, paid, hole=seats, bet=bets, chip=f"{1 / chips_in_one:g}"),
        lambda: of.evaluate_file(source, shown, hole=seats),
        against="the same file, without payouts",
        agree=agree,
        rounds=3,
    )


@pytest.mark.parametrize("millions", [2, 20])
def test_peak_memory(benchmark, record, fresh_python, deals_csv, millions):
    source = deals_csv(millions * 1_000_000)
    code = f"""
import omaha_fast as of
of.evaluate_file("{source}", "{source.with_name("ours.csv")}", hilo=True, describe=True)
print(status("VmHWM"))
"""
    peak = float(benchmark.pedantic(fresh_python, [code]))
    record(
        "limits",
        name=f"peak memory, scoring a CSV of {millions} million rows",
        megabytes=peak,
    )
