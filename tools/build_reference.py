"""Write docs/api.md from the docstrings, with griffe2md. A test fails while it is stale."""

import re
from pathlib import Path

import griffe
from griffe2md import ConfigDict, render_object_docs

import omaha_fast as of

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "api.md"
OPENING = """\
# Reference

Every public name, as `help()` shows it. The examples assume `import omaha_fast as of` and
`import numpy as np`, in a clone. `make reference` writes this page from the docstrings.
"""
# A public name is listed under the folder or module that defines it.
SUBJECTS = {
    "Cards and scores": ["_cards", "_inputs", "_lookup", "_scoring"],
    "Showdowns and chips": ["_pots"],
    "Reading a board": ["_made_hands"],
    "Ranges and dealing": ["_ranges", "_dealing"],
    "Equity and strength": ["_equity", "_studies", "_strength"],
    "Solvers and bots": ["_solvers", "_indexing", "jit"],
    "Files and hand histories": ["_files", "_histories"],
    "Compiling and errors": ["_compile", "_runtime"],
    "TopCoder": ["topcoder"],
}
STYLE: ConfigDict = {
    "heading_level": 3,
    "line_length": 100,
    "members_order": "source",
    "inherited_members": False,
    "show_if_no_docstring": False,
    "show_bases": False,
    "show_root_full_path": False,
    "show_root_members_full_path": False,
    "show_object_full_path": False,
    "summary": False,
}


def reference() -> str:
    package = griffe.load("omaha_fast", search_paths=[ROOT], docstring_parser="numpy")
    subject_of = {folder: subject for subject, folders in SUBJECTS.items() for folder in folders}
    entries: dict[str, dict[str, str]] = {subject: {} for subject in SUBJECTS}
    for name in sorted(vars(of)["__all__"], key=str.lower):
        member = package[name].final_target if package[name].is_alias else package[name]
        subject = subject_of[member.path.split(".")[1]]
        entries[subject][name] = render_object_docs(member, STYLE, format_md=True)

    contents = ["| Subject | Names |", "| --- | --- |"]
    sections = []
    anchors = _anchors(entries)
    for subject, texts in entries.items():
        links = ", ".join(f"[`{name}`](#{anchors[name]})" for name in texts)
        contents.append(f"| {subject} | {links} |")
        sections += [f"## {subject}\n", *texts.values()]
    page = "\n".join([OPENING, *contents, "", *sections])
    # griffe2md links each type to a heading, which numpy's and Python's types do not have here.
    return re.sub(r"<code>.*?</code>", lambda code: _without_links(code[0]), page)


def _anchors(entries: dict[str, dict[str, str]]) -> dict[str, str]:
    """Where each name's heading is. A heading that repeats, as `equity` does, gets a number."""
    headings: list[str] = []
    anchors = {}
    for texts in entries.values():
        for name, text in texts.items():
            repeats = headings.count(name.lower())
            anchors[name] = f"{name.lower()}-{repeats}" if repeats else name.lower()
            headings += re.findall(r"^#+ `(\w+)`", text.lower(), re.MULTILINE)
    return anchors


def _without_links(text: str) -> str:
    return re.sub(r"\[([^][]*)\]\(#[^)]*\)", r"\1", text)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
