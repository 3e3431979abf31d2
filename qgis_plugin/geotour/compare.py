"""geotour:compare."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputBoolean,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFileDestination,
)

from . import columns, writing
from .algorithm import Algorithm, duration, summary
from .binding import Job
from .call import Call
from .reading import Stops
from .styling import COLOURS, Group, RouteStyle

_HELP = """
<p>Plans the same tour on one core (cpu), on all cores (mcpu) and on an NVIDIA card (gpu), and times each. The back
end changes the time, never the answer. With a time limit, though, the faster back end searches further, and the plans
may differ.</p>
<p>The layers load as a group, with the time in each name. Their lines coincide, so the style draws them side by
side; the geometry is not moved. Without a usable GPU there are two layers, and the log says why.</p>
<p>The report shows each back end's map, its cost against time, the times of the stages and the speed-ups.</p>
<p>Example: choose a layer of some thousand airports and, under Advanced, work out the savings of all pairs.</p>
"""


class Compare(Algorithm):
    """Plans routes on several back ends."""

    kind = "compare"

    def name(self) -> str:
        return "compare"

    def displayName(self) -> str:
        return "Compare cpu, mcpu and gpu"

    def shortHelpString(self) -> str:
        return _HELP.replace("\n", " ")

    def add_outputs(self) -> None:
        lines = QgsProcessing.SourceType.TypeVectorLine
        for backend in COLOURS:
            name = f"OUTPUT_{backend.upper()}"
            self.addParameter(QgsProcessingParameterFeatureSink(name, f"Routes from {backend}", lines, optional=True))
        self.addParameter(
            QgsProcessingParameterFileDestination("OUTPUT_HTML", "Report", "HTML files (*.html)", optional=True)
        )
        self.addOutput(QgsProcessingOutputBoolean("EQUAL", "All plans are equal"))

    def write(self, call: Call, job: Job, stops: Stops) -> dict[str, Any]:
        equal = bool(job.integers("comparison", "equal")[0])
        outputs: dict[str, Any] = {"EQUAL": equal, **writing.write_report(call, "OUTPUT_HTML", job)}
        backends = job.texts("runs", "backend")
        group = Group(f"geotour: {job.numbers('summary', 'cost')[0]:,.1f} {job.text('summary', 'cost_unit')}")
        for rank, (backend, seconds) in enumerate(zip(backends, job.numbers("runs", "seconds"))):
            name, prefix = f"OUTPUT_{backend.upper()}", f"{backend}/"
            written = writing.write_routes(call, name, job, stops, columns.of_routes(job, prefix), prefix)
            for destination in written.values():
                style = RouteStyle(COLOURS[backend], lane=rank - (len(backends) - 1) / 2, group=group)
                style.attach(call.context, destination, f"{backend}: {duration(seconds)}")
            outputs.update(written)
        _log(call, job, equal)
        return outputs


def _log(call: Call, job: Job, equal: bool) -> None:
    for backend, reason in zip(job.texts("skipped", "backend"), job.texts("skipped", "reason")):
        call.feedback.pushWarning(f"There is no {backend} layer: {reason}")
    if job.count("pair"):
        [distance], [saving] = job.numbers("pair", "distance"), job.numbers("pair", "saving")
        unit, ends = job.text("summary", "unit"), f"{job.text('pair', 'from')} to {job.text('pair', 'to')}"
        call.feedback.pushInfo(f"{ends}: {distance:,.3f} {unit}, which saves {saving:,.3f} {unit}")
    backends = job.texts("runs", "backend")
    for backend in backends:
        call.feedback.pushInfo(summary(job, f"{backend}/"))
    if not job.integers("comparison", "equal_work")[0] and len(backends) > 1:
        call.feedback.pushInfo("The work was not fixed, so the plans may differ.")
    elif not equal:
        call.feedback.pushWarning("The plans differ.")
    elif len(backends) > 1:
        call.feedback.pushInfo("The plans are equal.")
