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
from qgis.PyQt.QtWidgets import QWidget

from . import binding, installation, wording
from .call import Call
from .dialogs import groups, manual
from .outputs import destinations


class JobAlgorithm(QgsProcessingAlgorithm):
    """An algorithm that does its work with a job. Its id and its icon have the name of its class."""

    title: str
    about: str  # HTML
    keywords: str  # between commas
    first_screen: str  # the names of the parameters that stand in no box, in the dialog's order
    section = ""  # of docs/qgis.md, if that is not named as the title
    plans = False  # whether its INPUT holds stops to visit

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        """Fill and run a fresh job, and return the outputs."""
        raise NotImplementedError

    def add_inputs(self, parameters: Iterable[QgsProcessingParameterDefinition]) -> None:
        """Declare those of the first screen, and then the others by group. Models and batches call those advanced."""
        first = self.first_screen.split()
        order = [*first, *groups.BOXES]

        def rank(parameter: QgsProcessingParameterDefinition) -> int:
            return order.index(parameter.name() if parameter.name() in first else groups.of(parameter))

        for parameter in sorted(groups.all_placed(parameters), key=rank):
            if parameter.name() not in first:
                parameter.setFlags(parameter.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
            self.addParameter(parameter)

    def name(self) -> str:
        return type(self).__name__.lower()

    def displayName(self) -> str:
        return self.title

    def shortHelpString(self) -> str:
        return self.about.replace("\n", " ")

    def helpUrl(self) -> str:
        return f"{manual.SCHEME}:docs/qgis.html#{self.section or manual.anchor(self.title)}"

    def createCustomParametersWidget(self, parent: QWidget | None = None) -> QWidget:
        from .dialogs.dialog import Dialog  # It needs Processing, a plugin that QGIS may load after this one.

        return Dialog(self, parent=parent)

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
            raise QgsProcessingException(wording.with_labels(self, str(cause))) from None
        finally:
            call.staging.discard()
