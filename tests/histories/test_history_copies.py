"""One hand in several files, and several hands with one id."""

import json
import pickle
import re

import pytest
from history_samples import EXPECTED_NETS, GGPOKER, OHH_FIELDS, PHH, POKERSTARS, edited, numbered
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of

DEALT = "Dealt to Bob [5d Qs Qc 7d]"
ANNS = edited(POKERSTARS, (DEALT, "Dealt to Ann [Ts 9h 3c 3d]"))
CYS = edited(POKERSTARS, (DEALT, "Dealt to Cy [Ks Ad Kh Kd]"))
OTHER_STACK = edited(POKERSTARS, ("Ann ($100", "Ann ($101"))
OTHER_BOARD = edited(POKERSTARS, ("Tc", "Th"))
OTHER_POT = edited(POKERSTARS, ("Bob ($50", "Bob ($51"), ("$32", "$33"), ("($4)", "($3)"))
OTHER_POT = edited(OTHER_POT, ("$100 |", "$102 |"), ("$97", "$99"))
WALK = """\
variant = "PO"
antes = [0, 0]
blinds_or_straddles = [1, 2]
min_bet = 2
starting_stacks = [200, 200]
actions = ["d dh p1 ????????", "d dh p2 ????????", "p2 f"]
hand = 1
players = ["North", "South"]
"""


def ohh(**changes):
    return json.dumps({"ohh": OHH_FIELDS | changes})


