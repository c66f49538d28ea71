"""Bad files, and bad rows in them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import pickle
import random
from pathlib import Path

import pytest

from omaha_fast._files.formats import text_stream

GOOD = "AsKsQd2c,5s6sTdJdQc"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("piece", [7, 2 << 20])
def test_the_line_is_the_one_an_editor_shows(cli, monkeypatch, ending, piece):
    monkeypatch.setattr(text_stream, "PIECE", piece)
    monkeypatch.setattr("omaha_fast._files.formats.delimited.LONGEST_LINE", 100)
    lines = [
        "Title",
        "",
        "hole,board,note",
        *[f'{GOOD},"two', 'lines"', ",,"] * 50,
        "AsKsQd2x,5s6sTd,",
    ]
    Path("in.csv").write_bytes(ending.join(lines).encode())
    message = cli("eval", "in.csv", status=1).stderr
    assert message.startswith("Error: in.csv, line 154: '2x' in the hand 'AsKsQd2x' is not a card")


def test_a_line_far_into_a_large_file(cli):
    Path("in.csv").write_text(
        "hole,board\n" + f"{GOOD}\n" * 300_000 + "AsKsQd2c,As6sTd\n" * 200_000
    )
    assert (
        "line 300002: As is in both the hand and the board ('AsKsQd2c', 'As6sTd')"
        in cli("eval", "in.csv", "-o", "out.csv", status=1).stderr
    )
    assert os.listdir() == ["in.csv"]


def test_keep_loses_no_row_and_composes_no_formula(cli):
    bad = ["=1+1,5s6sTd", "AsKsQd2c", f"{GOOD},@extra", "AsAsQd2c,-5s6sTd"]
    result = cli(
        "eval", "--on-error", "keep", "--hilo", stdin="\n".join(["hole,board", GOOD, *bad, GOOD])
    )
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["score"] for row in rows] == ["1600", "", "", "", "", "1600"]
    assert [bool(row["error"]) for row in rows] == [False, True, True, True, True, False]
    assert rows[1]["hole"] == "'=1+1" and "@extra" in rows[3]["error"]
    assert not any(row["error"].startswith(tuple("=+-@\t\r")) for row in rows)
    assert "4 bad rows" in result.stderr


def test_each_kept_row_has_its_own_cause(cli):
    causes = {
        ",5s6sTd": "the hand has no cards",
        ",": "the hand has no cards",
        "AsKsQd2c,": "the board has no cards",
        "AsKsQd2c3c,NA": "the board has no cards",
        "AsKs,": "the hand has 2 cards (AsKs)",
        "AsKsQd,": "the hand has 3 cards (AsKsQd)",
        "muck,": "'mu' in the hand",
        "AsKsQd2c,5s": "the board has 1 card (5s)",
    }
    content = f"id,hole,board\n0,{GOOD}\n" + "".join(f"1,{row}\n" for row in causes) * 2
    rows = list(
        csv.DictReader(io.StringIO(cli("eval", "--on-error", "keep", stdin=content).stdout))
    )
    for row, cause in zip(rows[1:], [*causes.values()] * 2, strict=True):
        assert row["error"].startswith(cause)


def test_bad_json_lines(cli):
    good = '{"hole": "AsKsQd2c", "board": "5s6sTdJdQc"}'
    content = "\n".join(
        [good, "", '{"hole": oops}', "[1]", good + good, "{}", '{"a":' + "[" * 50_000 + "}", good]
    )
    assert (
        "stdin, line 3: the line is not a JSON object"
        in cli("eval", stdin=content, status=1).stderr
    )
    kept = cli("eval", "--on-error", "keep", "--format", "jsonl", stdin=content).stdout.splitlines()
    assert [json.loads(line)["score"] for line in kept] == [1600, *[None] * 5, 1600]
    assert "oops" in kept[1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b"name,age\nAnn,3\n", "--hole"),
        ("a.csv", f"AsKsQd2x,5s6sTd\n{GOOD}\n{GOOD}\n", "line 1: '2x'"),
        ("a.csv", f'hole,board\n{GOOD}\n"{GOOD}\n{GOOD}\n', "line 3: a quote"),
        (
            "a.csv",
            "hole,flop,turn,river\nAsKsQd2c,5s6sTd,,Qc\n",
            "line 2: the column 'turn' is empty",
        ),
        (
            "a.csv",
            f"hole,board\n{GOOD}\n" + "x" * 1_100_000 + "\n",
            "line 3: the line is longer than 1 MiB",
        ),
        (
            "a.csv",
            "hole,board\n" + f"{GOOD}\n" * 200_000 + "x" * 5_000_000,
            "line 200002: the line is longer",
        ),
        ("a.jsonl", '{"a": "' + "x" * 1_100_000 + '"}', "line 1: the line is longer than 1 MiB"),
        (
            "a.csv",
            "hole,board\nA♠K♠Q♦2♣,5♠6♠T♦\n".encode() + b"\xff\n",
            "line 3: this is not utf-8",
        ),
        ("a.csv", "hole,board\n[red]\x1b[2J,5s6sTd\n", r"'[red]\x1b[2J'"),
        ("a.csv.gz", gzip.compress(f"hole,board\n{GOOD}\n".encode())[:-12], "a.csv.gz"),
        ("a.parquet", b"PAR1 nonsense", "a.parquet"),
        ("a.npy", b"\x93NUMPY\x01\x00nonsense", "not a whole .npy"),
        ("a.json", b'[\n {"hole": "AsKsQd2c", "board": "5s6sTd"}]', "one JSON array"),
        ("a.xlsx", b"PK\x03\x04", "save the sheet as CSV"),
        ("a.csv.bz2", bz2.compress(GOOD.encode()), "with bzip2"),
        ("a.csv.xz", lzma.compress(GOOD.encode()), "with xz"),
        ("a.pkl", pickle.dumps([GOOD]), "a Python pickle"),
        ("a.db", b"SQLite format 3\0\x10\0", "an SQLite database"),
        ("a.bin", random.Random(1).randbytes(5000), "a binary file"),
        ("a.feather", b"ARROW1\0\0 nonsense", "a.feather"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_bad_file_is_explained_and_the_old_output_survives(cli, name, content, cause):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    Path("out.parquet").write_text("earlier")
    assert cause in cli("eval", name, "-o", "out.parquet", status=1).stderr
    assert Path("out.parquet").read_text() == "earlier" and len(os.listdir()) == 2
