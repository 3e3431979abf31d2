"""geotour:compare."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFileDestination,
)

from . import options, summary, vehicles
from .binding import Job
from .call import Call
from .options import explained
from .outputs import styling, symbols, writing
from .outputs.loading import Group
from .planner import Planner
from .reading import Stops

_VIEWS = {
    "ITERATIONS": "Iterations, for equal work: who is faster?",
    "SECONDS": "Time limit in seconds, for equal time: whose plan is better?",
}


class Compare(Planner):
    """Plans routes on several back ends."""

    title = "Compare cpu, mcpu and gpu"
    keywords = "tour, route, tsp, savings, benchmark, speed, cores"
    first_screen = "INPUT DEPOT FLEET MAX_STOPS UNIT BACKENDS ITERATIONS SECONDS"
    section = "compare-back-ends"
    about = """
<p>Plans a tour, or a fleet's routes, on one core (cpu), on all cores (mcpu) and on a graphics card (gpu), in one of
two views.</p>
<p><b>Equal work: who is faster?</b> This is the default. Each back end makes the same iterations, and so the same
tour.</p>
<p><b>Equal time: whose tour is shorter?</b> Give the seconds. A faster back end searches further in them.</p>
<p><b>Example:</b> choose a layer of some thousand airports and press Run, for one tour through them all. Then run it
again with 10 seconds.</p>
<p>The group's name gives the outcome, and each line layer's name its time, length and speed-up. Where the tours
coincide, the style draws them side by side; the geometry is not moved. Without a usable GPU there is no gpu layer,
and the log says why.</p>
<p>The report shows each back end's map, its cost against time, the times of the stages and the speed-ups.</p>
"""
    kind = "compare"
    topics: ClassVar[tuple[str, ...]] = ("ends", "fleet")

    def add_inputs(self, parameters: Iterable[QgsProcessingParameterDefinition]) -> None:
        inputs = list(parameters)
        for parameter in inputs:
            parameter.setDescription(_VIEWS.get(parameter.name(), parameter.description()))
        super().add_inputs(inputs)

    def add_outputs(self) -> None:
        lines = QgsProcessing.SourceType.TypeVectorLine
        for backend in symbols.COLOURS:
            routes = QgsProcessingParameterFeatureSink(_output(backend), f"Routes from {backend}", lines, optional=True)
            self.addParameter(explained(routes, f"A line for each route, if {backend} runs."))
        stops = options.plan_output("OUTPUT_STOPS")
        self.addParameter(explained(stops, "The depot and each visit, in the order of the first back end's plan."))
        report = QgsProcessingParameterFileDestination("OUTPUT_HTML", "Report", "HTML files (*.html)", optional=True)
        self.addParameter(explained(report, "A page with maps, times and speed-ups."))
        self.addOutput(QgsProcessingOutputBoolean("EQUAL", "All plans are equal"))

    def write(self, call: Call, job: Job, stops: Stops, group: Group) -> dict[str, Any]:
        outputs, backends = writing.write_report(call, "OUTPUT_HTML", job), job.texts("runs", "backend")
        tables = "fleet" if vehicles.are_given(call) else "tour"
        for backend in backends:
            prefix = f"{backend}/"
            outputs |= writing.write_routes(call, _output(backend), job, stops, f"{tables}_routes", prefix)
        outputs |= writing.write_stops(call, "OUTPUT_STOPS", job, stops, f"{tables}_stops")
        style = styling.ComparisonStyle(job, stops)
        group.add(outputs, "Stops and depot" if job.count("depots") else "Stops", OUTPUT_STOPS=style.stops)
        for rank, backend in enumerate(backends):
            group.add(outputs, _layer_name(job, rank), True, **{_output(backend): style.routes_of(backend)})
        return {**outputs, "EQUAL": _holds(job, "equal")}

    def group_name(self, job: Job) -> str:
        skipped = job.texts("skipped", "backend")
        return _outcome(job) + (f"; {' and '.join(skipped)} skipped" if skipped else "")

    def log(self, call: Call, job: Job) -> None:
        for backend, reason in zip(job.texts("skipped", "backend"), job.texts("skipped", "reason")):
            call.feedback.pushWarning(f"There is no {backend} layer: {reason}")
        if job.count("pair"):
            [distance], [saving] = job.numbers("pair", "distance"), job.numbers("pair", "saving")
            unit, ends = job.text("summary", "unit"), f"{job.text('pair', 'from')} to {job.text('pair', 'to')}"
            call.feedback.pushInfo(f"{ends}: {distance:,.3f} {unit}, which saves {saving:,.3f} {unit}")
        for backend in job.texts("runs", "backend"):
            call.feedback.pushInfo(summary.of_plan(job, f"{backend}/"))
        is_wrong = _holds(job, "equal_work") and not _holds(job, "equal")
        (call.feedback.pushWarning if is_wrong else call.feedback.pushInfo)(job.text("comparison", "verdict"))


def _holds(job: Job, fact: str) -> bool:
    return bool(job.integers("comparison", fact)[0])


def _outcome(job: Job) -> str:
    """Return the view and what it shows, short enough for the layer panel."""
    if job.count("runs") == 1:
        return f"only {job.text('runs', 'backend')} ran"
    noun, winner = "tour" if job.count("routes") == 1 else "plan", job.text("comparison", "winner")
    plans = f"equal {noun}s" if _holds(job, "equal") else f"{noun}s differ"
    if _holds(job, "equal_work"):
        return f"equal work, {plans}, {winner} fastest"
    if not _holds(job, "equal_time"):
        return f"unequal work, {plans}"
    return (
        f"equal time, {winner}'s {noun} {'shortest' if noun == 'tour' else 'best'}"
        if winner
        else f"equal time, {plans}"
    )


def _layer_name(job: Job, rank: int) -> str:
    backend = job.text("runs", "backend", rank)
    seconds, speed_up = (job.numbers("runs", column)[rank] for column in ("seconds", "speed_up"))
    return f"{backend}: {summary.duration(seconds)}, {summary.cost(job, f'{backend}/')}, speed-up {speed_up:,.2f}"


def _output(backend: str) -> str:
    return f"OUTPUT_{backend.upper()}"
