"""A job's result into outputs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import Any

from qgis.core import (
    Qgis,
    QgsFeature,
    QgsFeatureSink,
    QgsField,
    QgsFieldConstraints,
    QgsFields,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QIODevice, QMetaType, QSaveFile, QVariant

from . import exporting
from .binding import Job
from .call import Call
from .reading import Stops

if Qgis.QGIS_VERSION_INT >= 33800:
    _TYPES, _TEXT = QMetaType.Type, QMetaType.Type.QString
else:
    _TYPES, _TEXT = QVariant, QVariant.String
_INTEGER, LONG_INTEGER, NUMBER = _TYPES.Int, _TYPES.LongLong, _TYPES.Double

_ROUTE_FIELDS = {
    "route": _INTEGER,
    "stops": _INTEGER,
    "length": NUMBER,
    "unit": _TEXT,
    "load": NUMBER,
    "backend": _TEXT,
}
_STOP_FIELDS = {
    "route": _INTEGER,
    "order": _INTEGER,
    "role": _TEXT,
    "leg": NUMBER,
    "distance": NUMBER,
    "unit": _TEXT,
    "reason": _TEXT,
}
GEOPACKAGE_NAMES = ("fid", "geom")  # its key, which must not repeat, and its geometry
SHAPEFILE_NAME_LENGTH = 10
BATCH = 2000  # features between two looks at the cancel button

Row = tuple[QgsGeometry, list[Any]]


def write_routes(call: Call, name: str, job: Job, stops: Stops, prefix: str = "") -> dict[str, str]:
    """Write a line for each route of the tables with that prefix. Return the output, unless it is skipped."""
    if exporting.wanted(call, name):
        return exporting.write(call, name, job, prefix.removesuffix("/"))
    routes, summary = prefix + "routes", prefix + "summary"
    unit, backend = job.text(summary, "unit"), job.text(summary, "backend")
    columns = zip(
        job.integers(routes, "vehicle"),
        job.integers(routes, "stops"),
        job.numbers(routes, "length"),
        job.numbers(routes, "load"),
    )

    def rows() -> Iterator[Row]:
        for row, (vehicle, visits, length, load) in enumerate(columns):
            line = QgsGeometry()
            line.fromWkb(job.blob(routes, "line", row))
            yield stops.frame.leave(line), [vehicle, visits, length, unit, load, backend]

    fields = _fields([], _ROUTE_FIELDS)
    return _write(call, name, fields, QgsWkbTypes.Type.MultiLineString, stops, rows(), job.count(routes))


def write_stops(call: Call, name: str, job: Job, stops: Stops) -> dict[str, str]:
    """Write each route's stops from depot to depot, then the unserved. Return the output, unless it is skipped."""
    if exporting.wanted(call, name):
        return exporting.write(call, name, job)
    fields = _fields(stops.source.fields(), _STOP_FIELDS)
    total = max(job.count("stops"), 1) + job.count("unserved")
    return _write(call, name, fields, stops.source.wkbType(), stops, _stop_rows(job, stops), total)


def write_report(call: Call, name: str, job: Job) -> dict[str, str]:
    """Write the HTML report. Return the output, unless it is skipped."""
    path = call.value(name, "FileOutput")
    if not path:
        return {}
    file = QSaveFile(path)
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        file.write(job.document("html").encode())
        if file.commit():
            return {name: path}
    raise QgsProcessingException(f"{name}: cannot write {path}: {file.errorString()}")


def _stop_rows(job: Job, stops: Stops) -> Iterator[Row]:
    def own(row: int, *added: object) -> Row:
        if row < len(stops.features):
            return stops.features[row].geometry(), [*stops.features[row].attributes(), *added]
        [point] = stops.frame.leave(QgsGeometry.fromPointXY(QgsPointXY(*stops.depot or ()))).coerceToType(shape)
        return point, [*blank, *added]

    unit, blank = job.text("summary", "unit"), [None] * len(stops.source.fields())
    shape = stops.source.wkbType()
    if job.count("routes") == 0:
        yield own(job.integers("summary", "depot_row")[0], None, 0, "depot", 0.0, 0.0, unit, None)
    integers = (job.integers("stops", column) for column in ("row", "vehicle", "order", "is_depot"))
    numbers = (job.numbers("stops", column) for column in ("leg", "distance"))
    for row, vehicle, order, is_depot, leg, distance in zip(*integers, *numbers):
        yield own(row, vehicle, order, "depot" if is_depot else "stop", leg, distance, unit, None)
    for at, row in enumerate(job.integers("unserved", "row")):
        yield own(row, None, None, "unserved", None, None, None, job.text("unserved", "reason", at))


def _fields(own: Iterable[QgsField], added: dict[str, Any]) -> QgsFields:
    """Return the input's fields and then ours, under names that any format keeps apart."""
    copies = [QgsField(field) for field in own]
    taken = {field.name().lower()[:SHAPEFILE_NAME_LENGTH] for field in copies}

    def claim(wanted: str) -> str:
        suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
        names = (wanted[: SHAPEFILE_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
        name = next(name for name in names if name not in taken)
        taken.add(name)
        return name

    fields = QgsFields()
    for field in copies:
        field.setConstraints(QgsFieldConstraints())  # The depot's values repeat, or are NULL.
        if field.name().lower() in GEOPACKAGE_NAMES:
            field.setName(claim("input_" + field.name().lower()))
        fields.append(field)
    for name, kind in added.items():
        fields.append(QgsField(claim(name), kind))
    return fields


def _write(
    call: Call, name: str, fields: QgsFields, shape: Any, stops: Stops, rows: Iterator[Row], total: int
) -> dict[str, str]:
    sink, destination = call.value(name, "Sink", fields, shape, stops.frame.crs)
    if sink is None:
        return {}
    written, outputs = 0, [output.name() for output in call.algorithm.destinationParameterDefinitions()]
    while batch := [feature_of(fields, *row) for row in islice(rows, BATCH)]:
        add(sink, batch, name, destination)
        written += len(batch)
        call.progress("writing", (outputs.index(name) + written / total) / len(outputs), touched=True)
    return {name: destination}


def add(sink: QgsFeatureSink, batch: list[QgsFeature], name: str, destination: str) -> None:
    """Add features to an output, or say why that fails."""
    if not (sink.addFeatures(batch, QgsFeatureSink.Flag.FastInsert) and sink.flushBuffer()):
        raise QgsProcessingException(f"{name}: cannot write to {destination}: {sink.lastError()}")


def feature_of(fields: QgsFields, geometry: QgsGeometry, attributes: list[Any]) -> QgsFeature:
    """Return a new feature."""
    feature = QgsFeature(fields)
    feature.setGeometry(geometry)
    feature.setAttributes(attributes)
    return feature
