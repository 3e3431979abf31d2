"""What the algorithms share: stops and options go in, a job runs, and the log sums it up."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputNumber,
    QgsProcessingParameterFeatureSource,
)

from . import binding, costs, ends, exporting, initial, options, reading, searching, travel
from .base import JobAlgorithm
from .call import Call

MEASURES = {"wgs84": "geodesics", "sphere": "great circles", "plane": "straight lines", "table": "your own costs"}


class Algorithm(JobAlgorithm):
    """An algorithm that runs one kind of job on a layer of stops."""

    kind: str
    topics: ClassVar[tuple[str, ...]] = ("ends",)  # of the options that it takes beside those of its kind
    total_label = "Total length, or on the fastest roads the minutes"

    def option_table(self) -> list[options.Option]:
        """Return the library's options that this algorithm takes."""
        return options.table(self.kind, *self.topics)

    def add_options(self) -> None:
        """Declare the parameters for those options."""
        for option in self.option_table():
            self.add_option(option, common="ends" in option["jobs"])

    def add_option(self, option: options.Option, common: bool) -> None:
        """Declare an option's parameter, and those that may take its place."""
        made = options.parameter(option, common)
        flags = made.flags()
        self.addParameter(made)
        for other in ends.parameters(option["name"]):
            other.setFlags(flags)
            self.addParameter(other)

    def read(self, call: Call, job: binding.Job, stops: reading.Stops) -> None:
        """Give the job the layers that go with the stops."""
        ends.read_one_depot(call, job, stops.frame)

    def add_outputs(self) -> None:
        """Declare the outputs, apart from those that all have."""
        raise NotImplementedError

    def write(self, call: Call, job: binding.Job, stops: reading.Stops) -> dict[str, Any]:
        """Write those outputs, and sum up the result in the log."""
        raise NotImplementedError

    def tags(self) -> list[str]:
        return ["route", "tour", "round trip", "travelling salesman", "tsp", "vrp", "savings", "gpu"]

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        self.addParameter(QgsProcessingParameterFeatureSource("INPUT", "Stops", reading.POINTS))
        self.add_options()
        for parameter in (*travel.parameters(), *costs.parameters(), *initial.parameters()):
            self.addParameter(parameter)
        self.add_outputs()
        self.addOutput(QgsProcessingOutputNumber("TOTAL", self.total_label))
        self.addOutput(QgsProcessingOutputNumber("UNSERVED", "Number of unserved stops"))
        self.addOutput(QgsProcessingOutputBoolean("PARTIAL", "The search was cancelled"))
        self.addOutput(QgsProcessingOutputNumber("LOWER_BOUND", "Lower bound on any tour"))
        self.addOutput(QgsProcessingOutputNumber("GAP_PERCENT", "Most percent above the optimum"))
        self.addOutput(QgsProcessingOutputBoolean("OPTIMAL", "The tour is proven optimal"))

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        settings = {option["name"]: options.value(option, call) for option in self.option_table()}
        exporting.check(call, settings["metric"])
        stops = reading.read(call, job, settings)
        ends.read_points(call, job, stops.frame)
        self.read(call, job, stops)
        travel.read(call, job, stops.frame)
        costs.read(call, job, settings["unit"])
        initial.read(call, job, stops)
        searching.run(call, job, self.kind)
        call = replace(call, keeps_result=call.feedback.isCanceled())
        for warning in job.texts("warnings", "text"):
            call.feedback.pushWarning(warning)
        travel.log_snaps(call, job, job.text("summary", "unit"))
        outputs = self.write(call, job, stops)
        if call.keeps_result:
            searching.keep_partial(call)
        call.feedback.setProgress(100)
        total, unserved = job.numbers("summary", "cost")[0], job.count("unserved")
        outputs.update(_certificate(job))
        return {**outputs, "TOTAL": total, "UNSERVED": unserved, "PARTIAL": call.keeps_result}


def _certificate(job: binding.Job) -> dict[str, Any]:
    bound, gap = (job.numbers("summary", name)[0] for name in ("lower_bound", "gap"))
    return {
        "LOWER_BOUND": None if math.isnan(bound) else bound,
        "GAP_PERCENT": None if math.isnan(gap) else gap,
        "OPTIMAL": bool(job.integers("summary", "optimal")[0]),
    }


def summary(job: binding.Job, prefix: str = "") -> str:
    """Return a line for the log on the tables with that prefix."""
    table = prefix + "summary"
    metric, unit, method, backend = (job.text(table, name) for name in ("metric", "unit", "method", "backend"))
    visits = job.integers(prefix + "routes", "stops")
    seed, iterations, batch = (job.integers(table, name)[0] for name in ("seed", "iterations", "batch"))
    work = {
        "search": f"; seed {seed}, iterations {iterations}, batch {batch}",
        "genetic": f"; seed {seed}, generations {iterations}",
        "exact": f"; seed {seed}, iterations {iterations}, subsets {job.integers(table, 'subsets')[0]}",
    }.get(method, "")
    if guarantee := job.text(table, "guarantee"):
        work += f"; {guarantee}"
    cost = f", cost {job.numbers(table, 'cost')[0]:,.2f}" if job.integers(table, "priced")[0] else ""
    if travel.uses(job, "roads", prefix):
        cost = f" in {job.numbers(table, 'travel_time')[0]:,.1f} min{cost}"
    return (
        f"{job.numbers(table, 'length')[0]:,.3f} {unit} along {MEASURES[metric]} ({metric})"
        f"{travel.in_words(job, prefix)}{cost}; "
        f"routes: {len(visits):,}, stops served: {sum(visits):,}, unserved: {job.count(prefix + 'unserved'):,}; "
        f"{method} on {backend} in {duration(job.numbers(table, 'seconds')[0])}{work}"
    )


def duration(seconds: float) -> str:
    """Return a time with a unit that suits it."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.999 else f"{seconds:,.2f} s"
