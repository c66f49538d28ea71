"""The examples in the manual and in docstrings, and the shape of the package."""

import ast
import doctest
import importlib
import re
import shlex
import shutil
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import omaha_fast as of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in sorted((ROOT / "omaha_fast").rglob("*.py"))
}
EXAMPLES = re.compile(r"^```(pycon|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)


class Checker(doctest.OutputChecker):
    """The manual names an error as Jupyter does, without its module."""

    def check_output(self, want, got, flags):
        return super().check_output(want, re.sub(r"^omaha_fast\.[\w.]+\.", "", got), flags)


def run_examples(text, names, where):
    examples = doctest.DocTestParser().get_doctest(text, names, where, where, 0)
    results = doctest.DocTestRunner(Checker()).run(examples, clear_globs=False)
    assert results.attempted and not results.failed
    names.update(examples.globs)


@cache
def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page, cli):
    shutil.copytree(ROOT / "examples", "examples")  # as in a clone
    text, names = page.read_text(encoding="utf-8"), {}
    examples = [] if page.name == "api.md" else EXAMPLES.findall(text)  # those run as docstrings
    for language, example in examples:
        if language == "pycon":
            run_examples(example, names, page.name)
        else:
            for line in example.splitlines():
                cli(*shlex.split(line.removeprefix("omaha-fast ")))
    for link, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / link if link else page
        assert target.exists(), link
        assert not anchor or re.sub(r"-\d$", "", anchor) in anchors_of(target), (link, anchor)


@pytest.mark.parametrize(
    "name",
    [
        # Each example of `jit` compiles a function of its own.
        pytest.param(name, marks=[pytest.mark.slow] if name == "omaha_fast.jit" else [])
        for name, path in SOURCES.items()
        if b">>> " in path.read_bytes()
    ],
)
def test_docstring_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    module = importlib.import_module(name.removesuffix(".__init__"))
    for node in ast.walk(ast.parse(SOURCES[name].read_bytes())):
        if isinstance(node, ast.Constant) and ">>> " in str(node.value):
            run_examples(node.value, {"of": of, "np": np, **vars(module)}, name)


def test_every_export_exists_and_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "api.md")
    for name in of.__all__:
        assert getattr(of, name) is not None and re.search(rf"\b{name}\b", manual)
    assert {name for name in vars(of) if not name.startswith("_")} <= set(of.__all__)


def test_the_map_of_the_code_names_every_module_in_the_order_of_the_layers():
    page, package = (ROOT / "docs" / "code.md").read_text(encoding="utf-8"), ROOT / "omaha_fast"
    table = page.partition("## Layers")[2].partition("\n## ")[0]
    rows = re.findall(r"^\| `(.+?)` \|.*\|(.*)\|$", table, re.MULTILINE)
    listed = [place for place, _ in rows if place.endswith(".py")]
    listed += [f"{place}/{name}.py" for place, names in rows for name in re.findall(r"\w+", names)]
    modules = [path.relative_to(package) for path in SOURCES.values() if path.stem != "__init__"]
    assert sorted(listed) == sorted(path.as_posix() for path in modules)
    assert set(re.findall(r"`(_\w+/[\w/]+\.py)`", page)) <= set(listed)

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    depth_of = {name: depth for depth, layer in enumerate(layers) for name in layer.split(" | ")}
    depths = [depth_of[re.match(r"\w+", place)[0]] for place, _ in rows]
    assert depths == sorted(depths)


def test_no_place_for_figures_is_empty():
    for page in PAGES:
        assert not re.search(r"<!-- \w+ -->\s*<!-- end -->", page.read_text(encoding="utf-8")), page
