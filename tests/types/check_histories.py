from pathlib import Path
from typing import assert_type

import pandas as pd
from matplotlib.axes import Axes

import omaha_fast as of

found = of.read_histories([Path("March"), "April.zip"], workers=2)
assert_type(found, of.Histories)
assert_type(of.Histories.concat([found, found]), of.Histories)
assert_type(found.to_frame(), pd.DataFrame)
assert_type(found.report("Hero").to_frame(), pd.DataFrame)
assert_type(found.report().rows[0].net, float)
assert_type(found.plot(), Axes)
