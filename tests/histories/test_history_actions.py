"""The table of actions, and how far each seat got."""

import random
from collections import Counter

import pytest
from history_samples import GGPOKER, HANDS, PHH, POKERSTARS, edited, numbered, read_text
from history_site_samples import BOVADA, COINPOKER, KINDS

import omaha_fast as of

COLUMNS = ["street", "seat", "action", "amount", "all_in", "pot", "to_call"]
PLAYED = [
    ("preflop", 2, "post", 1, False, 0, 0),
    ("preflop", 4, "post", 2, False, 1, 0),
    ("preflop", 1, "fold", 0, False, 3, 2),
    ("preflop", 2, "raise", 5, False, 3, 1),
    ("preflop", 4, "call", 4, False, 8, 4),
    ("flop", 2, "bet", 12, False, 12, 0),
    ("flop", 4, "call", 12, False, 24, 12),
    ("turn", 2, "check", 0, False, 36, 0),
    ("turn", 4, "bet", 36, False, 36, 0),
    ("turn", 2, "call", 32, True, 72, 32),
    ("turn", 4, "return", -4, False, 104, 0),
]
EVERY_FORMAT = {**HANDS, "bovada": BOVADA, "coinpoker": COINPOKER}


def rows(table, columns=COLUMNS):
    return [tuple(row.values()) for row in table.select(columns).to_pylist()]


