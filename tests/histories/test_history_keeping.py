"""Reading only what is new, choosing hands, and grouping the report."""

import json
import os
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from history_samples import HANDS, PHH, POKER888, POKERSTARS, WINAMAX, edited, numbered, read_text
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of
from omaha_fast._histories import reading

TABLES = ("hands", "seats", "skipped", "actions")
HOLDEM = numbered(9).replace("Omaha", "Hold'em")
APRIL = numbered(2).replace("2024/03/09", "2024/04/30")
TOURNAMENT = edited(POKERSTARS, ("$", ""), (":  Omaha", ": Tournament #7, $1+$0.10 USD Omaha"))
UNDATED = edited(PHH, ("year = 2024\nmonth = 3\nday = 9\ntime = 08:05:07\n", ""))


def rows(found):
    return {name: sorted(map(str, getattr(found, name).to_pylist())) for name in TABLES}


def ids(found):
    return found.hands["hand"].to_pylist()


@pytest.fixture
def opened(monkeypatch, tmp_path):
    """The files that are read, in a folder `in` under the current one."""
    monkeypatch.chdir(tmp_path)
    os.mkdir("in")
    files, hand_texts = [], reading.hand_texts
    monkeypatch.setattr(
        reading, "hand_texts", lambda file, *more: files.append(file) or hand_texts(file, *more)
    )
    return files


def again(found, path="in"):
    found.save("kept")
    return of.read_histories(path, earlier=of.Histories.load("kept"))


def test_only_new_and_changed_files_are_read(opened):
    Path("in/a").write_text(numbered(1) + HOLDEM)
    Path("in/b").write_text(numbered(2))
    found = of.read_histories("in")
    opened.clear()
    for earlier in (pickle.loads(pickle.dumps(found)), of.Histories.concat([found, found])):
        assert rows(again(earlier, os.path.abspath("in"))) == rows(found) and not opened
    Path("in/b").write_text(numbered(3))
    Path("in/c").write_text(numbered(4))
    found = again(found)
    assert opened == ["in/b", "in/c"] and ids(found) == list("1234") and len(found.skipped) == 1
    assert len(again(found.filter([True, False, False, False])).hands) == 3


@pytest.mark.parametrize(
    "name", ["888", *(pytest.param(name, marks=pytest.mark.slow) for name in HANDS)]
)
def test_a_file_that_was_cut_off_and_grew(opened, name):
    """888's last amount may lose a digit and still pass, with the rest taken for rake."""
    text = HANDS.get(name) or POKER888.replace("$97 ]", "$97.50 ]")
    Path("in/a").write_text(text, encoding="utf-8")
    whole = rows(of.read_histories("in"))
    for cut in range(len(text) - 12, len(text)) if name == "888" else range(0, len(text), 41):
        Path("in/a").write_text(text[:cut], encoding="utf-8")
        earlier = of.read_histories("in")
        Path("in/a").write_text(text, encoding="utf-8")
        assert rows(of.read_histories("in", earlier=earlier)) == whole, cut


def test_a_file_that_grew_among_many_hands(opened):
    for name, numbers in {"a": range(10), "b": [10], "c": range(11, 20)}.items():
        Path("in", name).write_text("".join(map(numbered, numbers)))
    earlier = of.read_histories("in")
    Path("in/b").write_text(numbered(10) + WINAMAX + numbered(3))
    found, whole = again(earlier), of.read_histories("in")
    assert rows(found) == rows(whole) and len(found.hands) == 21
    assert found.report() == whole.report() and len(found.decisions()) == len(whole.decisions())


def test_a_corrected_hand_replaces_the_saved_one(opened):
    Path("in/a").write_text(POKER888)
    earlier = of.read_histories("in")
    Path("in/a").write_text(POKER888.replace("$97 ]", "$97.50 ]"))
    assert again(earlier).hands["rake"].to_pylist() == [2.5]


