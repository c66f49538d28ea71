"""Find the columns that hold the cards."""
