"""Finds the files that come with the program."""

from pathlib import Path


def shipped(name: str) -> Path:
    """Such as "resources/lessons". A checkout, a wheel and the bundle all keep them beside gui/."""
    return Path(__file__).resolve().parents[2] / name
