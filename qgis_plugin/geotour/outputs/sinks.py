"""Features into an output, which is whole afterwards or fails the run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsDataSourceUri,
    QgsFeature,
    QgsFeatureSink,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProperty,
)
from qgis.PyQt import sip

from ..call import Call
from . import destinations
from .staging import naming_failures, raising_gdal_errors

Row = tuple[QgsGeometry, list[Any]]

_DATABASES = (".gpkg", ".sqlite")
# Formats that give back a feature for each one written. Others, as DXF, drop or split some.
_READ_BACK = (*_DATABASES, ".shp", ".geojson", ".geojsonl", ".csv", ".xlsx", ".ods")
_DISK_BLOCK = 4096
# By extension: text that a spreadsheet would run. GDAL marks the text of .xlsx as such, and of .ods all but one kind.
_TYPED_FORMULA = re.compile(r"(?!-\d*[.,]?\d+([eE][-+]?\d+)?\Z) *[=+\-@\t\r\n]")
_FORMULAS = {**dict.fromkeys((".csv", ".tsv", ".psv"), _TYPED_FORMULA), ".ods": re.compile("of:=")}


class Sink:
    """An open output."""

    def __init__(self, sink: QgsFeatureSink, fields: QgsFields, label: str, destination: str, extension: str) -> None:
        self._sink, self._fields, self._label, self._extension = sink, fields, label, extension
        self.destination, self.count = destination, 0

    def add(self, rows: Iterable[Row]) -> int:
        """Add rows and return their number, or say why that fails."""
        # One feature serves for all rows: a sink keeps a copy, and a new one costs more than filling it.
        feature, fast, before = QgsFeature(self._fields), QgsFeatureSink.Flag.FastInsert, self.count
        set_geometry, set_attributes, add_feature = feature.setGeometry, feature.setAttributes, self._sink.addFeature
        if formula := _FORMULAS.get(self._extension):
            rows = ((geometry, [_as_text(value, formula) for value in values]) for geometry, values in rows)
        for geometry, attributes in rows:
            set_geometry(geometry)
            set_attributes(attributes)
            if not add_feature(feature, fast):
                raise self._failure()
            self.count += 1
        if not self._sink.flushBuffer():
            raise self._failure()
        return self.count - before

    def _failure(self) -> QgsProcessingException:
        return QgsProcessingException(f"{self._label}: cannot write {self.destination}: {self._sink.lastError()}")


@contextmanager
def opened(
    call: Call, name: str, fields: QgsFields, shape: Any, crs: QgsCoordinateReferenceSystem
) -> Iterator[Sink | None]:
    """Open an output, unless it is skipped. A file is a draft until the run's staging commits it."""
    place, extension, label = destinations.of_output(call, name), call.extension(name), call.label(name)
    if formula := _FORMULAS.get(extension):
        fields = _with_text_names(fields, formula)
    if place is None or (place.table and place.file.suffix.lower() not in _DATABASES):
        raw, destination = call.value(name, "Sink", fields, shape, crs)
        call.staging.has_written_in_place |= raw is not None and not destinations.is_in_memory(call, name)
        yield None if raw is None else Sink(raw, fields, label, destination, extension)
        return
    draft = call.staging.draft(label, place.file, place.table)
    try:
        raw, drafted = _redirected(call, name, draft).value(name, "Sink", fields, shape, crs)
    except QgsProcessingException as cause:
        raise QgsProcessingException(f"{label}: {cause}".replace(str(draft), place.spelled)) from None
    sink = Sink(raw, fields, label, drafted.replace(str(draft), place.spelled), extension)
    call.load_instead(drafted, sink.destination)
    with naming_failures(label, sink.destination):
        try:
            yield sink
        except BaseException:
            sip.delete(raw)
            raise
        with raising_gdal_errors():
            sip.delete(raw)  # Only this closes the file, and some formats write it all now.
            _check_room(draft.parent)
        _read_back(Path(drafted.partition("|layername=")[0]), sink.count)


def _redirected(call: Call, name: str, file: Path) -> Call:
    """Return the call with another file for an output."""
    place, given, definition = str(file), call.given(name), call.parameters[name]
    if given.startswith("ogr:"):
        uri = QgsDataSourceUri(given.removeprefix("ogr:"))
        uri.setDatabase(place)
        place = f"ogr:{uri.uri()}"
    if not isinstance(definition, QgsProcessingOutputLayerDefinition):
        return replace(call, parameters={**call.parameters, name: place})
    definition = QgsProcessingOutputLayerDefinition(definition)
    definition.sink = QgsProperty.fromValue(place)
    return replace(call, parameters={**call.parameters, name: definition})


def _check_room(folder: Path) -> None:
    """Fail if a file cannot grow: several of GDAL's drivers pass over a write that the disk refuses."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("r+b") as file:
            size = file.seek(0, os.SEEK_END)
            file.write(bytes(_DISK_BLOCK))
            file.flush()
            file.truncate(size)
            os.fsync(file.fileno())


def _read_back(path: Path, count: int) -> None:
    """Fail if a file lacks features, as after a transaction that was rolled back."""
    if not count or path.suffix.lower() not in _READ_BACK:
        return
    with raising_gdal_errors():
        file = gdal.OpenEx(str(path), gdal.OF_VECTOR)
        found = file.GetLayer(0).GetFeatureCount() if file is not None and file.GetLayerCount() else 0
        del file
    if found < count:
        raise OSError(f"only {found:,} of {count:,} features arrived; is the disk full?")


def _as_text(value: Any, formula: re.Pattern[str]) -> Any:
    """Put an apostrophe before text that a spreadsheet would run, as the library does."""
    return f"'{value}" if isinstance(value, str) and formula.match(value) else value


def without_apostrophe(text: str) -> str:
    """Return a text as it was before it went into a CSV file."""
    return text[1:] if text.startswith("'") and _TYPED_FORMULA.match(text[1:]) else text


def _with_text_names(fields: QgsFields, formula: re.Pattern[str]) -> QgsFields:
    renamed = QgsFields()
    for field in map(QgsField, fields):
        field.setName(_as_text(field.name(), formula))
        renamed.append(field)
    return renamed
