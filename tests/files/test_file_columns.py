"""Finding the columns that hold the cards, and refusing to guess."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from file_samples import CLEAN, DEALS, SCORES, SEAT_FLAGS, rows_of

import omaha_fast as of


def cards(text, width):
    return [text[at : at + 2] for at in range(0, 2 * width, 2)]


def ids(text):
    return " ".join(
        str(4 * "23456789TJQKA".index(rank) + "cdhs".index(suit))
        for rank, suit in cards(text, len(text) // 2)
    )


def table_text(header, cells, delimiter=","):
    return "".join(
        delimiter.join(row) + "\n"
        for row in [
            *filter(None, [header.split("|")] * bool(header)),
            *(cells(*deal) for deal in DEALS),
        ]
    )


TYPED = {
    "wording": table_text("Community| Hole Cards ", lambda hole, board: [board, hole]),
    "held": table_text("HELD|communal", lambda *deal: deal),
    "hand is an id": table_text("hand|table|cards|board", lambda *deal: ["17", "Orion", *deal]),
    "unknown names": table_text("mano|mesa", lambda *deal: deal),
    "hand is an id, and dealt the cards": table_text(
        "hand|dealt|board", lambda *deal: ["7", *deal]
    ),
    "an id beside c1": table_text(
        "hand|c1|c2|c3|c4|mesa", lambda hole, board: ["1", *cards(hole, 4), board]
    ),
    "a table's name beside c1": table_text(
        "table|hand|c1|c2|c3|c4|c5", lambda hole, board: ["Rio", hole, *cards(board, 5)]
    ),
    "a turn that is no card": table_text("hole|board|turn", lambda *deal: [*deal, "1"]),
    "a blank column": table_text("hole|board|river", lambda *deal: [*deal, ""]),
    "c for community": table_text(
        "h1|h2|h3|h4|c1|c2|c3|c4|c5", lambda hole, board: cards(hole, 4) + cards(board, 5)
    ),
    "c for card": table_text("c1|c2|c3|c4|board", lambda hole, board: [*cards(hole, 4), board]),
    "words that spell cards": table_text(
        "hole|board|stacks|action", lambda *deal: [*deal, "100", "bet"]
    ),
    "other words that spell cards": table_text(
        "mano|mesa|stacks|action", lambda *deal: [*deal, "100", "bet"]
    ),
    "cards in a title": "Flop 5s6sTd,\n" + table_text("hole|board", lambda *deal: deal),
    "no header": table_text("", lambda *deal: ["7", *deal]),
    "no header, cards": table_text("", lambda hole, board: cards(hole, 4) + cards(board, 5)),
    "a card a column": table_text(
        "b1|b2|b3|b4|b5|h1|h2|h3|h4", lambda hole, board: cards(board, 5) + cards(hole, 4)
    ),
    "streets": table_text(
        "Hand|Flop|Turn|River", lambda hole, board: [hole, board[:6], board[6:8], board[8:]]
    ),
    "pandas' header": table_text("0|1", lambda *deal: deal),
    "pandas' header and index": table_text("|0|1", lambda *deal: ["0", *deal]),
    "a space": table_text("", lambda *deal: deal, " "),
    "ids": table_text("hand|cards|board", lambda *deal: ["7", *map(ids, deal)]),
    "lists of ids": table_text(
        "hole|board", lambda *deal: [str(of.parse_cards(side).tolist()) for side in deal], ";"
    ),
    "an id a column": table_text(
        "h1|h2|h3|h4|c1|c2|c3|c4|c5", lambda *deal: ids("".join(deal)).split()
    ),
    **{
        f"{word} for no street": table_text(
            "hand|flop|turn|river",
            lambda hole, board, word=word: [hole, board[:6], board[6:8] or word, board[8:] or word],
        )
        for word in ["NA", "NULL", r"\N", "nan", " #N/A"]
    },
    "spellings": table_text(
        "",
        lambda hole, board: [", ".join(cards(hole, 4)), board.replace("s", "♠").replace("T", "10")],
        ";",
    ),
}


@pytest.mark.parametrize("content", TYPED.values(), ids=TYPED)
def test_columns_are_found(cli, content):
    assert [row["score"] for row in rows_of(cli("eval", stdin=content).stdout)] == SCORES


@pytest.mark.parametrize(
    ("content", "flag", "flags"),
    [
        ("hole,held,board\n2c2d2h3c,AsKsQd2c,5s6sTdJdQc\n", "--hole", ["--hole", "HELD"]),
        ("hole,board,community\nAsKsQd2c,5s6sTdJdQc,7c8c9c\n", "--board", ["--board", "board"]),
        ("5s6sTdJdQc,AsKsQd2c\n", "--hole and --board", ["--hole", "2", "--board", "1"]),
        ("hole,board,turn,river\nAsKsQd2c,5s6sTd,Jd,Qc\n", "--board", ["--board", "2+3+4"]),
        ("hole,flop,turn,rivr\nAsKsQd2c,5s6sTd,Jd,Qc\n", "'rivr'", ["--board", "flop,turn,rivr"]),
        ("hero,villain,x\nAsKsQd2c,9h9d3c4c,5s6sTdJdQc\n", "--board", ["--board", "x"]),
        ("hero,villain\nAsKsQd2c,5s6sTdJd\n", "another player's hand", None),
        (
            "hole,board,turn\n" + "AsKsQd2c,5s6sTd,\n" * 60 + "AsKsQd2c,5s6sTd,Jd\n",
            "line 62: the board may or may not include 'turn'",
            None,
        ),
        ("hole,board,x\n" + "AsKsQd2c,5s6sTd,NA\n" * 9 + "AsKsQd2c,5s6sTd,Jd\n", "'x'", None),
        ("AsKsQd2c,5s6sTd,,\n" * 60 + "AsKsQd2c,5s6sTd,Jd,Qc\n", "line 61: the board may", None),
        ("hole,flop,t\nAsKsQd2c,5s6sTd,Jd\nAsKsQd2c,5s6sTd,-\nAsKsQd2c,5s6sTd,Jx\n", "'t'", None),
        ("hand,board,villain\nAKQ2ds,5s6sTdJdQc,9h9d3c4c\n", "line 2: the hand 'AKQ2ds'", None),
        ("hole,table,best\nAsKsQd2c,5s6sTdJdQx,AsKsTdJdQc\n", "line 2: 'Qx'", None),
        ("p1,c1,c2,c3,c4,c5\nAsKsQd2c,5s,6s,Td,Jd,Qc\n", "--board", ["--hole", "p1"]),
        ("hand,board\nAsKsQd2x,5s6sTdJdQc\n", "line 2: '2x' in the hand", None),
        ("a,b\n51 47 41 0,15 19 33 37 40\n", "--hole", ["--hole", "a", "--board", "b"]),
        ("51,47,41,0,15,19,33,37,40\n", "--hole", ["--hole", "1+2+3+4", "--board", "5+6+7+8+9"]),
        ("hole,board\n51 47 41 0,15 19 33\n1 2 3 52,4 5 6\n", "line 3: '52' in the column", None),
        ("hole,flop,turn,river\nAsKsQd2c,5s6sTd,NA,Qc\n", "'turn' is empty", None),
        ("hole,board\n51 47 41 0,15 19 33 nan 40\n", "line 2", None),
        ("hole,board,turn\n51 47 41 0,15 19 33,37\n", "include 'turn'", None),
        ("hole,board,turn\n" + "0 1 2 3,4 5 6,NA\n" * 60 + "0 1 2 3,4 5 6,7", "line 62", None),
        ("a,b,c\nAsKs,Qd2c,5s6sTdJdQc\n", "--hole", ["--hole", "a+b"]),
    ],
)
def test_ambiguous_columns_name_the_flag(cli, content, flag, flags):
    assert flag in cli("eval", stdin=content, status=1).stderr
    if flags:
        assert rows_of(cli("eval", *flags, stdin=content).stdout)[0]["score"] == SCORES[0]


@pytest.mark.parametrize(
    ("header", "row", "held"),
    [
        ("mesa,mano", "5s6sTdJd,AsKsQd2c", 4),
        ("mesa,mano", "5s6sTdJdQc,AsKsQd2c3c", 5),
        ("f,g,h,t,r,w,x,y,z", "5s,6s,Td,Jd,Qc,As,Ks,Qd,2c", 4),
    ],
)
def test_unknown_names_do_not_fix_the_order(cli, header, row, held):
    message = cli("eval", stdin=f"{header}\n{row}\n", status=1).stderr
    dealt = of.parse_cards(row)
    readings = [of.evaluate(dealt[:held], dealt[held:]), of.evaluate(dealt[-held:], dealt[:-held])]
    scores = [
        int(rows_of(cli("eval", *flags.split(), stdin=f"{header}\n{row}\n").stdout)[0]["score"])
        for flags in re.findall(r"--hole \S+ --board \S+", message)
    ]
    assert scores == readings
    assert int(rows_of(cli("eval", stdin=row).stdout)[0]["score"]) == readings[0]


def test_streets_stored_as_ids_are_not_left_out(cli):
    names = ["h1", "h2", "h3", "h4", "b1", "b2", "b3", "turn", "river_id"]
    ids = of.parse_cards("".join(DEALS[0]))
    pq.write_table(pa.table(list(ids[:, None]), names), "a.parquet")
    assert "'turn', 'river_id'" in cli("eval", "a.parquet", status=1).stderr
    assert cli("eval", "a.parquet", "--board", "5+6+7+8+9").stdout.endswith(",1600\n")


@pytest.mark.parametrize("name", ["a.parquet", "a.csv", "a.jsonl", "a.npy"])
def test_ids_as_floats_with_nan_for_no_street(cli, name):
    names = ["h1", "h2", "h3", "h4", "flop1", "flop2", "flop3", "turn", "river"]
    frame = pd.DataFrame(
        [dict(zip(names, map(float, ids("".join(deal)).split()), strict=False)) for deal in DEALS]
    )
    frame.to_parquet("a.parquet")
    frame.to_csv("a.csv")
    frame.to_json("a.jsonl", orient="records", lines=True)
    np.save("a.npy", frame.to_numpy())
    result = cli("eval", name)
    assert [row["score"] for row in rows_of(result.stdout)] == SCORES
    assert ("as our card ids" in result.stderr) == (name == "a.csv")


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("a,b\nx,y\n", "--hole a --board c", "'c' names no column; the columns are 'a', 'b'"),
        ("x;y\nx;y\n", "--hole 1 --board 2", "found no cards"),
        ("0,1,2,3,4,5,6\n", "--hole 1+2+3+4 --board 5+6+7", "may be a header or ids"),
    ],
)
def test_no_error_asks_for_the_flags_that_were_given(cli, content, flags, cause):
    message = cli("eval", *flags.split(), stdin=content, status=1).stderr
    assert cause in message and "with --" not in message


def test_guessed_columns_are_noted(cli):
    notes = cli("eval", stdin='{"x": "AsKsQd2c", "y": "5s6sTdJdQc"}').stderr
    assert "took 'x' for the hand" in notes and "took 'y' for the board" in notes
    assert "Note" not in cli("eval", stdin=CLEAN).stderr


def test_an_unlisted_seat_is_not_the_board(cli):
    content, flags = "p1,p2,p3\nAsAhKsKh,JdTd9c8c,2c3c4h5h\n", [*SEAT_FLAGS[:4], "--equity"]
    assert "'p3' could be the board" in cli("eval", *flags, stdin=content, status=1).stderr
    scored = rows_of(cli("eval", *flags, "--board", "", stdin=content).stdout)
    assert scored[0]["equity_p1"] == "0.6148131505476939"
    assert "without a board" in cli("eval", "--board", "", stdin=CLEAN, status=2).stderr


def test_a_board_that_first_appears_far_down_is_not_left_out(cli):
    content = "p1,p2,x\n" + "AsKsQd2c,9h9d3c4c,\n" * 50 + "AsKsQd2c,9h9d3c4c,5s6sTdJdQc\n"
    flags = [*SEAT_FLAGS[:4], "--equity"]
    assert "line 52: the board may" in cli("eval", *flags, stdin=content, status=1).stderr
    assert (
        rows_of(cli("eval", *flags, "--board", "x", stdin=content).stdout)[-1]["equity_p1"] == "1"
    )
