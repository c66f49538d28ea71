from collections import Counter
from pathlib import Path
from typing import assert_type

import omaha_fast as of

summary = of.evaluate_file([Path("a.csv"), "b.csv"], "out/", hole=["p1", "p2"], pot="ante")
assert_type(summary, of.FileSummary)
assert_type(summary.rows, int)
assert_type(summary.categories, Counter[str])
assert_type(summary.notes, list[str])

of.evaluate_file("a.csv", "b.csv", on_error="skip")  # type: ignore[arg-type]
