"""Files as users have them: encodings, folders, zips, copies, damage and the limits."""

import re
import subprocess
import sys
import zipfile

import pytest
from history_samples import (
    EXPECTED_NETS,
    GGPOKER,
    HANDS,
    IPOKER,
    NETS,
    OHH,
    PHH,
    POKERSTARS,
    TEXTS,
    by_player,
    edited,
    numbered,
    read_text,
)
from hypothesis import given, settings
from hypothesis import strategies as st

import omaha_fast as of


def ids(found):
    return found.hands["hand"].to_pylist()


def causes(found):
    return found.skipped["cause"].to_pylist()


@pytest.mark.parametrize("name", HANDS)
def test_encodings_and_line_endings_in_folders_and_zips(name, tmp_path):
    ways = [
        ("utf-8", "\r\n"),
        ("utf-8", "\r"),
        ("utf-8", " \r\r\n"),
        ("utf-8-sig", "\n"),
        ("utf-16", "\r\n"),
        ("utf-16-be", "\n"),
        ("cp1252", "\r\n"),
    ]
    (tmp_path / "deep").mkdir()
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._0.txt", b"\0\5\x16\7")
        for at, (encoding, ending) in enumerate(ways):
            text = numbered(at + 1, HANDS[name]).replace("Bob", "Zoë").replace("\n", ending)
            (tmp_path / "deep" / f"{at}.txt").write_bytes(text.encode(encoding))
            archive.writestr(f"March/{at}.txt", text.encode(encoding))
    for path in ["deep", "deep/*.txt", "export.zip", "."]:  # the last has each hand twice
        found = of.read_histories(tmp_path / path)
        assert not causes(found) and len(found.hands) == len(ways)
        assert found.seats["player"].to_pylist() == ["Ann", "Zoë", "Cy"] * len(ways)
        assert found.seats["net"].to_pylist() == list(NETS.values()) * len(ways)


def test_the_first_copy_is_kept(tmp_path):
    (tmp_path / "a").write_text(numbered(1) + numbered(2) + numbered(2))
    (tmp_path / "b").write_text(numbered(2) + numbered(3) + numbered(1, GGPOKER.replace("OM", "")))
    found = of.read_histories([tmp_path / "a", str(tmp_path / "b")])
    assert ids(found) == ["1", "2", "3", "1"] and len(found.seats) == 12
    assert [file[-1] for file in found.hands["file"].to_pylist()] == list("aabb")
    assert found.hands["line"].to_pylist() == [1, 32, 32, 63]


def test_a_hand_without_an_id_is_known_by_its_text(tmp_path):
    text = edited(PHH, ("hand = 1001\n", ""))
    (tmp_path / "a.phh").write_text(text)
    (tmp_path / "b.phhs").write_text(f"[1]\n{text.replace('Oak', 'Elm')}\n[2] # again\n{text}")
    assert of.read_histories(tmp_path).hands["table"].to_pylist() == ["Oak", "Elm"]


def test_the_rest_of_a_file_is_read(tmp_path):
    headless = POKERSTARS.partition("\n")[2]
    parts = [
        headless,
        numbered(1),
        headless,
        numbered(2)[:400],
        numbered(3),
        "\ufeff" + numbered(4),
    ]
    text = "\n\n".join(parts)
    found = read_text(tmp_path, text)
    assert ids(found) == ["1", "3", "4"]
    lines = [text.split("\n")[line - 1][:19] for line in found.skipped["line"].to_pylist()]
    assert lines == ["Table 'Oak' 6-max S"] * 2 + ["PokerStars Hand #2:"]
    assert found.skipped["hand"].to_pylist() == [None, None, "2"]


def test_a_file_of_many_blocks(tmp_path):
    # Empty lines stand in for hands, so that the file is long and quick to read.
    texts = [numbered(n, HANDS["888poker"]) + "\n" * (89_000 + n) for n in range(1, 50)]
    texts[20] += "chat " * 900_000 + "\n"
    text = "".join(texts)
    found = read_text(tmp_path, text)
    starts = [text.count("\n", 0, at.start()) + 1 for at in re.finditer("#Game No", text)]
    assert found.skipped["line"].to_pylist() == [starts.pop(20)]
    assert causes(found) == ["the hand is longer than 100,000 characters"]
    assert found.hands["line"].to_pylist() == starts


