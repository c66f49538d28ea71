"""Users' text acts on no spreadsheet, terminal or picture."""

import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from file_samples import DEALS, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import omaha_fast as of

FORMULAS = ["=1+1", "@bob", "-2+3", "+A1", " =1", "\tx", "\rx", "\n=1", "--", "+", "-R$5", "-1e"]
HARMLESS = ["-5", "+1.5e3", "-", " - ", "-$5.00", "-1 234,50 €", "-2%", "-inf", "a=b", "'=1", ""]


def write_notes(path, notes, heading="note"):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["hole", "board", heading], *([*DEALS[0], n] for n in notes)])


def third_column(path):
    text = pa.input_stream(path).read().decode("utf-8-sig")
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t" if ".tsv" in str(path) else ",")
    return [row[2] for row in rows]


@pytest.mark.parametrize("output", ["b.csv", "b.tsv", "b.csv.gz"])
def test_no_cell_runs_unless_raw(cli, output):
    write_notes("a.csv", FORMULAS + HARMLESS, "=v")
    marked = [f"'{cell}" for cell in ["=v", *FORMULAS]] + HARMLESS
    cli("eval", "a.csv", "-o", output)
    assert third_column(output) == marked
    cli("eval", output, "-o", "again.csv")
    assert third_column("again.csv") == marked
    cli("eval", "a.csv", "-o", output, "--raw")
    assert third_column(output) == ["=v", *FORMULAS, *HARMLESS]


def test_a_file_of_several_blocks(cli):
    write_notes("a.csv", (FORMULAS + HARMLESS) * 5000)
    cli("eval", "a.csv", "-o", "b.csv")
    assert third_column("b.csv")[1:] == ([f"'{cell}" for cell in FORMULAS] + HARMLESS) * 5000


@pytest.mark.parametrize("raw", [[], ["--raw"]])
def test_for_a_spreadsheet_only_adds_the_mark(cli, raw):
    write_notes("a.csv", FORMULAS)
    plain = cli("eval", "a.csv", *raw).stdout
    assert cli("eval", "a.csv", "--for-spreadsheet", *raw).stdout == "\ufeff" + plain
    assert "CSV or TSV" in cli("eval", "a.csv", "--for-spreadsheet", "-o", "b.npy", status=2).stderr


@settings(max_examples=40)
@given(st.lists(st.none() | st.text("=+-@ \t15.A(", max_size=4), min_size=1, max_size=20))
def test_what_begins_like_a_formula_is_marked_or_has_no_letter_or_operator(tmp_path_factory, notes):
    path = tmp_path_factory.getbasetemp() / "marked.csv"
    cards = {"hole": [DEALS[0][0]] * len(notes), "board": [DEALS[0][1]] * len(notes)}
    of.evaluate_file(
        pa.table(cards | {"n": pa.array(notes, pa.string()).dictionary_encode()}), path
    )
    for note, cell in zip((note or "" for note in notes), third_column(path)[1:], strict=True):
        bare = note.strip()
        if bare[:1] in ("=", "@") or (bare[:1] in ("+", "-") and set(bare[1:]) & set("=+-@A(")):
            assert cell == "'" + note
        elif bare[:1] not in ("+", "-") and not note.startswith("\t"):
            assert cell == note
        else:
            assert cell in (note, "'" + note)


def test_an_empty_seats_bet_is_read_again(cli):
    flags = ["--hole", "p1", "--hole", "p2", "--bet", "b1", "--bet", "b2"]
    once = cli("eval", *flags, stdin="p1,p2,board,b1,b2\nAsKsQd2c,,5s6sTdJdQc,+5,-\n").stdout
    assert rows_of(cli("eval", *flags, stdin=once).stdout)[0]["payout_p1_2"] == "5"


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.zst"])
@pytest.mark.parametrize(
    ("note", "flags", "is_kept", "written"),
    [("=1", [], False, "'=1"), ("=1", ["--raw"], True, "=1"), ("-1", [], True, "-1")],
)
def test_resuming_parts_whose_receipts_lack_raw(cli, name, note, flags, is_kept, written):
    write_notes("source.csv", ["two\nlines", note])
    cli("eval", "source.csv", "-o", name, "--raw")
    cli("eval", name, "-o", "out/", "--raw")
    path = Path("out/.omaha-fast", f"{name}.json")
    receipt = json.loads(path.read_text())
    del receipt["job"][2]["raw"]
    path.write_text(json.dumps(receipt))
    assert ("done already" in cli("eval", name, "-o", "out/", *flags).stderr) == is_kept
    assert third_column(f"out/{name}")[-1] == written
    assert "done already" in cli("eval", name, "-o", "out/", *flags).stderr
    assert "done already" not in cli("eval", name, "-o", "out/", *["--raw"] * (not flags)).stderr


NAME = "a\x1b[2J\x9b\0\u202e\ud800"


def assert_harmless(text):
    assert text.replace("\n", "").isprintable() and r"a\x1b[2J" in text


def test_names_in_results():
    hands, names = ["AsAhKsKh", "JdTd9c8c"], [NAME, "b"]
    study = of.equity_by_flop(hands, flops=["Qs7d2h"], names=names)
    for result in (of.equity(hands, "Qs7d2h", names=names), study):
        assert_harmless(str(result))
        assert_harmless(result._repr_html_())
        assert result.players[0] == NAME
    svg = io.BytesIO()
    study.plot(Figure().subplots()).figure.savefig(svg, format="svg")
    assert_harmless(svg.getvalue().decode())
    assert ElementTree.fromstring(svg.getvalue()).tag.endswith("svg")


def test_arguments_in_usage_errors(cli):
    assert_harmless(cli("deal", 1, "a\x1b[2J\x07", status=2).stderr)


def test_file_names_in_errors_and_notes(cli):
    name = "a\x1b[2J.csv"
    with pytest.raises(of.FileError) as absent:
        of.evaluate_file(name, "b.csv")
    assert_harmless(str(absent.value))
    assert absent.value.path == name
    Path(name).write_text("AsKsQd2c,5s6sTd\n")
    assert_harmless(*of.evaluate_file(name, "b.csv").notes)
    with pytest.raises(ValueError, match="cannot tell the format") as unknown:
        of.evaluate_file(name, name + ".x")
    assert_harmless(str(unknown.value))
    Path(name).write_text("AA,K?\n")
    with pytest.raises(ValueError, match="2J") as unread:
        of.Range.from_file(name)
    assert_harmless(str(unread.value))
