"""What the algorithms share: stops and options go in, a job runs, and the log sums it up."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputNumber,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterPoint,
)
from qgis.PyQt.QtGui import QIcon

from . import binding, costs, exporting, installation, options, reading
from .call import Call

POINTS = [QgsProcessing.SourceType.TypeVectorPoint]
MEASURES = {"wgs84": "geodesics", "sphere": "great circles", "plane": "straight lines", "table": "your own costs"}


class Algorithm(QgsProcessingAlgorithm):
    """An algorithm that runs one kind of job on a layer of stops."""

    kind: str

    def add_outputs(self) -> None:
        """Declare the outputs, apart from TOTAL and UNSERVED."""
        raise NotImplementedError

    def write(self, call: Call, job: binding.Job, stops: reading.Stops) -> dict[str, Any]:
        """Write those outputs, and sum up the result in the log."""
        raise NotImplementedError

    def createInstance(self) -> Algorithm:
        return type(self)()

    def icon(self) -> QIcon:
        return installation.icon()

    def tags(self) -> list[str]:
        return ["route", "tour", "round trip", "travelling salesman", "tsp", "vrp", "savings", "gpu"]

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        self.addParameter(QgsProcessingParameterFeatureSource("INPUT", "Stops", POINTS))
        for option in options.table(self.kind):
            self.addParameter(options.parameter(option))
            if option["name"] == "depot":
                self.addParameter(QgsProcessingParameterPoint("DEPOT_POINT", "Or a depot on the map", optional=True))
                self.addParameter(
                    QgsProcessingParameterFeatureSource("DEPOT_LAYER", "Or a depot layer", POINTS, optional=True)
                )
        for parameter in costs.parameters():
            self.addParameter(parameter)
        self.add_outputs()
        self.addOutput(QgsProcessingOutputNumber("TOTAL", "Total length"))
        self.addOutput(QgsProcessingOutputNumber("UNSERVED", "Number of unserved stops"))

    def processAlgorithm(
        self, parameters: dict[str, Any], context: QgsProcessingContext, feedback: QgsProcessingFeedback | None
    ) -> dict[str, Any]:
        call = Call(self, parameters, context, feedback or QgsProcessingFeedback())
        try:
            with installation.library().job() as job:
                settings = {option["name"]: options.value(option, call) for option in options.table(self.kind)}
                exporting.check(call, settings["metric"])
                stops = reading.read(call, job, settings)
                costs.read(call, job, settings["unit"])
                job.run(self.kind, progress=lambda fraction: call.progress("solving", fraction))
                for warning in job.texts("warnings", "text"):
                    call.feedback.pushWarning(warning)
                outputs = self.write(call, job, stops)
                call.feedback.setProgress(100)
                return {**outputs, "TOTAL": job.numbers("summary", "cost")[0], "UNSERVED": job.count("unserved")}
        except binding.Error as cause:
            raise QgsProcessingException(str(cause)) from None


def summary(job: binding.Job, prefix: str = "") -> str:
    """Return a line for the log on the tables with that prefix."""
    table = prefix + "summary"
    metric, unit, method, backend = (job.text(table, name) for name in ("metric", "unit", "method", "backend"))
    visits = job.integers(prefix + "routes", "stops")
    return (
        f"{job.numbers(table, 'cost')[0]:,.3f} {unit} along {MEASURES[metric]} ({metric}); "
        f"routes: {len(visits):,}, stops served: {sum(visits):,}, unserved: {job.count(prefix + 'unserved'):,}; "
        f"{method} on {backend} in {duration(job.numbers(table, 'seconds')[0])}"
    )


def duration(seconds: float) -> str:
    """Return a time with a unit that suits it."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.999 else f"{seconds:,.2f} s"
