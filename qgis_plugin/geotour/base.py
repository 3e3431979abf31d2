"""What every algorithm shares: its entry in the toolbox, and one job of the library for each run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from qgis.core import (
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingParameterDefinition,
)
from qgis.PyQt.QtGui import QIcon

from . import binding, installation
from .call import Call
from .outputs import destinations


class JobAlgorithm(QgsProcessingAlgorithm):
    """An algorithm that does its work with a job. Its id and its icon have the name of its class."""

    title: str
    about: str  # HTML
    keywords: str  # between commas
    first_screen: str  # the names of the parameters that are not under Advanced, in the dialog's order

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        """Fill and run a fresh job, and return the outputs."""
        raise NotImplementedError

    def add_inputs(self, parameters: Iterable[QgsProcessingParameterDefinition]) -> None:
        """Declare those of the first screen, and then the others under Advanced."""
        ranks = {name: rank for rank, name in enumerate(self.first_screen.split())}
        for parameter in sorted(parameters, key=lambda parameter: ranks.get(parameter.name(), len(ranks))):
            if parameter.name() not in ranks:
                parameter.setFlags(parameter.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
            self.addParameter(parameter)

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return self.about.replace("\n", " ")

    def tags(self) -> list[str]:
        return self.keywords.split(", ")

    def icon(self) -> QIcon:
        return QIcon(self.svgIconPath())

    def svgIconPath(self) -> str:
        return installation.icon_path(self.name())

    def createInstance(self) -> JobAlgorithm:
        return type(self)()

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback | None
    ) -> dict[str, Any]:
        call = Call(self, parameters, context, feedback or QgsProcessingFeedback())
        try:
            with installation.library().job() as job:
                destinations.check(call)
                outputs = self.work(call, job)
                call.staging.commit()
                return outputs
        except binding.Error as cause:
            raise QgsProcessingException(str(cause)) from None
        finally:
            call.staging.discard()