def test_a_file_that_moved_or_is_gone(opened):
    Path("in/a").write_text(numbered(1) + HOLDEM)
    with zipfile.ZipFile("in/z.zip", "w") as archive:
        archive.writestr("deep/b", numbered(2) + HOLDEM)
    found = of.read_histories("in")
    os.rename("in/a", "in/moved")
    os.rename("in/z.zip", "in/y.zip")
    found = again(found)
    assert rows(found) == rows(of.read_histories("in"))
    os.remove("in/moved")
    os.remove("in/y.zip")
    for path in ("in", "in/moved", "in/*.zip", "in/moved"):
        found = again(found, path)
        assert ids(found) == ["1", "2"] and not len(found.skipped)
    with pytest.raises(of.FileError, match="no such file"):
        again(found, "in/slip")


def test_a_file_written_over_with_other_hands_of_the_same_id(opened):
    Path("in/a").write_text(POKERSTARS)
    earlier = of.read_histories("in")
    Path("in/a").write_text(POKERSTARS.replace("Tc", "Td"))
    found = again(earlier)
    assert found.hands.slice(0, 1).to_pylist() == earlier.hands.to_pylist()
    assert ids(found)[1].startswith("1001~")


def test_another_version_tries_skipped_hands_again(opened, monkeypatch):
    Path("in/a").write_text(numbered(1) + HOLDEM)
    Path("in/b").write_text(numbered(2))
    found = of.read_histories("in")
    opened.clear()
    monkeypatch.setitem(vars(of), "__version__", "99.0")
    assert rows(again(again(found))) == rows(found) and opened == ["in/a"]


STEPS = st.tuples(st.sampled_from(["add", "skip", "move", "remove"]), st.sampled_from("abc"))


@settings(max_examples=5, deadline=None, derandomize=True)
@given(st.lists(STEPS, min_size=3, max_size=6))
def test_any_changes_keep_every_hand_once(tmp_path_factory, steps):
    folder = tmp_path_factory.mktemp("in")
    (folder / "start").write_text(numbered(100))
    found, written = of.read_histories(folder), {"100"}
    for number, (step, name) in enumerate(steps):
        if step in ("add", "skip"):
            with (folder / name).open("a") as file:
                file.write(numbered(number) if step == "add" else HOLDEM)
            written |= {str(number)} if step == "add" else set()
        elif (folder / name).exists():
            (folder / name).rename(folder / f"{'.' * (step == 'remove')}{number}")
        found = of.read_histories(folder, earlier=found)
        assert sorted(ids(found)) == sorted(written)
        assert rows(found)["skipped"] == rows(of.read_histories(folder))["skipped"]


def test_the_command_saves_all_the_hands_and_shows_some(cli, opened):
    Path("in/a").write_text(POKERSTARS + APRIL + WINAMAX)
    Path("in/b").write_text(UNDATED)

    def run(*flags):
        result = json.loads(cli("history", "in", "--keep", "in/kept", "--json", *flags).stdout)
        assert not result["skipped"] and len(of.Histories.load("in/kept").hands) == 4
        return result["hands"]

    assert run("--since", "2024-04-30", "--player", "Cy", "-o", "april.csv") == 1
    assert pd.read_csv("april.csv").hand.tolist() == [2] * 3
    assert [run("--until", "2024-03-09"), run("--until", "2024-04-30"), run()] == [2, 3, 4]
    assert opened == ["in/a", "in/b"]
    assert "4 hands read" in cli("history", "--keep", "in/kept").stdout
    late = cli("history", "in/a", "in/b", "--since", "2025-01-01", status=1).stderr
    assert "2024-03-09 to 2024-04-30" in late and "1 of the hands, which have no time" in late


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "Give a PATH"),
        ("a --since 01/02/2024", "%Y-%m-%d"),
        ("a --since 2024-02-02 --until 2024-02-01", "later than"),
        ("a --unit bb", "needs --plot"),
        ("a --keep k -o k/seats.parquet", "the saved hands use this file"),
    ],
)
def test_the_command_refuses(cli, line, cause):
    assert cause in cli("history", *line.split(), status=2).stderr


