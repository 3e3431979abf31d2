"""The manual that comes with the plugin, in a window of its own. It needs neither a network nor a browser."""

from __future__ import annotations

import re
from typing import Any

from qgis.PyQt.QtCore import QObject, Qt, QUrl, pyqtSlot
from qgis.PyQt.QtGui import QDesktopServices, QImage, QTextCursor, QTextDocument
from qgis.PyQt.QtWidgets import (
    QApplication,
    QDialog,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from .. import installation

SCHEME = "geotour"  # of links like geotour:docs/qgis.html#cancel
CONTENTS = "README.html"
_SIZE = (900, 700)  # pixels
_PICTURE_WIDTH = 800
_MARGIN = 16


def anchor(heading: str) -> str:
    """Return the name by which a link reaches a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Pages(QTextBrowser):
    """Shows the HTML pages, and follows the links between them."""

    def __init__(self) -> None:
        super().__init__()
        self.setOpenExternalLinks(True)
        self.document().setDocumentMargin(_MARGIN)

    def open(self, link: str) -> None:
        """Show a page, and the heading that follows its name after a #."""
        self.setSource(QUrl.fromLocalFile(f"{installation.FOLDER}/manual/").resolved(QUrl(link)))

    def loadResource(self, kind: int, url: QUrl) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, url)
        picture = QImage(self.source().resolved(url).toLocalFile())
        return picture.scaledToWidth(min(picture.width(), _PICTURE_WIDTH), Qt.TransformationMode.SmoothTransformation)


class Window(QDialog):
    """The pages, with ways to move among them."""

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("geotour manual")
        self.resize(*_SIZE)
        self.pages, self._words, bar = Pages(), QLineEdit(), QHBoxLayout()
        for text, act in (("Back", self.pages.backward), ("Contents", lambda: self.pages.open(CONTENTS))):
            button = QPushButton(text)
            button.setAutoDefault(False)
            button.clicked.connect(act)
            bar.addWidget(button)
        self._words.setPlaceholderText("Find on this page")
        self._words.returnPressed.connect(self._find)
        bar.addWidget(self._words)
        column = QVBoxLayout(self)
        column.addLayout(bar)
        column.addWidget(self.pages)

    def _find(self) -> None:
        if not self.pages.find(self._words.text()):
            self.pages.moveCursor(QTextCursor.MoveOperation.Start)
            self.pages.find(self._words.text())


class Opener(QObject):
    """Opens our links while it is registered. Processing's Help buttons hand theirs to the desktop."""

    def __init__(self, main_window: QWidget | None) -> None:
        super().__init__()
        self._main_window = main_window
        QDesktopServices.setUrlHandler(SCHEME, self.open)

    def unregister(self) -> None:
        """Leave the links to the desktop again."""
        QDesktopServices.unsetUrlHandler(SCHEME)

    @pyqtSlot(QUrl)  # type: ignore[untyped-decorator]
    def open(self, url: QUrl) -> None:
        """Show a page in a new window."""
        window = Window(QApplication.activeModalWidget() or self._main_window)
        window.show()
        window.pages.open(url.toString().removeprefix(f"{SCHEME}:"))
