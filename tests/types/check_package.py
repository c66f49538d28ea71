"""What a user's type checker sees. mypy reads this folder; nothing in it is run."""

from typing import assert_type

import omaha_fast as of

assert_type(of.__version__, str)
assert_type(of.Category.FLUSH.label, str)
of.evalute  # type: ignore[attr-defined]  # noqa: B018
