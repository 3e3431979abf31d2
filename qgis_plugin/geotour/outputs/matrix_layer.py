"""A matrix into a layer, a block of rows at a time."""

from __future__ import annotations

import math
import shutil
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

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
    QgsProcessingFeatureSource,
    QgsWkbTypes,
)

from .. import reading
from ..binding import Job
from ..call import Call
from ..fields import GEOPACKAGE_NAMES, NUMBER, SHAPEFILE_NAME_LENGTH, TEXT, joined
from . import sinks
from .columns import numbers
from .sinks import Row

_STATISTICS = ("MEAN", "STDDEV", "MIN", "MAX")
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

    source: QgsProcessingFeatureSource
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


def write(call: Call, job: Job, form: str, origins: Side, targets: Side) -> str:
    """Write OUTPUT, and return where it is."""
    count, shape = len(origins.features), QgsWkbTypes.singleType(origins.source.wkbType())
    records, cells_in_row = count, len(targets.features)
    if form == "square":
        _check_columns(call, targets.names)
        columns = [origins.field("ID"), *(QgsField(name, NUMBER) for name in targets.names)]
    elif form == "summary":
        columns = [origins.field("InputID"), *(QgsField(name, NUMBER) for name in _STATISTICS)]
        cells_in_row = len(_STATISTICS)
    else:
        columns = [origins.field("InputID"), targets.field("TargetID")]
        columns += [QgsField(name, NUMBER) for name in _long_values(job)]
        records = int(job.numbers("size", "pairs")[0])
        cells_in_row = records // count + 1
    _check_size(call, records, len(columns))
    if any("" in side.names or len(set(side.names)) < len(side.names) for side in (origins, targets)):
        call.feedback.pushWarning("Some ids are blank or repeat, so they do not tell the points apart.")
    rows = _long_rows(call, job, origins, targets, shape) if form == "long" else _wide_rows(job, form, origins)
    fields = QgsFields()
    for column in columns:
        fields.append(column)
    shape = QgsWkbTypes.multiType(shape) if form == "long" else origins.source.wkbType()
    done = 0.0

    def look(_: float = 0) -> None:
        call.progress("measuring", done)

    in_block = max(min(_BLOCK_CELLS // cells_in_row, count // _LEAST_BLOCKS), 1)
    in_batch = max(_BATCH_CELLS // len(columns), 1)
    with sinks.opened(call, "OUTPUT", fields, shape, origins.source.sourceCrs()) as sink:
        if sink is None:
            raise QgsProcessingException(call.algorithm.invalidSinkError(call.parameters, "OUTPUT"))
        for first in range(0, count, in_block):
            last = min(first + in_block, count)
            job.list_rows(first, last - first, look)
            block = rows(first, last)
            while sink.add(islice(block, in_batch)):
                done = sink.count / max(records, 1)
                look()
    return sink.destination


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


def _check_size(call: Call, records: int, columns: int) -> None:
    place = str(call.given("OUTPUT") or "memory:")
    in_memory = place == QgsProcessing.TEMPORARY_OUTPUT or place.startswith("memory:")
    (for_feature, for_cell), room = (_IN_MEMORY, _MOST_IN_MEMORY) if in_memory else (_IN_FILE, _MOST_IN_FILE)
    if call.extension("OUTPUT") and Path(place).parent.is_dir():
        room = min(room, shutil.disk_usage(Path(place).parent).free)
    if (size := records * (for_feature + for_cell * columns)) > room:
        raise QgsProcessingException(
            f"{call.label('OUTPUT')}: {records:,} features with {columns:,} fields take about {size / 1e9:,.1f} GB, "
            f"and this {'temporary layer' if in_memory else 'output'} may take {room / 1e9:,.1f} GB. "
            f"Keep fewer pairs with {call.label('NEAREST_POINTS')} or {call.label('WITHIN')}, or write a .csv file. "
            "A tour needs no matrix."
        )


def write_places(call: Call, job: Job) -> dict[str, str]:
    """Write OUTPUT_PLACES, a row for each point that has a snap distance or is cut off. Return it, unless skipped."""
    fields = joined([], [("id", TEXT), ("layer", TEXT), ("snap", NUMBER), ("reason", TEXT)])
    with sinks.opened(
        call, "OUTPUT_PLACES", fields, QgsWkbTypes.Type.NoGeometry, QgsCoordinateReferenceSystem()
    ) as sink:
        if sink is None:
            return {}
        sink.add(_place_rows(job))
    return {"OUTPUT_PLACES": sink.destination}


def _place_rows(job: Job) -> Iterator[Row]:
    rows: dict[tuple[int, int], list[Any]] = {}
    for table, index, values in (
        ("snaps", 2, job.numbers("snaps", "distance")),
        ("unreachable", 3, job.texts("unreachable", "reason")),
    ):
        places = zip(job.integers(table, "is_target"), job.integers(table, "row"))
        for place, name, value in zip(places, job.texts(table, "id"), values):
            rows.setdefault(place, [name, ("INPUT", "TARGET")[place[0]], None, None])[index] = value
    return ((QgsGeometry(), row) for row in rows.values())


def _long_values(job: Job) -> dict[str, str]:
    """Return the long form's fields of numbers, each with its column of the table pairs."""
    if job.integers("summary", "has_minutes")[0]:
        return {"Distance": "distance", "Minutes": "minutes"}
    return {"Minutes" if job.text("summary", "unit") == "min" else "Distance": "distance"}


def _wide_rows(job: Job, form: str, origins: Side) -> Callable[[int, int], Iterator[Row]]:
    def rows(first: int, last: int) -> Iterator[Row]:
        if form == "summary":
            lines = list(zip(*(numbers(job, "statistics", name.lower()) for name in _STATISTICS)))
        else:
            cells = numbers(job, "pairs", "distance")
            width = len(cells) // (last - first)
            lines = [tuple(cells[at : at + width]) for at in range(0, len(cells), width)]
        for origin, line in enumerate(lines, first):
            yield origins.features[origin].geometry(), [origins.ids[origin], *line]

    return rows


def _long_rows(call: Call, job: Job, origins: Side, targets: Side, shape: Any) -> Callable[[int, int], Iterator[Row]]:
    starts = _points(call, origins, origins, shape)
    ends = starts if targets.features is origins.features else _points(call, targets, origins, shape)
    multipoint = 4 + 1000 * QgsWkbTypes.hasZ(shape) + 2000 * QgsWkbTypes.hasM(shape)  # as WKB numbers its types
    heads = [struct.pack("<BII", 1, multipoint, parts) for parts in range(3)]

    def rows(*_: int) -> Iterator[Row]:
        pairs = job.integers("pairs", "origin_row"), job.integers("pairs", "target_row")
        columns = (numbers(job, "pairs", column) for column in _long_values(job).values())
        for origin, target, values in zip(*pairs, zip(*columns)):
            start, end, both = starts[origin], ends[target], QgsGeometry()
            both.fromWkb(heads[bool(start) + bool(end)] + start + end)
            yield both, [origins.ids[origin], targets.ids[target], *values]

    return rows


def _points(call: Call, side: Side, origins: Side, shape: Any) -> list[bytes]:
    """Return a side's points as WKB, in the origins' CRS and shape; empty where that has no position for them."""
    transform = QgsCoordinateTransform(
        side.source.sourceCrs(), origins.source.sourceCrs(), call.context.transformContext()
    )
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
