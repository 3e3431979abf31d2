"""Depots, starts and ends that are not given by id, into a job."""

from __future__ import annotations

import re
from itertools import compress

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsExpression,
    QgsProcessingException,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterExpression,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterPoint,
)

from . import reading
from .binding import Job
from .call import Call
from .fields import is_reserved
from .frame import Frame, Position, crs_name
from .options import explained
from .reading import Stops

# By the option that names a stop by id: the library's layer, and the parameters that may take the option's place.
_ENDS = {
    "depot": ("depots", ("DEPOT_EXPRESSION", "DEPOT_POINT", "DEPOT_LAYER")),
    "start": ("start", ("START_POINT",)),
    "end": ("end", ("END_POINT",)),
}
POINT_PARAMETERS = ("DEPOT_POINT", "START_POINT", "END_POINT")


def parameters(option: str) -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that may take an option's place."""
    if option not in _ENDS:
        return []
    point = QgsProcessingParameterPoint(f"{option.upper()}_POINT", f"{option.title()} on the map", optional=True)
    explained(point, "Press the button and click on the map, or type a point like 8.57,50.03 [EPSG:4326].")
    if option != "depot":
        return [point]
    expression = QgsProcessingParameterExpression(
        "DEPOT_EXPRESSION", "Depot by expression", parentLayerParameterName="INPUT", optional=True
    )
    layer = QgsProcessingParameterFeatureSource("DEPOT_LAYER", "Depot layer", reading.POINTS, optional=True)
    return [
        explained(expression, "True for the stop that is the depot, like name = 'Bremen'. A fleet may have several."),
        point,
        explained(layer, "One feature, or one selected, which may be among the stops. A fleet may have several."),
    ]


def read_points(call: Call, job: Job, frame: Frame) -> None:
    """Give the job the points that were picked on the map."""
    for option, (layer, others) in _ENDS.items():
        call.at_most_one(option.upper(), *others)
        if call.has(point := f"{option.upper()}_POINT"):
            x, y = _picked(call, point, frame)
            job.set_points(layer, [x], [y])


def read_one_depot(call: Call, job: Job, stops: Stops) -> None:
    """Give the job the only feature that DEPOT_EXPRESSION or DEPOT_LAYER picks, if either is given."""
    marks = _depots_among(call, stops)
    if call.has("DEPOT_EXPRESSION") and sum(marks) > 1:
        first, second, *_ = (_name(stops, row) for row in compress(range(len(marks)), marks))
        raise QgsProcessingException(
            f"{call.label('DEPOT_EXPRESSION')} is true for {sum(marks):,} stops, among them {first} and {second}. "
            "Narrow it down to one, or plan for a fleet."
        )
    if sum(marks) == 1:
        _set_marks(call, job, marks)
    elif call.has("DEPOT_LAYER"):
        found = reading.located(call, "DEPOT_LAYER", reading.open_source(call, "DEPOT_LAYER"), stops.frame)
        _, position = next(found, (None, None))
        if position is None or next(found, None):
            raise QgsProcessingException(
                f"{call.label('DEPOT_LAYER')} must have exactly one feature, with a position. "
                'Select the depot and tick "Selected features only", or plan for a fleet.'
            )
        if call.has("COSTS") or call.has("COSTS_FILE"):
            raise QgsProcessingException("Costs are matched by id, so make the depot one of the stops and give its id.")
        job.set_points("depots", [position[0]], [position[1]])


def read_depots(call: Call, job: Job, stops: Stops) -> None:
    """Give the job all features that DEPOT_EXPRESSION or DEPOT_LAYER picks, with their ids and hours."""
    if marks := _depots_among(call, stops):
        _set_marks(call, job, marks)
        call.feedback.pushInfo(f"Depots among the stops: {sum(marks):,}.")
    elif call.has("DEPOT_LAYER"):
        fields, features = reading.read_layer(call, job, "DEPOT_LAYER", "depots", stops.frame)
        as_stops = stops.id_field if fields.lookupField(stops.id_field) >= 0 else ""
        if not (as_stops and call.has("ID_FIELD")):  # The numbers of a format's rows would pass for the stops'.
            usual = (as_stops, reading.usual_id_field(fields))
            as_stops = next((name for name in usual if name and not is_reserved(name)), "")
        if name := call.text("DEPOT_ID_FIELD") or as_stops:
            if (index := fields.lookupField(name)) < 0:
                raise QgsProcessingException(f"{call.label('DEPOT_ID_FIELD')}: that layer has no field {name}.")
            job.set_texts("depots", "$id", [reading.text(feature[index]) for feature in features])
        call.feedback.pushInfo(f"Read {len(features):,} depots; their ids come from {name or 'their order'}.")


