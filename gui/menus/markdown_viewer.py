"""The Markdown viewer of the Help windows. It follows links, and scales pictures to fit."""

from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QGuiApplication,
    QPixmap,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QTextBrowser

from marginlab.solver.basics.installation import system_environment

_MARGIN, _CELL_PADDING = 20, 5
_STYLE = f"""<style>
h1, h2, h3 {{ margin: 20px 0 8px 0 }}
li {{ margin: 4px 0 }}
pre {{ white-space: pre-wrap; background: rgba(128, 128, 128, 0.12) }}
table {{ border-collapse: collapse; margin: 8px 0 }}
th, td {{ border: 1px solid rgba(128, 128, 128, 0.35); padding: {_CELL_PADDING}px }}
th {{ text-align: left }}
</style>"""  # grey suits both themes
_MARKDOWN = MarkdownIt("js-default").use(anchors_plugin, max_level=6)
_RESOURCE = QTextDocument.ResourceType


class MarkdownViewer(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(_MARGIN)
        self.page_url = QUrl()
        """The address of the page that is shown. `source()` lags behind `sourceChanged`."""
        self.anchorClicked.connect(self._follow_link)
        self.sourceChanged.connect(self._prepare_page)

    def doSetSource(self, url: QUrl | str, kind: Any = None) -> None:
        super().doSetSource(url, _RESOURCE.HtmlResource)

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        """Turn Markdown into HTML, because Qt's own Markdown has no anchors and no styles."""
        content = super().loadResource(kind, url)
        if content and kind == _RESOURCE.HtmlResource.value:
            return _STYLE + _MARKDOWN.render(bytes(content.data()).decode()).strip()
        return content

    def _follow_link(self, link: QUrl) -> None:
        url = self.page_url.resolved(link)
        if url.isLocalFile():
            self.setSource(url)
        else:
            with system_environment():
                QDesktopServices.openUrl(url)

    def _local_path(self, link: str) -> str:
        return self.page_url.resolved(QUrl(link)).toLocalFile()

    def _prepare_page(self, page: QUrl) -> None:
        """Unlink the links that lead to no page, fit the pictures, and scroll to the anchor."""
        self.page_url = page
        for run in self._format_runs():
            file = (link := run.charFormat().anchorHref()) and self._local_path(link)
            if file and not (file.endswith(".md") and Path(file).is_file()):
                run.setCharFormat(QTextCharFormat())  # such as source code: not a page to show
        self._fit_pictures()
        self.scrollToAnchor(page.fragment(QUrl.ComponentFormattingOption.FullyDecoded))

    def _format_runs(self) -> list[QTextCursor]:
        """Returns a cursor that selects each stretch of text with one format."""
        cursors, text = [], self.document()
        for block in map(text.findBlockByNumber, range(text.blockCount())):
            for run in block.textFormats():
                cursors.append(cursor := QTextCursor(block))
                cursor.setPosition(start := block.position() + run.start)
                cursor.setPosition(start + run.length, QTextCursor.MoveMode.KeepAnchor)
        return cursors

    def _fit_pictures(self) -> None:
        """Scale the pictures to fit. The text layout would do it without smoothing."""
        room, ratio = max(self.viewport().width() - 2 * _MARGIN, 100), self.devicePixelRatio()
        for run in self._format_runs():
            style = run.charFormat().toImageFormat()
            picture = QPixmap(self._local_path(style.name())) if style.isValid() else QPixmap()
            if not picture.isNull():
                table = run.currentTable()
                share = room // table.columns() - 3 * _CELL_PADDING if table else room
                style.setWidth(min(picture.width(), share))
                smooth = Qt.TransformationMode.SmoothTransformation
                fitted = picture.scaledToWidth(round(style.width() * ratio), smooth)
                fitted.setDevicePixelRatio(ratio)
                address = self.page_url.resolved(QUrl(style.name()))
                self.document().addResource(_RESOURCE.ImageResource, address, fitted)
                run.setCharFormat(style)

    def changeEvent(self, event: QEvent) -> None:
        """Recolour the links for a new theme, as they keep the colour they were loaded with."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            colour = QTextCharFormat()
            colour.setForeground(QGuiApplication.palette().link())
            for run in self._format_runs():
                if run.charFormat().anchorHref():
                    run.mergeCharFormat(colour)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()
