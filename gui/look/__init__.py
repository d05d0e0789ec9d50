"""The theme, typesetting and the small controls that every view shares."""
