"""The report, the graph, frames, joining, and the command."""

import csv
import json
import pickle
from pathlib import Path

import pyarrow.parquet
import pytest
from history_samples import PHH, POKERSTARS, WINAMAX, edited, numbered, read_text

import omaha_fast as of

TOURNAMENT = edited(POKERSTARS, ("$", ""), (":  Omaha", ": Tournament #7, $1+$0.10 USD Omaha"))
# A day earlier, Bob is the one who makes a straight.
EARLIER = edited(
    POKERSTARS, ("Bob", "?"), ("Cy", "Bob"), ("?", "Cy"), ("03/09", "03/08"), ("1001", "2")
).replace("to Cy [5d Qs Qc 7d]", "to Bob [Kd Kh Ad Ks]")
CASH = POKERSTARS + EARLIER
MIXED = CASH + WINAMAX + numbered(3, TOURNAMENT) + numbered(4).replace("Omaha", "Hold'em")


def test_the_report_keeps_currencies_apart(tmp_path):
    report = read_text(tmp_path, MIXED).report()
    frame = report.to_frame()
    assert frame[frame.currency == "USD"].iloc[:, 1:].values.tolist() == [
        ["total", "USD", 2, -3, -3, 0, -75, -75, 2],
        ["stake", "big blind 2.00, 4 cards", 2, -3, -3, 0, -75, -75, 2],
        ["position", "SB", 1, -50, 34.875, -84.875, -2500, 1743.75, 1],
        ["position", "BB", 1, 47, -37.875, 84.875, 2350, -1893.75, 1],
    ]
    totals = frame[frame.by == "total"]
    assert totals.currency.tolist() == ["USD", "EUR", "tournament chips"]
    assert totals.net.tolist() == [-3, -50, -50]
    assert "SB 1 -50.00 +34.88 -84.88 -2,500.0 +1,743.8 1" in " ".join(str(report).split())


def test_another_player_or_none(tmp_path):
    found = read_text(tmp_path, PHH)
    assert found.report("Cy").rows[0].net == 47
    with pytest.raises(ValueError, match=r"no hand has a hero.*'Ann', 'Bob', 'Cy'"):
        found.report()
    with pytest.raises(ValueError, match="no hand has a player named 'bob'"):
        found.plot("bob")
    nothing = read_text(tmp_path, "")
    assert nothing.hands.schema == found.hands.schema and nothing.to_frame().empty
    with pytest.raises(ValueError, match="no hand was read"):
        nothing.report()


def test_the_graph_runs_in_order_of_time(tmp_path):
    from matplotlib.figure import Figure

    def lines(text):
        axes = Figure().subplots()
        assert read_text(tmp_path, text).plot(ax=axes) is axes
        return axes.get_ylabel(), [line.get_ydata().tolist() for line in axes.lines]

    assert lines(CASH) == ("USD", [[0, 47, -3], [0, -37.875, -3]])
    label, in_blinds = lines(MIXED)
    assert label == "big blinds" and [line[-1] for line in in_blinds[::2]] == [-1.5, -25, -25]


def test_joining_and_pickling(tmp_path):
    whole, part = read_text(tmp_path, MIXED), read_text(tmp_path, CASH)
    joined = pickle.loads(pickle.dumps(of.Histories.concat([part, whole, whole])))
    for name in ("hands", "seats", "skipped"):
        assert getattr(joined, name).to_pylist() == getattr(whole, name).to_pylist()
    assert not len(of.Histories.concat([]).hands)
    by_player = joined.seats.group_by("player").aggregate([("hand", "count")])
    assert by_player["hand_count"].to_pylist() == [4, 4, 4]


def test_the_guides_recipe_on_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    for folder, text in {"a": CASH, "b": MIXED}.items():
        (tmp_path / folder).write_text(text, encoding="utf-8")
    with distributed.Client(processes=False, protocol="inproc", dashboard_address=None) as client:
        parts = client.map(of.read_histories, [tmp_path / "a", tmp_path / "b"])
        found = of.Histories.concat(client.gather(parts))
    assert found.to_frame().astype(str).equals(of.read_histories(tmp_path).to_frame().astype(str))


