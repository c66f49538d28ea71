"""Range text and range files, to a tree of what they mean."""
