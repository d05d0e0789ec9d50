"""Shows Markdown files, with links to headings and with pictures that fit."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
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

_MARGIN = 20
_RULE, _SHADE = QColor(128, 128, 128, 90), QColor(128, 128, 128, 32)  # grey suits both themes


def slug(heading: str) -> str:
    """What follows # in a link to the heading, as on GitHub."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class Reader(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(_MARGIN)
        self._page = QUrl()  # `source()` lags behind `sourceChanged`
        self._pictures: list[tuple[int, QUrl, QImage]] = []
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(self._restyle)

    def follow(self, link: QUrl) -> None:
        url = self._page.resolved(link)
        if url.isLocalFile():
            self.setSource(url)
        else:
            with system_environment():
                QDesktopServices.openUrl(url)

    def _restyle(self, page: QUrl) -> None:
        """Qt reads Markdown, but names no heading and sets the text tightly."""
        self._page, self._pictures = page, []
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        for block in self._blocks():
            self._style_block(block)
            for run in block.textFormats():
                self._style_run(self._span(block.position() + run.start, run.length), run.format)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _style_table(table)
        edit.endEditBlock()
        self._fit_pictures()
        if heading := self._page.fragment(QUrl.ComponentFormattingOption.FullyDecoded):
            self.scrollToAnchor(heading)

    def _blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def _span(self, start: int, length: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(start + length, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _style_block(self, block: QTextBlock) -> None:
        style, cursor = block.blockFormat(), self._span(block.position(), block.length() - 1)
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

    def _style_run(self, cursor: QTextCursor, style: QTextCharFormat) -> None:
        if style.isImageFormat():
            name = QUrl(style.toImageFormat().name())
            picture = QImage(self._page.resolved(name).toLocalFile())
            if not picture.isNull():
                self._pictures.append((cursor.selectionStart(), name, picture))
        elif link := style.anchorHref():
            file = self._page.resolved(QUrl(link)).toLocalFile()
            if file and not (file.endswith(".md") and Path(file).is_file()):
                cursor.setCharFormat(QTextCharFormat())  # such as source code: not a page to show

    def _fit_pictures(self) -> None:
        """Scaled here, because the text layout would do it without smoothing."""
        document, ratio = self.document(), self.devicePixelRatio()
        for position, name, picture in self._pictures:
            width = min(picture.width(), max(self.viewport().width() - 2 * _MARGIN, 100))
            smooth = Qt.TransformationMode.SmoothTransformation
            fitted = picture.scaledToWidth(round(width * ratio), smooth)
            fitted.setDevicePixelRatio(ratio)
            document.addResource(QTextDocument.ResourceType.ImageResource, name, fitted)
            cursor = self._span(position, 1)
            style = cursor.charFormat().toImageFormat()
            style.setWidth(width)
            cursor.setCharFormat(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()


def _style_table(table: QTextTable) -> None:
    style = table.format()
    style.setCellPadding(5)
    style.setBorderCollapse(True)
    style.setBorder(1)
    style.setBorderBrush(_RULE)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setTopMargin(8)
    style.setBottomMargin(8)
    table.setFormat(style)
    corner = table.cellAt(0, 0).firstCursorPosition()
    if corner.atBlockEnd() and corner != table.cellAt(0, 0).lastCursorPosition():
        corner.deleteChar()  # after a code block, Qt starts the table with an empty line
        corner.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        corner.setCharFormat(table.cellAt(0, table.columns() - 1).lastCursorPosition().charFormat())
