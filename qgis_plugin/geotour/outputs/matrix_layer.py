"""A matrix into a layer, a block of rows at a time."""

from __future__ import annotations

import math
import shutil
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCsException,
    QgsFeature,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProcessing,
    QgsProcessingException,
    QgsWkbTypes,
)

from .. import reading
from ..binding import Job
from ..call import Call
from ..fields import GEOPACKAGE_NAMES, NUMBER, SHAPEFILE_NAME_LENGTH
from ..frame import Frame
from . import columns, sinks
from .sinks import Row
from .writing import line_of

Rows = Callable[[int, int], Iterator[Row]]  # of the origins from one on, and before another

_CELLS_OF_LINE = 100  # as many bytes as its vertices may take
_BLOCK_CELLS = 200_000  # that the library works out at a time
_LEAST_BLOCKS = 20  # so that the bar also moves where rows are short but slow, as a summary's
_BATCH_CELLS = 10_000  # between two looks at the cancel button
# SQLite has 2,000 columns, of which fid, geom and ID take three. GDAL gives a Shapefile 2,046 fields.
_MOST_TARGETS = {".gpkg": 1997, ".sqlite": 1997, ".shp": 2045}
# Rough bytes for a feature and for one of its cells, and the most that an output may take.
_IN_MEMORY, _IN_FILE = (500, 16), (100, 9)
_MOST_IN_MEMORY, _MOST_IN_FILE = 2e9, 20e9


@dataclass(frozen=True)
class Side:
    """The origins or the targets."""

    shape: QgsWkbTypes.Type
    crs: QgsCoordinateReferenceSystem
    features: list[QgsFeature]
    id_field: QgsField
    ids: list[Any]

    @cached_property
    def names(self) -> list[str]:
        """The ids as text."""
        return [reading.text(value) for value in self.ids]

    def field(self, name: str) -> QgsField:
        """Return the id field under another name."""
        field = QgsField(self.id_field)
        field.setName(name)
        return field


class Field(NamedTuple):
    """A field of one of the library's layers, and the column that fills it."""

    field: QgsField
    kind: str
    column: str
    ids: list[Any] | None  # by row, if it holds those


def write(call: Call, job: Job, form: str, origins: Side, targets: Side) -> str:
    """Write OUTPUT, and return where it is."""
    fields, shape = _fields(job, "matrix", origins, targets), origins.shape
    declared = [field.field for field in fields]
    if form == "square":
        _check_columns(call, targets.names)
        declared += [QgsField(name, NUMBER) for name in targets.names]
    records = _pairs(job) if form == "long" else len(origins.features)
    _check_size(call, "OUTPUT", records, len(declared))
    if any("" in side.names or len(set(side.names)) < len(side.names) for side in (origins, targets)):
        call.feedback.pushWarning("Some ids are blank or repeat, so they do not tell the points apart.")
    if form == "long":
        rows = _long_rows(call, job, fields, origins, targets)
        shape = QgsWkbTypes.multiType(shape)
    else:
        rows = _wide_rows(job, form, fields, origins)
    if (destination := _write(call, "OUTPUT", job, declared, shape, origins, rows, records)) is None:
        raise QgsProcessingException(call.algorithm.invalidSinkError(call.parameters, "OUTPUT"))
    return destination


def check_lines(call: Call, job: Job) -> None:
    """Refuse more lines than their output has room for."""
    if call.has("OUTPUT_LINES"):
        _check_size(call, "OUTPUT_LINES", _pairs(job), _CELLS_OF_LINE)


def write_lines(call: Call, job: Job, frame: Frame, origins: Side, targets: Side) -> dict[str, str]:
    """Write OUTPUT_LINES of a matrix in the long form, and return it."""
    fields = _fields(job, "lines", origins, targets)

    def rows(*_: int) -> Iterator[Row]:
        for row, cells in enumerate(_cells(job, "pairs", fields)):
            yield line_of(job, frame, "pairs", row), cells

    declared, shape = [field.field for field in fields], QgsWkbTypes.Type.MultiLineString
    destination = _write(call, "OUTPUT_LINES", job, declared, shape, origins, rows, _pairs(job))
    return {} if destination is None else {"OUTPUT_LINES": destination}


