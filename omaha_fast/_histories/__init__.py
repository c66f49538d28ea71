"""Read hand histories: each format gives events, one ledger checks them, and tables result."""
