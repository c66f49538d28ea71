"""Range text with two readings is refused, and each spelling that the error offers is right."""

import pickle
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of

RANKS = "23456789TJQKA"
FLOP = "Ts9s4d"


class Hand:
    """Plain questions about a hand, which share no code with the notation."""

    def __init__(self, text):
        self.text, self.cards = text, re.findall("..", text)
        self.ranks, self.suits = Counter(text[::2]), Counter(text[1::2])
        self.shape = sorted(self.suits.values(), reverse=True)
        self.pairs = sorted(self.ranks.values(), reverse=True)

    def has(self, ranks):
        return Counter(ranks) <= self.ranks

    def holds(self, *cards):
        return set(cards) <= set(self.cards)

    def suited(self, ranks):
        return any(self.holds(*(rank + suit for rank in ranks)) for suit in "cdhs")

    def without(self, *cards):
        return Hand("".join(card for card in self.cards if card not in cards))

    def has_other(self, ranks):
        return bool(set(self.ranks) - set(ranks))

    @property
    def double(self):
        return len(self.shape) > 1 and self.shape[1] >= 2

    @property
    def single(self):
        return len(self.shape) >= 3 and self.shape[0] >= 2

    @property
    def rainbow(self):
        return len(self.shape) == 4

    def pair_of_a_suit_with(self, rank):
        """A card of this rank, another of its suit, and a third card of this rank."""
        return any(
            self.holds(rank + suit) and self.suits[suit] > 1 and self.ranks[rank] > 1
            for suit in "cdhs"
        )


def top(start, stop):
    return lambda hand: start <= of.starting_hand(hand.text).percentile < stop


def any_of(*ranks):
    return lambda hand: any(hand.has(some) for some in ranks)


def spade_and(ranks, *cards):
    """These cards, these other ranks, and one more spade."""
    return lambda hand: (
        hand.holds(*cards)
        and any(
            hand.without(spade, *cards).has(ranks)
            for spade in hand.without(*cards).cards
            if spade[1] == "s"
        )
    )


