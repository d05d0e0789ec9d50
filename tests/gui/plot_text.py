"""Reads a plot as a figure shows it: every piece of text, from a real SVG of the real layers."""

from itertools import groupby
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from gui.layers.stack import paint_plot
from gui.plot.canvas import Canvas


def drawing(user):
    plot, buffer, svg = user.plot, QBuffer(), QSvgGenerator()
    svg.setOutputDevice(buffer)
    with QPainter(svg) as painter:
        canvas = Canvas(painter, plot.mapping(), user.document.appearance.theme, on_screen=False)
        paint_plot(canvas, QRectF(plot.rect()), user.document.frame(), plot.layers)
    return bytes(buffer.data())


def texts(user):
    return texts_of(drawing(user))


def texts_of(svg):
    root = ElementTree.fromstring(svg)
    # Qt starts a new element wherever Greek meets Latin.
    lines = groupby(root.findall(".//{*}text"), key=lambda node: node.get("y"))
    return "\n".join("".join(node.text or "" for node in line) for _, line in lines)
