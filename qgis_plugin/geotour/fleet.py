"""geotour:fleet."""

from __future__ import annotations

import math
from typing import Any, ClassVar

from qgis.core import QgsProcessingOutputNumber

from . import options
from .binding import Job
from .call import Call
from .outputs import columns, papers, styling, writing
from .outputs.loading import Group
from .planner import Planner
from .reading import Stops
from .summary import vehicle_name

_TOTALS = {
    "LENGTH": "Total length",
    "LONGEST": "Length of the longest route",
    "DURATION": "Total duration in minutes",
    "ROUTES": "Number of routes",
    "IDLE": "Number of idle vehicles",
}
_MOST_NAMED = 20  # idle vehicles in the log


class Fleet(Planner):
    """Plans routes for several vehicles, under all rules."""

    title = "Plan routes for a fleet"
    keywords = "tour, vrp, vehicles, depots, time windows, capacity, pickup, delivery, shipments, breaks, gpu"
    first_screen = "INPUT DEPOT FLEET SHIPMENTS VEHICLES CAPACITY UNIT SPEED SHIFT DAYS SERVICE SECONDS"
    about = """
<p>Shares the stops of a point layer among vehicles, and orders each route. Distances are geodesics, and the layers
may be in any CRS.</p>
<p><b>Example:</b> choose the airports of <i>Plugins &gt; geotour &gt; Open the sample project</i>, and aircraft as
the fleet table. Or give 4 vehicles, a capacity of 1500, kg as the demand field, a speed of 350 and the shift
07:00-19:00.</p>
<p><b>Depots</b> are stops that you pick by id or expression, a point on the map, or a layer. With none, the first
stop is the depot.</p>
<p>A <b>fleet table</b> has a row for each vehicle, or for several alike, and the parameters fill its blanks.
<b>Shipments</b> go from one stop to another. The <i>New</i> buttons make both tables with the right fields.</p>
<p><b>Times</b> need a speed, roads or a cost table. With <b>days</b>, the shift repeats, and each night is spent at
the stop reached. The stops' fields demand, service, window and priority are found by their names.</p>
<p>If the fleet is too small, the highest priorities are served, and each other stop gets a reason. Vehicles that are
not needed stay idle, unless you <b>balance</b> the routes. <b>Cancel</b> keeps the best plan so far.</p>
"""
    topics: ClassVar[tuple[str, ...]] = ("ends", "fleet")
    total_label = "Total cost, or without prices the total length, or on the fastest roads the minutes"

    def add_outputs(self) -> None:
        for name in ("OUTPUT", "OUTPUT_STOPS", "OUTPUT_UNSERVED"):
            self.addParameter(options.plan_output(name))
        for parameter in papers.parameters(by_default=True):
            self.addParameter(parameter)
        for name, label in _TOTALS.items():
            self.addOutput(QgsProcessingOutputNumber(name, label))

    def write(self, call: Call, job: Job, stops: Stops, group: Group) -> dict[str, Any]:
        outputs = {
            **writing.write_routes(call, "OUTPUT", job, stops, "fleet_routes"),
            **writing.write_stops(call, "OUTPUT_STOPS", job, stops, "fleet_stops"),
            **writing.write_stops(call, "OUTPUT_UNSERVED", job, stops, "fleet_unserved"),
            **papers.write(call, job, stops),
        }
        style = styling.PlanStyle(job, stops)
        group.add(outputs, OUTPUT_UNSERVED=styling.unserved, OUTPUT_STOPS=style.stops, OUTPUT=style.routes)
        group.add(outputs, is_checked=False, OUTPUT_LEGS=style.legs)
        [length], [longest] = (columns.numbers(job, "summary", name) for name in ("length", "longest"))
        is_timed = job.text("summary", "clock") and length is not None
        minutes = math.fsum(job.numbers("routes", "duration")) if is_timed else None
        totals = length, longest, minutes, job.count("routes"), job.count("idle")
        return {**outputs, **dict(zip(_TOTALS, totals))}

    def log(self, call: Call, job: Job) -> None:
        if lengths := job.numbers("routes", "length"):
            longest, unit = max(lengths), job.text("summary", "unit")
            vehicle = _vehicle(job, "routes", lengths.index(longest))
            call.feedback.pushInfo(f"Longest route: {longest:,.3f} {unit}, by vehicle {vehicle}.")
        if idle := job.count("idle"):
            named = ", ".join(_vehicle(job, "idle", row) for row in range(min(idle, _MOST_NAMED)))
            more = f" and {idle - _MOST_NAMED:,} more" if idle > _MOST_NAMED else ""
            call.feedback.pushInfo(f"Idle vehicles: {named}{more}.")
        super().log(call, job)


def _vehicle(job: Job, table: str, row: int) -> str:
    return vehicle_name(job.integers(table, "vehicle")[row], job.text(table, "name", row))