# Text, its hand size, and what each spelling must give, in the order of the message.
READINGS = [
    ("AAds", 4, [lambda h: h.has("AA") and h.double, spade_and("A", "Ad")]),
    ("JT9ss", 4, [lambda h: h.has("JT9") and h.single, spade_and("JT", "9s")]),
    ("AAKKds", 5, [lambda h: h.has("AAKK") and h.double, spade_and("AAK", "Kd")]),
    ("AAxxds", 4, [lambda h: h.has("AA") and h.double]),
    ("AAKKr", 4, [lambda h: h.has("AAKK") and h.rainbow]),
    (
        "AKs",
        4,
        [
            lambda h: h.has("AK") and h.shape[0] > 1,
            lambda h: h.suited("AK"),
            lambda h: h.has("A") and h.holds("Ks"),
        ],
    ),
    (
        "AKQJs",
        4,
        [
            lambda h: h.has("AKQJ") and h.shape[0] > 1,
            lambda h: h.suited("AKQJ"),
            lambda h: h.has("AKQ") and h.holds("Js"),
        ],
    ),
    (
        "KTs+",
        4,
        [
            lambda h: any_of("KT", "KJ", "KQ")(h) and h.shape[0] > 1,
            lambda h: any(map(h.suited, ["KT", "KJ", "KQ"])),
            lambda h: (h.has("K") and h.holds("Ts")) or (h.has("A") and h.holds("Js")),
        ],
    ),
    (
        "QJs-KQs",
        4,
        [
            lambda h: any_of("QJ", "KQ")(h) and h.shape[0] > 1,
            lambda h: h.suited("QJ") or h.suited("KQ"),
            lambda h: (h.has("Q") and h.holds("Js")) or (h.has("K") and h.holds("Qs")),
        ],
    ),
    (
        "AKo",
        4,
        [lambda h: h.has("AK") and len(h.shape) > 1, lambda h: h.has("AK") and h.has_other("AK")],
    ),
    ("QQr", 4, [lambda h: h.has("QQ") and h.rainbow, lambda h: h.has("QQ") and h.has_other("Q")]),
    (
        "A!QQr",
        4,
        [
            lambda h: h.has("A") and not (h.has("QQ") and h.rainbow),
            lambda h: h.has("A") and not h.has("QQ"),
        ],
    ),
    (
        "QQxxr",
        4,
        [
            lambda h: h.has("QQ") and h.rainbow,
            lambda h: h.pair_of_a_suit_with("Q") and h.ranks["Q"] == 2,
        ],
    ),
    (
        "AA$rb",
        4,
        [
            lambda h: h.has("AA") and h.rainbow,
            lambda h: any(
                h.has("AA" + big + other) for big in "AKQJT" for other in RANKS if other != "A"
            ),
        ],
    ),
    (
        "AsAhxx",
        4,
        [
            lambda h: h.holds("As", "Ah"),
            lambda h: h.holds("As", "Ah") and max(h.suits["c"], h.suits["d"]) > 1,
        ],
    ),
    ("AAxx", 4, [lambda h: h.has("AA"), lambda h: h.pair_of_a_suit_with("A")]),
    ("AAxx", 5, [lambda h: h.has("AA"), lambda h: h.pair_of_a_suit_with("A")]),
    ("X X X X", 4, [lambda h: True, lambda h: h.shape == [4]]),
    ("$ss", 5, [lambda h: h.single, lambda h: h.single and not h.double]),
    (
        "A!K$ss$np",
        5,
        [
            lambda h: h.has("A") and not (h.has("K") and h.single and h.pairs[0] == 1),
            lambda h: (
                h.has("A") and not (h.has("K") and h.single and not h.double and h.pairs[0] == 1)
            ),
        ],
    ),
    (
        "AAKKQss",
        5,
        [
            lambda h: h.has("AAKKQ") and h.single,
            lambda h: h.has("AAKKQ") and h.single and not h.double,
        ],
    ),
    ("$op", 5, [lambda h: h.pairs[0] > 1 and len(h.pairs) > 2, lambda h: h.pairs == [2, 1, 1, 1]]),
    (
        "$op!$tp",
        5,
        [lambda h: h.pairs in ([2, 1, 1, 1], [3, 1, 1]), lambda h: h.pairs == [2, 1, 1, 1]],
    ),
    (
        "Axs",
        4,
        [
            lambda h: any(h.holds("A" + suit) and h.suits[suit] > 1 for suit in "cdhs"),
            lambda h: h.suits["s"] > 0 and any(h.holds("A" + suit) for suit in "cdh"),
        ],
    ),
    (
        "AA$r",
        4,
        [lambda h: h.has("AA") and h.rainbow, any_of("AAA", "AAK", "AAQ", "AAJ", "AAT")],
    ),
    ("KKT+", 4, [any_of("KKT", "KKJ", "KKQ"), any_of("KKT", "AAJ")]),
    ("( AKQT )", 4, [any_of("AKQT"), lambda h: h.suited("AKQT")]),
    ("2,5%", 4, [top(0, 2.5), lambda h: h.has("2") or top(0, 5)(h)]),
    ("AA@12,5", 4, [lambda h: 0.125 * h.has("AA"), lambda h: h.has("5") or 0.12 * h.has("AA")]),
    (
        "AA@0,75",
        4,
        [lambda h: 0.75 * h.has("AA"), lambda h: 0.0075 * h.has("AA"), any_of("75")],
    ),
    ("AT+", 4, [any_of("AT", "AJ", "AQ", "AK"), any_of("AT")]),
    ("KT+", 4, [any_of("KT", "KJ", "KQ"), any_of("KT", "AJ")]),
    ("AAJT+", 4, [any_of("AAJT", "AAQJ", "AAKQ"), any_of("AAJT")]),
    ("10", 4, [top(0, 10), any_of("T")]),
    ("25", 4, [top(0, 25), any_of("52")]),
    (
        "AA:75",
        4,
        [
            lambda h: 0.75 * h.has("AA"),
            lambda h: h.has("AA") and top(0, 75)(h),
            any_of("AA75"),
        ],
    ),
    ("(AKQT)", 4, [any_of("AKQT"), lambda h: h.suited("AKQT")]),
    (
        "$ms",
        4,
        [
            lambda h: h.shape == [4],
            lambda h: any(h.holds(rank + "s") for rank in "T987"),
            lambda h: any(spade_and(rank)(h) for rank in "T987"),
        ],
    ),
    (
        "$Fs",
        4,
        [
            lambda h: any(h.holds(rank + "s") for rank in "KQJ"),
            lambda h: any(spade_and(rank)(h) for rank in "KQJ"),
        ],
    ),
    ("1%-100%", 4, [lambda h: True, top(1, 100)]),
    ("15%,16%-50%", 4, [top(0, 50), lambda h: top(0, 15)(h) or top(16, 50)(h)]),
    ("AA@0.5", 4, [lambda h: 0.5 * h.has("AA"), lambda h: 0.005 * h.has("AA")]),
    ("AA@0.005", 4, [lambda h: 0.005 * h.has("AA"), lambda h: 0.00005 * h.has("AA")]),
    ("AA@1,KK@0", 4, [any_of("AA"), lambda h: 0.01 * h.has("AA")]),
]


