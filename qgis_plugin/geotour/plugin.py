"""The plugin, its menu and its Processing provider."""

from __future__ import annotations

from functools import partial
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMessageLog, QgsProcessingProvider
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QDesktopServices, QIcon

from . import installation, sample
from .actions.menu import PlanMenu
from .calibrate import Calibrate
from .check import Check
from .compare import Compare
from .dialogs import manual
from .fleet import Fleet
from .matrix import Matrix
from .templates import FleetTable, ShipmentsTable
from .tour import Tour

_ALGORITHMS = (Tour, Fleet, Check, FleetTable, ShipmentsTable, Matrix, Compare, Calibrate)
_PAGES = {"Tutorial": "docs/tutorial.html", "Help": "docs/qgis.html"}


class Provider(QgsProcessingProvider):
    """geotour's entry in the toolbox."""

    def id(self) -> str:
        return "geotour"

    def name(self) -> str:
        return "geotour"

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return installation.icon_path("tour")

    def warningMessage(self) -> str:
        return installation.trouble()

    def loadAlgorithms(self) -> None:
        for algorithm in _ALGORITHMS:
            self.addAlgorithm(algorithm())


class Plugin:
    """Registers the provider and the menu. Without a window, QGIS calls initProcessing alone."""

    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self._provider: Provider | None = None
        self._menu: Any = None
        self._plan_menu: PlanMenu | None = None
        self._opener: manual.Opener | None = None

    def initProcessing(self) -> None:
        if self._provider is not None:
            return
        self._provider = Provider()
        QgsApplication.processingRegistry().addProvider(self._provider)
        if trouble := installation.trouble():
            QgsMessageLog.logMessage(trouble, "geotour", Qgis.MessageLevel.Critical)

    def initGui(self) -> None:
        self.initProcessing()
        self._menu = self._iface.pluginMenu().addMenu(QIcon(installation.icon_path("tour")), "geotour")
        for algorithm in (made() for made in _ALGORITHMS):
            action = self._menu.addAction(algorithm.icon(), f"{algorithm.title}…")
            action.triggered.connect(partial(_show_dialog, algorithm.name()))
        self._menu.addSeparator()
        self._plan_menu = PlanMenu(self._iface, self._menu)
        self._menu.addSeparator()
        for text, project in sample.PROJECTS.items():
            self._menu.addAction(text).triggered.connect(partial(sample.show, self._iface, project))
        self._opener = manual.Opener(self._iface.mainWindow())
        for text, page in _PAGES.items():
            self._menu.addAction(text).triggered.connect(partial(_show_page, page))
        if trouble := installation.trouble():
            self._iface.messageBar().pushCritical("geotour", trouble)

    def unload(self) -> None:
        if self._plan_menu is not None:
            self._plan_menu.remove()
            self._plan_menu = None
        if self._menu is not None:
            self._iface.pluginMenu().removeAction(self._menu.menuAction())
            self._menu.deleteLater()
            self._menu = None
        if self._opener is not None:
            self._opener.unregister()
            self._opener = None
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("geotour")
            self._provider = None


def _show_dialog(name: str, _checked: bool = False) -> None:
    import processing  # another plugin, which QGIS may load after this one

    processing.execAlgorithmDialog(f"geotour:{name}")


def _show_page(page: str, _checked: bool = False) -> None:
    QDesktopServices.openUrl(QUrl(f"{manual.SCHEME}:{page}"))
