"""The fields of Open Hand History and PHH."""

import copy
import json
from datetime import datetime

import pytest
from history_samples import EXPECTED_NETS, NETS, OHH_FIELDS, PHH, by_player, edited, read_text


@pytest.fixture
def fields():
    return copy.deepcopy(OHH_FIELDS)


def read(folder, fields):
    return read_text(folder, json.dumps({"ohh": fields}))


def only(found, column):
    assert not found.skipped.to_pylist()
    (value,) = found.hands[column].to_pylist()
    return value


def test_a_cap_is_an_all_in(tmp_path, fields):
    fields["players"][1]["starting_stack"] = 500
    fields["rounds"][2]["actions"][1]["amount"] = 32
    found = read(tmp_path, fields | {"bet_limit": {"bet_type": "PL", "bet_cap": 50}})
    assert by_player(found, "expected_net") == pytest.approx(EXPECTED_NETS)


@pytest.mark.parametrize(("written", "limit"), [("PL", "pot"), ("NL", "no"), ("FL", "fixed")])
def test_limits(tmp_path, fields, written, limit):
    assert only(read(tmp_path, fields | {"bet_limit": {"bet_type": written}}), "limit") == limit


def test_a_bonus_is_on_top_of_the_pot_and_is_no_luck(tmp_path, fields):
    fields["pots"][0]["player_wins"][0]["bonus_amount"] = 5
    found = read(tmp_path, fields)
    assert by_player(found, "net") == NETS | {"Cy": 52} and by_player(found, "won")["Cy"] == 102
    assert by_player(found, "expected_net")["Cy"] == pytest.approx(EXPECTED_NETS["Cy"] + 5)


@pytest.mark.parametrize(("player", "anns_net"), [({"player_id": 0}, -10), ({}, 0)])
def test_chips_that_are_added_to_the_pot(tmp_path, fields, player, anns_net):
    fields["rounds"][0]["actions"].insert(0, {"action": "Add to Pot", "amount": 10, **player})
    fields["pots"][0] |= {"amount": 110, "player_wins": [{"player_id": 2, "win_amount": 107}]}
    assert by_player(read(tmp_path, fields), "net") == {"Ann": anns_net, "Bob": -50, "Cy": 57}


def test_added_chips_that_are_then_bet(tmp_path, fields):
    fields["players"][1]["starting_stack"] = 20
    fields["rounds"][0]["actions"].insert(
        0, {"player_id": 1, "action": "Added Chips", "amount": 30}
    )
    assert by_player(read(tmp_path, fields), "expected_net") == pytest.approx(EXPECTED_NETS)


@pytest.mark.parametrize(
    ("stated", "currency"),
    [(False, "USD"), ("false", "USD"), (True, "chips"), (None, "chips")],
)
def test_the_tournament_flag_decides(tmp_path, fields, stated, currency):
    fields |= {"tournament": stated, "tournament_info": {"name": ""}}
    assert only(read(tmp_path, fields), "currency") == currency


@pytest.mark.parametrize(("zone", "hour"), [("Z", 8), ("", 8), ("+02:00", 6), ("-0500", 13)])
def test_a_time_with_an_offset(tmp_path, fields, zone, hour):
    found = read(tmp_path, fields | {"start_date_utc": f"2024-03-09T08:05:07{zone}"})
    assert only(found, "time") == datetime(2024, 3, 9, 8, 5, 7)
    assert only(found, "utc") == datetime(2024, 3, 9, hour, 5, 7)


def test_numbers_in_quotes(tmp_path, fields):
    quoted = json.loads(json.dumps(fields), parse_int=str, parse_float=str)
    assert by_player(read(tmp_path, quoted), "net") == NETS
    quoted["players"][2]["starting_stack"] = "1,080"
    assert "amount is not understood" in read(tmp_path, quoted).skipped["cause"][0].as_py()


@pytest.mark.parametrize(
    ("line", "utc"),
    [
        ('time_zone = "America/Toronto"', datetime(2024, 3, 9, 13, 5, 7)),
        ('time_zone = "Nowhere"', None),
        ("", None),
    ],
)
def test_phh_time_zones(tmp_path, line, utc):
    assert only(read_text(tmp_path, PHH + line), "utc") == utc


@pytest.mark.parametrize(
    ("starting", "finishing", "cys_net"),
    [
        ("[50, 1080.5, inf]", "finishing_stacks = [0, 1127.5, inf]", 47),
        ("[inf, 1080.5, inf]", "finishing_stacks = [inf, 1127.5, inf]", 47),
        ("[50, inf, inf]", "finishing_stacks = [0, inf, inf]\nwinnings = [0, 97, 0]", 47),
        ("[inf, inf, inf]", "finishing_stacks = [inf, inf, inf]", 50),
        ("[50, inf, inf]", "", 50),
    ],
)
def test_unknown_stacks(tmp_path, starting, finishing, cys_net):
    text = edited(
        PHH,
        ("[50, 1080.5, 100]", starting),
        ("finishing_stacks = [0, 1127.5, 100]", finishing),
        ("cbr 36", "cbr 32"),
        ('"d db Tc",', '"d db Tc", "p1 cc", "p2 cc",' if "[inf" in starting else '"d db Tc",'),
    )
    found = read_text(tmp_path, text)
    assert by_player(found, "net") == NETS | {"Cy": cys_net}
    assert by_player(found, "stack")["Ann"] is None


@pytest.mark.parametrize(
    ("zone", "hour"),
    [('time_zone = "ET"', 13), ('time_zone = "+02:00"', 6), ('time_zone_abbreviation = "EST"', 13)],
)
def test_zones_that_are_no_places(zone, hour, tmp_path):
    lines = [line for line in PHH.splitlines() if not line.startswith("time_zone")]
    utc = only(read_text(tmp_path, "\n".join([*lines, zone])), "utc")
    assert utc == datetime(2024, 3, 9, hour, 5, 7)


def test_a_currency_in_small_letters(fields, tmp_path):
    assert only(read(tmp_path, fields | {"currency": "usd"}), "currency") == "USD"
    assert only(read_text(tmp_path, edited(PHH, ("USD", "usd"))), "currency") == "USD"