def test_names_stay_text(tmp_path, cli):
    name = "=<b>$\\x$\x1b[1m"
    found = read_text(tmp_path, POKERSTARS.replace("Bob", name))
    assert all("&lt;b&gt;" in shown._repr_html_() for shown in (found, found.report()))
    result = cli("history", "hands", "--plot", "a.svg", "-o", "a.csv")
    assert "=<b>$" in result.stdout and "\x1b" not in result.stdout
    assert "=&lt;b&gt;$\\x$" in Path("a.svg").read_text(encoding="utf-8")
    svg = Path("a.svg").read_text(encoding="utf-8")
    assert "\x1b" not in svg + found._repr_html_() + found.report()._repr_html_()
    cli("history", "hands", "-o", "b.csv", "--raw")
    for path, written in [("a.csv", "'" + name), ("b.csv", name)]:
        with open(path, encoding="utf-8") as file:
            assert list(csv.DictReader(file))[1]["player"] == written


def test_the_command(tmp_path, cli):
    found = read_text(tmp_path, MIXED)
    text = " ".join(cli("history", "hands", "--all-ins").stdout.split())
    assert "USD 2 -3.00 -3.00 +0.00" in text and text.index("12.5%") < text.index("87.5%")
    assert "4 hands read, 1 skipped" in text and "1 not Omaha hands, line 126" in text

    result = json.loads(cli("history", "hands", "--player", "Cy", "--all-ins", "--json").stdout)
    assert result["report"] == found.report("Cy").to_frame().to_dict("records")
    assert [row["equity"] for row in result["all_ins"]] == [0.125, 0.125, 0.125, 0.875]
    assert [(row["cause"], row["count"]) for row in result["skipped"]] == [("not Omaha", 1)]


@pytest.mark.parametrize("seats", ["seats.csv", "seats.parquet", "seats.jsonl"])
def test_eval_reads_the_seats(seats, tmp_path, cli):
    found = read_text(tmp_path, MIXED)
    cli("history", "hands", "-o", seats)
    cli("eval", seats, "--on-error", "keep", "-o", "scored.parquet")
    scored = pyarrow.parquet.read_table("scored.parquet")
    columns = list(found.to_frame())
    assert scored.column_names[: len(columns)] == columns
    scores = [of.evaluate(hole, "2d5cQhJsTc") for hole in ("5dQsQc7d", "KdKhAdKs")]
    assert scored["score"].to_pylist() == [None, *scores] * 4


def test_the_commands_failures(tmp_path, cli):
    read_text(tmp_path, POKERSTARS.replace("Omaha", "Hold'em"))
    result = cli("history", "hands", status=1)
    assert "not Omaha" in result.stderr and "found no Omaha hand" in result.stderr
    Path("hands.csv").write_text(PHH)
    assert "write over an input" in cli("history", "hands.csv", "-o", "hands.csv", status=1).stderr
    assert "end the name in .csv" in cli("history", "hands.csv", "-o", "a.npy", status=2).stderr
    assert "--player" in cli("history", "hands.csv", "--plot", "a.png", status=1).stderr
    watched = cli("history", "hands.csv", "-o", "-")
    assert "1 hand read" in watched.stderr and len(watched.stdout.splitlines()) == 4


@pytest.mark.parametrize("name", ["seats.csv", "seats.parquet"])
def test_seats_are_written_in_blocks(cli, monkeypatch, name):
    import pandas as pd

    monkeypatch.setattr("omaha_fast._cli.history.HANDS_PER_BLOCK", 7)
    sample = Path(__file__).parents[2] / "examples" / "sample_hands.txt"
    cli("history", sample, "-o", name)
    written = pd.read_csv(name, dtype={"hand": str}) if "csv" in name else pd.read_parquet(name)
    whole = of.read_histories(sample).to_frame()
    for column in ["hand", "player", "net", "total_pot", "line"]:
        assert written[column].tolist() == whole[column].tolist()


@pytest.mark.skipif(not Path("/dev/null").exists(), reason="it needs /dev")
def test_seats_may_go_to_a_device(cli):
    sample = Path(__file__).parents[2] / "examples" / "sample_hands.txt"
    assert "60 hands read" in cli("history", sample, "-o", "/dev/null").stdout
