"""Desktop integration: dialogs, the menu entry and the saved settings."""
