"""Who wins a pot, and how it is split."""
