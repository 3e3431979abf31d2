"""A search as the user sees it: the cost so far, and the plan that a cancel leaves."""

from __future__ import annotations

import math
import time

from qgis.core import QgsMapLayer, QgsProcessingUtils, QgsProject
from qgis.PyQt.QtCore import QCoreApplication, QObject, pyqtSignal, pyqtSlot

from . import styling
from .binding import Error, Job, Status
from .call import Call

_FIRST_PAUSE = 0.5  # seconds between two texts; it grows, as Processing also logs each


def run(call: Call, job: Job, kind: str) -> None:
    """Run the job, and show its progress. A cancel ends the algorithm only if there is no plan yet."""
    began, due = time.monotonic(), 0.0

    def show(fraction: float) -> None:
        nonlocal due
        [cost], spent = job.numbers("progress", "cost"), time.monotonic() - began
        if fraction < 1 and spent >= due and not math.isnan(cost):
            due = max(spent + _FIRST_PAUSE, spent * 1.1)
            call.feedback.setProgressText(f"Best so far on {job.text('progress', 'backend')}: {cost:,.3f}")
        call.show("solving", fraction)

    try:
        job.run(kind, show, call.feedback.isCanceled)
    except Error as cause:
        if cause.status == Status.CANCELLED:
            call.progress("solving", 1)
        raise
    if job.text("summary", "method") == "savings" and not job.integers("summary", "cancelled")[0]:
        call.progress("solving", 1)


def keep_partial(call: Call) -> None:
    """Label the outputs of a cancelled search, and load them: after a cancel, Processing would drop them."""
    call.feedback.pushWarning("Partial result: the outputs hold the best plan found before the cancel.")
    application = QCoreApplication.instance()
    for destination, details in call.context.layersToLoadOnCompletion().items():
        found = QgsProcessingUtils.mapLayerFromString(destination, call.context)
        layer = call.context.takeResultLayer(found.id()) if found is not None and details.project else None
        if layer is not None:
            details.setOutputLayerName(layer)
            layer.setName(f"{layer.name()} (partial)")
            loader = _Loader(layer, details.project, styling.release(details))
            layer.moveToThread(application.thread())
            loader.moveToThread(application.thread())
            loader.ready.emit()


class _Loader(QObject):
    """Adds a layer to its project on the main thread, the only one that may."""

    ready = pyqtSignal()

    def __init__(self, layer: QgsMapLayer, project: QgsProject, style: styling.Style | None) -> None:
        super().__init__()
        self._layer, self._project, self._style = layer, project, style
        self.ready.connect(self._load)
        _waiting.append(self)

    @pyqtSlot()  # type: ignore[untyped-decorator]
    def _load(self) -> None:
        self._project.addMapLayer(self._layer)
        if self._style is not None:
            self._style.apply(self._layer)
        _waiting.remove(self)


_waiting: list[_Loader] = []
