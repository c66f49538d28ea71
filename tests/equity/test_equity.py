"""Equity of known and partly known hands."""

from itertools import combinations
from math import comb

import numpy as np
import pytest
from enumeration import assert_counts, enumerated
from numpy.testing import assert_allclose, assert_array_equal

import omaha_fast as of
from omaha_fast._equity.counting import against_any
from omaha_fast._equity.reading import read_matchup
from omaha_fast._equity.result import summarise
from omaha_fast._lookup.game import read_game


@pytest.mark.parametrize(
    ("players", "board", "hilo", "deals", "expected"),
    [
        ("AsAhKsKh JdTd9c8c", "", False, 1_086_008, [0.6148131505476939]),
        ("AsAhKsKh JdTd9c8c 7s6h5d4c", "", False, 658_008, [0.43021057, 0.35315984, 0.21662959]),
        ("AsAh2s3h KdKcQdJc", "", True, 1_086_008, [0.6937545580]),
        ("5dQsQc7d KdKhAdKs", "2d5cQhJs", False, 40, [0.875]),
        ("2s2d2h2cAsAd 3s3d3h3c8s8d", "", False, 658_008, [539_640 / 658_008]),
        ("AsAhKsKh QQ", "Qs7d2h", False, 2_152_500, [0.24491963]),
        ("AsAhKsKh *", "Qs7d2h", False, 122_175_900, [0.69710280]),
        ("AsAhKsKh *", "", False, 211_315_436_640, [0.7067807483]),
    ],
)
def test_known_values(players, board, hilo, deals, expected):
    result = of.equity(players.split(), board, hilo=hilo, method="exact")
    assert (result.exact, result.deals) == (True, deals) and not result.stderr.any()
    assert_allclose(result.equity[: len(expected)], expected, atol=6e-9, rtol=0)
    if hilo:
        assert result.win[0] == 661_068 / deals


