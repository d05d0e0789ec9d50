"""The window. Views read a scene and its solution; the mathematics is in `solver`."""
