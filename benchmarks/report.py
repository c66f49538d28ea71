"""Write pytest-benchmark's results into docs/benchmarks.md, the README and its chart.

Usage: python benchmarks/report.py RESULTS.json [--print]. Tables that the results lack stay as they
are. With --print the tables go to the terminal, and no page changes.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Figure = dict[str, Any]
RACE_HEADINGS = ["Ours", "Against", "Ratio"]
HEADLINES = (
    "`evaluate`, four hole cards",
    "`evaluate`",  # against the baseline's best case
    "`batch_equity`, heads-up preflop",
    "`Terminal.showdown`, all hands on a river",
    "exact, `AA` against `15%` on Qs7d2h",
)


def rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 99.95 else f"{value:.3g}"


def duration(seconds: float) -> str:
    unit, size = next(
        (unit, size)
        for unit, size in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 0)]
        if seconds >= size
    )
    return f"{rounded(seconds / (size or 1e-9))} {unit}"


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


def race_row(figure: Figure) -> list[str]:
    ours, rival = (figure[side] / (figure["deals"] or 1) for side in ("ours", "rival"))
    each = " a deal" if figure["deals"] else ""
    if ours <= rival:
        ratio = f"{rounded(rival / ours)}x the speed"
    else:
        ratio = f"{rounded(ours / rival)}x the time"
    against = f"{figure['against']}: {duration(rival)}"
    return [figure["name"], duration(ours) + each, against, ratio]


def limit_row(figure: Figure) -> list[str]:
    if "seconds" in figure:
        return [figure["name"], duration(figure["seconds"])]
    return [figure["name"], f"{figure['megabytes']:,.0f} MB"]


def peer_row(name: str, row: Figure) -> list[str]:
    if "start" not in row:
        return [name, duration(row["nanoseconds"] / 1e9), "", "", ""]
    times = map(duration, (row["nanoseconds"] / 1e9, row["start"], row["first"]))
    return [name, *times, f"{row['megabytes']:.0f} MB"]


def draw(rows: dict[str, Figure], vectors: str) -> None:
    from matplotlib.figure import Figure as Chart

    chart = Chart(figsize=(7.5, 2.9), dpi=120, layout="constrained")
    axes, speeds = chart.subplots(), [1e9 / row["nanoseconds"] for row in rows.values()]
    bars = axes.barh(
        list(rows),
        speeds,
        color=["#0b62a4" if name == "omaha_fast" else "#9aa5b1" for name in rows],
        log=True,
    )
    axes.bar_label(bars, list(map(rounded, speeds)), padding=4)
    axes.set(
        xlim=(100, 40 * max(speeds)),
        xlabel=f"Omaha hands scored a second, one thread, {vectors} (log scale)",
    )
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    chart.savefig(ROOT / "docs" / "speed.png")


def machine(info: Figure) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in info["versions"].items())
    processor = f"{info['cpu']['brand_raw']} with {vector_width(info)}"
    hardware = f"{processor}, {info['cpu']['count']} cores, {info['system']}"
    return f"{hardware}. Python {info['python_version']}, {versions}."


def vector_width(info: Figure) -> str:
    return f"{info['vector_bits']}-bit vectors"


def tables_of(figures: dict[str, list[Figure]], vectors: str) -> dict[str, str]:
    """Each table as Markdown, by the name of its place in the pages."""
    parts, corner = {}, f"With {vectors}"
    race_headings = [corner, *RACE_HEADINGS]
    for name, group in figures.items():
        if name == "peers":
            headings = [corner, "A hand", "Import and first score", "The first time ever", "Memory"]
            parts[name] = table(headings, [peer_row(*row) for row in peers(figures).items()])
        elif name == "limits":
            parts[name] = table([corner, "Measured"], list(map(limit_row, group)))
        else:
            parts[name] = table(race_headings, list(map(race_row, group)))
    named = {figure.get("name"): figure for group in figures.values() for figure in group}
    if all(name in named for name in HEADLINES):
        parts["headlines"] = table(race_headings, [race_row(named[name]) for name in HEADLINES])
        parts["speed"] = speed_sentence(named[HEADLINES[0]], named[HEADLINES[1]], vectors)
    return parts


def speed_sentence(fresh: Figure, best_case: Figure, vectors: str) -> str:
    millions = fresh["deals"] / fresh["ours"] / 1e6
    ratio, least = (figure["rival"] / figure["ours"] for figure in (fresh, best_case))
    return (
        f"It scores {rounded(millions)} million hands a second on one core with {vectors}, "
        f"{ratio:.0f} times [the fastest other evaluator that we found](#speed) on fresh deals, "
        f"and {least:.1f} times its best case."
    )


def peers(figures: dict[str, list[Figure]]) -> dict[str, Figure]:
    rows = figures["peers"][0]["rows"]
    return dict(sorted(rows.items(), key=lambda row: row[1]["nanoseconds"]))


def publish(parts: dict[str, str]) -> None:
    for page in (ROOT / "docs" / "benchmarks.md", ROOT / "README.md"):
        text = page.read_text(encoding="utf-8")
        for name, part in parts.items():
            text = re.sub(
                f"(<!-- {name} -->\n).*?(<!-- end -->)",
                lambda match, part=part: f"{match[1]}{part}\n{match[2]}",
                text,
                flags=re.DOTALL,
            )
        page.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("results", type=Path)
    parser.add_argument("--print", action="store_true")
    arguments = parser.parse_args()

    results, figures = json.loads(arguments.results.read_text()), defaultdict(list)
    for entry in results["benchmarks"]:
        if figure := entry["extra_info"]:
            figures[figure["table"]].append(figure)
    vectors = vector_width(results["machine_info"])
    parts = tables_of(figures, vectors)
    if arguments.print:
        print(*parts.values(), sep="\n\n")
        return
    if "peers" in figures:
        parts["machine"] = machine(results["machine_info"])
        draw(peers(figures), vectors)
    publish(parts)


if __name__ == "__main__":
    main()
