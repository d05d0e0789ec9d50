"""Opening, saving, recovering, importing and exporting from the window."""
