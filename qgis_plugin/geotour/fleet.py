"""geotour:fleet."""

from __future__ import annotations

import math
from typing import Any, ClassVar

from qgis.core import (
    QgsProcessing,
    QgsProcessingOutputNumber,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
)

from . import columns, ends, exporting, options, reading, writing
from .algorithm import Algorithm, summary
from .binding import Job
from .call import Call
from .reading import Stops
from .styling import FleetStyle

_HELP = """
<p>Shares the stops of a point layer among vehicles, and orders each route. Distances are geodesics, and the layers
may be in any CRS.</p>
<p><b>Depots</b> are stops that you name by id, a point on the map, or a layer. With none, the first stop is the
depot.</p>
<p><b>Vehicles</b> that are all alike need only the options here. For a mixed fleet give a table with a row for each
vehicle, or for several alike. Any of these fields will do: name, count, depot, start, end, capacity (or capacity_kg,
capacity_seats and so on, for the stops' fields kg and seats), max_stops, max_length, max_duration, speed, shift_start,
shift_end, fixed_cost, cost_per_distance. The options fill its blanks. In a point layer, each vehicle starts where it
stands.</p>
<p><b>Times</b> need a speed, or roads. A window is when service may begin: minutes, times, dates or date-times. Fields
named demand, service, window_start, window_end and priority are found without being chosen.</p>
<p>Legs can go round <b>areas to avoid</b>, land to refuel within a <b>leg range</b>, or follow <b>roads</b>.</p>
<p>If the fleet is too small, the highest priorities are served, and <b>Unserved stops</b> gives the reason for each of
the others. Vehicles that are not needed stay idle, unless you <b>balance</b> the routes. <b>Cancel</b> keeps the best
plan so far.</p>
<p>Example: choose a layer of airfields with the fields kg, opens and closes. Type EDDF as the depot id, and give
3 vehicles, a capacity of 800, kg as the demand field, a speed of 350 and the shift 07:00-19:00.</p>
"""
# The parameters that are not under Advanced, in the dialog's order.
_COMMON = (
    *("id-field", "depot", "open", "vehicles", "capacity", "demand-field", "capacities", "max-stops", "max-length"),
    *("unit", "speed", "shift", "max-duration", "service", "service-field", "window-start-field", "window-end-field"),
    *("priority-field", "balance", "seconds"),
)
_TOTALS = {
    "LENGTH": "Total length",
    "LONGEST": "Length of the longest route",
    "DURATION": "Total duration in minutes",
    "ROUTES": "Number of routes",
    "IDLE": "Number of idle vehicles",
}
_MOST_NAMED = 20  # idle vehicles in the log


class Fleet(Algorithm):
    """Plans routes for several vehicles, under all rules."""

    kind = "solve"
    topics: ClassVar[tuple[str, ...]] = ("ends", "fleet")
    total_label = "Total cost, or without prices the total length, or on the fastest roads the minutes"

    def name(self) -> str:
        return "fleet"

    def displayName(self) -> str:
        return "Plan routes for a fleet"

    def shortHelpString(self) -> str:
        return _HELP.replace("\n", " ")

    def tags(self) -> list[str]:
        return [*super().tags(), "fleet", "vehicles", "depots", "time windows", "capacity", "delivery"]

    def add_options(self) -> None:
        table = {option["name"]: option for option in self.option_table()}
        for name in dict.fromkeys([*_COMMON, *table] if table else []):
            self.add_option(table[name], common=name in _COMMON)
            if name == "depot":
                self.addParameter(_depot_field())
            elif name == "open":
                self.addParameter(_fleet_table())

    def read(self, call: Call, job: Job, stops: Stops) -> None:
        reading.set_fields(call, job, "stops", stops.source.fields(), stops.features)
        ends.read_depots(call, job, stops)
        if path := reading.csv_file(call, "FLEET"):
            job.set_option("fleet", path)
        elif call.has("FLEET"):
            reading.read_layer(call, job, "FLEET", "fleet", stops.frame)

    def add_outputs(self) -> None:
        lines, points = QgsProcessing.SourceType.TypeVectorLine, QgsProcessing.SourceType.TypeVectorPoint
        for name, label, shape in (
            ("OUTPUT", "Routes", lines),
            ("OUTPUT_STOPS", "Stops in order", points),
            ("OUTPUT_UNSERVED", "Unserved stops", points),
        ):
            self.addParameter(QgsProcessingParameterFeatureSink(name, label, shape, optional=True))
        for name, label in _TOTALS.items():
            self.addOutput(QgsProcessingOutputNumber(name, label))

    def write(self, call: Call, job: Job, stops: Stops) -> dict[str, Any]:
        outputs = {
            **writing.write_routes(call, "OUTPUT", job, stops, columns.of_fleet_routes(job)),
            **writing.write_stops(call, "OUTPUT_STOPS", job, stops, columns.of_fleet_stops(job)),
            **writing.write_unserved(call, "OUTPUT_UNSERVED", job, stops),
        }
        vehicles = job.integers("routes", "vehicle")
        labels = dict(zip(vehicles, map(_label, vehicles, job.texts("routes", "name"))))
        has_landings = any(job.integers("routes", "landings"))
        for name, destination in outputs.items():
            if not exporting.wanted(call, name):
                style = FleetStyle(None if name == "OUTPUT_UNSERVED" else labels, has_landings)
                style.attach(call.context, destination)
        _log(call, job, list(labels.values()))
        [length], [longest] = job.numbers("summary", "length"), job.numbers("summary", "longest")
        minutes = math.fsum(job.numbers("routes", "duration")) if job.text("summary", "clock") else None
        return {**outputs, **dict(zip(_TOTALS, (length, longest, minutes, len(vehicles), job.count("idle"))))}


def _depot_field() -> QgsProcessingParameterDefinition:
    field = QgsProcessingParameterField(
        "DEPOT_ID_FIELD", "Id field of the depot layer", parentLayerParameterName="DEPOT_LAYER", optional=True
    )
    field.setHelp("The ids by which the fleet names its depots; found as the stops' id field is if not given.")
    return options.advanced(field)


def _fleet_table() -> QgsProcessingParameterDefinition:
    tables = [QgsProcessing.SourceType.TypeVector]
    table = QgsProcessingParameterFeatureSource("FLEET", "Fleet table or point layer", tables, optional=True)
    table.setHelp("A row for each vehicle, or for several that are alike. The options below fill its blanks.")
    return table


def _label(vehicle: int, name: str) -> str:
    return f"{vehicle} ({name})" if name else str(vehicle)


def _log(call: Call, job: Job, labels: list[str]) -> None:
    call.feedback.pushInfo(summary(job))
    if lengths := job.numbers("routes", "length"):
        length, unit = max(lengths), job.text("summary", "unit")
        call.feedback.pushInfo(f"Longest route: {length:,.3f} {unit}, by vehicle {labels[lengths.index(length)]}.")
    if idle := job.integers("idle", "vehicle"):
        named = ", ".join(_label(number, job.text("idle", "name", at)) for at, number in enumerate(idle[:_MOST_NAMED]))
        more = f" and {len(idle) - _MOST_NAMED:,} more" if len(idle) > _MOST_NAMED else ""
        call.feedback.pushInfo(f"Idle vehicles: {named}{more}.")
