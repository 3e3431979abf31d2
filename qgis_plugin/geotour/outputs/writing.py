"""A job's result into outputs."""

from __future__ import annotations

from collections.abc import Iterator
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

from ..binding import Job
from ..call import Call
from ..fields import joined
from ..frame import Frame
from ..reading import Stops
from . import columns, destinations, exporting, sinks
from .sinks import Row

_BATCH = 2000  # the most features between two looks at the cancel button
_LEAST_BATCHES = 50  # for features that are few but slow, as routes along roads are


def write_routes(call: Call, name: str, job: Job, stops: Stops, table: str, prefix: str = "") -> dict[str, str]:
    """Write a line for each route of a table with that prefix. Return the output, unless it is skipped."""
    if exporting.wanted(call, name):
        return exporting.write(call, name, job, prefix.removesuffix("/"))
    return write_lines(call, name, job, stops, table, "routes", prefix)


def write_lines(
    call: Call, name: str, job: Job, stops: Stops, table: str, shapes: str, prefix: str = ""
) -> dict[str, str]:
    """Write the rows of a table with the lines of another. Return the output, unless it is skipped."""
    if not call.has(name):
        return {}
    ours = columns.of(job, table, prefix)

    def rows() -> Iterator[Row]:
        for row, values in enumerate(zip(*(column.values for column in ours))):
            yield line_of(job, stops.frame, prefix + shapes, row), list(values)

    fields = joined([], (column[:2] for column in ours))
    return _write(call, name, fields, QgsWkbTypes.Type.MultiLineString, stops, rows(), job.count(prefix + table))


def line_of(job: Job, frame: Frame, table: str, row: int) -> QgsGeometry:
    """Return a row's line in the stops' CRS, or no geometry."""
    line = QgsGeometry()
    if drawn := job.blob(table, "line", row):
        line.fromWkb(drawn)
    return frame.leave(line)


def write_stops(call: Call, name: str, job: Job, stops: Stops, table: str) -> dict[str, str]:
    """Write a point for each row of a table, with the stop's own fields. Return the output, unless it is skipped."""
    if exporting.wanted(call, name):
        return exporting.write(call, name, job)
    ours = columns.of(job, table)
    fields = joined(stops.fields, (column[:2] for column in ours), call.extension(name))
    rows = _stop_rows(job, stops, table, ours)
    return _write(call, name, fields, stops.shape, stops, rows, job.count(table))


def write_report(call: Call, name: str, job: Job) -> dict[str, str]:
    """Write the result as HTML. Return the output, unless it is skipped."""
    path = call.value(name, "FileOutput")
    if not path:
        return {}
    file = QSaveFile(destinations.draft_of(call, name, path))
    if file.open(QIODevice.OpenModeFlag.WriteOnly):
        file.write(job.document("html").encode())
        if file.commit():
            return {name: path}
    raise QgsProcessingException(f"{call.label(name)}: cannot write {path}: {file.errorString()}")


def _stop_rows(job: Job, stops: Stops, table: str, ours: list[columns.Column]) -> Iterator[Row]:
    blank, shape, features = [None] * len(stops.fields), stops.shape, stops.features
    rows, xs, ys = (job.numbers(table, column) for column in ("$row", "$x", "$y"))
    for row, x, y, values in zip(map(int, rows), xs, ys, zip(*(column.values for column in ours))):
        if 0 <= row < len(features):
            attributes = features[row].attributes()
            attributes += values
            yield features[row].geometry(), attributes
        else:
            [point] = stops.frame.leave(QgsGeometry.fromPointXY(QgsPointXY(x, y))).coerceToType(shape)
            yield point, [*blank, *values]


def _write(
    call: Call, name: str, fields: QgsFields, shape: Any, stops: Stops, rows: Iterator[Row], total: int
) -> dict[str, str]:
    batch = min(total // _LEAST_BATCHES + 1, _BATCH)
    with sinks.opened(call, name, fields, shape, stops.frame.crs) as sink:
        if sink is None:
            return {}
        while sink.add(islice(rows, batch)):
            destinations.show_progress(call, name, sink.count / total)
    return {name: sink.destination}
