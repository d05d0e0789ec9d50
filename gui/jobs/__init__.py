"""Work that may be slow, and the process that it moves to."""
