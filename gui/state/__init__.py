"""What a window is working on: the document, its history and its solutions."""