@pytest.mark.parametrize("form", [list, np.array, pa.array, pd.Series, pl.Series])
def test_filter_gives_what_reading_those_hands_would(tmp_path, form):
    wanted = rows(read_text(tmp_path, POKERSTARS + APRIL))
    found = read_text(tmp_path, POKERSTARS + APRIL + WINAMAX.replace("Ann", "Secret"))
    chosen = found.filter(form([True, True, False]))
    assert rows(chosen) == wanted and b"Secret" not in pickle.dumps(chosen)


def test_filter_refuses_what_is_no_mask(tmp_path):
    found = read_text(tmp_path, POKERSTARS + APRIL)
    assert ids(found.filter([None, True])) == ["2"]
    for mask in ([0, 1], True, "ab", np.ones((2, 2), bool), [True], pd.Series([True, False])[::-1]):
        with pytest.raises((TypeError, ValueError), match="a boolean for each row"):
            found.filter(mask)


def test_the_report_by_month_site_and_player(tmp_path, cli):
    found = read_text(tmp_path, APRIL + POKERSTARS + UNDATED)

    def groups(*args):
        return [(row.by, row.group, row.hands, row.net) for row in found.report(*args).rows[1:]]

    assert groups("Cy", "month") == [("month", m, 1, 47) for m in ("2024-03", "2024-04", "no date")]
    assert groups("Cy", "site") == [("site", "PHH", 1, 47), ("site", "PokerStars", 2, 94)]
    both = [("player", "Bob", 3, -150), ("player", "Cy", 3, 141)]
    assert groups(["Cy", "Bob"], "player") == both
    flags = ["--player", "Cy", "--player", "Bob", "--by", "player", "--all-ins"]
    text = " ".join(cli("history", "hands", *flags).stdout.split())
    assert "USD 6 -9.00" in text and "Cy 3 +141.00" in text and "USD Bob" in text
    with pytest.raises(ValueError, match="no hand has a player named 'cy'"):
        found.report(["Bob", "cy"])
    with pytest.raises(ValueError, match="by must be 'month', 'site' or 'player'"):
        found.report(by="year")
    with pytest.raises(TypeError, match="a list of them"):
        found.report([])


def test_money_is_listed_above_chips(tmp_path):
    found = read_text(tmp_path, numbered(2, TOURNAMENT) + numbered(3, TOURNAMENT) + POKERSTARS)
    totals = [row.currency for row in found.report().rows if row.by == "total"]
    assert totals == ["USD", "tournament chips"]


@pytest.mark.parametrize("text", [POKERSTARS, POKERSTARS + WINAMAX + numbered(2, TOURNAMENT)])
def test_the_legend_covers_nothing(tmp_path, text):
    from matplotlib.figure import Figure

    figure = Figure((7, 4.4), layout="constrained")
    axes = read_text(tmp_path, text).plot(ax=figure.subplots(), unit="bb")
    assert axes.get_ylabel() == "big blinds" and axes.lines[0].get_ydata().tolist() == [0, -25]
    figure.draw_without_rendering()
    legend, title = axes.get_legend().get_window_extent(), axes.title.get_window_extent()
    assert axes.bbox.y1 <= legend.y0 + 0.01 and legend.y1 <= title.y0 < title.y1 <= figure.bbox.y1
    assert 0 <= legend.x0 < legend.x1 <= figure.bbox.x1


def test_a_mask_must_show_that_it_is_in_order(tmp_path):
    found = read_text(tmp_path, "".join(map(numbered, (1, 2, 3))))
    hands = found.hands.to_pandas()
    for index in ("hand", ["site", "hand"]):
        mask = hands.set_index(index).line > 1
        assert ids(found.filter(mask)) == ["2", "3"]
        with pytest.raises(ValueError, match="in their order"):
            found.filter(mask[::-1])
    with pytest.raises(ValueError, match="sort_index"):
        found.filter(hands[::-1].line > 1)
    assert not len(found.filter([None] * 3).hands)
