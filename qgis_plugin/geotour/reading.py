"""Layers into a job."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from osgeo import gdal
from qgis.core import (
    NULL,
    QgsFeature,
    QgsFeatureRequest,
    QgsFields,
    QgsGeometry,
    QgsPoint,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingFeatureSourceDefinition,
    QgsProviderRegistry,
    QgsWkbTypes,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from . import installation, replanning
from .binding import Job
from .call import Call
from .fields import SHAPEFILE_NAME_LENGTH, is_reserved
from .frame import Frame, Position

IN_UNIT = ("MAX_LENGTH", "SPEED", "LEG_RANGE", "COST_PER_DISTANCE", "WITHIN")  # parameters
POINTS = [QgsProcessing.SourceType.TypeVectorPoint]
_ALWAYS_BINDING = ("skills", "prize", "group")  # fields
FEATURES_PER_LOOK = 2000  # between two looks at the cancel button


@dataclass(frozen=True)
class Stops:
    """The input, as far as the results need it. The features are the job's rows."""

    source: QgsProcessingFeatureSource  # only for reading: it points to a layer, which may be removed during the work
    fields: QgsFields
    shape: QgsWkbTypes.Type
    frame: Frame
    features: list[QgsFeature]
    id_field: str = ""  # empty if the ids are the features' own


def read(call: Call, job: Job, settings: dict[str, str]) -> Stops:
    """Give the job its stops and options."""
    source = open_source(call, "INPUT")
    frame, settings = frame_of(call, source, settings)
    features = read_points(call, job, "INPUT", source, frame)
    fields = source.fields()
    id_field = settings["id-field"] = settings["id-field"] or usual_id_field(fields)
    for index in _needed_fields(fields, settings):
        job.set_texts("stops", fields[index].name(), texts(call, features, index))
    call.feedback.pushInfo(f"Read {len(features):,} stops; their ids come from {id_field or 'QGIS'}.")
    if not call.has("ID_FIELD"):  # The library finds the same field, and in each further layer that one's own.
        settings["id-field"] = "" if id_field else "$feature"
    for name, value in settings.items():
        job.set_option(name, value)
    return Stops(source, fields, source.wkbType(), frame, features, id_field)


def read_layer(call: Call, job: Job, name: str, layer: str, frame: Frame) -> tuple[QgsFields, list[QgsFeature]]:
    """Give the job a parameter's table as a further layer: its fields, and its points or else its filled rows."""
    source = open_source(call, name)
    if layer == "shipments" or (layer == "fleet" and _is_table(source)):
        features, cells = [], [at for at, field in enumerate(source.fields().names()) if not is_reserved(field)]
        for row, feature in enumerate(_added_last(call, name, source.getFeatures())):
            if row % FEATURES_PER_LOOK == 0:
                call.progress("reading", 1)
            if any(text(feature[at]) for at in cells):
                features.append(feature)
        _set_features(call, job, name, layer, features)
    else:
        features = read_points(call, job, name, source, frame, layer)
    _check_cut_units(call, name, source.fields())
    set_fields(call, job, layer, source.fields(), features)
    return source.fields(), features


def _check_cut_units(call: Call, name: str, fields: QgsFields) -> None:
    """Refuse a unit that a Shapefile may have cut, as cost_per_m may be left of cost_per_mi."""
    whole = call.layer(name)
    if whole is None or whole.storageType() != "ESRI Shapefile":
        return
    for field in fields.names():
        if len(field.encode()) == SHAPEFILE_NAME_LENGTH and re.fullmatch(r"(cost|max|speed).*_m", field.lower()):
            raise QgsProcessingException(
                f"{call.label(name)}: a Shapefile cuts long names, so the unit of the field {field} may be m, mi or "
                "min. Save the layer in another format, with the whole name."
            )


