"""geotour:tour."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsProcessing, QgsProcessingParameterFeatureSink

from . import columns, exporting, writing
from .algorithm import Algorithm, summary
from .binding import Job
from .call import Call
from .reading import Stops
from .styling import COLOURS, FleetStyle, RouteStyle

_HELP = """
<p>Plans a round trip through all points of a layer. It needs only the layer: distances are geodesics on the
WGS 84 ellipsoid, whatever the layer's CRS and the project's settings.</p>
<p>The trip starts and ends at the depot. That is the first feature, unless you give its id, a point on the map or a
layer with one point. With a limit on capacity, stops or length you get as many routes as are needed.</p>
<p>An <b>open</b> route does not return. Give a <b>start</b>, an <b>end</b> or both, by id or on the map; an end that
you leave free lies wherever is best. For several depots, mixed vehicles or time windows, plan routes for a fleet.</p>
<p>A search shortens the routes. Left alone it does a fixed amount of work, and gives the same plan each time; a time
limit makes it search for that long. <b>Cancel</b> keeps the best plan so far, marked as partial. Under Advanced, an
earlier plan can be the start.</p>
<p>A small tour is mostly <b>proven optimal</b> at once, and the log says so. For a single tour of any size, a
<b>lower bound</b> tells how far above the optimum it is at most. The method exact goes on until it has a proof.</p>
<p><b>Routes</b> has a line for each route. <b>Stops in order</b> has the stops with their attributes, route, order,
leg and running distance, and then those that cannot be served, with the reason.</p>
<p>Legs can go round <b>areas to avoid</b>, land to refuel so that none exceeds a <b>leg range</b>, or follow
<b>roads</b> from a line layer or an OpenStreetMap file. Lengths, limits and lines are then those of the real path.</p>
<p>A table of your own costs, such as travel times, can replace the distances. An output named .gpx or .kml gets the
whole plan in WGS 84.</p>
<p>Example: choose a layer of airports, type EDDF as the depot id, and allow 12 stops on a route.</p>
"""


class Tour(Algorithm):
    """Plans routes on one back end."""

    kind = "solve"

    def name(self) -> str:
        return "tour"

    def displayName(self) -> str:
        return "Plan a tour"

    def shortHelpString(self) -> str:
        return _HELP.replace("\n", " ")

    def add_outputs(self) -> None:
        types = QgsProcessing.SourceType
        self.addParameter(QgsProcessingParameterFeatureSink("OUTPUT", "Routes", types.TypeVectorLine, optional=True))
        self.addParameter(
            QgsProcessingParameterFeatureSink("OUTPUT_STOPS", "Stops in order", types.TypeVectorPoint, optional=True)
        )

    def write(self, call: Call, job: Job, stops: Stops) -> dict[str, Any]:
        outputs = writing.write_routes(call, "OUTPUT", job, stops, columns.of_routes(job))
        if outputs:
            RouteStyle(COLOURS["cpu"]).attach(call.context, outputs["OUTPUT"])
        outputs.update(writing.write_stops(call, "OUTPUT_STOPS", job, stops, columns.of_stops(job)))
        has_landings = any(job.integers("routes", "landings"))
        if has_landings and "OUTPUT_STOPS" in outputs and not exporting.wanted(call, "OUTPUT_STOPS"):
            labels = {route: str(route) for route in job.integers("routes", "vehicle")}
            FleetStyle(labels, has_landings).attach(call.context, outputs["OUTPUT_STOPS"])
        call.feedback.pushInfo(summary(job))
        return outputs
