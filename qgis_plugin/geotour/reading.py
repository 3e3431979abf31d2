"""Layers into a job."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from qgis.core import (
    NULL,
    QgsFeature,
    QgsFeatureRequest,
    QgsFields,
    QgsProcessingException,
    QgsProcessingFeatureSource,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from .binding import Job
from .call import Call
from .frame import Frame, Position

_USUAL_ID_FIELDS = ("ident", "id", "icao", "code", "iata", "ref", "name")
FEATURES_PER_LOOK = 2000  # between two looks at the cancel button


@dataclass(frozen=True)
class Stops:
    """The input, as far as the results need it. The features are the job's rows."""

    source: QgsProcessingFeatureSource
    frame: Frame
    features: list[QgsFeature]
    depot: Position | None  # in the frame, if it is not one of the stops
    id_field: str = ""  # empty if the ids are the features' own


def read(call: Call, job: Job, settings: dict[str, str]) -> Stops:
    """Give the job its stops, depot and options."""
    source = open_source(call, "INPUT")
    frame, settings = frame_of(call, source, settings)
    depot = _depot(call, frame, settings["depot"])
    if depot:
        job.set_points("depots", [depot[0]], [depot[1]])
    features = read_points(call, job, "INPUT", source, frame)
    fields = source.fields()
    settings["id-field"] = settings["id-field"] or usual_id_field(fields)
    for index in _needed_fields(fields, settings):
        job.set_texts("stops", fields[index].name(), [text(feature[index]) for feature in features])
    call.feedback.pushInfo(f"Read {len(features):,} stops; their ids come from {settings['id-field'] or 'QGIS'}.")
    stops = Stops(source, frame, features, depot, settings["id-field"])
    settings["id-field"] = settings["id-field"] or "$feature"
    for name, value in settings.items():
        job.set_option(name, value)
    return stops


def frame_of(call: Call, source: QgsProcessingFeatureSource, settings: dict[str, str]) -> tuple[Frame, dict[str, str]]:
    """Return the frame to measure in, and a copy of the settings with a unit that suits it."""
    frame = Frame(source.sourceCrs(), settings["metric"] == "plane", call.context.transformContext())
    if frame.has_metres:
        return frame, dict(settings)
    call.feedback.pushWarning("The stops' coordinates are no lengths, so planar distances are in map units.")
    return frame, {**settings, "unit": ""}


def read_points(call: Call, job: Job, name: str, source: QgsProcessingFeatureSource, frame: Frame) -> list[QgsFeature]:
    """Give the job the positions of INPUT or TARGET, and return the features."""
    layer = "stops" if name == "INPUT" else "targets"
    features: list[QgsFeature] = []
    positions: list[Position | None] = []
    total = max(source.featureCount(), 1)
    for feature, position in located(call, name, source, frame):
        if len(features) % FEATURES_PER_LOOK == 0:
            call.progress("reading", len(features) / total if name == "INPUT" else 1)
        features.append(feature)
        positions.append(position)
    if not features:
        raise QgsProcessingException(f"{name} has no {layer}: the layer, its filter or its selection is empty.")
    xs, ys = zip(*(position or (0, 0) for position in positions))
    job.set_points(layer, xs, ys, [position is None for position in positions])
    job.set_numbers(layer, "$feature", [feature.id() for feature in features])
    call.progress("reading", 1)
    return features


def open_source(call: Call, name: str) -> QgsProcessingFeatureSource:
    """Return a parameter's features, or say that they cannot be opened."""
    source = call.value(name, "Source")
    if source is None:
        raise QgsProcessingException(call.algorithm.invalidSourceError(call.parameters, name))
    return source


def _depot(call: Call, frame: Frame, depot_id: str) -> Position | None:
    if bool(depot_id) + call.has("DEPOT_POINT") + call.has("DEPOT_LAYER") > 1:
        raise QgsProcessingException("Give only one of DEPOT, DEPOT_POINT and DEPOT_LAYER.")
    if call.has("DEPOT_POINT"):
        point, crs = call.value("DEPOT_POINT", "Point"), call.value("DEPOT_POINT", "PointCrs")
        if not crs.isValid():
            crs = frame.crs
        try:
            return frame.entry(crs, "DEPOT_POINT" if crs.isValid() else "INPUT")(point.x(), point.y())
        except ValueError as cause:
            raise QgsProcessingException(f"DEPOT_POINT: {cause}") from None
    if not call.has("DEPOT_LAYER"):
        return None
    found = located(call, "DEPOT_LAYER", open_source(call, "DEPOT_LAYER"), frame)
    _, position = next(found, (None, None))
    if position is None or next(found, None):
        raise QgsProcessingException("DEPOT_LAYER must have exactly one feature, with a position. Select the depot.")
    return position


def located(
    call: Call, name: str, source: QgsProcessingFeatureSource, frame: Frame
) -> Iterator[tuple[QgsFeature, Position | None]]:
    """Yield each feature with its position in the frame."""
    enter = frame.entry(source.sourceCrs(), name)
    if call.context.invalidGeometryCheck() == QgsFeatureRequest.InvalidGeometryCheck.GeometrySkipInvalid:
        features = source.getFeatures()
    else:  # The library refuses an invalid point anyway, sooner and with a plainer message.
        features = source.getFeatures(
            QgsFeatureRequest(), QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        )
    for feature in features:
        try:
            position = _position(feature)
            yield feature, position and enter(*position)
        except ValueError as cause:
            raise QgsProcessingException(f"{name}, feature {feature.id()}: {cause}") from None


def _position(feature: QgsFeature) -> Position | None:
    geometry = feature.geometry()
    shape = geometry.constGet()
    if shape is None:
        return None
    if shape.dimension() != 0:
        raise ValueError(f"it is a {shape.geometryType()}, not a point.")
    if geometry.isMultipart():
        if shape.numGeometries() > 1:
            raise ValueError(f'it has {shape.numGeometries()} points. Run "Multipart to singleparts" first.')
        if shape.numGeometries() == 0:
            return None
        shape = shape.geometryN(0)
    x, y = shape.x(), shape.y()
    return None if math.isnan(x) and math.isnan(y) else (x, y)  # That is how an empty point is stored.


def usual_id_field(fields: QgsFields) -> str:
    """Return the field that ids come from if none is chosen, or an empty text."""
    names = {name.lower(): name for name in fields.names()}
    return next((names[usual] for usual in _USUAL_ID_FIELDS if usual in names), "")


def _needed_fields(fields: QgsFields, settings: dict[str, str]) -> set[int]:
    """Return the fields that options name, or would take by default: demand for demand-field."""
    names = [value or name.removesuffix("-field") for name, value in settings.items() if name.endswith("-field")]
    return {fields.lookupField(name) for name in names} - {-1}


def text(value: object) -> str:
    """Return an attribute as the library reads it."""
    if isinstance(value, str):
        return value
    if isinstance(value, (QDate, QDateTime, QTime)):
        return str(value.toString(Qt.DateFormat.ISODate))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None or value == NULL else str(value)