def _write(
    call: Call, name: str, job: Job, declared: list[QgsField], shape: Any, origins: Side, rows: Rows, records: int
) -> str | None:
    count, done = len(origins.features), 0.0

    def look(_: float = 0) -> None:
        call.progress("measuring", done)

    cells_in_row = max(records // count + 1, len(declared))
    in_block = max(min(_BLOCK_CELLS // cells_in_row, count // _LEAST_BLOCKS), 1)
    in_batch = max(_BATCH_CELLS // (_CELLS_OF_LINE if name == "OUTPUT_LINES" else len(declared)), 1)
    with sinks.opened(call, name, _as_fields(declared), shape, origins.crs) as sink:
        if sink is None:
            return None
        for first in range(0, count, in_block):
            last = min(first + in_block, count)
            job.list_rows(first, last - first, look)
            block = rows(first, last)
            while sink.add(islice(block, in_batch)):
                done = sink.count / max(records, 1)
                look()
    return sink.destination


def _pairs(job: Job) -> int:
    return int(job.numbers("size", "pairs")[0])


def _fields(job: Job, layer: str, origins: Side, targets: Side) -> list[Field]:
    sides, fields = {"origin": origins, "target": targets}, []
    for owner, name, kind, column in zip(*(job.texts("fields", key) for key in ("table", "name", "type", "column"))):
        if owner == layer and kind in sides:
            fields.append(Field(sides[kind].field(name), kind, column, sides[kind].ids))
        elif owner == layer:
            fields.append(Field(QgsField(name, columns.type_of(kind)), kind, column, None))
    return fields


def _as_fields(declared: Iterable[QgsField]) -> QgsFields:
    fields = QgsFields()
    for field in declared:
        fields.append(field)
    return fields


def _cells(job: Job, table: str, fields: list[Field]) -> Iterator[list[Any]]:
    """Yield the attributes for each row of a table."""

    def values(field: Field) -> Iterable[Any]:
        if field.ids is None:
            return columns.values(job, table, field.column, field.kind)
        return map(field.ids.__getitem__, job.integers(table, field.column))

    return map(list, zip(*map(values, fields)))


def _check_columns(call: Call, names: list[str]) -> None:
    extension, other_way = call.extension("OUTPUT"), "Choose the long form, or write a .csv file."
    if len(names) > _MOST_TARGETS.get(extension, math.inf):
        raise QgsProcessingException(
            f"{call.label('OUTPUT')}: a {extension} file has columns for {_MOST_TARGETS[extension]:,} targets at "
            f"most, and there are {len(names):,}. {other_way}"
        )
    repeated = next((name for name, times in Counter(names).items() if times > 1 or not name), None)
    if repeated is not None:
        raise QgsProcessingException(
            f'{call.label("TARGET_FIELD")}: the ids name the columns, but "{repeated}" is blank or repeats. '
            "Choose another field."
        )
    kept = SHAPEFILE_NAME_LENGTH if extension == ".shp" else None
    own = ("ID", *GEOPACKAGE_NAMES) if extension == ".gpkg" else ("ID",)
    seen: dict[bytes, str] = {}
    for name in (*own, *names):
        key = (name.lower() if extension else name).encode()[:kept]
        if key in seen:
            raise QgsProcessingException(
                f'{call.label("OUTPUT")} cannot tell the columns "{seen[key]}" and "{name}" apart. {other_way}'
            )
        seen[key] = name


def _check_size(call: Call, name: str, records: int, cells: int) -> None:
    place = str(call.given(name) or "memory:")
    in_memory = place == QgsProcessing.TEMPORARY_OUTPUT or place.startswith("memory:")
    (for_feature, for_cell), room = (_IN_MEMORY, _MOST_IN_MEMORY) if in_memory else (_IN_FILE, _MOST_IN_FILE)
    if call.extension(name) and Path(place).parent.is_dir():
        room = min(room, shutil.disk_usage(Path(place).parent).free)
    if (size := records * (for_feature + for_cell * cells)) > room:
        raise QgsProcessingException(
            f"{call.label(name)}: {records:,} features take about {size / 1e9:,.1f} GB, "
            f"and this {'temporary layer' if in_memory else 'output'} may take {room / 1e9:,.1f} GB. "
            f"Keep fewer pairs with {call.label('NEAREST_POINTS')} or {call.label('WITHIN')}, or write a .csv file. "
            "A tour needs no matrix."
        )


def write_places(call: Call, job: Job, origins: Side, targets: Side) -> dict[str, str]:
    """Write OUTPUT_PLACES, a row for each point that has a snap distance or is cut off. Return it, unless skipped."""
    fields, shape = _fields(job, "places", origins, targets), QgsWkbTypes.Type.NoGeometry
    declared = _as_fields(field.field for field in fields)
    with sinks.opened(call, "OUTPUT_PLACES", declared, shape, QgsCoordinateReferenceSystem()) as sink:
        if sink is None:
            return {}
        sink.add((QgsGeometry(), cells) for cells in _cells(job, "places", fields))
    return {"OUTPUT_PLACES": sink.destination}


def _wide_rows(job: Job, form: str, fields: list[Field], origins: Side) -> Rows:
    def rows(first: int, last: int) -> Iterator[Row]:
        if form == "summary":
            lines = _cells(job, "statistics", fields)
        else:
            cells = columns.numbers(job, "pairs", "distance")
            width = len(cells) // (last - first)
            lines = ([name, *cells[k * width : (k + 1) * width]] for k, name in enumerate(origins.ids[first:last]))
        return zip((feature.geometry() for feature in origins.features[first:last]), lines)

    return rows


def _long_rows(call: Call, job: Job, fields: list[Field], origins: Side, targets: Side) -> Rows:
    shape = QgsWkbTypes.singleType(origins.shape)
    starts = _points(call, origins, origins, shape)
    ends = starts if targets.features is origins.features else _points(call, targets, origins, shape)
    multipoint = 4 + 1000 * QgsWkbTypes.hasZ(shape) + 2000 * QgsWkbTypes.hasM(shape)  # as WKB numbers its types
    heads = [struct.pack("<BII", 1, multipoint, parts) for parts in range(3)]

    def rows(*_: int) -> Iterator[Row]:
        pairs = job.integers("pairs", "origin_row"), job.integers("pairs", "target_row")
        for origin, target, cells in zip(*pairs, _cells(job, "pairs", fields)):
            start, end, both = starts[origin], ends[target], QgsGeometry()
            both.fromWkb(heads[bool(start) + bool(end)] + start + end)
            yield both, cells

    return rows


def _points(call: Call, side: Side, origins: Side, shape: Any) -> list[bytes]:
    """Return a side's points as WKB, in the origins' CRS and shape; empty where that has no position for them."""
    transform = QgsCoordinateTransform(side.crs, origins.crs, call.context.transformContext())
    points = []
    for row, feature in enumerate(side.features):
        if row % reading.FEATURES_PER_LOOK == 0:
            call.progress("measuring", 0)
        geometry = feature.geometry()
        try:
            geometry.transform(transform)
        except QgsCsException:
            geometry = QgsGeometry()
        points.append(b"" if geometry.isEmpty() else bytes(geometry.coerceToType(shape)[0].asWkb()))
    return points
