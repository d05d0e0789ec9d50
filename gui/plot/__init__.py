"""The pyqtgraph plot that hosts the layers, and what the mouse and the keys do on it."""
