"""What test_release.py asks of the package. Run as a script, it stores the answers in stored/.

A release's answers are made by that release, and never again by a later one:

    git worktree add ../released 84c3a8b && python ../released/build_tables.py
    PYTHONPATH=../released python tests/release/released.py 84c3a8b

Only the latest release needs calls.txt and flags.json: delete those of the one before it.
"""

import dataclasses
import gzip
import hashlib
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from datetime import datetime
from operator import attrgetter
from pathlib import Path

import numpy as np
import pyarrow as pa
from questions import PARTS, RELEASES

import omaha_fast as of

STORED = Path(__file__).resolve().with_name("stored")
MOMENT = 1_700_000_000 * 10**9  # git keeps no times, and a receipt holds them
INDEXERS = [
    (rounds, hole_cards)
    for rounds in [(), (3,), (3, 1), (3, 1, 1), (4,), (5,)]
    for hole_cards in (4, 5, 6)
]
LISTED = {"listed.txt": "AsAhKsQ@0.5%, AsAhKdQ@25, 2c2d2hA", "listed-rare.txt": "AsAhKsQ@0.5%"}


def documented_calls():
    """A line for each name in the reference, with its signature unless it is a result's."""
    reference = (Path(of.__file__).parents[1] / "docs" / "api.md").read_text()
    entries = re.findall(r"^(####?) `(\w+)`\n\n(?:```python\n(.*?)```)?", reference, re.M | re.S)
    for level, name, code in entries:
        if level == "###":
            owner = name
        else:
            name = f"{owner}.{name}"
        if "(" not in code or dataclasses.is_dataclass(attrgetter(name)(of)):
            yield name
        else:
            signature = re.sub(r"\n *", " ", code[code.index("(") :]).strip()
            signature = signature.replace("( ", "(").replace(" )", ")")
            yield name + re.sub(r"=[A-Z_]{2,}\b", "=...", signature)  # private names say nothing


def flags(run, command):
    """Each flag in a command's help, with whether it takes a value and the choices for that."""
    found = {}
    listed = run(command, "--help").stdout.partition("Options:")[2]
    for names, value in re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", listed, re.MULTILINE):
        choices = value[1:-1].split("|") if value.startswith("[") else []
        for name in names.split(", "):
            found[name] = {"takes a value": bool(value), **dict.fromkeys(choices, True)}
    return found


def write_inputs(questions):
    for name, text in questions.inputs.items():
        Path(name).write_bytes(text.encode())


def printed(run, questions, command):
    write_inputs(questions)
    done = run(*command.split(), "--json")
    answer = json.loads(done.stdout or done.stderr)
    answer = answer[0] if isinstance(answer, list) else answer  # the bench's rows are alike
    return answer | {key: "..." for key in questions.printing[command] if key in answer}


def seeded_deals(questions):
    """Rows from the start, and from past the first task's share."""
    rows = [0, 1, 2, 139_999]
    return {
        repr(options): [side[rows].tolist() for side in of.deal(140_000, **options)]
        for options in questions.seeded
    }


def hand_indexes():
    """Users store vectors by these numbers."""
    hands = ["2c2d2h2s", "AsKsQd2c", "AsAhAdAc", "AsKsQd7h2c", "AsKsQdTd7h2c"]
    return {hand: of.hand_index(hand) for hand in hands}


def codes():
    """The numbers in users' arrays of categories, made hands and lows."""
    members = [*of.Category, *of.MadeHand]
    named = {f"{type(one).__name__}.{one.name}": [one.value, one.label] for one in members}
    return named | {"NO_LOW": int(of.NO_LOW)}


def numbering(indexer):
    """Users store tables by these numbers."""
    hand, board = "AsKs7d7c2h9d"[: 2 * indexer.hole_cards], "Ts9s4dQc4h"[: 2 * sum(indexer.rounds)]
    evenly_spread = np.arange(5000) * (indexer.size - 1) // 4999
    deals = indexer.deal(evenly_spread)
    assert (indexer.index(*deals) == evenly_spread).all()
    return {
        "size": indexer.size,
        "index": indexer.index(hand, board),
        "deals": digest(np.hstack(deals)),
        "boards": digest(indexer.boards),
        "offsets": digest(indexer.offsets.astype(np.int64)),
    }


def digest(array):
    return hashlib.sha256(array.tobytes()).hexdigest()[:16]


def meaning(value):
    """What a public object holds, as JSON would."""
    if isinstance(value, of.Range):
        hands = of.format_cards(value.hands[:10]).tolist()
        return {
            "text": value.text,
            "hole_cards": value.hole_cards,
            "size": len(value),
            "first is in": hands[0] in value,
            "weights": dict(zip(hands, value.weights[:10].tolist(), strict=True)),
            "digests": [digest(value.hands), digest(value.weights)],
        }
    if isinstance(value, of.Indexer):
        return numbering(value)
    if isinstance(value, of.Histories):
        return {name: meaning(getattr(value, name)) for name in ("hands", "seats", "skipped")}
    if isinstance(value, pa.Table):
        return meaning(value.to_pydict())
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, of.Terminal):
        reach = 1.0 + np.arange(len(value.hands)) % 7
        rows = np.linspace(0, len(reach) - 1, 5).astype(int)
        held = [value.hands, value.fold(reach), value.showdown(reach)]
        return {"size": len(reach), "rows": meaning([side[rows] for side in held])}
    if isinstance(value, Exception):
        public = {name: getattr(value, name, None) for name in ("row", "cause", "position", "path")}
        return {"message": str(value), **meaning(public)}
    if dataclasses.is_dataclass(value):
        names = [item.name for item in dataclasses.fields(value) if not item.name.startswith("_")]
        return {name: meaning(getattr(value, name)) for name in names}
    if isinstance(value, dict):
        return {key: meaning(item) for key, item in value.items()}
    if hasattr(value, "_asdict"):
        return meaning(value._asdict())
    if isinstance(value, tuple | list):
        return list(map(meaning, value))
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def store(release):
    questions, folder = RELEASES[release], STORED / release

    def run(*words):
        command = [sys.executable, "-m", "omaha_fast", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    def save(name, entries):
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    folder.mkdir()
    (folder / "calls.txt").write_text("\n".join(documented_calls()) + "\n")
    commands = re.findall(r"^  ([\w-]+)", run("--help").stdout.partition("Commands:")[2], re.M)
    save("flags", {command: flags(run, command) for command in commands})
    save("printed", {command: printed(run, questions, command) for command in questions.printing})
    save("deals", seeded_deals(questions))
    save("hand-indexes", hand_indexes())
    save("codes", codes())
    save("indexers", {str(shape): numbering(of.Indexer(*shape)) for shape in INDEXERS})
    for name, text in LISTED.items():
        (folder / name).write_text(run("range", text, "--list").stdout)
    for name, command in (questions.tables | questions.writing).items():
        run(*command.split(), "-o", name)
        os.utime(name, ns=(MOMENT, MOMENT))
        shutil.copy(name, folder)
    run(*PARTS.split())
    for receipt in Path("parts", ".omaha-fast").iterdir():
        receipt.write_text(receipt.read_text().replace(f"{Path.cwd()}/", ""))
    shutil.copytree("parts", folder / "parts")
    made = questions.objects()
    save("objects", {name: meaning(value) for name, value in made.items()})
    pickles = {name: pickle.dumps(value) for name, value in made.items()}
    (folder / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        store(sys.argv[1])