def pass_file(call: Call, job: Job, name: str) -> bool:
    """Give the job the file of a table parameter, if that is a whole, unedited CSV file or Excel sheet, and say so.

    The library reads those better than QGIS does: titles, decimal commas and coordinates too.
    """
    if not call.has(name) or isinstance(call.given(name), QgsProcessingFeatureSourceDefinition):
        return False
    table = call.value(name, "VectorLayer")
    if table is None or table.providerType() != "ogr" or table.isSpatial():
        return False
    source = QgsProviderRegistry.instance().decodeUri("ogr", table.source())
    path, option = Path(source["path"]), name.lower()
    has_more_fields = table.fields().count() > table.dataProvider().fields().count()  # joined or virtual
    is_whole = not (has_more_fields or table.isModified() or table.subsetString())
    if not (is_whole and path.suffix.lower() in (".csv", ".xlsx") and path.is_file()):
        return False
    if path.suffix.lower() == ".xlsx":
        job.set_option(option, f"{path}#{source.get('layerName') or _sheet_name(path, source.get('layerId') or 0)}")
        return True
    job.set_option(option, str(path))
    if (encoding := table.dataProvider().encoding()) not in ("", "UTF-8", "System") and not call.has("ENCODING"):
        job.set_option("encoding", f"{option}:{encoding}")
    return True


def _sheet_name(path: Path, index: int) -> str:
    book = gdal.OpenEx(str(path), gdal.OF_VECTOR)
    return str(book.GetLayer(index).GetName())


def set_fields(call: Call, job: Job, layer: str, fields: QgsFields, features: list[QgsFeature]) -> None:
    """Give the job all fields of a layer, among which the library finds those that it knows by name."""
    results = replanning.results_among(fields) - {name.strip() for name in call.text("IGNORE").split(",")}
    if call.value("LOCK", "Bool"):
        results.discard("vehicle")
    for index, name in enumerate(fields.names()):
        if name not in results and not name.startswith("$"):  # Such columns, as $depot, are ours to set.
            job.set_texts(layer, name, texts(call, features, index))


def set_names(call: Call, job: Job, stops: Stops) -> None:
    """Give the job the fields in which it may find the stops' names."""
    for index, name in enumerate(stops.fields.names()):
        if name.lower().endswith("name"):
            job.set_texts("stops", name, texts(call, stops.features, index))


def texts(call: Call, features: list[QgsFeature], index: int) -> list[str]:
    """Return a field's values as the library reads them."""
    values: list[str] = []
    for first in range(0, len(features), FEATURES_PER_LOOK):
        call.progress("reading", 1)
        values += [text(feature[index]) for feature in features[first : first + FEATURES_PER_LOOK]]
    return values


def frame_of(call: Call, source: QgsProcessingFeatureSource, settings: dict[str, str]) -> tuple[Frame, dict[str, str]]:
    """Return the frame to measure in, and a copy of the settings with a unit that suits it."""
    frame = Frame(source.sourceCrs(), settings["metric"] == "plane", call.context.transformContext())
    if frame.has_metres:
        return frame, dict(settings)
    if source.sourceCrs().isGeographic() and call.has("UNIT") and (given := list(filter(call.has, IN_UNIT))):
        raise QgsProcessingException(
            f"{call.label(given[0])} is in the {call.label('UNIT')}, but on the plane this layer's lengths are "
            f"degrees. Choose another {call.label('METRIC')}, or reproject the layer."
        )
    call.feedback.pushWarning("The stops' coordinates are no lengths, so planar distances are in map units.")
    return frame, {**settings, "unit": ""}


def read_points(
    call: Call, job: Job, name: str, source: QgsProcessingFeatureSource, frame: Frame, layer: str = ""
) -> list[QgsFeature]:
    """Give the job the positions of INPUT, TARGET or a further layer, and return the features."""
    layer = layer or ("stops" if name == "INPUT" else "targets")
    features: list[QgsFeature] = []
    xs, ys, missing = array("d"), array("d"), list[bool]()
    total = max(source.featureCount(), 1)
    for feature, position in located(call, name, source, frame):
        if len(features) % FEATURES_PER_LOOK == 0:
            call.progress("reading", len(features) / total if name == "INPUT" else 1)
        features.append(feature)
        x, y = position or (0, 0)
        xs.append(x)
        ys.append(y)
        missing.append(position is None)
    _set_features(call, job, name, layer, features)
    job.set_points(layer, xs, ys, missing)
    call.progress("reading", 1)
    return features


