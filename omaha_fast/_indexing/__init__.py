"""A dense index of deals, up to the names of the suits. docs/bots.md has the method."""
