"""Files of hands, as people and solvers save them."""

import json
import re
from itertools import combinations
from pathlib import Path

import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of

FIRST, SECOND = "AsKsQdJd", "AhKhQdJd"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ranges")

    def read(text, name="range.txt", encoding="utf-8", **options):
        (folder / name).write_bytes(
            text.replace("#1", FIRST).replace("#2", SECOND).encode(encoding)
        )
        return of.Range.from_file(folder / name, **options)

    return read


def weights(held):
    return dict(zip(of.format_cards(held.hands).tolist(), held.weights.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("hand\n#1\n#2\n", 1, 1),
        ("hand,weight\n#1,75\n#2,100%", 0.75, 1),
        ("As,Ks,Qd,Jd\nAh,Kh,Qd,Jd", 1, 1),
        ("#1,0.75,12.5\n#2,1,-3.0", 0.75, 1),
        ("Hand;Weight\r\n#1;0,75\r\n#2;1,0E-05\r\n;\r\n", 0.75, 1e-5),
        ("#1\t0.5\r#2\t50", 0.005, 0.5),
        ('"Combo","Freq"\n"As, Ks, Qd, Jd","0,5"\n"#2","1"', 0.5, 1),
        ("#1|1%\n#2|0.5", 0.01, 0.5),
        ("My button range\n\nhand,ev,weight\n#1,9,0.5\n#2,-2,0.25", 0.5, 0.25),
        (",hand,weight\n0,#1,0.5\n1,#2,1", 0.5, 1),
        ("id;combo\n7;#1\n8;#2", 1, 1),
        ('weight,note,hand\n"0,5","a, b",#1\n1,,#2', 0.5, 1),
        ("Button range\n[As Ks Qd Jd]  0.5\n[Ah Kh Qd Jd] 1", 0.5, 1),
        ("#1,25\n#2,22\n#1,20", 0.25, 0.22),
        ("c1,c2,c3,c4,w\nA♠,K♠,Q♦,J♦,.5\nah,kh,qd,jd,1", 0.5, 1),
        ("#1@50\n#2", 0.5, 1),
        ("['As', 'Ks', 'Qd', 'Jd']\n['Ah', 'Kh', 'Qd', 'Jd']", 1, 1),
        ("#1,#2", 1, 1),
        ("hand ev weight\n#1 12 0.5\n#2 3 25 %", 0.5, 0.25),
        ("Hole cards  EV  Weight (%)\nAs Ks Qd Jd  12  50\nAh Kh Qd Jd  3  25", 0.5, 0.25),
        ("id hand weight\n7 #1 0,5\n8 #2 1", 0.5, 1),
        ("hand,pct,weight\n#1,12,0.5\n#2,3,1", 0.5, 1),
        ("Main;EV;weight\n#1;12;0,5\n#2;3;1", 0.5, 1),
        ("weight;Main\n0,5;#1\n1;#2", 0.5, 1),
        ("k1,k2,k3,k4,ev,weight\nAs,Ks,Qd,Jd,12,0.5\nAh,Kh,Qd,Jd,3,1", 0.5, 1),
        ("hand,weight\nAs,Ks,Qd,Jd,0.5\nAh,Kh,Qd,Jd,1", 0.5, 1),
        ("h1,h2,h3,h4,turn,weight\nAs,Ks,Qd,Jd,2c,0.5\nAh,Kh,Qd,Jd,2c,1", 0.5, 1),
        ("board,hand,weight\n2c3c4c5c,#1,0.5\n2c3c4c5c,#2,1,,", 0.5, 1),
        ("My best hand list\n#1 0.5\n#2 1", 0.5, 1),
        ("hand ev weight\n#1,12,0.5\n#2,3,1", 0.5, 1),
        ("Hand list\n#1,0.5\n#2,1", 0.5, 1),
        ("Hands\n#1,0.5\n#2,1", 0.5, 1),
        ("Button range;\n#1;0,5\n#2;1", 0.5, 1),
        ("#1,50%\n#2,0.5\n#2,1", 0.5, 1),
        ("#1,1.0000001\n#2,0.5", 1, 0.5),
        ("hand;weight\n#1;0,9999999\n#2;0,5", 1, 0.5),
        ("#1,100.00001\n#2,50", 1, 0.5),
        ("#1,0.5,NaN\n#2,1,3\n2c3c4c5c,NaN,NaN", 0.5, 1),
        ('hand,note,weight\n#1,"call\r\n2c3c4c5c,""x"",1\n",0.5\n#2,,1', 0.5, 1),
        ('hand;weight;"my\nnote"\n#1;0,5;"hand\nweight"\n#2;1;', 0.5, 1),
        ('id,note,hand\n1,"a good\nhand",#1\n2,,#2', 1, 1),
        ('"#1" , "0.5" \n"#2" , "1"', 0.5, 1),
        ('"As","Ks","Qd","Jd"\n,,,\n"Ah","Kh","Qd","Jd"', 1, 1),
        ("As - Ks - Qd - Jd\nAh - Kh - Qd - Jd", 1, 1),
        ("As,Ks,Qd,Jd;0,5\nAh,Kh,Qd,Jd;1", 0.5, 1),
        ("AsKs QdJd 0.5\n  AhKh QdJd 1 ", 0.5, 1),
        (",#1,,0.5\n,#2,,1", 0.5, 1),
        ("#1 0.5 12\n#2 1 3", 0.5, 1),
        ("# hand ev weight\n#1 12 0.5\n#2 3 1", 0.5, 1),
        ("hand,weight\n#1,\n#2,", 1, 1),
        ("#1\n\f\n#2\n\u3000", 1, 1),
        ("hand,weight\n#1,0.5\n\u2003,\x85\n#2,\u202f1", 0.5, 1),
        ("BTN\n3bet\nTop 15%\nSaved 2024-03-22, 12:45\n#1 0.5\n#2 1", 0.5, 1),
        ("Flop Ks7d2h\nSeat: CO\nhand,weight\n#1,0.5\n#2,1", 0.5, 1),
    ],
)
def test_a_list_holds_exactly_its_hands(read, text, first, second):
    assert weights(read(text)) == {FIRST: first, SECOND: second}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32-le", "cp1252"])