def random_matchup(seed):
    """Short decks make blocked suits, straight flushes, full houses and ties common."""
    random = np.random.default_rng(seed)
    deck = [range(52), range(0, 52, 2), [*range(20), *range(48, 52)], range(24, 52)][seed % 4]
    hole_cards, board_cards = random.integers(4, 7), random.integers(6)
    players = random.integers(2, (len(deck) - 5) // hole_cards + 1)
    cards = random.permutation(deck).tolist()
    hands = [[cards.pop() for _ in range(hole_cards)] for _ in range(players)]
    board = [cards.pop() for _ in range(board_cards)]
    return hands, board, sorted(set(range(52)) - set(cards[:22]) - set(board).union(*hands))


@pytest.mark.parametrize("seed", range(120))
def test_counting_equals_enumeration(seed):
    hands, board, dead = random_matchup(seed)
    options = {"hilo": seed % 3 > 0, "rules": "no-wheel" if seed % 5 == 0 else "standard"}
    result = of.equity(hands, board, dead, **options)
    assert_counts(result, enumerated([[(hand, 1)] for hand in hands], board, dead, **options))


@pytest.mark.parametrize("hilo", [False, True])
@pytest.mark.parametrize(
    ("players", "board", "hole_cards"),
    [
        (["AsAh", "KsQsJh2h"], "3s4s5h", 4),
        (["AsAh2s", "KsQsJh", "7h7s6h"], "3s4s", 4),
        (["AsAh2s3h", "KsQsJh5h"], "4s", 5),
        (["*", "*"], "3s4s5h9s", 4),
    ],
)
def test_partly_known_hands_equal_enumeration(players, board, hole_cards, hilo):
    live = of.parse_cards("2d5s6s7d8h8sTsTh9hAdKd").tolist()
    known = [of.parse_cards(player.strip("*")).tolist() for player in players]
    board = of.parse_cards(board).tolist()
    dead = sorted(set(range(52)) - set(live + board).union(*known))
    seats = [
        [([*cards, *rest], 1) for rest in combinations(live, hole_cards - len(cards))]
        for cards in known
    ]
    result = of.equity(players, board, dead, hilo=hilo, hole_cards=hole_cards, method="exact")
    assert_counts(result, enumerated(seats, board, dead, hilo=hilo))


@pytest.mark.parametrize(
    ("variant", "hole_cards"),
    [
        ("omaha", 4),
        ("omaha_five", 5),
        ("omaha_six", 6),
        ("omaha_hi_lo", 4),
        ("omaha_five_hi_lo", 5),
    ],
)
def test_agreement_with_poker_equity(variant, hole_cards):
    peer = pytest.importorskip("poker_equity")
    for seed in range(8):
        dealt = of.deal(
            1,
            players=2 + seed % 4,
            hole_cards=hole_cards,
            board_cards=3 if seed != 3 else 0,
            seed=seed,
        )
        hands, board = of.format_cards(dealt[0][0]).tolist(), of.format_cards(dealt[1][0].tolist())
        ours, theirs = (
            of.equity(hands, board, hilo="hi_lo" in variant),
            peer.exact_from_text(variant, hands, board),
        )
        assert ours.deals == theirs["samples"]
        pairs = {"equity": "equity", "win": "scoop"} | (
            {}
            if ours.low_win is None
            else {name: name for name in ("high_win", "high_tie", "low_win", "low_tie")}
        )
        for our_name, their_name in pairs.items():
            assert_allclose(
                getattr(ours, our_name), [seat[their_name] for seat in theirs["players"]], atol=1e-9
            )


@pytest.mark.parametrize(
    ("players", "board", "hilo"),
    [
        (["AsAhKsKh", "*"], "Qs7d2h", False),
        (["As2s3h*", "KdKcQdJc", "Ad4d5c*"], "", True),
        (["KK,AsKs@20", "AsAh2s", "QsJsTh9h,7c7d6c5d@30"], "Ts6s2d", True),
    ],
)
def test_sampled_errors_match_the_standard_error(players, board, hilo):
    exact = of.equity(players, board, hilo=hilo, method="exact").equity[0]
    results = [
        of.equity(players, board, hilo=hilo, method="sample", trials=20_000, seed=seed)
        for seed in range(100)
    ]
    misses = np.array([(result.equity[0] - exact) / result.stderr[0] for result in results])
    assert abs(misses.mean()) < 0.35 and 0.75 < misses.std() < 1.25
    assert (results[0].exact, results[0].deals) == (False, 20_000)


def test_a_seed_fixes_the_answer_at_any_thread_count():
    answers = [
        of.equity(["AsAh", "*", "KK"], trials=70_001, seed=3, threads=threads)
        for threads in (1, 2, 5)
    ]
    assert len({answer.equity.tobytes() + answer.stderr.tobytes() for answer in answers}) == 1
    assert of.equity(["AsAh", "*", "KK"], trials=70_001, seed=4).equity[0] != answers[0].equity[0]


def test_a_full_table_of_random_hands_is_even():
    result = of.equity(["*"] * 11, hilo=True, trials=50_000, seed=1)
    assert abs(result.equity - 1 / 11).max() < 4 * result.stderr.max()
    assert result.equity.sum() == pytest.approx(1)


@pytest.mark.parametrize("board_cards", range(6))
def test_batch_equity_equals_single_calls(board_cards):
    hands, boards = of.deal(70, players=3, board_cards=board_cards, seed=board_cards)
    expected = [of.equity(*table, hilo=True).equity for table in zip(hands, boards, strict=True)]
    assert_array_equal(of.batch_equity(hands, boards, hilo=True, threads=2), expected)


def test_batch_equity_on_text_and_bad_rows():
    table = ["AsAhKsKh", "JdTd9c8c"]
    expected = [of.equity(table, board).equity for board in ("", "2c3c4c")]
    assert_array_equal(of.batch_equity([table] * 2, ["", "2c3c4c"]), expected)
    assert_array_equal(of.batch_equity([table], ""), expected[:1])
    assert_array_equal(of.batch_equity([table] * 2, [[], []]), expected[:1] * 2)
    with pytest.raises(of.CardError, match="row 1: As is in both player 1's hand and the board"):
        of.batch_equity([table] * 2, ["", "As3c4c"])
    with pytest.raises(of.CardError, match="too few cards"):
        of.batch_equity(*of.deal(1, players=12, board_cards=3))


def test_equity_by_card():
    hands, board = ["AsAh2s3h", "KdKcQdJc"], "4s5dKh"
    by_card = of.equity_by_card(hands, board, "9c", hilo=True)
    assert len(by_card) == 40 and "9c" not in by_card
    for card, equities in by_card.items():
        assert_array_equal(equities, of.equity(hands, board + card, "9c", hilo=True).equity)
    for players, board in (
        (hands, ""),
        (hands, "4s5dKh9c9d"),
        (["AsAh", hands[1], "2c2d3c3d"], "4s5dKh"),
    ):
        with pytest.raises(of.CardError):
            of.equity_by_card(players, board)


def test_the_route_follows_from_the_work():
    assert of.equity(["AsAhKsKh", "*"], "Qs7d2h").exact
    assert not of.equity(["*", "*"], trials=10).exact
    assert of.equity(["AsAhKsKhQs", "JdTd"], "2c3c4c5c6c").deals == comb(40, 3)


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (["AsAhKsKh", "AsTd9c8c"], {}, "As is in both player 1's hand and player 2's hand"),
        (["AsAhKsKh", "*"], {"board": "Kh2c3c"}, "Kh is in both player 1's hand and the board"),
        (["AsAhKsKh", "*"], {"board": "2c", "dead": "2c"}, "2c is in both the board and the dead"),
        (["AsAsKsKh", "*"], {}, "As is twice"),
        (["AsAhKsKh", "JdTd9c8c7c"], {}, "one size"),
        (["AsAhKsKhQs", "*"], {"hole_cards": 4}, "one size"),
        (["AsAhKsKh", ""], {}, "blank"),
        (["*"] * 12, {}, "too few cards"),
        (["*"] * 2, {"dead": list(range(40))}, "too few cards"),
        (["*"] * 2, {"board": "2c3c4c5c6c7c"}, "the board has 6 cards"),
        (["*"], {}, "two players"),
        ("AsAhKsKh", {}, "a list"),
        ({"bob": "AsAhKsKh", "ann": "JdTd9c8c"}, {}, "a list"),
        (["*"] * 2, {"trials": 0}, "trials"),
        (["*"] * 2, {"method": "guess"}, "method"),
        (["AsAhKsKh", "*", "*"], {"method": "exact"}, "hours.*sample"),
    ],
)
def test_errors(players, options, cause):
    with pytest.raises(ValueError, match=cause):
        of.equity(players, **options)


