import pytest

import omaha_fast as of
from omaha_fast._runtime.encoding import encoding_of, text_of_file

TEXTS = [
    "",
    "AA",
    "José",
    "A♠K♠Q♦2♣",
    "AA$ds,KK@50\r\n",
    "5♠6♠T♦\n" * 300,
    "hole,bet\nAsKsQd2c,€5\n",
    "AsKsQd2c\n" * 30_000 + "José 🙂\n",
]


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_reads_back(text, saved):
    content = text.encode(saved, "ignore")
    assert text_of_file(content) == content.decode(saved)


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
@pytest.mark.parametrize("saved", ["utf-16-le", "utf-16-be"])
def test_utf_16_reads_back_in_either_byte_order(text, saved):
    assert text_of_file(("\ufeff" + text).encode(saved)) == text
    heading = "hole,board,bet\n" * 300  # with no mark, it takes mostly Latin letters
    assert text_of_file((heading + text).encode(saved)) == heading + text


@pytest.mark.parametrize("text", ["AA", "A♠K♠Q♦2♣\n" * 300], ids=["short", "symbols"])
@pytest.mark.parametrize("saved", ["utf-16-le", "utf-16-be"])
def test_utf_16_that_cannot_be_told_is_refused(text, saved, tmp_path):
    (path := tmp_path / "range.txt").write_bytes(text.encode(saved))
    with pytest.raises(of.RangeError, match=r"range\.txt: .* UTF-16 .* save it as UTF-8"):
        of.Range.from_file(path)


def test_a_table_in_such_utf_16_asks_for_its_encoding(cli, tmp_path):
    text = "hole,board\n" + "A♠K♠Q♦2♣,J♠T♠3♥4♦9♣\n" * 30
    (path := tmp_path / "deals.csv").write_bytes(text.encode("utf-16-be"))
    assert "--encoding" in cli("eval", path, status=1).stderr
    assert cli("eval", path, "--encoding", "utf-16-be").stdout.count(",1601") == 30


@pytest.mark.parametrize("rows", [1, 1000])
def test_a_stray_zero_byte_in_a_cell_is_kept(cli, tmp_path, rows):
    deal = ",AsKsQd2c,JsTs3h4d9c"
    text = f"name,hole,board\na\0b{deal}\n" + f"José{deal}\n" * rows
    (path := tmp_path / "deals.csv").write_bytes(text.encode())
    written = cli("eval", path).stdout
    assert f"a\0b{deal},1601" in written and written.count("José") == rows


def test_ascii_may_go_on_as_utf_8():
    assert encoding_of(b"PokerStars Hand #1\n" * 1000) == "utf-8"
