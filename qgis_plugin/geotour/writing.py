"""A job's result into outputs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from qgis.core import (
    QgsFields,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QIODevice, QSaveFile

from . import destinations, exporting, sinks
from .binding import Job
from .call import Call
from .columns import Column
from .fields import TEXT, joined
from .reading import Stops
from .sinks import Row

_BATCH = 2000  # the most features between two looks at the cancel button
_LEAST_BATCHES = 50  # for features that are few but slow, as routes along roads are


def write_routes(
    call: Call, name: str, job: Job, stops: Stops, columns: list[Column], prefix: str = ""
) -> dict[str, str]:
    """Write a line for each route of the tables with that prefix. Return the output, unless it is skipped."""
    if exporting.wanted(call, name):
        return exporting.write(call, name, job, prefix.removesuffix("/"))

    def rows() -> Iterator[Row]:
        for row, values in enumerate(zip(*(column.values for column in columns))):
            line = QgsGeometry()
            line.fromWkb(job.blob(prefix + "routes", "line", row))
            yield stops.frame.leave(line), list(values)

    fields = joined([], (column[:2] for column in columns))
    return _write(call, name, fields, QgsWkbTypes.Type.MultiLineString, stops, rows(), job.count(prefix + "routes"))


def write_stops(call: Call, name: str, job: Job, stops: Stops, columns: list[Column]) -> dict[str, str]:
    """Write each route's visits, the depots without a route and the unserved. Return the output, unless skipped."""
    if exporting.wanted(call, name):
        return exporting.write(call, name, job)
    fields = joined(stops.source.fields(), (column[:2] for column in columns), call.extension(name))
    total = sum(map(job.count, ("path", "depots", "unserved")))
    return _write(call, name, fields, stops.source.wkbType(), stops, _stop_rows(job, stops, columns), total)


def write_unserved(call: Call, name: str, job: Job, stops: Stops) -> dict[str, str]:
    """Write the unserved stops with their reasons. Return the output, unless it is skipped."""
    features = (stops.features[row] for row in job.integers("unserved", "row"))
    rows = ((f.geometry(), [*f.attributes(), job.text("unserved", "reason", at)]) for at, f in enumerate(features))
    fields = joined(stops.source.fields(), [("reason", TEXT)], call.extension(name))
    return _write(call, name, fields, stops.source.wkbType(), stops, rows, job.count("unserved"))


def write_report(call: Call, name: str, job: Job) -> dict[str, str]:
    """Write the HTML report. Return the output, unless it is skipped."""
    path = call.value(name, "FileOutput")
    if not path:
        return {}
    file = QSaveFile(destinations.draft_of(call, name, path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        file.write(job.document("html").encode())
        if file.commit():
            return {name: path}
    raise QgsProcessingException(f"{name}: cannot write {path}: {file.errorString()}")


def _stop_rows(job: Job, stops: Stops, columns: list[Column]) -> Iterator[Row]:
    depots = dict(zip(job.integers("depots", "row"), zip(job.numbers("depots", "x"), job.numbers("depots", "y"))))
    blank, shape = [None] * len(stops.source.fields()), stops.source.wkbType()
    snaps = dict(zip(job.integers("snaps", "row"), job.numbers("snaps", "distance")))
    features, visited = stops.features, job.integers("path", "row")

    def apart(x: float, y: float, added: Iterable[Any]) -> Row:
        [point] = stops.frame.leave(QgsGeometry.fromPointXY(QgsPointXY(x, y))).coerceToType(shape)
        return point, [*blank, *added]

    def off_route(row: int, **values: object) -> Row:
        added = [{**values, "snap": snaps.get(row)}.get(column.name) for column in columns]
        if row >= len(features):
            return apart(*depots[row], added)
        return features[row].geometry(), features[row].attributes() + added

    xs, ys, count = job.numbers("path", "x"), job.numbers("path", "y"), len(features)
    for row, x, y, values in zip(visited, xs, ys, zip(*(column.values for column in columns))):
        if 0 <= row < count:
            attributes = features[row].attributes()
            attributes += values
            yield features[row].geometry(), attributes
        else:
            yield apart(x, y, values)
    unused, at_rest = depots.keys() - visited, {"order": 0, "leg": 0.0, "distance": 0.0}
    for at, row in enumerate(depots):
        if row in unused:
            name, unit = job.text("depots", "id", at), job.text("summary", "unit")
            yield off_route(row, role="depot", stop_id=name, unit=unit, **at_rest)
    for at, row in enumerate(job.integers("unserved", "row")):
        name, reason = job.text("unserved", "id", at), job.text("unserved", "reason", at)
        yield off_route(row, role="unserved", stop_id=name, reason=reason)


def _write(
    call: Call, name: str, fields: QgsFields, shape: Any, stops: Stops, rows: Iterator[Row], total: int
) -> dict[str, str]:
    outputs = [output.name() for output in call.algorithm.destinationParameterDefinitions()]
    batch = min(total // _LEAST_BATCHES + 1, _BATCH)
    with sinks.opened(call, name, fields, shape, stops.frame.crs) as sink:
        if sink is None:
            return {}
        while sink.add(islice(rows, batch)):
            call.progress("writing", (outputs.index(name) + sink.count / total) / len(outputs))
    return {name: sink.destination}
