"""`omaha-fast history --keep` after one more session, against its first run. Both are whole
commands, on made-up PokerStars hands in files of 500."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from build_sample_hands import FIRST_ID, session

HANDS, PER_FILE, DISTINCT = 100_000, 500, 10_000
STEMS = ("rk", "Blue Fin ", "x_X_", "Qq.", "player")
COMMAND = Path(sys.executable).with_name("omaha-fast")


def test_one_new_file(race, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # an installed copy has bytecode
    names = [f"{stem}{number}" for stem in STEMS for number in range(400)]
    texts = [text for text, _ in session(DISTINCT, 1, (25, 50, 100), names)]
    (tmp_path / "hands").mkdir()

    def write_file(first):
        copy, start = divmod(first, DISTINCT)
        text = "\n\n".join(texts[start : start + PER_FILE]) + "\n\n"
        text = text.replace(f"#{FIRST_ID}"[:5], f"#{1000 + copy}")
        (tmp_path / "hands" / f"{first}.txt").write_text(text, encoding="utf-8")

    def run(folder):
        command = [COMMAND, "history", "hands", "--keep", folder, "--json"]
        done = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout)

    def prepare(_):
        for folder in ("first", "again"):
            shutil.rmtree(tmp_path / folder, ignore_errors=True)
        shutil.copytree(tmp_path / "earlier", tmp_path / "again")
        return ()

    for first in range(0, HANDS, PER_FILE):
        write_file(first)
    run("earlier")
    write_file(HANDS)
    race(
        "histories",
        "`history --keep`, with 100,000 hands saved and a new file of 500",
        lambda: run("again"),
        lambda: run("first"),
        against="its first run",
        agree=lambda again, first: again == first and again["hands"] == HANDS + PER_FILE,
        prepare=prepare,
        rounds=3,
        warm=False,
    )
