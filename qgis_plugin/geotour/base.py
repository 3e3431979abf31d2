"""What every algorithm shares: a run has one job of the library, whose errors become Processing's."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessingAlgorithm, QgsProcessingContext, QgsProcessingException, QgsProcessingFeedback
from qgis.PyQt.QtGui import QIcon

from . import binding, installation
from .call import Call


class JobAlgorithm(QgsProcessingAlgorithm):
    """An algorithm that does its work with a job."""

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        """Fill and run a fresh job, and return the outputs."""
        raise NotImplementedError

    def createInstance(self) -> JobAlgorithm:
        return type(self)()

    def icon(self) -> QIcon:
        return installation.icon()

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback | None
    ) -> dict[str, Any]:
        call = Call(self, parameters, context, feedback or QgsProcessingFeedback())
        try:
            with installation.library().job() as job:
                return self.work(call, job)
        except binding.Error as cause:
            raise QgsProcessingException(str(cause)) from None
