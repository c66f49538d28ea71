"""Stray bytes, byte-order marks, and files that were joined end to end."""

import pytest
from history_samples import HANDS, NETS, PHH, POKERSTARS, WINAMAX, edited, numbered

import omaha_fast as of

EUROS = [numbered(number, WINAMAX).replace("Bob", "Zoë") for number in range(1, 4)]


@pytest.fixture
def read(tmp_path):
    def read(*pieces):
        content = b"".join(piece.encode() if isinstance(piece, str) else piece for piece in pieces)
        (tmp_path / "hands").write_bytes(content)
        return of.read_histories(tmp_path / "hands")

    return read


def assert_all_read(found, hands, second_player="Bob"):
    assert not found.skipped.to_pylist()
    assert found.seats["net"].to_pylist() == list(NETS.values()) * hands
    assert found.seats["player"].to_pylist() == ["Ann", second_player, "Cy"] * hands


@pytest.mark.parametrize("stray", [b"\xe9", b"\xff", b"\x81", b"\xc3", b"\0", b"\xff\xfe"])
def test_a_stray_byte_costs_at_most_its_own_hand(read, stray):
    middle = EUROS[1].encode()
    for at in range(0, len(middle), 97):
        found = read(EUROS[0], "\n", middle[:at], stray, middle[at:], "\n", EUROS[2])
        assert len(found.hands) + len(found.skipped) == 3
        seats = [s for s in found.seats.to_pylist() if s["hand"] in ("10-1-1", "10-1-3")]
        assert [seat["player"] for seat in seats] == ["Ann", "Zoë", "Cy"] * 2


@pytest.mark.parametrize("name", ["Zoë", "Ñandú", "Œuf™", "ÄÖÜß", "ÿþ", "«é»"])
def test_names_in_windows_1252(read, name):
    assert_all_read(read(WINAMAX.replace("Bob", name).encode("cp1252")), 1, name)


def test_shown_cards_are_not_lost_to_no_break_spaces(read):
    line = "Cy shows [ Kd, Kh, Ad, Ks ]"
    found = read(edited(HANDS["888poker"], (line, line.replace(" ", "\u00a0"))))
    assert len(found.skipped) or found.seats["hole"][2].as_py() == "KdKhAdKs"


def test_a_character_at_the_end_of_a_block(read, monkeypatch):
    first = EUROS[0].encode()
    monkeypatch.setattr("omaha_fast._histories.decoding.BLOCK", first.rindex("€".encode()) + 1)
    assert_all_read(read(*EUROS), 3, "Zoë")


@pytest.mark.parametrize(
    "chat", ["\ufeffCy: folds", "\ufeff\ufeffBob: bets $1", "\ufeff" + POKERSTARS.split("\n")[0]]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_mark_in_chat_is_no_line_break(read, chat, encoding):
    text = edited(POKERSTARS, ("Bob: checks\n", f'Bob: checks\nAnn said, "hi {chat}"\n'))
    assert_all_read(read(text.encode(encoding)), 1)


@pytest.mark.parametrize("ending", ["\n", "", "\ufeff"], ids=["line break", "none", "mark"])
@pytest.mark.parametrize("first", HANDS)
def test_any_format_may_follow_any_other(read, first, ending):
    texts = [text for second in HANDS.values() for text in (HANDS[first], second)]
    found = read(*(numbered(at + 1, text).rstrip() + ending for at, text in enumerate(texts)))
    assert_all_read(found, len(texts))


def test_lines_are_counted_across_a_seam(read):
    found = read(numbered(1).rstrip(), numbered(2).replace("Omaha", "Razz").rstrip(), numbered(3))
    assert found.hands["line"].to_pylist() == [1, 61]
    assert [(row["line"], row["hand"]) for row in found.skipped.to_pylist()] == [(31, "2")]


def test_many_files_without_a_last_line_break(read):
    assert_all_read(read(*(numbered(number).rstrip() for number in range(120))), 120)


@pytest.mark.parametrize(
    "encodings",
    [
        ("utf-8", "cp1252", "utf-8"),
        ("cp1252", "utf-8-sig", "cp1252"),
        ("utf-8", "utf-16", "utf-8-sig"),
        ("utf-16", "utf-16", "utf-16"),
        ("utf-16", "utf-8-sig", "utf-16"),
    ],
    ids=" ".join,
)
def test_the_encoding_may_change(read, encodings):
    assert_all_read(read(*map(str.encode, EUROS, encodings)), 3, "Zoë")


@pytest.mark.parametrize("encodings", [("utf-16", "utf-8"), ("utf-8", "utf-16-be")], ids=" ".join)
def test_a_change_of_width_without_a_mark_is_listed(read, encodings):
    found = read((EUROS[0] + EUROS[1]).encode(encodings[0]), EUROS[2].encode(encodings[1]))
    assert len(found.hands) == 2
    assert found.skipped["cause"].to_pylist() == ["the text goes on in another encoding"]


@pytest.mark.parametrize("name", ["ohh", "ipoker"])
@pytest.mark.parametrize("text", ["Mano 7: Ana gana\n", '{"ohx": {"pots": 1}}\n'])
def test_what_follows_json_or_xml_is_listed(read, name, text):
    found = read(HANDS[name], text)
    assert len(found.hands) == 1
    assert found.skipped["line"].to_pylist() == [HANDS[name].count("\n") + 1]
    assert found.skipped["cause"].to_pylist() == ["text that is no hand in a known format"]


def test_a_title_is_passed_over_and_a_longer_text_is_listed(read):
    assert_all_read(read("My hands of March\n\n", POKERSTARS), 1)
    found = read("Mano 7: Ana gana\n" * 20, POKERSTARS)
    assert len(found.hands) == 1 and found.skipped["line"].to_pylist() == [1]


def test_a_phh_hand_may_name_its_variant_last(read):
    variant, _, rest = PHH.partition("\n")
    assert_all_read(read(rest, variant), 1)


@pytest.mark.parametrize("before", [*HANDS, "the same layout"])
def test_phh_keys_above_the_variant_stay_with_their_hand(read, before):
    variant, rest = PHH.split("\n", 1)
    variant_last = f"{rest}{variant}\n"
    found = read(HANDS.get(before, variant_last), "\n", numbered(2, variant_last))
    assert len(found.hands) == 2 and not found.skipped.to_pylist()
    assert found.hands["hand"][1].as_py() == "2"
    assert found.seats["player"].to_pylist()[3:] == ["Ann", "Bob", "Cy"]