def _set_features(call: Call, job: Job, name: str, layer: str, features: list[QgsFeature]) -> None:
    if not features:
        rows = {"fleet": "vehicles", "refuel": "fields"}.get(layer, layer)
        raise QgsProcessingException(
            f"{call.label(name)} has no {rows}: the layer, its filter or its selection is empty."
        )
    job.set_numbers(layer, "$feature", [feature.id() for feature in features])


def open_source(call: Call, name: str) -> QgsProcessingFeatureSource:
    """Return a parameter's features, or say that they cannot be opened."""
    source = call.value(name, "Source")
    if source is None:
        raise QgsProcessingException(
            call.algorithm.invalidSourceError(call.parameters, name).replace(f" {name}:", f" {call.label(name)}:", 1)
        )
    return source


def located(
    call: Call, name: str, source: QgsProcessingFeatureSource, frame: Frame
) -> Iterator[tuple[QgsFeature, Position | None]]:
    """Yield each feature with its position in the frame."""
    label = call.label(name)
    if _is_table(source):
        raise QgsProcessingException(
            f'{label} is a table without geometry. Run "Create points layer from table" first.'
        )
    enter = frame.entry(source.sourceCrs(), label)
    if call.context.invalidGeometryCheck() == QgsFeatureRequest.InvalidGeometryCheck.GeometrySkipInvalid:
        features = source.getFeatures()
    else:  # The library refuses an invalid point anyway, sooner and with a plainer message.
        features = source.getFeatures(
            QgsFeatureRequest(), QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks
        )
    features = _added_last(call, name, features)
    if name == "INPUT" and call.algorithm.plans and replanning.is_plan(source.fields()):
        features = filter(replanning.each_place_once(source.fields()), features)
    for feature in features:
        try:
            position = _position(feature.geometry())
            yield feature, position and enter(*position)
        except ValueError as cause:
            raise QgsProcessingException(f"{label}, feature {feature.id()}: {cause}") from None


def _added_last(call: Call, name: str, features: Iterable[QgsFeature]) -> Iterator[QgsFeature]:
    """Yield features in the order that saving would give them. QGIS puts the unsaved ones first, from the newest on."""
    added = []
    for feature in features:
        if feature.id() < 0 and (layer := call.layer(name)) is not None and layer.isModified():
            added.append(feature)
        else:
            yield feature
    yield from sorted(added, key=lambda feature: -feature.id())


def _is_table(source: QgsProcessingFeatureSource) -> bool:
    return bool(source.wkbType() == QgsWkbTypes.Type.NoGeometry)


def _position(geometry: QgsGeometry) -> Position | None:
    try:
        point = geometry.asPoint()
    except (TypeError, ValueError):
        point = _only_part(geometry)
        if point is None:
            return None
    x, y = point.x(), point.y()
    return None if math.isnan(x) and math.isnan(y) else (x, y)  # That is how an empty point is stored.


def _only_part(geometry: QgsGeometry) -> QgsPoint | None:
    """Return the one point of a geometry that is no plain point, or None if it is NULL or empty."""
    shape = geometry.constGet()
    if shape is None or shape.isEmpty():
        return None
    if shape.dimension() != 0:
        raise ValueError(f"it is a {shape.geometryType()}, not a point.")
    if shape.nCoordinates() > 1:
        raise ValueError(f'it has {shape.nCoordinates()} points. Run "Multipart to singleparts" first.')
    return geometry.vertexAt(0)


def usual_id_field(fields: QgsFields) -> str:
    """Return the field that ids come from if none is chosen, or an empty text."""
    return installation.library().id_column(fields.names())


def _needed_fields(fields: QgsFields, settings: dict[str, str]) -> set[int]:
    """Return the fields that options name, or would take by default, as demand for demand-field."""
    names = [value or name.removesuffix("-field") for name, value in settings.items() if name.endswith("-field")]
    return {fields.lookupField(name) for name in (*names, *_ALWAYS_BINDING)} - {-1}


def text(value: object) -> str:
    """Return an attribute as the library reads it."""
    if isinstance(value, str):
        return value
    if isinstance(value, (QDate, QDateTime, QTime)):
        return str(value.toString(Qt.DateFormat.ISODate))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None or value == NULL else str(value)
