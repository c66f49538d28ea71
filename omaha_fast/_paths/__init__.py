"""Files by their names: finding inputs, naming outputs, and writing a file whole."""