def _set_marks(call: Call, job: Job, marks: list[bool]) -> None:
    job.set_numbers("stops", "$depot", marks)
    if all(marks):
        call.feedback.pushWarning(
            f"Every feature of {call.label('INPUT')} is a depot, so no stop is left to visit. "
            f'For a selected depot, tick "Selected features only" under {call.label("DEPOT_LAYER")} alone.'
        )


def _depots_among(call: Call, stops: Stops) -> list[bool]:
    """Tell for each stop whether it is a depot. The list is empty if the depots are not picked from the stops."""
    if call.has("DEPOT_EXPRESSION"):
        return _matches(call, stops)
    if not call.has("DEPOT_LAYER") or call.has("DEPOT_ID_FIELD"):
        return []
    if call.layer("DEPOT_LAYER") is not call.layer("INPUT"):
        return []
    source = reading.open_source(call, "DEPOT_LAYER")  # Its iterator does not keep it alive.
    depots = {feature.id() for feature in source.getFeatures()}
    marks = [feature.id() in depots for feature in stops.features]
    return marks if 0 < sum(marks) == len(depots) else []


def _matches(call: Call, stops: Stops) -> list[bool]:
    expression, label = QgsExpression(call.value("DEPOT_EXPRESSION", "Expression")), call.label("DEPOT_EXPRESSION")
    if expression.hasParserError():
        raise QgsProcessingException(f"{label}: {expression.parserErrorString().strip()}")
    context = call.algorithm.createExpressionContext(call.parameters, call.context, stops.source)
    if not expression.prepare(context) and expression.hasEvalError():
        raise QgsProcessingException(f"{label}: {expression.evalErrorString()}")
    marks = []
    for row, feature in enumerate(stops.features):
        if row % reading.FEATURES_PER_LOOK == 0:
            call.progress("reading", 1)
        context.setFeature(feature)
        value = expression.evaluate(context)
        if expression.hasEvalError():
            raise QgsProcessingException(f"{label}, feature {feature.id()}: {expression.evalErrorString()}")
        if isinstance(value, str) and value:  # "no" would count as true.
            raise QgsProcessingException(
                f'{label}, feature {feature.id()}: it gives the text "{value}", not true or false. '
                "Write a comparison, like name = 'Bremen'."
            )
        marks.append(bool(value))
    if not any(marks):
        raise QgsProcessingException(
            f"{label} is true for none of the stops: {expression.expression()}\n"
            "For a depot outside their selection or filter, "
            f"use {call.label('DEPOT_LAYER')} or {call.label('DEPOT_POINT')}."
        )
    return marks


def _name(stops: Stops, row: int) -> str:
    feature = stops.features[row]
    return (reading.text(feature[stops.id_field]) if stops.id_field else "") or f"feature {feature.id()}"


def _picked(call: Call, name: str, frame: Frame) -> Position:
    point, crs = call.value(name, "Point"), call.value(name, "PointCrs")
    given, label = call.given(name), call.label(name)
    named = re.search(r"\[(.+)\]", given) if isinstance(given, str) else None
    if named and not QgsCoordinateReferenceSystem(named[1]).isValid():  # QGIS would take the project's.
        raise QgsProcessingException(f"{label}: {named[1]} is no known CRS.")
    if not crs.isValid():
        crs = frame.crs
    is_small = abs(point.x()) <= 180 and abs(point.y()) <= 180
    if isinstance(given, str) and not named and is_small and not (frame.is_planar or crs.isGeographic()):
        raise QgsProcessingException(
            f"{label} looks like degrees, but would be read in {crs_name(crs)}. Name its CRS, like {given} [EPSG:4326]."
        )
    try:
        return frame.entry(crs, label if crs.isValid() else call.label("INPUT"))(point.x(), point.y())
    except ValueError as cause:
        raise QgsProcessingException(f"{label}: {cause}") from None
