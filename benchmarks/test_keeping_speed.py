"""`omaha-fast history --keep` after one more session, against its first run, and its peak memory.
All are whole commands, on made-up PokerStars hands in files of 500."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
from build_sample_hands import FIRST_ID, session

import omaha_fast as of

HANDS, PER_FILE, DISTINCT = 100_000, 500, 10_000
STEMS = ("rk", "Blue Fin ", "x_X_", "Qq.", "player")
NAMES = [f"{stem}{number}" for stem in STEMS for number in range(400)]
COMMAND = Path(sys.executable).with_name("omaha-fast")


def test_one_new_file(race, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # an installed copy has bytecode
    texts = [text for text, _ in session(DISTINCT, 1, (25, 50, 100), NAMES)]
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


def test_peak_memory(benchmark, record, fresh_python, tmp_path):
    *texts, one_more = (text for text, _ in session(DISTINCT + 1, 1, (25, 50, 100), NAMES))
    old, last = tmp_path / "old.txt", tmp_path / "last.txt"
    old.write_text("\n\n".join(texts), encoding="utf-8")
    last.write_text("\n\n".join(texts[:PER_FILE]), encoding="utf-8")
    found = of.read_histories(old)
    copies = (with_new_ids(found, copy) for copy in range(1_000_000 // DISTINCT))
    of.read_histories(last, earlier=of.Histories.concat(copies)).save(tmp_path / "saved")
    last.write_text("\n\n".join([*texts[:PER_FILE], one_more]), encoding="utf-8")
    code = f"""
from omaha_fast._cli import main
main(["history", "{last}", "--keep", "saved", "--json"], standalone_mode=False)
print(status("VmHWM"))
"""
    *report, peak = benchmark.pedantic(fresh_python, [code]).splitlines()
    assert json.loads("".join(report))["hands"] == 1_000_000 + PER_FILE + 1
    name = (
        "peak memory, `history --keep` with a changed file and a million hands saved "
        "(the tables of 10,000, repeated with new ids)"
    )
    record("limits", name=name, megabytes=float(peak))


def with_new_ids(found, copy):
    def renamed(table):
        ids = table["hand"].combine_chunks()
        texts = [f"{2000 + copy}{text[4:]}" for text in ids.dictionary.to_pylist()]
        return table.set_column(1, "hand", pa.DictionaryArray.from_arrays(ids.indices, texts))

    hands, seats, actions = map(renamed, (found.hands, found.seats, found.actions))
    return of.Histories(hands, seats, found.skipped, actions)
