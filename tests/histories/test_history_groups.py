"""What the report, the graph and the list of all-ins keep apart."""

import json
import pickle

import pyarrow as pa
from history_samples import GGPOKER, OHH_FIELDS, PHH, POKERSTARS, edited, numbered, read_text
from matplotlib.figure import Figure

import omaha_fast as of

# Ann is all in before the flop, and the others go on betting until the turn.
THREE_WAY = edited(
    PHH,
    ("[50, 1080.5, 100]", "[50, 1080.5, 6]"),
    ("p3 ????????", "p3 9h8h3c3d"),
    ('"p3 f", "p1 cbr 6", "p2 cc"', '"p3 cbr 6", "p1 cc", "p2 cc"'),
    ("finishing_", "_"),
)


def groups(found, by):
    return [(row.group, row.hands) for row in found.report().rows if row.by == by]


def test_limits_have_rows_of_their_own(tmp_path):
    limits = ["Pot Limit", "No Limit", "Limit", "No Limit"]
    text = "".join(numbered(at).replace("Pot Limit", limit) for at, limit in enumerate(limits))
    found = read_text(tmp_path, text)
    assert found.hands["limit"].to_pylist() == ["pot", "no", "fixed", "no"]
    stake = "big blind 2.00, 4 cards"
    expected = [(stake, 1), (f"{stake}, no limit", 2), (f"{stake}, fixed limit", 1)]
    assert groups(found, "stake") == expected
    in_chips = edited(text, ("$", ""), (":  Omaha", ": Tournament #7, $1+$0.10 USD Omaha"))
    expected = [("pot limit", 1), ("no limit", 2), ("fixed limit", 1)]
    assert groups(read_text(tmp_path, in_chips), "stake") == expected


def test_winnings_before_rake_are_kept_apart(tmp_path):
    rake = " | Rake $1.5 | Jackpot $1 | Bingo $0 | Fortune $0.25 | Tax $0.25"
    old = edited(GGPOKER, (rake, ""), ("$97", "$100"), ("2024", "2020"))
    found = read_text(tmp_path, POKERSTARS + GGPOKER + numbered(2, old))
    assert found.hands["rake"].to_pylist() == [3, 3, None]
    assert groups(found, "total") == [("USD", 2), ("USD, before rake", 1)]
    labels = [line.get_label() for line in found.plot(ax=Figure().subplots()).lines]
    assert labels[::2] == ["USD, won: -50 bb", "USD, before rake, won: -25 bb"]


def test_the_graph_goes_by_utc(tmp_path):
    lost = OHH_FIELDS | {"start_date_utc": "2024-03-09T08:00:00-05:00"}
    won = OHH_FIELDS | {"start_date_utc": "2024-03-09T12:00:00+01:00", "hero_player_id": 2}
    found = read_text(tmp_path, json.dumps([{"ohh": lost}, {"ohh": won}]))
    assert found.plot(ax=Figure().subplots()).lines[0].get_ydata().tolist() == [0, 47, -3]


def test_each_player_has_their_own_all_in_street(tmp_path, cli):
    read_text(tmp_path, THREE_WAY)
    listed = cli("history", "hands", "--player", "Bob", "--all-ins", "--json").stdout
    assert json.loads(listed)["all_ins"][0]["all_in_street"] == "turn"
    listed = " ".join(cli("history", "hands", "--player", "Ann", "--all-ins").stdout.split())
    assert "all in on valued on" in listed and "9h8h3c3d preflop 2d5cQhJs" in listed


def test_a_pickle_without_the_new_columns(tmp_path):
    new = read_text(tmp_path, POKERSTARS)
    stored = object.__new__(of.Histories)
    hands = new.hands.drop_columns(["limit", "utc"])
    seats = new.seats.drop_columns(["last_street", "showdown"])
    vars(stored).update(hands=hands, seats=seats, skipped=new.skipped)
    old = pickle.loads(pickle.dumps(stored))
    assert not len(old.actions) and old.actions.schema == new.actions.schema
    assert old.seats["last_street"].null_count == old.seats["showdown"].null_count == 3
    assert old.hands.schema == new.hands.schema and old.seats.schema == new.seats.schema
    assert old.hands.select(["limit", "utc"]).to_pylist() == [{"limit": None, "utc": None}]
    assert old.report() == new.report() and old.hands["utc"].type == pa.timestamp("s")
    assert old.plot(ax=Figure().subplots()).lines[0].get_ydata().tolist() == [0, -50]
    assert of.Histories.concat([old, new]).hands["limit"].to_pylist() == ["pot"]
