"""The range notation."""

import pickle
import re

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omaha_fast as of

COUNTS = {
    "AA": 6961,
    "AA!AAA": 6768,
    "AAKK": 36,
    "AARR": 432,
    "AA$ds": 864,
    "TT+": 34445,
    "[A-J][2-5]33": 1216,
    "RR": 87685,
    "RROO": 2808,
    "JRON": 56320,
    "$np": 183040,
    "9876-": 1280,
    "$1g": 6912,
    "KJ*ss": 1153,
    "xxyy": 36504,
    "xxyz": 158184,
    "ssxx": 18252,
    "Axx": 45880,
    "AA,KK": 13886,
    "AA,KK:xxyy": 7819,
    "(AA,KK):xxyy": 1722,
    "AAyy": 5256,
    "*": 270725,
    "100%": 270725,
    "0%": 0,
    "AA!AA": 0,
    "AA@0": 0,
    "AAKKds": 6,
    "any": 270725,
    "Random$ds": 36504,
    "AAJT-AA87": 384,
    "TsJs-KsQs": 3577,
    "2x3x-2x5x": 14062,
    "$2g": 6144,
    "{$L$L$L$L}": 17920,
    "{****}": 183040,
    "{RR}": 0,
    "AA!(AA@0)": 6961,
}


@pytest.mark.parametrize(("text", "count"), COUNTS.items())
def test_counts(text, count):
    held = of.Range(text)
    assert len(held) == len(held.weights) == count and held.hands.shape == (count, 4)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a a $ D S", "AA:xxyy"),
        ("10 10", "TT"),
        ("A♠K♠", "AsKs"),
        ("!AA", "*!AA"),
        ("JT98ss", "JT98$ss"),
        ("AA**ds", "AA$ds"),
        ("77-TT", "77,88,99,TT"),
        ("Q+", "A,K,Q"),
        ("KsQs-JsTs", "KsQs,QsJs,JsTs"),
        ("K[2s,Jc,T]", "2sK,KJc,KT"),
        ("J[4-]", "J4,J3,J2"),
        ("[Ax-Kx]x", "Axx,Kxx"),
        ("$B$M$Z", "[A-J][T-7][6-2]"),
        ("$R$F$N", "[T+][K-J][K-9]"),
        ("$W$L", "[A,2-5][A,8-]"),
        ("$np", "!RR"),
        ("$N$op", "[K-9]:RRON"),
        ("$tp$s", "RROO:xx"),
        ("$nt$o", "xy!RRR"),
        ("$0g", "AKQJ-"),
        ("AA:KK!AsKs", "(AAKK)!AsKs"),
        ("5%-10%", "10%!5%"),
        ("AA\r\nKK\n\n!KKK\n", "AA,KK!KKK"),
        ("AsAhKsKh,AdAcKdKc:KK,22", "22,AdAcKdKc,AsAhKsKh"),
        ("(AsAhKsKh, AdAcKdKc)!As", "AdAcKdKc"),
        ("(" * 100 + "AA" + ")" * 100, "AA"),
        ("(22,*!" * 50 + "(AA)$s" + ")$s" * 50, "(22,AA)$s"),
        ("(22@50,(A@50):" * 99 + "AA" + ")$s" * 99, "(22,AA)$s"),
        ("AAJT-AA87", "AAJT,AAT9,AA98,AA87"),
        ("TAJA-7A8A", "AAJT-AA87"),
        ("AK-AJ", "AK,AQ,AJ"),
        ("TsJs-KsQs", "TsJs,JsQs,QsKs"),
        ("2x3x-2x5x", "2x3x,2x4x,2x5x"),
        ("$2g", "AKQ9-,AKT9-,AJT9-"),
        ("{ss}{[A-Q][A-Q]}", "ssAK,ssAQ,ssKQ".replace("ss", "*s*s")),
    ],
)
def test_spellings_agree(text, same):
    assert len(of.Range(text))
    assert_array_equal(of.Range(text).hands, of.Range(same).hands)


