"""Shows Markdown files, with links to headings and with pictures that fit."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QFont,
    QGuiApplication,
    QPixmap,
    QResizeEvent,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser

from .shipped import system_environment

_MARGIN, _CELL_PADDING = 20, 5
_RULE, _SHADE = QColor(128, 128, 128, 90), QColor(128, 128, 128, 32)  # grey suits both themes


def slug(heading: str) -> str:
    """Returns what follows # in a link to the heading, as on GitHub."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Reader(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(_MARGIN)
        self.page = QUrl()
        """The address of the page that is shown. `source()` lags behind `sourceChanged`."""
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._restyle)

    def _follow(self, link: QUrl) -> None:
        url = self.page.resolved(link)
        if url.isLocalFile():
            self.setSource(url)
        else:
            with system_environment():
                QDesktopServices.openUrl(url)

    def _file(self, link: str) -> str:
        return self.page.resolved(QUrl(link)).toLocalFile()

    def _restyle(self, page: QUrl) -> None:
        """Give each heading an anchor, and space the text, neither of which Qt does."""
        self.page, edit = page, self.textCursor()
        edit.beginEditBlock()
        for block in self._blocks():
            _style_block(block)
        for run in self._runs():
            file = (link := run.charFormat().anchorHref()) and self._file(link)
            if file and not (file.endswith(".md") and Path(file).is_file()):
                run.setCharFormat(QTextCharFormat())  # such as source code: not a page to show
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _style_table(table)
        edit.endEditBlock()
        self._fit_pictures()
        self.scrollToAnchor(page.fragment(QUrl.ComponentFormattingOption.FullyDecoded))

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _runs(self) -> list[QTextCursor]:
        """Yields a cursor that selects each stretch of text with one format."""
        return [_span(b, run.start, run.length) for b in self._blocks() for run in b.textFormats()]

    def _fit_pictures(self) -> None:
        """Scale the pictures to fit. The text layout would do it without smoothing."""
        room, ratio = max(self.viewport().width() - 2 * _MARGIN, 100), self.devicePixelRatio()
        for run in self._runs():
            style = run.charFormat().toImageFormat()
            if style.isValid() and not (picture := QPixmap(self._file(style.name()))).isNull():
                table = run.currentTable()
                share = room // table.columns() - 3 * _CELL_PADDING if table else room
                style.setWidth(min(picture.width(), share))
                smooth = Qt.TransformationMode.SmoothTransformation
                fitted = picture.scaledToWidth(round(style.width() * ratio), smooth)
                fitted.setDevicePixelRatio(ratio)
                kind = QTextDocument.ResourceType.ImageResource
                self.document().addResource(kind, self.page.resolved(QUrl(style.name())), fitted)
                run.setCharFormat(style)

    def changeEvent(self, event: QEvent) -> None:
        """A link keeps the colour that it had when its page was read."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            colour = QTextCharFormat()
            colour.setForeground(QGuiApplication.palette().link())
            for run in self._runs():
                if run.charFormat().anchorHref():
                    run.mergeCharFormat(colour)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()


def _span(block: QTextBlock, start: int, length: int) -> QTextCursor:
    cursor = QTextCursor(block)
    cursor.setPosition(block.position() + start)
    cursor.setPosition(block.position() + start + length, QTextCursor.MoveMode.KeepAnchor)
    return cursor


def _style_block(block: QTextBlock) -> None:
    style, cursor = block.blockFormat(), _span(block, 0, block.length() - 1)
    if style.headingLevel():
        style.setTopMargin(20)
        style.setBottomMargin(8)
        anchor = QTextCharFormat()
        anchor.setAnchor(True)
        anchor.setAnchorNames([slug(block.text())])
        cursor.mergeCharFormat(anchor)
    elif style.hasProperty(QTextFormat.Property.BlockCodeLanguage):
        style.setBackground(_SHADE)
        style.setNonBreakableLines(False)
    cursor.setBlockFormat(style)


def _style_table(table: QTextTable) -> None:
    style = table.format()
    style.setCellPadding(_CELL_PADDING)
    style.setBorderCollapse(True)
    style.setBorder(1)
    style.setBorderBrush(_RULE)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setTopMargin(8)
    style.setBottomMargin(8)
    table.setFormat(style)
    corner = table.cellAt(0, 0).firstCursorPosition()
    if corner.atBlockEnd() and corner != table.cellAt(0, 0).lastCursorPosition():
        corner.deleteChar()  # after a code block, Qt starts the table with a plain empty line
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        _span(corner.block(), 0, corner.block().length() - 1).mergeCharFormat(bold)
