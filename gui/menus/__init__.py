"""The commands that act on the whole window, one file for each menu."""