@pytest.fixture(params=["read", "concat"])
def joined(request, tmp_path):
    """Puts each text in a file, and joins them in one of the two ways."""

    def join(*texts):
        paths = [tmp_path / str(number) for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        if request.param == "read":
            found = of.read_histories(paths)
        else:
            parts = (pickle.loads(pickle.dumps(of.read_histories(path))) for path in paths)
            found = of.Histories.concat(parts)
        assert not found.skipped.to_pylist()
        return found

    return join


def column(table, name):
    return table[name].to_pylist()


@pytest.mark.parametrize(
    "texts", [(POKERSTARS, ANNS), (ANNS, POKERSTARS, ANNS)], ids=["Bob", "Ann"]
)
def test_each_hero_keeps_their_cards(joined, texts):
    found = joined(*texts)
    assert column(found.hands, "hand") == ["1001"]
    assert column(found.seats, "hero") == [True, True, False]
    assert column(found.seats, "hole") == ["Ts9h3c3d", "5dQsQc7d", "KdKhAdKs"]
    # Ann's file knows a dead ten, but the hero who was all in keeps the value of his own.
    assert column(found.seats, "expected_net") == pytest.approx(list(EXPECTED_NETS.values()))


def test_only_one_copy_can_value_the_all_in(joined):
    mucked = re.sub(r"Bob: shows .*", "Bob: mucks hand", CYS)
    mucked = re.sub(r"\(small blind\) showed .*", "(small blind) mucked", mucked)
    assert column(joined(mucked).hands, "all_in_board") == [None]
    found = joined(mucked, POKERSTARS)
    assert column(found.hands, "all_in_board") == ["2d5cQhJs"]
    assert column(found.seats, "equity") == [None, 0.875, 0.125]


def test_heroes_of_a_site_that_hides_names(joined):
    anns = edited(GGPOKER, (DEALT, "Dealt to Bob"), ("to Ann", "to Ann [Ts 9h 3c 3d]"))
    found = joined(GGPOKER.replace("Bob", "Hero"), anns.replace("Ann", "Hero").replace("Cy", "f3"))
    assert column(found.seats, "player") == ["Hero", "Hero", "Cy"]
    assert column(found.seats, "hero") == [True, True, False]


def test_the_command_counts_a_hand_with_two_heroes_once(tmp_path, cli):
    (tmp_path / "hands").write_text(POKERSTARS + ANNS)
    assert "leaves out" not in cli("history", "hands").stdout


def test_different_hands_with_one_id_are_all_kept(joined):
    texts = [POKERSTARS, OTHER_STACK, OTHER_BOARD, OTHER_POT]
    found = joined(*texts, *texts)
    first, *later = ids = column(found.hands, "hand")
    assert first == "1001" and len(set(later)) == 3
    assert all(re.fullmatch("1001~[0-9a-f]+", name) for name in later)
    assert column(found.seats, "hand") == [name for name in ids for _ in range(3)]
    assert column(found.hands, "total_pot") == [100, 100, 100, 102]
    # The hash depends on neither the other hands nor whose file it is.
    assert column(joined(OTHER_POT, edited(ANNS, ("Tc", "Th"))).hands, "hand") == ["1001", later[1]]


def test_another_table_or_local_time_makes_no_other_hand(joined):
    assert len(joined(GGPOKER, edited(GGPOKER, ("Oak", "Elm"), ("08:05", "09:05"))).hands) == 1


@pytest.mark.parametrize("change", [("08:05", "09:05"), ("Ann", "Player 1")], ids=["time", "name"])
def test_a_sites_id_tells_a_hand_that_two_people_watched(joined, change):
    watched = edited(GGPOKER, (DEALT, "Dealt to Bob"))
    assert column(joined(watched, edited(watched, change)).hands, "hand") == column(
        joined(watched).hands, "hand"
    )


def test_times_in_utc_must_agree(joined):
    assert len(joined(ohh(), ohh(start_date_utc="2024-03-09T10:05:07+02:00")).hands) == 1
    assert len(joined(ohh(), ohh(start_date_utc="2024-03-09T08:05:08Z")).hands) == 2
    (utc,) = column(joined(ohh(start_date_utc=None), ohh()).hands, "utc")
    assert str(utc) == "2024-03-09 08:05:07"


def test_skins_of_one_network(joined):
    red, blue = (ohh(site_name=name, network_name="Net") for name in ("Red", "Blue"))
    apart = ohh(site_name="Green", network_name="Other")
    assert column(joined(red, blue, apart, ohh(site_name="Net")).hands, "site") == ["Red", "Green"]


def test_phh_files_that_count_from_one(joined):
    texts = [
        WALK,
        WALK.replace("North", "East"),
        WALK.replace("p1 ????????", "p1 AcKcQdJd").replace("North", "West"),
        WALK.replace("p1 ????????", "p1 AcKcQdTd").replace("North", "West"),
        numbered(1, PHH),
        numbered(1, PHH).replace("day = 9", "day = 10"),
    ]
    assert len(set(column(joined(*texts, *texts).hands, "hand"))) == len(texts)
    assert len(joined(*texts, *texts).hands) == len(texts)


def test_many_hands_of_one_spot(joined):
    texts = "".join(WALK.replace("North", f"bot {number}") for number in range(100))
    found = joined(texts, texts)
    assert len(found.hands) == 100 == len(set(column(found.hands, "hand")))


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=4), min_size=1, max_size=3))
def test_joining_results_is_reading_their_files(tmp_path_factory, files):
    texts = [POKERSTARS, ANNS, CYS, OTHER_STACK, OTHER_BOARD, edited(ANNS, ("Tc", "Th"))]
    deals = [0, 0, 0, 1, 2, 2]
    paths = [tmp_path_factory.getbasetemp() / f"copies-{at}" for at in range(len(files))]
    for path, numbers in zip(paths, files, strict=True):
        path.write_text("".join(texts[number] for number in numbers))
    read, joined = of.read_histories(paths), of.Histories.concat(map(of.read_histories, paths))
    given = {number for numbers in files for number in numbers}
    assert len(read.hands) == len({deals[number] for number in given})
    assert sum(column(read.seats, "hero")) == len(given)
    for name in ("hand", "hero", "net", "expected_net"):
        assert column(joined.seats, name) == column(read.seats, name)