@pytest.mark.parametrize(
    ("text", "position", "cause"),
    [
        ("AAAAA", 0, "5 cards"),
        ("TT-76", 3, "same gaps"),
        ("TT-77+", 5, "unexpected '+'"),
        ("98765-", 0, "5 cards"),
        ("155%", 0, "at most 100"),
        ("()", 1, "unexpected ')'"),
        ("Kc,,Jc", 3, "unexpected ','"),
        ("Kc:", 3, "ends too soon"),
        ("AA$dss", 5, "unexpected"),
        ("KK,AAxx", 3, "write AA for any other cards, or AAyy"),
        ("Axxx", 0, "ambiguous"),
        ("AA@101", 2, "at most 100"),
        ("10%-5%", 0, "band"),
        ("xx+", 2, "needs a rank"),
        ("[AK]", 1, "one card"),
        ("[A-J]?", 5, "[A-J]?"),
        (" ", 0, "blank"),
        ("$q", 0, "unexpected"),
        ("AAJT-AA86", 5, "same gaps"),
        ("{A{K}}", 2, "unexpected '{'"),
        ("15%:nfd", 4, "nfd needs a board"),
        ("Top Pair+", 0, "toppair+ needs a board"),
        ("nuts+", 0, "nuts takes no +"),
        ("flushdraw", 0, "no word of the notation"),
        ("JTo:0.2", 4, "@20"),
        ("AA:50,KK", 4, "@50"),
        ("(AA:1)", 4, "@100"),
        ("AA:2.5", 4, "@2.5"),
        ("AA(2A)", 2, "MonkerSolver"),
        ("(AT)(AT)", 4, "MonkerSolver"),
        ("5%3h", 2, "unexpected"),
        ("AsKsQsJs,\n AsAsQsJs", 11, "As is twice in this hand (line 2, column 2)"),
        ("AsKsQsJs,AsKsQsJsTs", 9, "5 cards"),
        ("AsKsQsJs,AsKsQsTs@200", 9, "at most 100"),
        ("top 20%", 5, "write 20%"),
        ("20", 1, "write 20%"),
        ("AA,Top 25", 3, "write 25%"),
        ("10-20", 4, "write 10%-20%"),
        ("AAxxds", 0, "write AA$ds"),
        ("AAKKr", 0, "AAKK:wxyz"),
        ("(" * 101 + "AA" + ")" * 101, 100, "deeper than 100"),
    ],
)
def test_errors_point_at_the_place(text, position, cause):
    with pytest.raises(of.RangeError) as caught:
        of.Range(text)
    assert caught.value.position == position and cause in str(caught.value)


def test_limits():
    with pytest.raises(of.RangeError, match="16 MiB"):
        of.Range("AA," * 6_000_000)
    with pytest.raises(of.RangeError, match="four-card"):
        of.Range("15%6h", hole_cards=5)
    for item in ("AA,", "AA\n", "As"):
        with pytest.raises(of.RangeError, match="1,000,000 symbols"):
            of.Range(item * 1_100_000)


def weight_of(hand, text):
    held = of.Range(text)
    return dict(zip(of.format_cards(held.hands), held.weights, strict=True)).get(hand, 0)


@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("AA@30,KK@70", 0.7),
        ("AA,KK@70", 1),
        ("(AA@50)@25%", 0.125),
        ("(AA@30):(KK@70)", 0.3),
        ("AA!(KK@10)", 0),
        ("AsAhKsKh@12.5,AsAhKsKh@5", 0.125),
        ("AA$ds@40", 0.4),
        ("50%@1", 0.01),
        ("*@0.0001%", 1e-6),
        ("AsAhKsKh@33.333333,2c2d2h2s", 0.33333333),
        ("AA@1e-10%", 1e-12),
    ],
)
def test_weights(text, weight):
    assert weight_of("AsAhKsKh", text) == weight


SLOTS = st.tuples(st.sampled_from("**AK2RRON"), st.sampled_from("***shxxyz"))