def test_encodings(read, encoding):
    assert weights(read("Größe €\n#1;50\n", encoding=encoding)) == {FIRST: 0.5}


@settings(max_examples=40)
@given(
    st.dictionaries(
        st.frozensets(st.integers(0, 51), min_size=4, max_size=4),
        st.floats(1e-30, 0.9999) | st.just(1.0),
        min_size=1,
    ),
    st.sampled_from("\t;,| "),
    st.booleans(),
)
def test_any_list_reads_back(read, held, separator, apart):
    cards = {hand: [oracle.names([card]) for card in sorted(hand)[::-1]] for hand in held}
    lines = [f"{(separator * apart).join(cards[hand])}{separator}{held[hand]!r}" for hand in held]
    assert weights(read("\n".join(lines))) == {"".join(cards[hand]): held[hand] for hand in held}


@pytest.mark.parametrize(
    "text",
    [
        "KK\n#1",
        "KK,\n#1",
        "#1\nKK",
        "#1,KK",
        "AsKs,QdJd",
        "#1-",
        "(AA,\nKK)\n#1",
        "KK,w\n#1",
        "RROO\n#1",
    ],
)
def test_any_other_file_is_range_text(read, text):
    assert weights(read(text)) == weights(of.Range(text.replace("#1", FIRST)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hand,weight\n#1,75\nAhKhQd?d,50", r"not a whole hand .*\(line 3"),
        ("hand\n#1\nAsAsQdJd", r"twice .*\(line 3"),
        ("#1,0.5\n#2Td,0.5", "5 cards, not 4"),
        ("#1,half\n#2,1", r"nothing but numbers \(line 1"),
        ("#1,75\nAhKhQdJ,22", r"not a whole hand .*\(line 2"),
        ('hand,weight,note\n#1,1,"a\nb"\n#2,x,', r"not 'x' \(line 4"),
        ('hand,weight,note\n#1,1,"never closed\n#2,1,', r"quotes do not pair up.*\(line 2"),
        ("hand,weight\n", "no hands"),
        ("My range\r\nHand\r\n\r\n", "no hands"),
        ("c1;c2;c3;c4\n;;;\n", "no hands"),
        ("hand ev weight", "no hands"),
        ("#1\nhand\n#2", r"\(line 2"),
        ("25AA\n(79TK)\n", "notation='monker'"),
        ("hand ev\n#1\n#2 12", "names do not match the cells"),
        ("hand EV (bb)\n#1 12", "names do not match the cells"),
        ("peso;hand\n50;#1", "names no column of weights"),
        ("hand ev weight\n#1 0 75 12", r"more cells than the header \(line 2"),
        ("#1,150", "up to 100, not '150'"),
        ("#1,1\n#2,-1", r"not '-1' \(line 2"),
        ("AsKsQd?d\n#2", r"unexpected '\?'"),
        ("nfd\n#1", "needs a board"),
        ("", "blank"),
        ("hand,weight\n???,1\n#1,75", r"not a whole hand .*\(line 2"),
        ("25AA\n0.25;35.9\n", "notation='monker'"),
        ("hand,weight,ev\n#2,1,3\n#1,0,75,12", r"more cells than the header.*\(line 3"),
        ("hand,weight\n#1,1\n#2,0,5", r"decimal comma.*\(line 3"),
        ("hand,weight\n#1,1\n#2,half", r"not 'half' \(line 3"),
        ("hand,weight,ev\n#2,1,3\n#1,0,75,", r"more cells than the header.*\(line 3"),
        ("hand ev weight\n#1 12", "names do not match the cells"),
        ("hand,freq,pct\n#1,1,12", "both 'freq' and 'pct'"),
    ],
)
def test_a_fault_names_the_file_and_the_line(read, text, cause):
    with pytest.raises(of.RangeError, match=rf"range\.txt: .*{cause}"):
        read(text)


