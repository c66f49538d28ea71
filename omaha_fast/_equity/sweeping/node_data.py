"""Names in the numba caches that users stored with 0.1.0. Nothing of ours imports this.

numba cannot open a cache whose argument types are gone. These match no `Terminal.data`, so the
user's function is compiled again.
"""


class FourCardNode:
    pass


class FiveCardNode:
    pass


class SixCardNode:
    pass