@cache
def sample(size):
    """Hands from the whole deck, and from its top, where the patterns above often match."""
    random = np.random.default_rng(0)
    decks = [range(52), range(28, 52), range(40, 52), [*range(12, 24), *range(48, 52)]]
    ids = [random.choice(deck, size, replace=False) for deck in decks for _ in range(300)]
    ids += [[51, 47, 43, 39, 0][:size], [51, 47, 43, 35, 0][:size]]
    return [Hand(text) for text in of.format_cards(np.array(ids)).tolist()]


def refusal(text, **options):
    with pytest.raises(of.RangeError) as caught:
        of.Range(text, **options)
    return str(caught.value).split("\n")[0]


def respelt(text, message):
    """The text, with each spelling that the message offers in place of what it quotes."""
    quoted = re.match(r"(?:with . cards, )?(.*) is ambiguous", message)
    spellings = re.findall(r"(?:write|, or) (\S+) for ", message)
    return [text.replace(quoted[1] if quoted else text, spelling) for spelling in spellings]


@pytest.mark.parametrize(
    ("text", "size", "meanings"), READINGS, ids=[f"{text}-{size}" for text, size, _ in READINGS]
)
def test_each_spelling_gives_what_the_error_says(text, size, meanings):
    hands = sample(size)
    spellings = respelt(text, refusal(text, hole_cards=size))
    for spelling, meaning in zip(spellings, meanings, strict=True):
        expected = [float(meaning(hand)) for hand in hands]
        found = of.in_range(spelling, [hand.text for hand in hands])
        assert any(expected)
        np.testing.assert_allclose(found, expected, rtol=1e-12, err_msg=spelling)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("BTN", "TRO"),
        ("BB", "RR"),
        ("vs", "Rs"),
        ("top", "TRO"),
        ("hand", "NdA*h"),
        ("CO", "cR"),
        ("HJ", "J*h"),
        ("nan", "ARR"),
    ],
)
def test_a_label_is_no_pattern(text, same):
    message = refusal(f"KK,{text}")
    assert "R, O and N" in message and "column 4" in message
    (spelling,) = respelt(text, message)
    assert_array_equal(of.Range(spelling).dense(), of.Range(same).dense())


@pytest.mark.parametrize(
    "text",
    [
        "HAND",
        "tp",
        "AKn",
        "{Ab}",
        "RONE",
        "QQN-JJn",
        "RrOn",
        "ABKKds",
        "AT**ds+",
        "AxTx+",
        "AA:10",
        "AKQs",
        "xxxxx",
        "AsAhKsKh@0.5,AdAcKdKc@1",
        "AA@50e-2",
        "1%-5%6h",
        "AA@1.0000001,KK@.5",
        "AA@1.02,KK@.5",
        "AKxs",
        "Axds",
    ],
)
def test_others_of_these_kinds_are_refused(text):
    assert refusal(text)


@pytest.mark.parametrize("text", ["tp+", "fh", "15%:gs", "2p", "ld", "nl", "lo", "sd", "DRAW"])
def test_a_misspelt_word_lists_the_words(text):
    assert re.search("the words are .*toppair", refusal(text, board=FLOP))


@pytest.mark.parametrize(("word", "size"), [("low", 4), ("bdfd", 4), ("topset", 5), ("nutlow", 6)])
def test_a_word_needs_a_board_even_if_its_letters_fit_a_hand(word, size):
    assert f"{word} needs a board" in refusal(word, hole_cards=size)


