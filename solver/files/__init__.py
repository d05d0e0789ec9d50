"""Reading and writing scenes, data sets and handouts."""
