"""Arrow columns in; result columns, and the causes of bad rows, out."""