@pytest.mark.parametrize(
    ("text", "size"), [("AA OR KK", 6), ("AA or KK", 4), ("A AND K", 4), ("NOT AA", 5)]
)
def test_english_is_no_pattern(text, size):
    assert "write AA,KK for either, AA:KK for both, or !AA" in refusal(text, hole_cards=size)


@pytest.mark.parametrize(("text", "meant"), [("12,5%", "12.5%"), ("AA@0,05,KK", "@0.05")])
def test_a_decimal_comma_gets_a_hint(text, meant):
    assert f"decimals need a point, as in {meant} " in refusal(text)


def test_letters_set_apart_are_no_word():
    assert "write bdfd for the word" in refusal("bd fd", board=FLOP)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("9876ds", "9876:xxyy"),
        ("Ahh", "*hAh"),
        ("AxAyxy", "AA$ds"),
        ("rroo", "$tp"),
        ("jRON", "JRON"),
        ("AK+", "AK"),
        ("JT+", "JT,QJ,KQ,AK"),
        ("AA:33", "AA33"),
        ("AAs", "AsA"),
        ("AK♠", "KsA"),
        ("xxxx", "cccc,dddd,hhhh,ssss"),
        ("A:X X X X", "A:yyyy"),
        ("15%,15%-16%,16%-50%", "50%"),
        ("AA@0", "0%"),
        ("AA@1", "AA@1%"),
        ("AA@0.5,KK@50", "AA@0.5%,KK@50%"),
        ("K,10", "K,T"),
        ("AA$R", "AA[A-T]"),
        ("AxR", "AN"),
        ("AA@50,22", "22,AA@50"),
        ("AA@50,5%-10%", "5%-10%,AA@50"),
        ("22, 5%", "5%,22"),
        ("AA,22\nKK", "AA,KK,22"),
    ],
)
def test_text_with_one_reading_is_kept(text, same):
    assert_array_equal(of.Range(text).dense(), of.Range(same).dense())


PATTERNS = st.lists(
    st.sampled_from([*"AAKT97*xxsdrobRN", "As", "$m", "$R"]), min_size=1, max_size=5
)


@settings(max_examples=200)
@given(
    st.sampled_from(["", "Q!", "Q:"]),
    PATTERNS.map("".join),
    st.sampled_from(["", "", "+", "-", "$np"]),
)
def test_advice_is_never_refused_for_the_same_reason(before, pattern, after):
    try:
        of.Range(text := before + pattern + after)
    except of.RangeError as error:
        message = str(error).split("\n")[0]
        if " is ambiguous" in message:
            for spelling in respelt(text, message):
                of.Range(spelling)


def test_the_text_of_combined_ranges_can_be_read_again():
    for held in (of.Range("79 TK ") | of.Range("AA@0.5%"), of.Range("15%") - of.Range("5%-10%")):
        assert_array_equal(of.Range(held.text).dense(), held.dense())
    assert (of.Range("15%") | of.Range("16%-50%")).text == "combined ranges"


def test_a_listed_range_can_be_read_again(cli):
    listed = cli("range", "AAKK@0.5%", "--list").stdout
    assert_array_equal(of.Range(listed).dense(), of.Range("AAKK@0.5%").dense())


@pytest.mark.parametrize(
    "call",
    [
        lambda held: of.equity([held, "AsAh2s3h"], "4s5sKh7d9c", hilo=True).equity,
        lambda held: of.in_range(held, of.Range("A23").hands, hilo=True),
        lambda held: of.breakdown(held, "4s5sKh7d9c", hilo=True).share["low"],
        lambda held: of.Terminal("4s5sKh7d9c", held, hilo=True).hands,
    ],
)
def test_a_hilo_call_refuses_percentages_in_no_chosen_order(call):
    best = of.Range("5%")
    for held in (best, best & of.Range("A"), pickle.loads(pickle.dumps(best))):
        with pytest.raises(of.RangeError, match=r"hilo=True .* hilo=False .*from_weights"):
            call(held)
    high, split = (call(of.Range("5%", hilo=hilo) | of.Range("0%:KK")) for hilo in (False, True))
    assert_array_equal(high, call(of.Range.from_weights(best.dense())))
    assert not np.array_equal(high, split)
