"""The cores that Linux's control groups allow a container, which its affinity does not show."""

import math
import sys
from functools import cache
from pathlib import Path


@cache
def cpu_quota(root: str = "/") -> int:
    """The tightest quota on this process's group and those above it, rounded up."""
    quota, groups = sys.maxsize, Path(root, "sys/fs/cgroup")
    for line in _read(Path(root, "proc/self/cgroup")).splitlines():
        _, controllers, name = line.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        own = Path(name.lstrip("/"))
        for group in (own, *own.parents):
            folder = groups / ("cpu" if controllers else "") / group
            files = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            words = " ".join(_read(folder / file) for file in files).split()
            if len(words) == 2 and words[0].isdecimal():  # not "max" or -1, which are no limit
                quota = min(quota, max(1, math.ceil(int(words[0]) / int(words[1]))))
    return quota


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
