"""Processing's dialog with our form in it."""

from __future__ import annotations

import processing
from processing.gui.AlgorithmDialog import AlgorithmDialog
from processing.gui.ParametersPanel import ParametersPanel
from qgis.core import QgsProcessingAlgorithm
from qgis.PyQt.QtCore import QCoreApplication, QEvent, QSize
from qgis.PyQt.QtGui import QShowEvent
from qgis.PyQt.QtWidgets import QScrollArea, QToolButton, QWidget

from . import defaults
from .form import Form

_TEMPLATES = {"FLEET": "geotour:fleettable", "SHIPMENTS": "geotour:shipmentstable"}
_LETTERS = 140  # the dialog's least width
_LAYOUT_DEPTH = 4  # A new size passes up one layout at a time, from a box to the scroll area.
_SCREEN_SHARE = 0.92  # the most that it takes of the screen's width or height


class Panel(ParametersPanel):
    """The parameters of one of our algorithms."""

    def initWidgets(self) -> None:
        super().initWidgets()
        first_screen = [name for name in self.algorithm().first_screen.split() if name in self.wrappers]
        buttons = {name: self._button(name) for name in _TEMPLATES if name in self.wrappers}
        form = Form(list(self.wrappers.values()), first_screen, buttons)
        form.unfolded.connect(self._scroll_to)
        self.addOutputWidget(form)
        self.findChild(QWidget, "grpAdvanced").hide()
        if "INPUT" in self.wrappers:
            defaults.choose_stops(self.wrappers["INPUT"], self.processing_context)
        if "PLAN" in self.wrappers:
            defaults.choose_plan(self.wrappers, self.processing_context)

    def _scroll_to(self, box: QWidget) -> None:
        """Show as much of a box as fits, from its title on."""
        area = self.findChild(QScrollArea)
        for _ in range(_LAYOUT_DEPTH):
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        for corner in (box.rect().bottomLeft(), box.rect().topLeft()):
            area.ensureVisible(0, box.mapTo(area.widget(), corner).y(), 0, 0)

    def _button(self, name: str) -> QToolButton:
        button = QToolButton(text="New", objectName=f"New {name}", toolTip="Create an empty table, and choose it")
        button.clicked.connect(self._create_table)
        return button

    def _create_table(self) -> None:
        name = self.sender().objectName().removeprefix("New ")
        stops = defaults.chosen_layer(self.wrappers["INPUT"], self.processing_context)
        parameters = {"INPUT": stops, "ID_FIELD": self.wrappers["ID_FIELD"].parameterValue(), "OUTPUT": "memory:"}
        table = processing.runAndLoadResults(_TEMPLATES[name], parameters)["OUTPUT"]
        self.wrappers[name].setParameterValue(table, self.processing_context)


class Dialog(AlgorithmDialog):
    """The dialog of one of our algorithms, large enough for its first screen."""

    def getParametersPanel(self, alg: QgsProcessingAlgorithm, parent: QWidget) -> Panel:
        return Panel(parent, alg)

    def blockAdditionalControlsWhileRunning(self) -> None:
        super().blockAdditionalControlsWhileRunning()
        panel = self.mainWidget()
        if "INPUT" in panel.wrappers:
            defaults.remember_stops(panel.wrappers["INPUT"], panel.processing_context)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if event.spontaneous():
            return
        area, screen = self.mainWidget().findChild(QScrollArea), self.screen().availableGeometry()
        lacking = area.widget().sizeHint().height() - area.viewport().height()
        wanted = QSize(self.fontMetrics().averageCharWidth() * _LETTERS, self.height() + lacking)
        if self.size() != (size := wanted.boundedTo(screen.size() * _SCREEN_SHARE).expandedTo(self.size())):
            self.resize(size)
            self.move(screen.center() - self.rect().center())
