"""A loaded plan through an algorithm again, in the background, with the parameters that it was made with."""

from __future__ import annotations

import html
from functools import partial
from typing import Any

from qgis.core import (
    Qgis,
    QgsApplication,
    QgsMessageLog,
    QgsProcessing,
    QgsProcessingAlgRunnerTask,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
)
from qgis.gui import QgsMessageViewer
from qgis.PyQt.QtCore import QTimer, QUrl
from qgis.PyQt.QtWidgets import QWidget

from ..outputs.loading import PARAMETERS
from . import bar, plans

_NOT_AGAIN = ("INITIAL", "INITIAL_FILE", "KEEP", "PLAN", "METHOD")  # parameters
_running: list[_Run] = []  # QGIS does not keep the Python halves.


def start(iface: Any, stops: QgsVectorLayer, algorithm: str, parameter: str, **more: Any) -> None:
    """Run an algorithm with the stops as that parameter. For a plan from a file, whose rules are unknown, ask."""
    import processing  # another plugin, which QGIS may load after this one

    made_with = plans.group_of(stops).customProperty(PARAMETERS)
    given = {parameter: stops.id(), **more}
    if not made_with:
        processing.execAlgorithmDialog(algorithm, given)
    elif all(run.stops_id != stops.id() for run in _running):
        kept = {name: value for name, value in made_with.items() if name not in _NOT_AGAIN}
        _running.append(_Run(iface, stops, algorithm, {**kept, **given}))


class _Log(QgsProcessingFeedback):
    """Keeps the errors apart, too."""

    def __init__(self) -> None:
        super().__init__(False)
        self.errors: list[str] = []

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.errors.append(error)
        super().reportError(error, fatalError)


class _Run:
    """Loads its plan above the earlier one, which it hides."""

    def __init__(self, iface: Any, stops: QgsVectorLayer, algorithm: str, parameters: dict[str, Any]) -> None:
        from processing.tools.dataobjects import createContext

        self._iface, self._project, self.stops_id = iface, stops.project(), stops.id()
        self._algorithm = QgsApplication.processingRegistry().algorithmById(algorithm)
        self._log = _Log()
        self._context = createContext(self._log)
        for name in ("OUTPUT", "OUTPUT_STOPS", "OUTPUT_LEGS"):
            parameters[name] = QgsProcessingOutputLayerDefinition(QgsProcessing.TEMPORARY_OUTPUT, self._project)
        parameters["OUTPUT_HTML"] = QgsProcessing.TEMPORARY_OUTPUT
        self._task = QgsProcessingAlgRunnerTask(self._algorithm, parameters, self._context, self._log)
        self._task.executed.connect(self._finish)
        QgsApplication.taskManager().addTask(self._task)

    def _finish(self, is_done: bool, results: dict[str, Any]) -> None:
        from processing.gui.Postprocessing import handleAlgorithmResults

        QTimer.singleShot(0, partial(_running.remove, self))  # The task that calls this still has the context.
        QgsMessageLog.logMessage(html.escape(self._log.textLog(), False), "geotour", Qgis.MessageLevel.Info, False)
        if not is_done:
            self._tell(html.escape(" ".join(self._log.errors)) or "The run was cancelled.", Qgis.MessageLevel.Critical)
            return
        handleAlgorithmResults(self._algorithm, self._context, self._log)
        stops, earlier = (self._project.mapLayer(key) for key in (results["OUTPUT_STOPS"], self.stops_id))
        text = plans.group_of(stops).name().removeprefix("geotour: ")
        if earlier is not None:
            group = plans.group_of(earlier)
            group.setItemVisibilityChecked(False)
            group.setExpanded(False)
            text += f"; it was {group.name().removeprefix('geotour: ')}"
        self._iface.setActiveLayer(stops)
        page = bytes(QUrl.fromLocalFile(results["OUTPUT_HTML"]).toEncoded()).decode()
        level = Qgis.MessageLevel.Success if results.get("VALID", True) else Qgis.MessageLevel.Warning
        self._tell(f'{html.escape(text)}. <a href="{html.escape(page)}">Itinerary</a>', level)

    def _tell(self, text: str, level: Any) -> None:
        bar.tell(self._iface, text, level, {"Log": partial(_show_log, self._log.textLog(), self._iface.mainWindow())})


def _show_log(text: str, window: QWidget) -> None:
    viewer = QgsMessageViewer(window)
    viewer.setTitle("geotour")
    viewer.setMessageAsPlainText(text)
    viewer.show()
