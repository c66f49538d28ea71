"""Files as people have them."""

import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from file_samples import CLEAN, DEALS, SCORES, SEAT_FLAGS, SEATS, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of
from omaha_fast._files.formats import text_stream
from omaha_fast._files.formats.writing import write_tables

SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 unmarked": CLEAN.encode("utf-16-be"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "titles": "Hands, played; in 2026\n,,\nHand history\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", '\n\n,,\n \n"",""\n'),
    "quoted": '"' + CLEAN.rstrip().replace(",", '","').replace("\n", '"\n"') + '"\n',
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": "  " + CLEAN.replace(",", "   ").replace("\n", " \n "),
    "utf-32": CLEAN.encode("utf-32"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_saved_another_way_gives_the_same_output(cli, content):
    Path("in.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    expected = cli("eval", "-", stdin=CLEAN).stdout
    assert [row["score"] for row in rows_of(expected)] == SCORES
    assert cli("eval", "in.csv").stdout == expected


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_windows_1252_is_noted_however_late_it_shows(cli, monkeypatch, name):
    monkeypatch.setattr(text_stream, "PIECE", 300)
    monkeypatch.setattr("omaha_fast._files.formats.delimited.LONGEST_LINE", 100)
    lines = json_lines(*["ann"] * 30, "?") if "json" in name else "hole,board,v\n"
    lines += "".join(f"AsKsQd2c,5s6sTd,{who}\n" for who in ["ann"] * 30 + ["?"]) * ("csv" in name)
    Path(name).write_bytes(lines.replace("?", "Иван").encode("cp1251"))
    assert "Windows-1252; if it is garbled, name its encoding with --encoding" in (
        cli("eval", name).stderr
    )
    named = cli("eval", name, "--encoding", "cp1251")
    assert rows_of(named.stdout)[-1]["v"] == "Иван" and "Note" not in named.stderr
    assert cli("eval", name, "--encoding", "utf8", status=1).stderr.endswith("not utf-8 text\n")


@settings(max_examples=60)
@given(st.text(st.sampled_from("aé€5Ивн♠名🙂ÅÄ"), min_size=1, max_size=6))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, who):
    folder = tmp_path_factory.getbasetemp()
    (folder / "in.csv").write_bytes(f"hole,board,who\nAsKsQd2c,5s6sTdJdQc,{who}".encode())
    assert not of.evaluate_file(folder / "in.csv", folder / "out.csv").notes
    assert (folder / "out.csv").read_bytes().endswith(f",{who},1600\n".encode())


PIECES = st.sampled_from([*'ab07 ,;"\n\r\t=é♠', "long" * 8])
CELLS = st.lists(PIECES, max_size=6).map("".join)


@settings(max_examples=60)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_other_cells_pass_through_unchanged(tmp_path_factory, notes, delimiter):
    folder = tmp_path_factory.getbasetemp()
    with open(folder / "in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [["a", "hole", "board", "b"], *([a, *DEALS[0], b] for a, b in notes)]
        )
    of.evaluate_file(folder / "in.csv", folder / "out.csv", raw=True)
    of.evaluate_file(folder / "in.csv", folder / "out.jsonl")
    assert [
        (row["a"], row["b"]) for row in rows_of((folder / "out.csv").read_bytes().decode())
    ] == notes
    assert [
        (row["a"], row["b"])
        for row in map(json.loads, (folder / "out.jsonl").read_bytes().splitlines())
    ] == notes


def test_bad_rows_at_the_top_are_neither_header_nor_title(cli):
    content = "1,bob,,\n2,al,muck,\n3,cy,AsKsQd2c,5s6sTdJdQc\n"
    result = cli("eval", "--on-error", "keep", "--json", stdin=content)
    assert [row["score"] for row in rows_of(result.stdout)] == ["", "", "1600"]
    assert json.loads(result.stderr)["bad_rows"] == 2


def test_an_input_column_is_never_overwritten(cli):
    result = cli("eval", "--hilo", stdin='id,Score,hole,board,id\n007,"1,5",As2sKdKh,3c4d5h,x\n')
    assert (
        result.stdout
        == 'id,Score,hole,board,id,score_2,low\n007,"1,5",As2sKdKh,3c4d5h,x,1609,54321\n'
    )
    assert "score_2" in result.stderr


FORMATS = ["csv", "tsv", "jsonl", "parquet", "npy", "csv.gz", "tsv.zst", "jsonl.gz"]


@pytest.mark.parametrize("extension", FORMATS)
def test_every_format_round_trips(cli, extension):
    rows = 1000 if extension in ("tsv", "jsonl.gz", "tsv.zst") else 70_000  # more than a block
    cli("deal", rows, "--seed", 1, "--hole-cards", 5, "-o", f"a.{extension}")
    cli("eval", f"a.{extension}", "--describe", "-o", f"b.{extension}")
    cli("eval", f"b.{extension}", "-o", "c.parquet")
    table, (hole, board) = (
        pq.read_table("c.parquet").to_pydict(),
        of.deal(rows, hole_cards=5, seed=1),
    )
    assert table["hole"] == of.format_cards(hole).tolist()
    assert list(map(int, table["score"])) == table["score_2"] == of.evaluate(hole, board).tolist()
    assert table["description"] == of.describe(table["score_2"]).tolist()
    assert len(rows_of(cli("eval", "-", stdin=Path(f"a.{extension}").read_bytes()).stdout)) == rows


@pytest.mark.parametrize("extension", ["csv", "parquet", "npy", "csv.gz"])
def test_a_file_of_no_rows(cli, extension):
    cli("deal", 0, "-o", f"a.{extension}")
    cli("eval", f"a.{extension}", "-o", f"b.{extension}")
    result = cli("eval", f"b.{extension}")
    assert result.stdout == "hole,board,score,score_2\n"
    assert f"b.{extension}: it has no hands" in result.stderr


@pytest.mark.parametrize("header", ["mano,mesa\n", "mano;mesa\r\n;\r\n", "hole"])
def test_a_header_of_unknown_names_alone(cli, header):
    assert "has no hands" in cli("eval", stdin=header, status=1).stderr


def test_npy_arrays_of_ids(cli):
    hole, board = of.deal(5, hole_cards=5, board_cards=3, seed=1)
    ids = np.asfortranarray(np.hstack([hole, board]).astype(">i8"))
    np.save("a.npy", ids)
    cli("deal", 5, "--seed", 1, "--hole-cards", 5, "--board-cards", 3, "-o", "b.npy")
    assert "--hole-cards" in cli("eval", "a.npy", status=1).stderr
    assert cli("eval", "a.npy", "--hole-cards", 5).stdout == cli("eval", "b.npy").stdout
    cli("eval", "b.npy", "-o", "c.npy")
    assert np.load("c.npy")["score"].tolist() == of.evaluate(hole, board).tolist()
    ids[3, 0] = 308
    np.save("a.npy", ids)
    assert (
        "a.npy, row 4: 308 in the hole" in cli("eval", "a.npy", "--hole-cards", 5, status=1).stderr
    )


def test_other_npy_fields_keep_their_values(cli):
    fields = [("hole", "u1", 4), ("board", "u1", 5), ("bets", ">i4", 3), ("odds", "f8", 2)]
    deal = list(map(of.parse_cards, DEALS[0]))
    rows = [(*deal, [1, 2, 4], [0.5, 2], "é".encode()), (*deal, [100, -1, 9], [1, 3], b"\xff")]
    np.save("a.npy", np.array(rows, [*fields, ("who", "S4")]))
    assert cli("eval", "a.npy").stdout.splitlines()[1:] == [
        'AsKsQd2c,5s6sTdJdQc,"[1,2,4]","[0.5,2]",é,1600',
        'AsKsQd2c,5s6sTdJdQc,"[100,-1,9]","[1,3]",\\xff,1600',
    ]
    Path("b.csv").write_text("hole,board\nAsKsQd2c,5s6sTdJdQc\n")
    cli("eval", "a.npy", "b.csv", "-o", "c.npy")
    np.testing.assert_equal(np.load("c.npy")["bets"], [[1, 2, 4], [100, -1, 9], [np.nan] * 3])


def test_an_empty_cell_in_npy_is_not_the_two_of_clubs(cli):
    columns = {"hole": ["AsKsQd3c"] * 2, "flop": [[1, 2, 3]] * 2, "turn": [0, None], "n": [1, 2]}
    columns["flop"] = pa.array(columns["flop"], pa.list_(pa.uint8(), 3))
    of.evaluate_file(pa.table(columns), "a.npy")
    of.evaluate_file("a.npy", "b.npy")
    again = np.load("b.npy")
    expected = [of.evaluate("AsKsQd3c", board) for board in ("2d2h2s2c", "2d2h2s")]
    assert again["score"].tolist() == again["score_2"].tolist() == expected
    assert np.isnan(again["turn"][1]) and again["n"].dtype == np.int64

    with_ids = pa.table(columns | {"id": [2**53 + 1, None]})
    with pytest.raises(of.FileError, match=r"'id' has empty cells.*write \.parquet"):
        of.evaluate_file(with_ids, "c.npy")
    of.evaluate_file(with_ids, "c.parquet")
    assert pq.read_table("c.parquet")["id"].to_pylist() == [2**53 + 1, None]


def test_npy_field_names_in_any_script(cli):
    with pytest.warns(UserWarning, match="format 3.0"):
        np.save(
            "a.npy", np.array([(*DEALS[0], 1)], [("hole", "U8"), ("board", "U10"), ("名", "i4")])
        )
    cli("eval", "a.npy", "-o", "b.npy")
    assert np.load("b.npy").dtype.names == ("hole", "board", "名", "score")


def test_npy_cards_must_be_whole_numbers(cli):
    np.save("a.npy", np.array([[51, 47, 41, 0.5, 15, 19, 33]]))
    assert (
        "row 1: '0.5' in the column 'hole' is not a card id"
        in cli("eval", "a.npy", status=1).stderr
    )


def test_parquet_keeps_its_types_and_may_hold_ids(cli):
    hole, board = of.deal(2, seed=1)
    extras = {
        "when": pa.array([0, None], pa.timestamp("ms")),
        "tags": pa.array([["a", 'b"'], None]),
        "seat": pa.array([{"n": 1.5, "ok": True}, {"n": float("nan")}]),
        "kind": pa.array(["x", "x"]).dictionary_encode(),
    }
    singles = {f"b{card + 1}": board[:, card] for card in range(5)}
    table = pa.table(
        {"hole": pa.array(hole.tolist(), pa.list_(pa.uint8(), 4)), **singles, **extras}
    )
    pq.write_table(table, "a.parquet")
    cli("eval", "a.parquet", "-o", "b.parquet")
    scored = pq.read_table("b.parquet")
    assert scored.schema.types[:-1] == pq.read_table("a.parquet").schema.types
    assert scored["score"].to_pylist() == of.evaluate(hole, board).tolist()
    first, second = map(
        json.loads, cli("eval", "a.parquet", "--format", "jsonl").stdout.splitlines()
    )
    assert (first["tags"], first["seat"], first["hole"]) == (
        ["a", 'b"'],
        {"n": 1.5, "ok": True},
        hole[0].tolist(),
    )
    assert (second["tags"], second["seat"], second["when"]) == (None, {"n": None, "ok": None}, None)
    assert rows_of(cli("eval", "a.parquet").stdout)[0]["tags"] == '["a","b\\""]'


def test_json_lines_keep_every_key_and_value(cli, monkeypatch):
    monkeypatch.setattr(text_stream, "PIECE", 200)
    lines = ['{"id": 1, "day": "2026-01-02", "hole": "AsKsQd2c", "board": "5s6sTdJdQc"}'] * 5
    lines += [
        "",
        '{"id": "x7", "hole": ["As","Ks","Qd","2c"], "board": "5s6sTdJdQc", '
        '"late": 18446744073709551615 }',
    ]
    Path("a.jsonl").write_text("\r\n".join(lines))
    same = cli("eval", "a.jsonl", "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, same)) == [
        json.loads(line) | {"score": 1600} for line in lines if line
    ]
    rows = rows_of(cli("eval", "a.jsonl").stdout)
    assert (rows[0]["id"], rows[0]["day"], rows[0]["late"]) == ("1", "2026-01-02", "")
    assert (rows[-1]["id"], rows[-1]["late"], rows[-1]["score"]) == (
        "x7",
        "18446744073709551615",
        "1600",
    )


def json_lines(*values):
    return "".join(
        json.dumps({"hole": DEALS[0][0], "board": DEALS[0][1], "v": value}) + "\n"
        for value in values
    )


@pytest.mark.parametrize("piece", [20, 2 << 20])
@pytest.mark.parametrize(
    "values",
    [
        [{"id": 12345678901234567891}],
        [[[-(2**63) - 1]]],
        [1.5, 2**53 + 1],
        [{"id": [-(2**63) + 1]}, {"id": [0.5]}],
        [{}, {}],
        [{"a": {}}],
    ],
    ids=str,
)
def test_json_values_that_no_column_type_holds_become_text(cli, monkeypatch, values, piece):
    monkeypatch.setattr(text_stream, "PIECE", piece)
    cli("eval", "-o", "a.parquet", stdin=json_lines(*values))
    assert list(map(json.loads, pq.read_table("a.parquet")["v"].to_pylist())) == values


@pytest.mark.parametrize("piece", [500, 2 << 20])
@pytest.mark.parametrize(
    "shape",
    [
        lambda n: {f"p{n}": 100},
        lambda n: [{f"p{n}": 1}],
        lambda n: {f"p{n % 20}": {f"p{n // 20}": 1}},
    ],
)
def test_objects_keyed_by_player_do_not_swell(cli, monkeypatch, shape, piece):
    monkeypatch.setattr(text_stream, "PIECE", piece)
    values = list(map(shape, range(400)))
    written = cli("eval", stdin=json_lines(*values)).stdout
    assert [json.loads(row["v"]) for row in rows_of(written)] == values
    assert len(written) < len(json_lines(*values))


def keyed_by_player(players):
    return [json_lines(number).replace('"v"', f'"p{number}"') for number in range(players)]


def test_lines_with_keys_of_their_own_get_a_column_for_each(cli):
    rows = rows_of(cli("eval", stdin="".join(keyed_by_player(1100))).stdout)
    filled = [{key: cell for key, cell in row.items() if cell} for row in rows]
    deal = {"hole": DEALS[0][0], "board": DEALS[0][1], "score": SCORES[0]}
    assert filled == [deal | {f"p{number}": str(number)} for number in range(1100)]


def test_lines_with_keys_of_their_own_pass_into_json_lines(cli):
    lines = [*keyed_by_player(1100), json_lines("mine").replace('"v"', '"score"')]
    written = cli("eval", "--format", "jsonl", stdin="".join(lines)).stdout.splitlines()
    assert list(map(json.loads, written)) == [
        json.loads(line) | {"score_2": 1600} for line in lines
    ]

    flops = "".join(lines).replace("JdQc", "")
    late_turn = '{"hole": "AsKsQd2c", "board": "5s6sTd", "turn": "Jd"}'
    message = cli("eval", "--format", "jsonl", stdin=flops + late_turn, status=1).stderr
    assert "line 1102: the board may or may not include 'turn'" in message


def test_lines_with_keys_of_their_own_are_refused_past_the_limit(cli):
    lines = [json_lines(1)] * 100
    lines += [json.dumps({f"p{n}.{key}": 1 for key in range(200)}) + "\n" for n in range(501)]
    assert "over 100,000 different keys" in cli("eval", stdin="".join(lines), status=1).stderr


def test_a_huge_integer_beside_a_float_stays_a_number(cli):
    value = {"id": 2**53 + 1, "stake": 0.5}
    cli("eval", "-o", "a.parquet", stdin=json_lines(value))
    assert pq.read_table("a.parquet")["v"].to_pylist() == [value]


def test_inputs_whose_numbers_cannot_share_a_column(cli):
    Path("a.jsonl").write_text(json_lines(1.5))
    Path("b.jsonl").write_text(json_lines(2**53 + 1))
    assert "b.jsonl: the column 'v'" in cli("eval", "a.jsonl", "b.jsonl", status=1).stderr


def test_several_inputs_share_one_header(cli):
    Path("a.csv").write_text(CLEAN, encoding="utf-8")
    Path("b.jsonl").write_text('{"board": "9s9c2d", "hole": "9h9d3c4c", "note": 5, "more": true}\n')
    rows = rows_of(cli("eval", "*.csv", "b.jsonl", "a.csv").stdout)
    assert [row["score"] for row in rows] == [*SCORES, SCORES[2], *SCORES]
    assert [(row["note"], row["more"]) for row in rows[2:4]] == [("é2", ""), ("5", "true")]


def test_several_hole_columns_make_a_showdown(cli):
    first, second = rows_of(cli("eval", *SEAT_FLAGS, "--hilo", stdin=SEATS).stdout)
    assert [first[f"share_p{seat}"] for seat in "123"] == ["0.75", "", "0.25"]
    assert [first[f"low_p{seat}"] for seat in "123"] == ["84321", "", "84321"]
    assert [second[f"share_p{seat}"] for seat in "123"] == ["", "1", ""]
    for row, cause in [
        (",,,2c3c4c", "no seat"),
        ("As2sKdKh,,As3s4s5s,2c3c4c", "As is in both the hand in 'p1' and the hand in 'p3'"),
    ]:
        assert f"line 4: {cause}" in cli("eval", *SEAT_FLAGS, stdin=SEATS + row, status=1).stderr


def test_equity_columns(cli):
    rows = rows_of(
        cli("eval", *SEAT_FLAGS, "--equity", stdin=SEATS + "AsAhKsKh,JdTd9c8c,,\n" * 3).stdout
    )
    assert [row["equity_p1"] for row in rows] == ["1", "", *["0.6148131505476939"] * 3]
    assert (rows[2]["equity_p3"], rows[2]["score_p1"], rows[2]["share_p1"]) == ("", "", "")
    no_board = cli("eval", *SEAT_FLAGS[:4], "--equity", stdin="p1,p2\nAsAhKsKh,JdTd9c8c\n").stdout
    assert rows_of(no_board)[0]["equity_p1"] == "0.6148131505476939"


def test_real_hands(cli, samples):
    rows = rows_of(cli("eval", samples / "deals.csv", "--hilo", "--describe").stdout)
    assert len(rows) == 208
    for row in rows:
        assert row["description"] == of.describe(
            of.evaluate(row["hole"], row["board"], method="subsets")
        )
        assert row["low"] == of.describe_low(of.evaluate_low(row["hole"], row["board"]))


@pytest.mark.parametrize("saved", ["utf-16", "utf-16-be", "utf-8"])
def test_a_character_may_lie_across_the_end_of_a_piece(cli, monkeypatch, saved):
    text = CLEAN.replace("é", "🙂" * 4)
    for piece in range(36, 44) if "16" in saved else range(17, 21):
        monkeypatch.setattr(text_stream, "PIECE", piece)
        assert rows_of(cli("eval", stdin=text.encode(saved)).stdout)[0]["note"] == "🙂🙂🙂🙂0"


@pytest.mark.parametrize("extension", FORMATS)
def test_a_table_of_seats_needs_no_column_flags(cli, extension):
    """Its first rows have no cards, and other columns have the names of cards."""
    unseen = {"site": "x", "hand": "17", "seat": 1, "player": "Hero", "hole": None, "board": ""}
    unseen |= {"table": "Rio", "hole_cards": 4, "more_boards": [], "all_in_board": None}
    shown = unseen | {"hole": DEALS[0][0], "board": DEALS[0][1], "all_in_board": "5s"}
    table = pa.Table.from_pylist([unseen] * 60 + [shown])
    table = table.set_column(0, "site", table["site"].dictionary_encode())
    write_tables([table], f"seats.{extension}")
    rows = rows_of(cli("eval", f"seats.{extension}", "--on-error", "keep").stdout)
    assert [(row["site"], row["score"]) for row in rows] == [("x", "")] * 60 + [("x", SCORES[0])]
