"""Turn whatever users give as cards into arrays of ids, and explain what is wrong with them."""
