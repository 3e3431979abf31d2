"""A loaded plan through an algorithm again, in the background, with the parameters that it was made with."""

from __future__ import annotations

import html
import time
from functools import partial
from textwrap import shorten
from typing import Any

from qgis.core import (
    Qgis,
    QgsApplication,
    QgsMessageLog,
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsVectorLayer,
)
from qgis.gui import QgsMessageViewer
from qgis.PyQt.QtCore import QTimer, QUrl
from qgis.PyQt.QtWidgets import QWidget

from .. import wording
from ..dialogs import groups
from . import bar, plans

_WARNING_LETTERS = 140  # in the message bar
_running: list[_Run] = []  # QGIS does not keep the Python halves.


def start(iface: Any, stops: QgsVectorLayer, algorithm_id: str, parameter: str, **more: Any) -> None:
    """Run an algorithm with the stops as that parameter. Ask if the plan's rules are unknown, or a layer is gone."""
    import processing  # another plugin, which QGIS may load after this one

    algorithm = QgsApplication.processingRegistry().algorithmById(algorithm_id)
    made_with, gone = plans.made_with(stops, algorithm)
    parameters = {**_for_a_search(algorithm, made_with), parameter: stops.id(), **more}
    if gone:
        labels = ", ".join(wording.label(algorithm, name) for name in gone)
        text = f"The plan was made with a layer that is gone: {labels}."
        bar.tell(iface, html.escape(text), Qgis.MessageLevel.Warning)
    if gone or not made_with:
        processing.execAlgorithmDialog(algorithm_id, parameters)
    elif all(run.stops_id != stops.id() for run in _running):
        _running.append(_Run(iface, stops, algorithm, parameters))


def _for_a_search(algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any]) -> dict[str, Any]:
    """Leave out the method, what only other methods heed, and a bound, which no plan with locks can have."""
    method = algorithm.parameterAsEnum(parameters, "METHOD", QgsProcessingContext())
    counts_generations = algorithm.parameterDefinition("METHOD").options()[method].startswith("genetic")
    unwanted = ("METHOD", "BOUND", "ITERATIONS") if counts_generations else ("METHOD", "BOUND")
    return {
        name: value
        for name, value in parameters.items()
        if name not in unwanted and groups.of(algorithm.parameterDefinition(name)) not in ("genetic", "exact")
    }


class _Log(QgsProcessingFeedback):
    """Keeps the errors and the warnings apart, too."""

    def __init__(self) -> None:
        super().__init__(False)
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def reportError(self, error: str, fatalError: bool = False) -> None:
        self.errors.append(error)
        super().reportError(error, fatalError)

    def pushWarning(self, warning: str) -> None:
        self.warnings.append(warning)
        super().pushWarning(warning)


class _Run:
    """Loads its plan above the earlier one, which it hides."""

    def __init__(
        self, iface: Any, stops: QgsVectorLayer, algorithm: QgsProcessingAlgorithm, parameters: dict[str, Any]
    ) -> None:
        from processing.tools.dataobjects import createContext

        self._iface, self._project, self.stops_id = iface, stops.project(), stops.id()
        self._algorithm = algorithm.create()  # The registry's own is deleted whenever the toolbox is refreshed.
        self._log = _Log()
        self._context = createContext(self._log)
        for name in ("OUTPUT", "OUTPUT_STOPS", "OUTPUT_LEGS"):
            parameters[name] = QgsProcessingOutputLayerDefinition(QgsProcessing.TEMPORARY_OUTPUT, self._project)
        parameters["OUTPUT_HTML"] = QgsProcessing.TEMPORARY_OUTPUT
        self._task = QgsProcessingAlgRunnerTask(self._algorithm, parameters, self._context, self._log)
        self._task.executed.connect(self._finish)
        self._task.destroyed.connect(self._release)  # Until then, the task points to the context and the log.
        QgsApplication.taskManager().addTask(self._task)

    def _release(self) -> None:
        QTimer.singleShot(0, partial(_running.remove, self))

    def _finish(self, is_done: bool, results: dict[str, Any]) -> None:
        from processing.gui.Postprocessing import handleAlgorithmResults

        earlier, self.stops_id = self._project.mapLayer(self.stops_id), ""  # which may now be run again
        QgsMessageLog.logMessage(html.escape(self._log.textLog(), False), "geotour", Qgis.MessageLevel.Info, False)
        if not is_done:
            self._tell(html.escape(" ".join(self._log.errors)) or "The run was cancelled.", Qgis.MessageLevel.Critical)
            return
        handleAlgorithmResults(self._algorithm, self._context, self._log)
        stops = self._project.mapLayer(results["OUTPUT_STOPS"])
        text = plans.group_of(stops).name().removeprefix("geotour: ")
        self._list_itinerary(text, results["OUTPUT_HTML"])
        if earlier is not None:
            group = plans.group_of(earlier)
            group.setItemVisibilityChecked(False)
            group.setExpanded(False)
            text += f"; it was {group.name().removeprefix('geotour: ')}"
        self._iface.setActiveLayer(stops)
        page = bytes(QUrl.fromLocalFile(results["OUTPUT_HTML"]).toEncoded()).decode()
        text, level = f'{html.escape(text)}. <a href="{html.escape(page)}">Itinerary</a>', Qgis.MessageLevel.Success
        if self._log.warnings:
            first = shorten(self._log.warnings[0], _WARNING_LETTERS, placeholder=" …")
            text, level = f"{text}. {html.escape(first[:1].upper() + first[1:])}", Qgis.MessageLevel.Warning
        self._tell(text, level)

    def _list_itinerary(self, plan: str, path: str) -> None:
        """Add a page to the Results Viewer, where the earlier plan's would otherwise be the latest."""
        from processing.core.ProcessingResults import resultsList

        resultsList.addResult(self._algorithm.icon(), f"Itinerary: {plan}", time.localtime(), path)

    def _tell(self, text: str, level: Any) -> None:
        bar.tell(self._iface, text, level, {"Log": partial(_show_log, self._log.textLog(), self._iface.mainWindow())})


def _show_log(text: str, window: QWidget) -> None:
    viewer = QgsMessageViewer(window)
    viewer.setTitle("geotour")
    viewer.setMessageAsPlainText(text)
    viewer.show()
