"""The plot widget: its view, its gestures and the canvas that layers draw on."""
