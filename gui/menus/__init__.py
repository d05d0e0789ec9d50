"""The menus and the tool bar, and their commands, except those for files and lessons."""
