import subprocess
import sys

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
        slowdown=2,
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
        limit=600,
    )
