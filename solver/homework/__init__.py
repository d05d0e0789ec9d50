"""Sets a class's homework, as sheets with a key or for Moodle, and marks the answers."""
