from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import omaha_fast as of

ids = assert_type(of.parse_cards("AsKs"), NDArray[np.uint8])
assert_type(of.parse_cards(["AsKs", "2c2d"]), NDArray[np.uint8])
assert_type(of.format_cards(51), str)
assert_type(of.format_cards([51, 47]), str)
assert_type(of.format_cards([[51, 47], [0, 1]]), NDArray[np.str_])
assert_type(of.format_cards(ids), str | NDArray[np.str_])
assert_type(of.warm_up(progress=False, workers=2), None)
assert_type(of.CardError("As is twice").row, int | tuple[int, ...] | None)
assert_type(of.RangeError("no such rank").position, int | None)
assert_type(of.FileError("it is empty").path, str | None)
