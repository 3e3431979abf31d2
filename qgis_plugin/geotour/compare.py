"""geotour:compare."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputBoolean,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFileDestination,
)

from . import columns, styling, summary, writing
from .binding import Job
from .call import Call
from .loading import Group
from .options import explained
from .planner import Planner
from .reading import Stops


class Compare(Planner):
    """Plans routes on several back ends."""

    title = "Compare cpu, mcpu and gpu"
    keywords = "tour, route, tsp, savings, benchmark, speed, cores"
    first_screen = "INPUT DEPOT DEPOT_EXPRESSION DEPOT_POINT DEPOT_LAYER MAX_STOPS UNIT BACKENDS"
    about = """
<p>Plans the same tour on one core (cpu), on all cores (mcpu) and on an NVIDIA card (gpu), and times each. The back
end changes the time, never the answer. With a time limit, though, the faster back end searches further, and the plans
may differ.</p>
<p><b>Example:</b> choose a layer of some thousand airports, and allow 40 stops on a route.</p>
<p>The layers load as a group, with the time in each name. Their lines coincide, so the style draws them side by
side; the geometry is not moved. Without a usable GPU there are two layers, and the log says why.</p>
<p>The report shows each back end's map, its cost against time, the times of the stages and the speed-ups.</p>
"""
    kind = "compare"

    def add_outputs(self) -> None:
        lines = QgsProcessing.SourceType.TypeVectorLine
        for backend in styling.COLOURS:
            routes = QgsProcessingParameterFeatureSink(_output(backend), f"Routes from {backend}", lines, optional=True)
            self.addParameter(explained(routes, f"A line for each route, if {backend} runs."))
        report = QgsProcessingParameterFileDestination("OUTPUT_HTML", "Report", "HTML files (*.html)", optional=True)
        self.addParameter(explained(report, "A page with maps, times and speed-ups."))
        self.addOutput(QgsProcessingOutputBoolean("EQUAL", "All plans are equal"))

    def write(self, call: Call, job: Job, stops: Stops, group: Group) -> dict[str, Any]:
        outputs, backends = writing.write_report(call, "OUTPUT_HTML", job), job.texts("runs", "backend")
        for backend in backends:
            prefix = f"{backend}/"
            outputs |= writing.write_routes(call, _output(backend), job, stops, columns.of_routes(job, prefix), prefix)
        for rank, (backend, seconds) in enumerate(zip(backends, job.numbers("runs", "seconds"))):
            style = styling.in_lane(styling.COLOURS[backend], rank - (len(backends) - 1) / 2)
            group.add(outputs, f"{backend}: {summary.duration(seconds)}", **{_output(backend): style})
        return {**outputs, "EQUAL": bool(job.integers("comparison", "equal")[0])}

    def log(self, call: Call, job: Job) -> None:
        for backend, reason in zip(job.texts("skipped", "backend"), job.texts("skipped", "reason")):
            call.feedback.pushWarning(f"There is no {backend} layer: {reason}")
        if job.count("pair"):
            [distance], [saving] = job.numbers("pair", "distance"), job.numbers("pair", "saving")
            unit, ends = job.text("summary", "unit"), f"{job.text('pair', 'from')} to {job.text('pair', 'to')}"
            call.feedback.pushInfo(f"{ends}: {distance:,.3f} {unit}, which saves {saving:,.3f} {unit}")
        backends = job.texts("runs", "backend")
        if not job.integers("comparison", "equal_work")[0] and len(backends) > 1:
            call.feedback.pushInfo("The work was not fixed, so the plans may differ.")
        elif not job.integers("comparison", "equal")[0]:
            call.feedback.pushWarning("The plans differ.")
        elif len(backends) > 1:
            call.feedback.pushInfo("The plans are equal.")
        for backend in backends:
            call.feedback.pushInfo(summary.of_plan(job, f"{backend}/"))


def _output(backend: str) -> str:
    return f"OUTPUT_{backend.upper()}"
