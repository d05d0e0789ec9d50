"""The version number of MarginLab."""

VERSION = "2.0.0"
