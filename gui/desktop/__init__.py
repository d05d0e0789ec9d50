"""Desktop integration: dialogs, help windows, the menu entry and the saved settings."""
