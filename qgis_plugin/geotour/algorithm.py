"""What the algorithms share: stops and options go in, a job runs, and the log sums it up."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputBoolean,
    QgsProcessingOutputNumber,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterPoint,
)
from qgis.PyQt.QtGui import QIcon

from . import binding, costs, exporting, initial, installation, options, reading, searching
from .call import Call

POINTS = [QgsProcessing.SourceType.TypeVectorPoint]
MEASURES = {"wgs84": "geodesics", "sphere": "great circles", "plane": "straight lines", "table": "your own costs"}


class Algorithm(QgsProcessingAlgorithm):
    """An algorithm that runs one kind of job on a layer of stops."""

    kind: str

    def add_outputs(self) -> None:
        """Declare the outputs, apart from TOTAL, UNSERVED and PARTIAL."""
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
        for parameter in (*costs.parameters(), *initial.parameters()):
            self.addParameter(parameter)
        self.add_outputs()
        self.addOutput(QgsProcessingOutputNumber("TOTAL", "Total length"))
        self.addOutput(QgsProcessingOutputNumber("UNSERVED", "Number of unserved stops"))
        self.addOutput(QgsProcessingOutputBoolean("PARTIAL", "The search was cancelled"))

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
                initial.read(call, job, stops)
                searching.run(call, job, self.kind)
                call = replace(call, keeps_result=call.feedback.isCanceled())
                for warning in job.texts("warnings", "text"):
                    call.feedback.pushWarning(warning)
                outputs = self.write(call, job, stops)
                if call.keeps_result:
                    searching.keep_partial(call)
                call.feedback.setProgress(100)
                total, unserved = job.numbers("summary", "cost")[0], job.count("unserved")
                return {**outputs, "TOTAL": total, "UNSERVED": unserved, "PARTIAL": call.keeps_result}
        except binding.Error as cause:
            raise QgsProcessingException(str(cause)) from None


def summary(job: binding.Job, prefix: str = "") -> str:
    """Return a line for the log on the tables with that prefix."""
    table = prefix + "summary"
    metric, unit, method, backend = (job.text(table, name) for name in ("metric", "unit", "method", "backend"))
    visits = job.integers(prefix + "routes", "stops")
    seed, iterations, batch = (job.integers(table, name)[0] for name in ("seed", "iterations", "batch"))
    work = {
        "search": f"; seed {seed}, iterations {iterations}, batch {batch}",
        "genetic": f"; seed {seed}, generations {iterations}",
    }.get(method, "")
    return (
        f"{job.numbers(table, 'cost')[0]:,.3f} {unit} along {MEASURES[metric]} ({metric}); "
        f"routes: {len(visits):,}, stops served: {sum(visits):,}, unserved: {job.count(prefix + 'unserved'):,}; "
        f"{method} on {backend} in {duration(job.numbers(table, 'seconds')[0])}{work}"
    )


def duration(seconds: float) -> str:
    """Return a time with a unit that suits it."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.999 else f"{seconds:,.2f} s"
