"""Judges a student's own answer, just as it was typed, and names the mistake in it."""
