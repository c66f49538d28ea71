import shutil
import subprocess
import sys
from itertools import chain, combinations, combinations_with_replacement
from math import comb
from pathlib import Path

import numpy as np
import oracle
import pytest

import omaha_fast as of
from omaha_fast._lookup import tables as _tables
from omaha_fast._scoring import verify as _verify

ROOT = Path(__file__).parents[2]
CATEGORY_COUNTS = {
    "standard": [40, 624, 3744, 5108, 10200, 54912, 123552, 1098240, 1302540],
    "no-wheel": [36, 624, 3744, 5112, 9180, 54912, 123552, 1098240, 1303560],
}
BINOMIAL = np.array([[comb(n, k) for n in range(52)] for k in range(1, 6)])


def perfect_hash(ascending):
    return BINOMIAL[np.arange(5), ascending].sum(axis=-1)


@pytest.mark.parametrize("rules", CATEGORY_COUNTS)
def test_categories_of_all_five_card_hands(rules):
    scores = _tables.five_card(rules)
    assert np.unique(scores).tolist() == list(range(1, 7463))
    assert np.bincount(of.category(scores, rules=rules))[1:].tolist() == CATEGORY_COUNTS[rules]


def test_every_five_card_hand_has_the_oracles_score():
    hands = np.fromiter(chain.from_iterable(combinations(range(52), 5)), np.int8).reshape(-1, 5)
    powers, index = 13 ** np.arange(5), perfect_hash(hands)
    ranks, flush = (hands // 4) @ powers, (hands % 4 == hands[:, :1] % 4).all(axis=1)
    for rules in CATEGORY_COUNTS:
        expected = np.zeros((2, 13**5), np.uint16)
        for (hand, suited), score in oracle.scale(rules).items():
            expected[int(suited), hand @ powers] = score
        assert (_tables.five_card(rules)[index] == expected[flush.astype(int), ranks]).all()


def deals_for_every_entry(board_cards, suited):
    """A board and a hole pair for each entry of a folded table that real cards can reach."""
    choose = combinations if suited else combinations_with_replacement
    boards, pairs = (
        np.array(list(choose(range(13), board_cards))),
        np.array(list(choose(range(13), 2))),
    )
    ranks = np.hstack([boards.repeat(len(pairs), axis=0), np.tile(pairs, (len(boards), 1))])
    place = np.argsort(np.argsort(ranks, axis=1, kind="stable"), axis=1)
    ids = 4 * ranks + (0 if suited else place % 4)
    return ids[(np.diff(np.sort(ids, axis=1), axis=1) > 0).all(axis=1)]


@pytest.mark.parametrize("rules", CATEGORY_COUNTS)
@pytest.mark.parametrize("suited", [False, True])
@pytest.mark.parametrize("board_cards", [3, 4, 5])
def test_every_folded_entry_is_the_best_of_its_subsets(rules, suited, board_cards):
    ids = deals_for_every_entry(board_cards, suited)
    subsets = [
        np.sort(ids[:, [*three, -2, -1]], axis=1) for three in combinations(range(board_cards), 3)
    ]
    expected = np.min([_tables.five_card(rules)[perfect_hash(five)] for five in subsets], axis=0)
    ranks = ids // 4
    rows = comb(12 + board_cards, 13) + sum(
        BINOMIAL[i, ranks[:, i] + i] for i in range(board_cards)
    )
    columns = ranks[:, -2] + BINOMIAL[1, ranks[:, -1] + 1]
    assert (
        _tables.folded(rules)["suited" if suited else "unsuited"][rows, columns] == expected
    ).all()


def test_all_deals_recount_to_the_published_figures(cli):
    assert cli("verify").stdout.count(" ok") == 15
    assert sum(list(_verify.PUBLISHED.values())[:10]) == comb(52, 4) * comb(48, 5)


def test_verify_fails_on_a_wrong_count(cli, monkeypatch):
    monkeypatch.setattr(_verify, "recount", lambda *_: _verify.PUBLISHED | {"pair": 1})
    assert "WRONG" in cli("verify", status=1).stdout


@pytest.mark.parametrize("damage", ["missing", "truncated", "altered", "no manifest"])
def test_a_damaged_table_says_how_to_rebuild(damage, tmp_path, monkeypatch):
    folder = Path(shutil.copytree(_tables.FOLDER, tmp_path / "tables"))
    table = folder / "unsuited.standard.npy"
    content = table.read_bytes()
    if damage in ("missing", "no manifest"):
        (table if damage == "missing" else folder / "SHA256SUMS").unlink()
    else:
        table.write_bytes(content[:-1] + (b"" if damage == "truncated" else b"\1"))
    monkeypatch.setattr(_tables, "FOLDER", folder)
    _tables.held_tables.cache_clear()
    with pytest.raises(of.TableError, match=r"(?i)rebuild the tables"):
        of.evaluate("AsKsQd2c", "5s6sTd")


@pytest.mark.slow
def test_the_build_matches_the_manifest_or_writes_nothing(tmp_path):
    folder = Path(
        shutil.copytree(
            ROOT / "tables", tmp_path / "tables", ignore=shutil.ignore_patterns("*.npy")
        )
    )
    command = [sys.executable, shutil.copy(ROOT / "build_tables.py", tmp_path)]
    manifest = (folder / "SHA256SUMS").read_bytes()
    (folder / "SHA256SUMS").write_bytes(b"0" + manifest)
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 1 and "five-card.no-wheel.npy" in refused.stderr
    assert not list(folder.glob("*.npy"))
    (folder / "SHA256SUMS").write_bytes(manifest)
    subprocess.run(command, check=True)
    assert (folder / "low.npy").read_bytes() == (_tables.FOLDER / "low.npy").read_bytes()
