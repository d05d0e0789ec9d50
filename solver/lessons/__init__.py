"""Guided lessons: what they hold, their files, and the answers to their questions."""