def test_short_boards_of_a_batch_are_never_merged():
    table = ["AsAhKsKh", "JdTd9c8c"]
    boards = ["", "7d", "2c", "Ad", "", "3h"]
    expected = [of.equity(table, board).equity.tolist() for board in boards]
    assert of.batch_equity([table] * 6, boards).tolist() == expected
    assert of.batch_equity([table] * 2, [[""], ["7d"]]).tolist() == expected[:2]
    assert of.batch_equity(table, []).tolist() == expected[0]
    assert of.batch_equity([], []).size == 0
    flop = of.equity(table, "7d2cAd").equity.tolist()
    assert of.batch_equity([table] * 2, boards[1:4]).tolist() == [flop] * 2
    assert of.batch_equity([table] * 3, [boards[1:4]] * 3).tolist() == [flop] * 3
    for size in (2, 3):
        with pytest.raises(of.CardError, match="could be one board, or a board for each"):
            of.batch_equity([table] * size, boards[:size])


@pytest.mark.parametrize("rules", ["standard", "no-wheel"])
@pytest.mark.parametrize("hands", ["5s4s9h8h 7s6sThJh As2s3h4h", "9s8s7s6s5h4h 2s3sAhKh6h7h"])
def test_straight_flushes_before_the_flop_equal_enumeration(hands, rules):
    hands = [of.parse_cards(hand).tolist() for hand in hands.split()]
    dead = [card for card in range(52) if card % 4 < 2 and card not in (0, 1, 12, 13, 32, 48)]
    expected = enumerated([[(hand, 1)] for hand in hands], [], dead, True, rules)
    assert_counts(of.equity(hands, "", dead, hilo=True, rules=rules), expected)


