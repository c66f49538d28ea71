"""A reader or writer for each format."""
