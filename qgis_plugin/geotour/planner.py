"""What tour, fleet and compare share: stops and options go in, a plan comes out, and the log sums it up."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessingOutputBoolean,
    QgsProcessingOutputNumber,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
)

from . import binding, costs, ends, initial, options, reading, searching, summary, travel, vehicles
from .base import JobAlgorithm
from .call import Call
from .options import explained
from .outputs import columns, exporting, papers
from .outputs.loading import Group

# With these, any field of the stops may hold loads or times.
_WITH_RULES = ("CAPACITY", "DEMAND_FIELD", "ROADS", "ROADS_FILE", "COSTS", "COSTS_FILE", "IGNORE")
_PARTIAL = (
    "Partial result: the outputs hold the best plan found before the cancel. It is whole and keeps all limits, "
    "although Processing reports every cancelled run as failed."
)


class Planner(JobAlgorithm):
    """An algorithm that plans routes through a layer of stops."""

    plans = True
    kind = "solve"  # of its job
    topics: ClassVar[tuple[str, ...]] = ("ends",)  # of the options that it takes beside those of its kind
    total_label = "Total length, or on the fastest roads the minutes"

    def more_inputs(self) -> list[QgsProcessingParameterDefinition]:
        """Return the parameters that not all planners have."""
        return vehicles.parameters() if "fleet" in self.topics else []

    def read(self, call: Call, job: binding.Job, stops: reading.Stops) -> None:
        """Give the job the layers that go with the stops."""
        if "fleet" in self.topics:
            vehicles.read(call, job, stops)
            return
        if any(map(call.has, _WITH_RULES)):
            reading.set_fields(call, job, "stops", stops.fields, stops.features)
        elif any(map(call.has, papers.ITINERARIES)):
            reading.set_names(call, job, stops)
        ends.read_one_depot(call, job, stops)

    def settings(self, call: Call) -> dict[str, str]:
        """Return the options for the job."""
        return {option["name"]: options.value(option, call) for option in self._options()}

    def read_plan(self, call: Call, job: binding.Job, stops: reading.Stops) -> None:
        """Give the job the plan that it begins with, if there is one."""
        initial.read(call, job, stops)

    def add_outputs(self) -> None:
        """Declare the outputs, apart from those that all have."""
        raise NotImplementedError

    def write(self, call: Call, job: binding.Job, stops: reading.Stops, group: Group) -> dict[str, Any]:
        """Write those outputs, and add their layers to the group."""
        raise NotImplementedError

    def group_name(self, job: binding.Job) -> str:
        """Return what the group of a run's layers is called, after "geotour: "."""
        return summary.cost(job) + summary.unserved(job)

    def log(self, call: Call, job: binding.Job) -> None:
        """End the log with a summary."""
        call.feedback.pushInfo(summary.of_plan(job))

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        self.add_inputs(self._inputs())
        self.add_outputs()
        self.addOutput(QgsProcessingOutputNumber("TOTAL", self.total_label))
        self.addOutput(QgsProcessingOutputNumber("UNSERVED", "Number of unserved stops"))
        self.addOutput(QgsProcessingOutputBoolean("PARTIAL", "The search was cancelled"))
        self.addOutput(QgsProcessingOutputNumber("LOWER_BOUND", "Lower bound on any tour"))
        self.addOutput(QgsProcessingOutputNumber("GAP_PERCENT", "Most percent above the optimum"))
        self.addOutput(QgsProcessingOutputBoolean("OPTIMAL", "The tour is proven optimal"))

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        settings = self.settings(call)
        exporting.check(call, settings["metric"])
        papers.check(call)
        stops = reading.read(call, job, settings)
        ends.read_points(call, job, stops.frame)
        self.read(call, job, stops)
        travel.read(call, job, stops.frame)
        costs.read(call, job)
        self.read_plan(call, job, stops)
        searching.run(call, job, self.kind)
        call = replace(call, keeps_result=call.feedback.isCanceled())
        call.log_warnings(job)
        call.log_fields(job)
        for change in job.texts("changes", "text"):
            call.feedback.pushInfo(f"{change[0].upper()}{change[1:]}.")
        travel.log_snaps(call, job, job.text("summary", "unit"))
        if work := summary.of_work(job):
            call.feedback.pushInfo(work)
        [total] = columns.numbers(job, "summary", "cost")
        group = Group(call, f"geotour: {self.group_name(job)}")
        outputs = {**self.write(call, job, stops, group), **_certificate(job)}
        call.staging.commit()
        group.load()
        self.log(call, job)
        if call.keeps_result:
            call.feedback.pushWarning(_PARTIAL)
        call.feedback.setProgress(100)
        return {**outputs, "TOTAL": total, "UNSERVED": job.count("unserved"), "PARTIAL": call.keeps_result}

    def _options(self) -> list[options.Option]:
        return (
            options.for_reading("id-field", "ignore", "encoding")
            + options.table(*self.topics)
            + options.table(self.kind if self.kind == "compare" else "solve")
        )

    def _inputs(self) -> Iterator[QgsProcessingParameterDefinition]:
        stops = QgsProcessingParameterFeatureSource("INPUT", "Stops", reading.POINTS)
        yield explained(stops, "The points to visit, in any CRS. Selection, filter and unsaved edits count.")
        for option in self._options():
            if option["name"] == "metric":  # The options before it state the problem, and those after it tune the work.
                yield from (*self.more_inputs(), *travel.parameters(), *costs.parameters(), *initial.parameters())
            yield from (options.parameter(option), *ends.parameters(option["name"]))


def _certificate(job: binding.Job) -> dict[str, Any]:
    bound, gap = (columns.numbers(job, "summary", name)[0] for name in ("lower_bound", "gap"))
    return {
        "LOWER_BOUND": bound,
        "GAP_PERCENT": gap,
        "OPTIMAL": bool(job.integers("summary", "optimal")[0]),
    }