def test_batch_equity_with_dead_cards():
    table, deads = ["AsAhKsKh", "JdTd9c8c"], ["Qc7c", "Ad2s3s"]
    expected = [of.equity(table, "Qs7d2h", dead).equity for dead in deads]
    assert_array_equal(of.batch_equity([table] * 2, "Qs7d2h", dead=deads), expected)
    assert_array_equal(of.batch_equity([table] * 2, "Qs7d2h", dead=deads[0]), expected[:1] * 2)
    with pytest.raises(of.CardError, match="row 1: Qs is in both the board and the dead cards"):
        of.batch_equity([table] * 2, "Qs7d2h", dead=["2c3c", "Qs3c"])


@pytest.mark.parametrize("seed", range(24))
def test_a_hand_against_any_equals_enumeration(seed):
    random, size = np.random.default_rng(seed), 4 + seed % 3
    deck = [range(0, 52, 2), [*range(24), *range(48, 52)], range(20, 52)][seed // 3 % 3]
    cards = random.permutation(deck).tolist()
    hand, board = cards[:size], cards[size : size + 3 + seed // 8]
    live = cards[size + len(board) :][:11]
    dead = sorted(set(range(52)) - {*hand, *board, *live})
    options = {"hilo": seed % 2 > 0, "rules": "no-wheel" if seed % 5 == 0 else "standard"}
    matchup = read_matchup(["*", hand], board, dead, read_game(**options), None)
    seats = [[(rival, 1) for rival in combinations(live, size)], [(hand, 1)]]
    found = summarise(matchup, against_any.solve(matchup, 1, False))
    assert_counts(found, enumerated(seats, board, dead, **options))


def test_a_crowd_of_players_is_refused_before_any_is_read():
    with pytest.raises(of.CardError, match="more than 12 players"):
        of.equity(iter(lambda: "*", None))


def test_names_label_the_players():
    hands = ["AsAhKsKh", "JdTd9c8c"]
    for players in (hands, iter(hands)):
        named = of.equity(players, names=["Hero", "Rival"])
        assert named.players == ("Hero", "Rival")
        assert_array_equal(named.equity, of.equity(hands).equity)
    with pytest.raises(ValueError, match="each of the 2 players"):
        of.equity(["AsAhKsKh", "JdTd9c8c"], names=["Hero"])


def test_a_seed_sequence_is_a_seed():
    first, second, other = (
        of.equity(["AsAh", "*"], trials=1000, seed=seed).equity.tolist()
        for seed in (7, np.random.SeedSequence(7), np.random.SeedSequence(7).spawn(1)[0])
    )
    assert first == second != other


def test_a_result_in_a_notebook():
    result = of.equity(["As2sKdKh", "Ad2dQcQh"], "3c4h8s9d", hilo=True, names=["<b>", "Ann"])
    table = result.to_frame()
    assert table["player"].tolist() == ["<b>", "Ann"]
    for field in ("equity", "win", "tie", "stderr", "low_tie", "quartered"):
        assert_array_equal(table[field], getattr(result, field))
    html = result._repr_html_()
    assert "&lt;b&gt;" in html and "<b>" not in html and f"{result.quartered[1]:.2%}" in html
    high = of.equity(["As2sKdKh", "Ad2dQcQh"], "3c4h8s9d")
    assert high.quartered is None and "quartered" not in high.to_frame()


def test_cards_may_be_any_array():
    class Tensor:
        def __init__(self, text):
            self.ids = of.parse_cards(text)

        def __array__(self, dtype=None, copy=None):
            return self.ids

    hands, board, dead, second = ["AsAhKsKh", "JdTd9c8c"], "Qs7d2h3c", "4c5c", "9d8d3h2s"
    expected = of.equity(hands, board, dead, more_boards=[second])
    found = of.equity(Tensor(hands), Tensor(board), Tensor(dead), more_boards=[Tensor(second)])
    assert_array_equal(found.equity, expected.equity)
    assert len(of.equity_by_card(list(map(Tensor, hands)), Tensor(board), Tensor(dead))) == 38
    hits = of.breakdown(Tensor(hands[0]), Tensor(board), versus=Tensor(hands[1]))
    assert hits.overall == pytest.approx(of.equity(hands, board).equity[0])
    assert_array_equal(
        of.deal(3, board=Tensor(board), seed=1)[1], of.deal(3, board=board, seed=1)[1]
    )
