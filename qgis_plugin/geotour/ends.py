"""Depots, starts and ends that are no stops, into a job."""

from __future__ import annotations

from qgis.core import (
    QgsProcessingException,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterPoint,
)

from . import reading
from .binding import Job
from .call import Call
from .frame import Frame, Position

# By the option that names a stop instead: the library's layer, and the parameters' labels.
_ENDS = {
    "depot": ("depots", {"DEPOT_POINT": "Or a depot on the map", "DEPOT_LAYER": "Or a depot layer"}),
    "start": ("start", {"START_POINT": "Or a start on the map"}),
    "end": ("end", {"END_POINT": "Or an end on the map"}),
}
POINT_PARAMETERS = ("DEPOT_POINT", "START_POINT", "END_POINT")


def parameters(option: str) -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that give a position where an option would name a stop."""
    _, labels = _ENDS.get(option, ("", {}))
    return [
        QgsProcessingParameterPoint(name, label, optional=True)
        if name in POINT_PARAMETERS
        else QgsProcessingParameterFeatureSource(name, label, reading.POINTS, optional=True)
        for name, label in labels.items()
    ]


def read_points(call: Call, job: Job, frame: Frame) -> None:
    """Give the job the points that were picked on the map."""
    for option, (layer, labels) in _ENDS.items():
        ways, point = [option.upper(), *labels], f"{option.upper()}_POINT"
        if sum(map(call.has, ways)) > 1:
            raise QgsProcessingException(f"Give only one of {', '.join(ways[:-1])} and {ways[-1]}.")
        if call.has(point):
            x, y = _picked(call, point, frame)
            job.set_points(layer, [x], [y])


def read_one_depot(call: Call, job: Job, frame: Frame) -> None:
    """Give the job the only feature of DEPOT_LAYER, if there is such a layer."""
    if not call.has("DEPOT_LAYER"):
        return
    found = reading.located(call, "DEPOT_LAYER", reading.open_source(call, "DEPOT_LAYER"), frame)
    _, position = next(found, (None, None))
    if position is None or next(found, None):
        raise QgsProcessingException(
            "DEPOT_LAYER must have exactly one feature, with a position. Select the depot, or plan for a fleet."
        )
    if call.has("COSTS") or call.has("COSTS_FILE"):
        raise QgsProcessingException("Costs are matched by id, so make the depot one of the stops and give its id.")
    job.set_points("depots", [position[0]], [position[1]])


def read_depots(call: Call, job: Job, stops: reading.Stops) -> None:
    """Give the job all features of DEPOT_LAYER, if there is such a layer, with their ids and hours."""
    if not call.has("DEPOT_LAYER"):
        return
    fields, features = reading.read_layer(call, job, "DEPOT_LAYER", "depots", stops.frame)
    as_stops = stops.id_field if fields.lookupField(stops.id_field) >= 0 else reading.usual_id_field(fields)
    if name := call.value("DEPOT_ID_FIELD", "String") or as_stops:
        if (index := fields.lookupField(name)) < 0:
            raise QgsProcessingException(f"DEPOT_ID_FIELD: DEPOT_LAYER has no field {name}.")
        job.set_texts("depots", "$id", [reading.text(feature[index]) for feature in features])
    call.feedback.pushInfo(f"Read {len(features):,} depots; their ids come from {name or 'their order'}.")


def _picked(call: Call, name: str, frame: Frame) -> Position:
    point, crs = call.value(name, "Point"), call.value(name, "PointCrs")
    if not crs.isValid():
        crs = frame.crs
    try:
        return frame.entry(crs, name if crs.isValid() else "INPUT")(point.x(), point.y())
    except ValueError as cause:
        raise QgsProcessingException(f"{name}: {cause}") from None
