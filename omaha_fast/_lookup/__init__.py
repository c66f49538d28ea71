"""The tables, and one deal's lookup in them."""