WEIGHTED = st.recursive(
    st.sampled_from(["AA", "KK", "xxyy", "AK", "*", "20%", "AsAhKsKh@30,AdAcKsQs,2c2d2h2s@0"]).map(
        lambda text: (text, of.Range(text).dense())
    ),
    lambda part: st.one_of(
        st.builds(
            lambda a, w: (f"({a[0]})@{w}", a[1] * w / 100), part, st.sampled_from([0, 7, 50])
        ),
        st.builds(lambda a, b: (f"({a[0]}):({b[0]})", np.minimum(a[1], b[1])), part, part),
        st.builds(lambda a, b: (f"{a[0]},{b[0]}", np.maximum(a[1], b[1])), part, part),
        st.builds(lambda a, b: (f"({a[0]})!({b[0]})", a[1] * (b[1] == 0)), part, part),
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(WEIGHTED)
def test_weights_combine_as_arrays_do(case):
    text, weights = case
    np.testing.assert_allclose(of.Range(text).dense(), weights, rtol=1e-14)


def test_a_small_weight_counts_as_written():
    found = of.equity(["AhAd9c9d", "KsJs8c8d,*@0.0001%"], "Qs7d2h9sTs")
    assert found.equity[0] == pytest.approx(0.06146559, abs=1e-8)


def test_six_card_text_takes_a_byte_a_hand():
    held = of.Range("AAKK$ds@12.5,QQJJ", hole_cards=6)
    assert len(pickle.dumps(held)) < 20_358_520 + 1000


@pytest.mark.parametrize(
    "text",
    ["Ass", "AA:ss", "Axx", "AAKKss", "$B$M$Z", "RRON", "15%,15%-50%", "AA,AsKs", "AAs", "A:xxxx"],
)
def test_plain_text_is_read(text):
    assert len(of.Range(text))


def test_a_range_in_a_notebook():
    held = of.Range("AAKK$ds@50, 2222, QQQJ")
    table, page = held.to_frame(), held._repr_html_()
    assert table["hand"].tolist() == of.format_cards(held.hands).tolist()
    assert table["weight"].tolist() == held.weights.tolist()
    assert re.findall("<td>(.{8})</td>", page) == table["hand"][:10].tolist()
    assert "23 rows in all" in page
    assert of.Range("0%").to_frame().shape == (0, 2)


def test_the_command_shows_the_weighted_share(cli):
    assert "100.00% of all 270,725; 10% by weight" in cli("range", "*@10").stdout


def check_against_the_naive_matcher(slots, hole_cards):
    text = "(" + "".join(rank + suit.strip("*") for rank, suit in slots) + ")"
    try:
        held = of.Range(text, hole_cards=hole_cards)
    except of.RangeError as error:
        assert "twice" in str(error) or "ambiguous" in str(error)
        return
    random, members = np.random.default_rng(0), held.hands
    deck = [*range(8), *range(40, 52)]  # few ranks, so that patterns often match
    hands = [random.choice(deck, hole_cards, replace=False) for _ in range(60)]
    for hand in hands + list(
        members[random.integers(len(members), size=20)] if len(members) else []
    ):
        assert (hand in held) == oracle.matches(slots, hand.tolist())
    for hand in [*hands[:6], *members[:: len(members) // 4 + 1]]:
        assert of.in_range(text, hand) == oracle.matches(slots, hand.tolist())


@settings(max_examples=80)
@given(st.lists(SLOTS, min_size=1, max_size=4))
def test_patterns_equal_the_naive_matcher(slots):
    check_against_the_naive_matcher(slots, 4)


@settings(max_examples=15)
@given(st.lists(SLOTS, min_size=3, max_size=5), st.sampled_from([5, 5, 6]))
def test_patterns_of_larger_hands_equal_the_naive_matcher(slots, hole_cards):
    check_against_the_naive_matcher(slots, hole_cards)


PIECES = [
    *"AKT92RONxyshd*,:!()[]{}+-@%$. \n",
    "10",
    "$ds",
    "$B",
    "15%",
    "AsKsQsJs",
    "AhKh2c3c4c",
    "İ",
    "٣",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_the_parser_raises_only_range_error(text):
    try:
        held = of.Range(text)
    except of.RangeError as error:
        assert 0 <= error.position <= len(text)
    else:
        assert 0 <= len(held) <= 270_725


@pytest.mark.slow
@pytest.mark.parametrize(("separator", "encoding"), [(", ", "utf-8"), ("\r\n", "utf-16")])
def test_a_pasted_list_of_every_hand(separator, encoding, tmp_path):
    hands = of.Range("*").hands
    (tmp_path / "all.txt").write_bytes(separator.join(of.format_cards(hands)).encode(encoding))
    assert_array_equal(of.Range.from_file(tmp_path / "all.txt").hands, hands)


def test_explicit_cards_may_be_part_of_a_larger_hand():
    assert len(of.Range("AsKsQsJs,2c3c4c5c6c", hole_cards=5)) == 49
    assert len(of.Range("AsKsQd2c,AhKhQd2cJ", hole_cards=5)) == 52