BOTH_FULL, HALF_AND_FULL = "#1,#2", "#1@50,#2"
TITLE_OR_TEXT = "begin it with #; for its hands, put it in parentheses"


@pytest.mark.parametrize(
    ("text", "line", "advice", "readings"),
    [
        (
            "#1,0.5\n#2",
            2,
            "write 100% for the full weight, or 0",
            {"#1,0.5\n#2,100%": HALF_AND_FULL, "#1,0.5\n#2,0": "#1@50"},
        ),
        (
            "hand;weight\n#2;\n#1;50",
            2,
            "write 100% for the full weight, or 0",
            {"hand;weight\n#2;100%\n#1;50": HALF_AND_FULL, "hand;weight\n#2;0\n#1;50": "#1@50"},
        ),
        ("#2\n#1 50", 1, "write 100%", {"#2 100%\n#1 50": HALF_AND_FULL}),
        (
            "AA,KK\nhand,weight\n#1,0.5",
            1,
            TITLE_OR_TEXT,
            {"#AA,KK\nhand,weight\n#1,0.5": "#1@50", "(AA,KK)\n#1@50": "AA,KK,#1@50"},
        ),
        ("Mine\nAA$ds,,\nhand\n#1", 2, TITLE_OR_TEXT, {"Mine\n# AA$ds,,\nhand\n#1": "#1"}),
        (
            "#1,0.5\n#2,1.02",
            2,
            "write 1 for each weight over 1; for percentages, write % after every weight",
            {"#1,0.5\n#2,1": HALF_AND_FULL, "#1,0.5%\n#2,1.02%": "#1@0.5%,#2@1.02%"},
        ),
        ("hand;weight\n#1;1,001\n#2;1", 2, "fractions or percentages", {"#1;1\n#2;1": BOTH_FULL}),
        (
            "#1,0,5\n#2,0,25",
            1,
            "decimal comma in quotes, or name every column in a header",
            {'#1,"0,5"\n#2,"0,25"': "#1@50,#2@25", "hand,weight,ev\n#1,0,5\n#2,0,25": "0%"},
        ),
        (
            "AAKK,75\nQQJJ,25",
            1,
            "write @ before it, .* each line in parentheses",
            {"AAKK@75\nQQJJ@25": "AAKK@75,QQJJ@25", "(AAKK,75)\n(QQJJ,25)": "AAKK,QQJJ,57,52"},
        ),
        ("AA 75\nKK\t25\n", 1, "write @ before it", {"(AA 75)\n(KK\t25)": "AA75,KK52"}),
        ("AA,50%\r\nKK, 25%", 1, "write @ before it", {"AA@ 50%\nKK@ 25%": "AA@50,KK@25"}),
        (
            "hand,ev\n#1,0.5\n#2,1",
            1,
            "name their column weight; or for full weights, add a column weight of ones",
            {
                "hand,weight\n#1,0.5\n#2,1": HALF_AND_FULL,
                "hand,ev,weight\n#1,0.5,1\n#2,1,1": BOTH_FULL,
            },
        ),
        ("Mine\nhand score\n#1 50", 2, "name their column", {"hand weight\n#1 50": "#1@50"}),
        (
            "Mano;Peso\n#1;50",
            1,
            "name one column weight, .* or delete it",
            {"Mano,weight\n#1,50": "#1@50", "#1;50": "#1@50"},
        ),
        ("Main EV\n#1 12", 1, "name one column weight", {"Main,EV,weight\n#1,12,1": "#1"}),
        (
            "#2,1\n#1,0,5",
            2,
            "decimal comma in quotes, or name every column in a header",
            {'#2,1\n#1,"0,5"': HALF_AND_FULL, "hand,weight,ev\n#2,1\n#1,0,5": "#2"},
        ),
    ],
)
def test_two_readings_are_refused_and_the_advice_gives_each(read, text, line, advice, readings):
    with pytest.raises(of.RangeError, match=rf"{advice}.*\(line {line},"):
        read(text)
    for rewritten, meaning in readings.items():
        meant = of.Range(meaning.replace("#1", FIRST).replace("#2", SECOND))
        assert weights(read(rewritten)) == weights(meant)


