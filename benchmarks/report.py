"""Write pytest-benchmark's results into docs/benchmarks.md, the README and its chart.

Usage: python benchmarks/report.py RESULTS.json. Tables that the results lack stay as they are.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
Figure = dict[str, Any]
HEADLINES = (
    "`evaluate`, four hole cards",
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


def verdict(target: str, met: bool) -> str:
    return target if met else f"{target}: **missed**"


def race_row(figure: Figure) -> list[str]:
    ours, rival = (figure[side] / (figure["deals"] or 1) for side in ("ours", "rival"))
    each = " a deal" if figure["deals"] else ""
    ratio, target = f"{rounded(rival / ours)}x the speed", ""
    if limit := figure["slowdown"]:
        ratio, target = (
            f"{rounded(ours / rival)}x the time",
            verdict(f"at most {limit}x", ours / rival <= limit),
        )
    elif least := figure["speedup"]:
        target = verdict(f"{least:,}x", rival / ours >= least)
    return [
        figure["name"],
        duration(ours) + each,
        f"{figure['against']}: {duration(rival)}",
        ratio,
        target,
    ]


def limit_row(figure: Figure) -> list[str]:
    value, show = (
        (figure["seconds"], duration)
        if "seconds" in figure
        else (figure["megabytes"], "{:,.0f} MB".format)
    )
    return [
        figure["name"],
        show(value),
        verdict(f"under {show(figure['limit'])}", value < figure["limit"]),
    ]


def peer_row(name: str, row: Figure) -> list[str]:
    if "start" not in row:
        return [name, duration(row["nanoseconds"] / 1e9), "", "", ""]
    times = map(duration, (row["nanoseconds"] / 1e9, row["start"], row["first"]))
    return [name, *times, f"{row['megabytes']:.0f} MB"]


def draw(rows: dict[str, Figure]) -> None:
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
        xlim=(100, 40 * max(speeds)), xlabel="Omaha hands scored a second, one thread (log scale)"
    )
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    chart.savefig(ROOT / "docs" / "speed.png")


def machine(info: Figure) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in info["versions"].items())
    hardware = f"{info['cpu']['brand_raw']}, {info['cpu']['count']} cores, {info['system']}"
    return f"{hardware}. Python {info['python_version']}, {versions}."


def main(path: str) -> None:
    results, figures = json.loads(Path(path).read_text()), defaultdict(list)
    for entry in results["benchmarks"]:
        if figure := entry["extra_info"]:
            figures[figure["table"]].append(figure)
    parts = {}
    for name, group in figures.items():
        if name == "peers":
            rows = dict(sorted(group[0]["rows"].items(), key=lambda row: row[1]["nanoseconds"]))
            headings = ["", "A hand", "Import and first score", "The first time ever", "Memory"]
            parts[name] = table(headings, [peer_row(*row) for row in rows.items()])
            parts["machine"] = machine(results["machine_info"])
            draw(rows)
        elif name == "limits":
            parts[name] = table(["", "Measured", "Target"], list(map(limit_row, group)))
        else:
            parts[name] = table(
                ["", "Ours", "Against", "Ratio", "Target"], list(map(race_row, group))
            )
    headlines = [
        race_row(figure)[:4]
        for name in ("scoring", "equity", "solvers")
        for figure in figures.get(name, [])
        if figure["name"] in HEADLINES
    ]
    if len(headlines) == len(HEADLINES):
        parts["headlines"] = table(["", "Ours", "Against", "Ratio"], headlines)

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


if __name__ == "__main__":
    main(sys.argv[1])
