"""Finding the inputs that paths stand for, and naming the output of each."""

import os
from pathlib import Path

import pandas as pd
import pytest
from file_samples import CLEAN, SCORES, rows_of, write_clean

import omaha_fast as of


def test_names_that_differ_in_case_clash_where_case_is_ignored(cli):
    for name in ("x/a.csv", "y/A.csv"):
        os.mkdir(name[0])
        Path(name).write_bytes(CLEAN.encode())
    os.makedirs("out/.omaha-fast")
    os.makedirs("out/.OMAHA-FAST", exist_ok=True)  # how such a file system looks
    cli("eval", "x/a.csv", "y/A.csv", "-o", "out/")
    assert sorted(Path("out").rglob("*.csv")) == [Path("out/x/a.csv"), Path("out/y/A.csv")]
    Path("x/A.tsv").write_bytes(CLEAN.encode())
    assert "both be written" in cli("eval", "x", "-o", "out/", "--format", "csv", status=1).stderr


@pytest.mark.parametrize(
    "inputs", [["ds"], ["ds/*"], ["ds/*/*.csv"], ["ds/current", "ds/day=3"]], ids=str
)
def test_a_file_that_links_also_lead_to_is_scored_once(cli, inputs):
    write_clean("ds/day=3/a.csv")
    os.symlink("day=3", "ds/current")
    os.symlink("a.csv", "ds/day=3/latest.csv")
    os.symlink(".", "ds/day=3/loop")
    assert [row["day"] for row in rows_of(cli("eval", *inputs).stdout)] == ["3"] * 3


def test_links_to_files_outside_the_inputs_are_followed(cli):
    write_clean("store/a.csv", "more/b.csv")
    os.mkdir("ds")
    for name, target in [("x.csv", "store/a.csv"), ("y.csv", "store/a.csv"), ("z", "more")]:
        os.symlink(f"../{target}", f"ds/{name}")
    assert [row["score"] for row in rows_of(cli("eval", "ds").stdout)] == SCORES * 3


def test_parts_whose_input_is_gone_are_named(cli):
    write_clean("ds/a.csv", "ds/old/b.csv", "out/mine.csv")
    assert "earlier run" not in cli("eval", "ds", "-o", "out/").stderr
    os.remove("ds/old/b.csv")
    (note,) = of.evaluate_file("ds", "out/").notes[1:]
    assert note.endswith(f"earlier run, which are not counted: {Path('out/old/b.csv')}")
    os.remove("out/old/b.csv")
    assert "earlier run" not in cli("eval", "ds", "-o", "out/").stderr


def test_no_input_gets_two_parts_in_one_folder(cli):
    write_clean("ds/old/b.csv")
    cli("eval", "ds/old/b.csv", "-o", "out/")
    assert "delete the first" in cli("eval", "ds", "-o", "out/", status=1).stderr
    os.remove("out/b.csv")
    cli("eval", "ds", "-o", "out/")
    assert list(Path("out").rglob("*.csv")) == [Path("out/old/b.csv")]


@pytest.mark.parametrize("stem", ["a" * 251, "名" * 80, "🙂" * 62], ids=["a", "han", "emoji"])
def test_the_longest_names(cli, stem):
    write_clean("a.csv")
    cli("eval", "a.csv", "-o", f"{stem}.csv")
    cli("eval", f"{stem}.csv", "-o", "out/")
    assert "done already" in cli("eval", f"{stem}.csv", "-o", "out/").stderr
    assert [row["score_2"] for row in rows_of(Path(f"out/{stem}.csv").read_text("utf-8"))] == SCORES


def test_a_series_is_a_list_of_paths(cli):
    write_clean("a.csv", "b.csv")
    assert of.evaluate_file(pd.Series(["a.csv", "b.csv"]), "out.csv").rows == 6
