"""Reading data files and scenes, and writing tables, points and scripts."""