@pytest.mark.parametrize(
    "line",
    [
        "AAds",
        "AKo",
        "QQr",
        "AT+",
        "AsAhxx",
        "19",
        "(79TK)",
        "1%-100%",
        "AA$rb",
        "AA,KK$xx",
        "KK,BTN",
        "AA$np;KK",
        "set,wrpa",
        *("A2s-A5s", "AKs-AJs", "AA*ds", "AA**ds@0.5", "$Bs$Bs", "AABB", "jron", "AKQJds 0.5"),
        *("Cash", "x", '"x"'),
    ],
)
@pytest.mark.parametrize("header", ["", "hand\n"])
def test_faulty_range_text_is_not_dropped_as_a_title(read, line, header):
    with pytest.raises(of.RangeError, match=r"\(line 1,"):
        read(f"{line}\n{header}#1\n")


@pytest.mark.parametrize("title", ["Button range (25%)", "BTN open, 25%", "UTG: 15%", "Cash"])
def test_a_title_that_is_refused_says_how_to_keep_it(read, title):
    with pytest.raises(of.RangeError, match="begin it with #"):
        read(f"{title}\n#1\n")
    assert weights(read(f"# {title}\n#1\n")) == {FIRST: 1}


@pytest.mark.parametrize("text", ["AA,75\nKK,25\nQQ\n", "QQ\nAA 75\nKK 25\n"])
def test_patterns_with_weights_of_which_one_is_missing(read, text):
    with pytest.raises(of.RangeError, match="could be a weight"):
        read(text)
    assert len(read("TT,99\n88,77\n66\n")) == len(of.Range("TT-66"))


@pytest.mark.parametrize(
    "title", ["BTN", "CO", "HJ", "hj", "*** Mine ***", "Stakes $1/$2", "Flop 3"]
)
def test_a_position_is_a_title(read, title):
    assert weights(read(f"{title}\n#1\n")) == {FIRST: 1}


def test_a_zero_byte_in_an_ignored_cell(read):
    assert weights(read("hand,note\n#1,a\0b\n")) == {FIRST: 1}


def test_a_stored_listing_keeps_its_small_percentages(read):
    assert weights(read("#1@0.5\n#2\n")) == {FIRST: 0.005, SECOND: 1}
    assert weights(read("#1@1e-05\r\n#2@0.25\r\n")) == {FIRST: 1e-7, SECOND: 0.0025}
    with pytest.raises(of.RangeError, match="@50"):  # no listing has this order
        read("#2@0.5\n#1\n")


@pytest.mark.parametrize(
    ("figures", "weight"),
    [("NaN;NaN", 0), ("NaN", 0), ("NaN;3.5", 0), ("0.5;NaN", 0.5), ("1.0000001;2", 1)],
)
def test_monker_figures(read, figures, weight):
    held = read(f"#1\n{figures}\n#2\n0.25;1\n", "a.rng")
    assert weights(held) == {SECOND: 0.25} | ({FIRST: weight} if weight else {})


