"""Reads a plot as a figure shows it: every piece of text, from a real SVG of the real layers."""

from itertools import groupby
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator


def drawing(user, plot=None):
    buffer, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    with QPainter(svg) as painter:
        (plot or user.plot).export(painter)
    return bytes(buffer.data())


def struck_numbers(svg, mapping, X, f):
    """The points whose number a line f = −1, 0 or 1 runs through."""
    written, struck = ElementTree.fromstring(svg).findall(".//{*}text"), []
    for number, point in enumerate(X, 1):
        places = np.array(
            [[float(t.get("x")), float(t.get("y"))] for t in written if t.text == str(number)]
        )
        corner = places[np.hypot(*(places - mapping.to_pixels(point)).T).argmin()]
        values = f(mapping.to_plane(corner + np.array([[0, 0], [7, 0], [0, -9], [7, -9]])))
        struck += [number] * any(values.min() < level < values.max() for level in (-1, 0, 1))
    return struck


def texts(user):
    return texts_of(drawing(user))


def texts_of(svg):
    root = ElementTree.fromstring(svg)
    # Qt starts a new element wherever Greek meets Latin, and for each line of a long key.
    lines = groupby(root.findall(".//{*}text"), key=lambda node: node.get("y"))
    return " ".join("".join(node.text or "" for node in line) for _, line in lines)