def test_files_that_are_not_read(tmp_path):
    (tmp_path / "1 empty").touch()
    (tmp_path / "2 picture").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "3 broken.zip").write_bytes(b"PK\3\4 and no more")
    with zipfile.ZipFile(tmp_path / "4 outer.zip", "w") as archive:
        archive.write(tmp_path / "3 broken.zip", "inner.zip")
        archive.writestr("hand.txt", POKERSTARS)
    with zipfile.ZipFile(tmp_path / "5 swollen.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros.txt", bytes(11_000_000))
    found = of.read_histories(tmp_path)
    assert ids(found) == ["1001"] and found.hands["file"][0].as_py().endswith("outer.zip/hand.txt")
    assert causes(found) == [
        "the file is empty",
        "not a hand history in a known format",
        "the file cannot be read: File is not a zip file",
        "a zip within a zip is not opened",
        "the zip expands more than 300 times",
    ]
    with pytest.raises(of.FileError, match="missing: no such file"):
        of.read_histories(tmp_path / "missing")
    with pytest.raises(ValueError, match="workers must be at least 1"):
        of.read_histories(tmp_path, workers=0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (edited(OHH, ('"Oak"', "[" * 5000 + "]" * 5000)), "nested more than 32 deep"),
        (edited(PHH, ('"Oak"', "[" * 5000 + "]" * 5000)), "nested more than 32 deep"),
        (PHH + "a" + ".a" * 20_000 + " = 1", "nested more than 32 deep"),
        (
            edited(
                IPOKER,
                ("<session", '<!DOCTYPE s [<!ENTITY e "Ann">]><session'),
                ('"Ann" c', '"&e;" c'),
            ),
            "undefined entity",
        ),
    ],
    ids=["json", "toml", "keys", "entity"],
)
def test_nesting_and_entities_are_refused(text, cause, tmp_path):
    (listed,) = causes(read_text(tmp_path, text))
    assert cause in listed


# These formats say everything twice, so that no damage to one line leaves another legal hand.
@given(
    st.sampled_from(["pokerstars", "ggpoker", "winamax", "wpn"]),
    st.sampled_from(["drop", "repeat", "swap", "shorten", "end", "garble"]),
    st.data(),
)
def test_a_damaged_hand_is_skipped_or_unchanged(tmp_path_factory, name, damage, data):
    lines = TEXTS[name].splitlines(keepends=True)
    at = data.draw(st.integers(0, len(lines) - 1))
    line = lines[at]
    place = data.draw(st.integers(0, len(line) - 2))
    if damage == "swap":
        lines[at : at + 2] = reversed(lines[at : at + 2])
    elif damage == "end":
        lines[at:] = [line[:place]]
    else:
        garbled = line[:place] + data.draw(st.sampled_from("0179.x ")) + line[place + 1 :]
        changes = {
            "drop": "",
            "repeat": 2 * line,
            "shorten": line[:place] + "\n",
            "garble": garbled,
        }
        lines[at] = changes[damage]
    found = read_text(tmp_path_factory.getbasetemp(), "".join(lines))
    assert len(found.hands) or len(found.skipped)
    for seat in found.seats.to_pylist():
        assert seat["net"] == NETS[seat["player"]]
        assert seat["expected_net"] == pytest.approx(EXPECTED_NETS[seat["player"]])


@settings(max_examples=50)
@given(st.sampled_from(list(HANDS)), st.text('01:"[]{}<>=$ \n\0x', max_size=4), st.data())
def test_no_damage_raises_or_makes_chips(tmp_path_factory, name, junk, data):
    text = HANDS[name]
    start = data.draw(st.integers(0, len(text)))
    text = text[:start] + junk + text[start + data.draw(st.integers(0, 30)) :]
    found = read_text(tmp_path_factory.getbasetemp(), text)
    assert len(found.hands) or len(found.skipped)
    rake = sum(found.hands["rake"].to_pylist())
    assert sum(found.seats["net"].to_pylist()) == pytest.approx(-rake)


def test_workers_in_a_script_without_a_main_guard(tmp_path):
    (tmp_path / "hands").write_text("".join(numbered(n) + "\n" * 90_000 for n in range(13)))
    (tmp_path / "script.py").write_text(
        "import omaha_fast as of\n"
        "print('once')\n"
        "two, one = (of.read_histories('hands', workers=n, progress=True) for n in (2, 1))\n"
        "print(len(two.hands), two.hands == one.hands, two.seats == one.seats)\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.split() == ["once", "13", "True", "True"], done.stderr


def test_a_name_with_a_bare_ampersand_in_xml(tmp_path):
    assert by_player(read_text(tmp_path, IPOKER.replace("Bob", "B&B")), "net")["B&B"] == -50


def test_a_folder_may_begin_with_an_underscore(tmp_path):
    (tmp_path / "_Ace_").mkdir()
    (tmp_path / "_Ace_" / "_march.txt").write_text(POKERSTARS)
    assert ids(of.read_histories(tmp_path)) == ["1001"]


@pytest.mark.parametrize("first", ["pokerstars", "ipoker", "ohh"])
def test_each_hand_with_an_unknown_first_line_is_listed(first, tmp_path):
    text = "\n\n".join([HANDS[first], *[POKERSTARS.replace("PokerStars Hand", "Mano")] * 3])
    found = read_text(tmp_path, text)
    lines = [text.split("\n")[line - 1][:4] for line in found.skipped["line"].to_pylist()]
    assert len(found.hands) == 1 and lines == ["Mano"] * 3