@pytest.mark.parametrize(
    ("hand", "count", "generic"),
    [
        ("(79TK)", 4, "7x9xTxKx"),
        ("25AA", 12, "2w5xAyAz"),
        ("AA(2A)", 12, "AxAy2zAz"),
        ("(AT)(AT)", 6, "AxTxAyTy"),
        (FIRST, 1, FIRST),
        ("(AK)(AK)2", 12, "AxKxAyKy2z"),
    ],
)
def test_monker_hands(read, hand, count, generic):
    size = {"hole_cards": len(generic) // 2}
    held = read(f"{hand}\r\n0.25;35.9\r\n", "a.RNG", **size)
    assert len(held) == count and weights(held) == weights(of.Range(f"{generic}@25", **size))
    assert weights(read(f"{hand}@25,{hand}@0", notation="monker", **size)) == weights(held)


def test_monker_hands_of_two_ranks_cover_each_hand_once(read):
    hands = ["AAAA", "AAAK", "AA(AK)", "AAKK", "A(AK)K", "(AK)(AK)", "AKKK", "(AK)KK", "KKKK"]
    held = read("".join(f"{hand}\n1.0;0\n" for hand in hands), "a.rng")
    assert set(weights(held)) == set(map(oracle.names, combinations(range(51, 43, -1), 4)))
    assert sum(len(read(hand, "a.rng")) for hand in hands) == 70


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AA,KK", "notation='generic'"),
        ("25AA\n25;1", "at most 1"),
        ("(AA)23", "A is twice"),
        ("25AA\n1;0\n25AA3\n1;0", r"four suits.*\(line 3"),
        ("25AA\n1;0\n0.5;0", "then a line"),
        ("25AA\n0.5;0\n(79TK)\n", r"no weight, and others have.*\(line 3"),
        ("", "has a hand"),
    ],
)
def test_monker_faults(read, text, cause):
    with pytest.raises(of.RangeError, match=cause):
        read(text, "a.rng")


def test_the_notation_can_be_given(read, cli):
    assert len(read("25AA", "a.rng", notation="generic")) == 96
    assert cli("range", "(79TK)", "--notation", "monker").stdout.startswith("4 hands")
    with pytest.raises(ValueError, match="'generic' or 'monker'"):
        read("AA", notation="pio")


@pytest.mark.parametrize(
    ("text", "rival", "flags", "count"),
    [
        ("hand\nAsKsQdJd\nAhKhQdJd", "2c2d2h2s", [], 2),
        ("As\nKs\nQd\nJd", "2c2d2h2s", [], 123_410 - 82_251),
        ("As,Ks,Qd,Jd,Td,75\nAh,Kh,Qd,Jd,Td,25", "2c2d2h2s3c", [], 2),
        ("(79TK)", "2c2d2h2s", ["--notation", "monker"], 4),
    ],
)
def test_equity_reads_a_file_as_from_file_does(cli, text, rival, flags, count):
    Path("held.txt").write_text(text)
    done = cli(
        "equity", "@held.txt", rival, "--board", "3d4h5s8c8d", "--trials", 9, "--json", *flags
    )
    assert json.loads(done.stdout)["players"][0]["combos"] == count


@pytest.mark.parametrize("line", ["set", "top pair", "low", "set,", "15%:nfd"])
def test_a_word_above_a_hand_is_range_text(read, line):
    held = read(f"{line}\n#1", board="2c4c7d")
    assert weights(held) == weights(of.Range(line.strip(","), board="2c4c7d")) | {FIRST: 1}


def test_only_a_bare_number_over_one_makes_bare_numbers_percentages(read):
    assert read("2c3c4c5c 50%\n2d3d4d5d 0.5\n2h3h4h5h 1").weights.tolist() == [0.5, 0.5, 1]
    assert read("2c3c4c5c 50%\n2d3d4d5d 0.5\n2h3h4h5h 2").weights.tolist() == [0.5, 0.005, 0.02]


FLOPS = ["flops", "AsAhKsKh", "JdTd9c8c", "--flops", "list.txt", "--json"]


@pytest.mark.parametrize("typed", ["Qx7y2z", "AsOdQh", "AsKeQh", "Q7", "K72 rainbow", "BTN"])
def test_a_mistyped_first_flop_is_no_title(cli, typed):
    Path("list.txt").write_text(f"Flop\n{typed}\n9h8d3c\n")
    assert re.search("list.txt, line 2: .* begin it with #", cli(*FLOPS, status=1).stderr)
    Path("list.txt").write_text(f"Flop\n# {typed}\n9h8d3c\n")
    assert json.loads(cli(*FLOPS).stdout)["flops"] == 1


@pytest.mark.parametrize("title", ["Button study, 2024", "card1,card2,card3", "c1;c2;c3"])
def test_a_title_above_flops_needs_no_note(cli, title):
    Path("list.txt").write_text(f"{title}\nQs7d2h\n9h8d3c\n")
    done = cli(*FLOPS)
    assert json.loads(done.stdout)["flops"] == 2 and not done.stderr


@pytest.mark.parametrize("name", ["rows.txt", "rows.xlsx"])
def test_the_flops_command_advises_no_flag_that_it_lacks(cli, name):
    message = cli(*FLOPS, "-o", name, status=2).stderr
    assert "end the name in .csv" in message and "--for" not in message
