"""How a range hits a board, and how each part of it does against rivals."""
