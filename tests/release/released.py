"""What test_release.py asks of the package. Run as a script, it stores the answers in stored/.

A release's answers are made by that release, and never again by a later one:

    git worktree add ../released 4920775 && python ../released/build_tables.py
    PYTHONPATH=../released python tests/release/released.py 4920775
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
from questions import RELEASES

import omaha_fast as of

STORED = Path(__file__).resolve().with_name("stored")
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


def write_inputs(questions):
    for name, text in questions.inputs.items():
        Path(name).write_bytes(text.encode())


def printed(run, questions, command):
    write_inputs(questions)
    done = run(*command.split(), "--json")
    answer = json.loads(done.stdout or done.stderr)
    answer = answer[0] if isinstance(answer, list) else answer  # the bench's rows are alike
    return {
        key: "..." if key in questions.printing[command] else value for key, value in answer.items()
    }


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


def meaning(value):
    """What a public object holds, as JSON would."""
    if isinstance(value, of.Range):
        hands = of.format_cards(value.hands).tolist()
        weights = dict(zip(hands, value.weights.tolist(), strict=True))
        held = {"size": len(value), "first is in": hands[0] in value, "weights": weights}
        return {"text": value.text, "hole_cards": value.hole_cards, **held}
    if type(value).__name__ == "Terminal":
        reach = 1.0 + np.arange(len(value.hands)) % 7
        rows = np.linspace(0, len(reach) - 1, 5).astype(int)
        held = [value.hands, value.fold(reach), value.showdown(reach)]
        return {"size": len(reach), "rows": meaning([side[rows] for side in held])}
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


def store(release):
    questions, folder = RELEASES[release], STORED / release

    def run(*words):
        command = [sys.executable, "-m", "omaha_fast", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    def save(name, entries):
        lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    folder.mkdir()
    save("interface", interface())
    save("flags", {command: flags(run, command) for command in questions.commands})
    save("printed", {command: printed(run, questions, command) for command in questions.printing})
    save("deals", seeded_deals(questions))
    save("hand-indexes", hand_indexes())
    for name, command in questions.writing.items():
        run(*command.split(), "-o", name)
        os.utime(name, ns=(MOMENT, MOMENT))
        shutil.copy(name, folder)
    run(*questions.parts.split())
    shutil.copytree("parts", folder / "parts")
    made = questions.objects()
    save("objects", {name: meaning(value) for name, value in made.items()})
    pickles = {name: pickle.dumps(value) for name, value in made.items()}
    (folder / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        store(sys.argv[1])
