"""What test_release.py asks of the package. Run as a script, it stores the answers in stored/.

Those in the repository were made by commit 07c378b, and must never be made again by a later one:

    git worktree add ../released 07c378b && python ../released/build_tables.py
    PYTHONPATH=../released python tests/release/released.py
"""

import dataclasses
import enum
import gzip
import inspect
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import omaha_fast as of

STORED = Path(__file__).resolve().with_name("stored")
COMMANDS = ["hand", "eval", "deal", "equity", "range", "bench", "verify"]
SEEDED = [
    {"seed": 0},
    {"seed": 1, "hole_cards": 5, "board_cards": 3},
    {"seed": 2**70, "hole_cards": 6, "board_cards": 0},
    {"seed": 7, "players": 6, "board_cards": 4},
]
TABLES = """\
id,note,p1,p2,board
1,=1+1,As2sKdKh,Ad2d9c9h,3c4h8sKsQc
2,"Zoë, ""Z"" for short",AsKsQd2c,,5s6sTd
3,,AsAsQd2c,9h9d3c4c,5s6sTdJd
"""
FORMATS = ["csv", "tsv", "jsonl", "parquet", "npy", "csv.gz", "jsonl.zst"]
SEATS = "--hole p1 --hole p2 --hilo --describe --equity --on-error keep"
WRITING = {
    **{f"deals.{kind}": "deal 5 --seed 1" for kind in FORMATS},
    "flops.npy": "deal 5 --seed 1 --hole-cards 5 --board-cards 3",
    **{f"scored.{kind}": f"eval tables.csv {SEATS}" for kind in FORMATS},
    **{f"from-{kind}.csv": f"eval deals.{kind} --hilo" for kind in FORMATS},
    "from-flops.csv": "eval flops.npy --rules no-wheel",
}
PARTS = "eval deals.csv deals.parquet --hilo -o parts/"
# A command, and the keys whose values are not promised.
PRINTING = {
    "hand As2sKdKh Ad2d9c9h --board 3c4h8sKsQc --hilo": [],
    "equity AsAh2s3h KdKcQdJc --board 4s5sKh7d --hilo --outs": [],
    "range AsAhKs --list": [],
    "eval tables.csv --hole p1 --on-error keep -o out.csv": ["seconds", "notes"],
    "bench --deals 1000": ["name", "deals", "nanoseconds"],
    "verify": ["tables"],
}
MOMENT = 1_700_000_000 * 10**9  # git keeps no times, and a receipt holds them


def interface():
    """Each public name, with its arguments if it has any."""
    found = {}

    def add(name, value):
        found[name] = arguments(value)
        if inspect.ismodule(value):
            for member in value.__all__:
                add(f"{name}.{member}", getattr(value, member))
        elif isinstance(value, enum.EnumType):
            found[name] = {member.name: [member.value, member.label] for member in value}
        elif inspect.isclass(value):
            found[f"{name} is a"] = {
                base.__name__: True for base in value.__mro__ if base.__module__ == "builtins"
            }
            for member in vars(value):
                if not member.startswith("_"):
                    add(f"{name}.{member}", getattr(value, member))

    for name in of.__all__:
        add(name, getattr(of, name))
    return found | {"NO_LOW": int(of.NO_LOW)}


def arguments(value):
    """By name: the position, unless it is for keywords only, and the default, if there is one."""
    value = getattr(value, "py_func", value)
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return {}
    return {
        parameter.name: {
            **({} if parameter.kind is parameter.KEYWORD_ONLY else {"position": position}),
            **(
                {} if parameter.default is parameter.empty else {"default": repr(parameter.default)}
            ),
        }
        for position, parameter in enumerate(parameters)
    }


def flags(run, command):
    """Each flag in a command's help, with whether it takes a value and the choices for that."""
    found = {}
    listed = run(command, "--help").stdout.partition("Options:")[2]
    for names, value in re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?", listed, re.MULTILINE):
        choices = value[1:-1].split("|") if value.startswith("[") else []
        for name in names.split(", "):
            found[name] = {"takes a value": bool(value), **dict.fromkeys(choices, True)}
    return found


def printed(run, command):
    Path("tables.csv").write_bytes(TABLES.encode())
    done = run(*command.split(), "--json")
    answer = json.loads(done.stdout or done.stderr)
    answer = answer[0] if isinstance(answer, list) else answer  # the bench's rows are alike
    return {key: "..." if key in PRINTING[command] else value for key, value in answer.items()}


def seeded_deals():
    """Rows from the start, and from past the first task's share."""
    rows = [0, 1, 2, 139_999]
    return {
        repr(options): [side[rows].tolist() for side in of.deal(140_000, **options)]
        for options in SEEDED
    }


def meaning(value):
    """What a public object holds, as JSON would."""
    if isinstance(value, of.Range):
        hands = of.format_cards(value.hands).tolist()
        weights = dict(zip(hands, value.weights.tolist(), strict=True))
        held = {"size": len(value), "first is in": hands[0] in value, "weights": weights}
        return {"text": value.text, "hole_cards": value.hole_cards, **held}
    if isinstance(value, Exception):
        public = {name: getattr(value, name, None) for name in ("row", "cause", "position", "path")}
        return {"message": str(value), **meaning(public)}
    if dataclasses.is_dataclass(value):
        return {item.name: meaning(getattr(value, item.name)) for item in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: meaning(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return list(map(meaning, value))
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def objects():
    hands, turn = ["As2sKdKh", "Ad2d9c9h"], "3c4h8sKs"
    return {
        "Range": of.Range("AsAhKsQ@25, 2c2d2hA, 7s6s5h4h@0.5"),
        "Range of five": of.Range("AsAhKsKhQ@50", hole_cards=5),
        "Equity": of.equity(hands, turn),
        "Equity in hi-lo": of.equity(hands, turn, hilo=True),
        "HandEquities": of.equity_by_hand(["AsAhKdQ", "9c9hTdJ"], turn + "2d")[0],
        "Showdown": of.showdown(hands, turn, hilo=True),
        "StartingHand": of.starting_hand("AsAhKsKh"),
        "FileSummary": of.evaluate_file("deals.csv", "out.csv"),
        "Category": of.category(1600),
        "CardError": of.CardError("As is there twice", (1, 2)),
        "RangeError": of.RangeError("no such rank", 3),
        "FileError": of.FileError("a.csv: no such file", "a.csv"),
        "TableError": of.TableError("a table is missing"),
    }


def store():
    def run(*words):
        command = [sys.executable, "-m", "omaha_fast", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    def save(name, entries):
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
        (STORED / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    shutil.rmtree(STORED, ignore_errors=True)
    STORED.mkdir()
    save("interface", interface())
    save("flags", {command: flags(run, command) for command in COMMANDS})
    save("printed", {command: printed(run, command) for command in PRINTING})
    save("deals", seeded_deals())
    for name, command in WRITING.items():
        run(*command.split(), "-o", name)
        os.utime(name, ns=(MOMENT, MOMENT))
        shutil.copy(name, STORED)
    run(*PARTS.split())
    shutil.copytree("parts", STORED / "parts")
    made = objects()
    save("objects", {name: meaning(value) for name, value in made.items()})
    pickles = {name: pickle.dumps(value) for name, value in made.items()}
    (STORED / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        store()
