"""The plugin and its Processing provider."""

from __future__ import annotations

from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMessageLog, QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from . import installation
from .calibrate import Calibrate
from .compare import Compare
from .fleet import Fleet
from .matrix import Matrix
from .tour import Tour


class Provider(QgsProcessingProvider):
    """geotour's entry in the toolbox."""

    def id(self) -> str:
        return "geotour"

    def name(self) -> str:
        return "geotour"

    def icon(self) -> QIcon:
        return installation.icon()

    def warningMessage(self) -> str:
        return installation.trouble()

    def loadAlgorithms(self) -> None:
        self.addAlgorithm(Tour())
        self.addAlgorithm(Fleet())
        self.addAlgorithm(Compare())
        self.addAlgorithm(Matrix())
        self.addAlgorithm(Calibrate())


class Plugin:
    """Registers the provider. Without a window, QGIS calls initProcessing alone."""

    def __init__(self, iface: Any) -> None:
        self._iface = iface
        self._provider: Provider | None = None

    def initProcessing(self) -> None:
        if self._provider is not None:
            return
        self._provider = Provider()
        QgsApplication.processingRegistry().addProvider(self._provider)
        if trouble := installation.trouble():
            QgsMessageLog.logMessage(trouble, "geotour", Qgis.MessageLevel.Critical)

    def initGui(self) -> None:
        self.initProcessing()
        if trouble := installation.trouble():
            self._iface.messageBar().pushCritical("geotour", trouble)

    def unload(self) -> None:
        if self._provider is not None:
            QgsApplication.processingRegistry().removeProvider("geotour")
            self._provider = None