def check_sums(found):
    put_in, pots = Counter(), Counter()
    for *seat, amount in rows(found.actions, ["site", "hand", "seat", "amount"]):
        put_in[*seat] += round(100 * amount)
    for *seat, amount in rows(found.seats, ["site", "hand", "seat", "put_in"]):
        assert put_in.pop(tuple(seat), 0) == round(100 * amount), seat
    assert not put_in
    for site, hand, pot, amount in rows(found.actions, ["site", "hand", "pot", "amount"]):
        pots[site, hand] = round(pot + amount, 2)
    assert [(*hand, pot) for hand, pot in pots.items()] == rows(
        found.hands, ["site", "hand", "total_pot"]
    )


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_every_format_gives_the_same_actions(name, tmp_path):
    found = read_text(tmp_path, EVERY_FORMAT[name])
    assert found.actions.column_names == ["site", "hand", "order", *COLUMNS]
    assert rows(found.actions) == PLAYED
    assert found.actions["order"].to_pylist() == list(range(len(PLAYED)))
    assert rows(found.seats.sort_by("seat"), ["last_street", "showdown"]) == [
        ("preflop", False),
        ("river", True),
        ("river", True),
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_amounts_add_up_whatever_the_sites_habits(kind, tmp_path):
    check_sums(read_text(tmp_path, KINDS[kind][0]))


def test_amounts_add_up_in_real_files(samples):
    found = of.read_histories([samples / "histories", samples / "unread"])
    assert len(found.hands) > 400
    check_sums(found)
    folds = rows(found.actions, ["action", "site", "hand", "seat", "street"])
    folded = rows(found.seats, ["folded", "site", "hand", "seat", "last_street"])
    assert {row[1:] for row in folds if row[0] == "fold"} == {row[1:] for row in folded if row[0]}


def test_reaching_the_cap_is_all_in(tmp_path):
    found = read_text(tmp_path, KINDS["a cap"][0])
    assert rows(found.actions)[-2:] == [
        ("turn", 4, "bet", 32, True, 36, 0),
        ("turn", 2, "call", 32, True, 68, 32),
    ]


def test_a_winner_without_a_showdown_ends_with_the_last_fold(tmp_path):
    text = PHH[: PHH.index('"p2 cc # with')] + '"p2 f"]'
    assert rows(read_text(tmp_path, text).seats, ["last_street", "showdown"]) == [
        ("flop", False),
        ("flop", False),
        ("preflop", False),
    ]


def test_a_dead_blind_is_in_the_pot_but_pays_for_no_call(tmp_path):
    posts = ("*** HOLE", "Ann: posts small & big blinds $3\n*** HOLE")
    text = edited(POKERSTARS, posts, ("$97", "$100"), ("pot $100", "pot $103"))
    assert rows(read_text(tmp_path, text).actions)[2:5] == [
        ("preflop", 1, "post", 3, False, 3, 0),
        ("preflop", 1, "fold", 0, False, 6, 0),
        ("preflop", 2, "raise", 5, False, 6, 1),
    ]


def test_a_call_costs_a_whole_blind_while_two_seats_can_bet(tmp_path):
    opening = POKERSTARS[: POKERSTARS.index("Bob: raises")]
    text = edited(opening, ("$1080.50", "$1.50"), ("blind $2", "blind $1.50 and is all-in"))
    text += "Bob: folds\nCy collected $2 from pot\n*** SUMMARY ***\nTotal pot $2 | Rake $0\n"
    assert rows(read_text(tmp_path, text).actions)[1:] == [
        ("preflop", 4, "post", 1.5, True, 1, 0),
        ("preflop", 1, "fold", 0, False, 2.5, 2),
        ("preflop", 2, "fold", 0, False, 2.5, 0.5),
        ("preflop", 4, "return", -0.5, False, 2.5, 0),
    ]


def test_copies_keep_one_set_of_actions(tmp_path):
    friends = edited(POKERSTARS, ("Bob [5d Qs Qc 7d]\n", "Cy [Kd Kh Ad Ks]\n"))
    found = read_text(tmp_path, POKERSTARS + numbered(2) + friends + POKERSTARS + GGPOKER)
    assert found.actions["hand"].to_pylist() == ["1001"] * 11 + ["2"] * 11 + ["OM1001"] * 11
    assert rows(found.actions) == PLAYED * 3
    assert of.Histories.concat([found, found]).actions.to_pylist() == found.actions.to_pylist()


def test_hands_without_actions_take_them_from_a_copy(tmp_path):
    both = read_text(tmp_path, numbered(1) + numbered(2))
    old_seats = both.seats.drop_columns(["last_street", "showdown"])
    later = read_text(tmp_path, numbered(3) + numbered(2))
    for seats in (both.seats, old_seats):
        bare = of.Histories(both.hands, seats, both.skipped)
        assert not len(bare.actions)
        joined = of.Histories.concat([bare, later])
        assert joined.actions["hand"].to_pylist() == ["3"] * 11 + ["2"] * 11
        assert rows(joined.actions) == PLAYED * 2
        assert joined.seats["showdown"].to_pylist()[3:] == [False, True, True] * 2
    assert joined.seats["last_street"].to_pylist()[:3] == [None] * 3


def test_a_hand_read_again_replaces_a_misread_one_without_actions(tmp_path):
    fresh = read_text(tmp_path, POKERSTARS)
    hands, seats = fresh.hands.to_pandas(), fresh.seats.to_pandas()
    misread = hands.assign(currency="EUR", rake=0.0), seats.assign(net=0.0, put_in=1.0)
    joined = of.Histories.concat([of.Histories(*misread, fresh.skipped), fresh])
    for name in ("hands", "seats", "actions"):
        assert getattr(joined, name).to_pylist() == getattr(fresh, name).to_pylist()


def test_actions_of_other_hands_are_refused(tmp_path):
    one, other = read_text(tmp_path, numbered(1)), read_text(tmp_path, numbered(2))
    with pytest.raises(ValueError, match="which `hands` lacks"):
        of.Histories.concat([of.Histories(one.hands, one.seats, one.skipped, other.actions)])


def play_in_pokerkit(seed):
    """A random hand as PHH, and its actions as pokerkit's own state shows them."""
    import pokerkit as pk

    chance = random.Random(seed)
    random.seed(seed)  # pokerkit shuffles with this
    players = chance.randint(2, 6)
    antes = chance.choice([0, 1, {1: 4}])
    blinds = (2, 4, 8) if players > 3 and chance.random() < 0.3 else (2, 4)
    by_hand = {pk.Automation.ANTE_POSTING, pk.Automation.BLIND_OR_STRADDLE_POSTING}
    automations = tuple(set(pk.Automation) - by_hand)
    if seed % 2:
        game = pk.FixedLimitOmahaHoldemHighLowSplitEightOrBetter(
            automations, False, antes, blinds, 4, 8
        )
    else:
        game = pk.PotLimitOmahaHoldem(automations, False, antes, blinds, 4)
    state = game([chance.choice([3, 9, 20, 41, 77, 150]) for _ in range(players)], players)
    in_order = [1, 0] if players == 2 else range(players)  # heads-up, the button posts first
    played = []
    while state.status:
        street = ("preflop", "flop", "turn", "river")[state.street_index or 0]
        stacks, bets, pot, to_call = [*state.stacks], [*state.bets], state.total_pot_amount, 0
        if state.can_post_ante():
            step = state.post_ante(next(filter(state.can_post_ante, in_order)))
            action, amount = "ante", step.amount
        elif state.can_post_blind_or_straddle():
            seat = next(filter(state.can_post_blind_or_straddle, in_order))
            step = state.post_blind_or_straddle(seat)
            action, amount = "post", step.amount
        else:
            roll, to_call = chance.random(), state.checking_or_calling_amount
            if roll < 0.15 and state.can_fold():
                step, action, amount = state.fold(), "fold", 0
            elif roll < 0.55 and state.can_complete_bet_or_raise_to():
                total = state.max_completion_betting_or_raising_to_amount
                step = state.complete_bet_or_raise_to(total)
                action, amount = "raise" if any(bets) else "bet", total - bets[step.player_index]
            else:
                step, action, amount = (
                    state.check_or_call(),
                    "call" if to_call else "check",
                    to_call,
                )
        seat = step.player_index
        played.append((street, seat + 1, action, amount, amount == stacks[seat], pot, to_call))
    return pk.HandHistory.from_game_state(game, state, hand=seed), played


@pytest.mark.filterwarnings("ignore:.*pokerkit")
@pytest.mark.parametrize("games", [4, pytest.param(150, marks=pytest.mark.slow)])
def test_actions_are_those_that_pokerkit_played(tmp_path, games):
    pokerkit = pytest.importorskip("pokerkit")
    histories, played = zip(*map(play_in_pokerkit, range(games)), strict=True)
    found = read_text(tmp_path, pokerkit.HandHistory.dumps_all(histories))
    assert not found.skipped.to_pylist()
    ours = [[] for _ in played]
    for hand, *action in rows(found.actions, ["hand", *COLUMNS]):
        if action[2] != "return":  # pokerkit has no such step; the sums check it
            ours[int(hand)].append(tuple(action))
    for own, theirs in zip(ours, played, strict=True):
        assert own == theirs
    check_sums(found)
