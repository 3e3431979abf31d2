"""Areas to avoid, refuelling fields and roads, into a job."""

from __future__ import annotations

from collections.abc import Callable

from qgis.core import (
    QgsFeatureRequest,
    QgsGeometry,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterDistance,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
)

from . import installation, options, reading
from .binding import Job
from .call import Call
from .dialogs.groups import placed
from .frame import Frame
from .options import explained

_TYPES = QgsProcessing.SourceType
_LAYERS = {
    "avoid": (_TYPES.TypeVectorPolygon, "Polygons that no leg may enter, in any CRS."),
    "refuel": (_TYPES.TypeVectorPoint, "The only fields at which a hop may land; the stops themselves if not given."),
    "roads": (_TYPES.TypeVectorLine, "Lines that legs follow, in any CRS. OpenStreetMap's tags in its fields count."),
}
_LAYER_OF_FIELD = {"direction-field": "ROADS", "speed-field": "ROADS", "refuel-id-field": "REFUEL"}
_SHAPES_PER_LOOK = 200  # between two looks at the cancel button


def _options(topics: tuple[str, ...]) -> list[options.Option]:
    return [option for option in options.table("travel", "travel-file", *topics) if option["name"] != "refuel-where"]


def parameters(*topics: str) -> list[QgsProcessingParameterDefinition]:
    """Return the parameters for the ways to travel, and for the options of further topics."""
    made = []
    for option in _options(topics):
        made.append(placed(_parameter(option), option["group"]))
        if option["name"] == "roads":
            kinds = "Roads (*.pbf *.osm *.gz *.bz2 *.geojson *.geojsonl *.geojsons *.geojsonseq)"
            file = QgsProcessingParameterFile("ROADS_FILE", "OpenStreetMap file", optional=True, fileFilter=kinds)
            made.append(
                explained(file, "OpenStreetMap XML or PBF, with its directions, access, turn restrictions and speeds.")
            )
    return made


def _parameter(option: options.Option) -> QgsProcessingParameterDefinition:
    name, named = option["name"], (options.parameter_name(option), option["label"])
    help_text = options.help_text(option)
    if name in _LAYERS:
        shape, help_text = _LAYERS[name]
        made = QgsProcessingParameterFeatureSource(*named, [shape], optional=True)
    elif name in _LAYER_OF_FIELD:
        made = QgsProcessingParameterField(*named, parentLayerParameterName=_LAYER_OF_FIELD[name], optional=True)
    elif name == "tolerance":
        made = QgsProcessingParameterDistance(*named, 0, "ROADS", optional=True, minValue=0)
        help_text = "Close gaps of this size between the roads, in the layer's units."
    elif name == "values":
        made = QgsProcessingParameterEnum(*named, option["choices"], optional=True)
    else:
        return options.parameter(option)
    return explained(made, help_text)


def read(call: Call, job: Job, frame: Frame, *topics: str) -> None:
    """Give the job the layers, and the options that are not at their defaults."""
    for option in _options(topics):
        name = option["name"]
        if name not in _LAYERS and call.has(options.parameter_name(option)):
            value = options.value(option, call)
            if value != option.get("default") and not (name in ("clearance", "tolerance") and value == "0"):
                job.set_option(name, value)
    if call.has("AVOID"):
        _read_areas(call, job, frame)
    if call.has("REFUEL"):
        _read_fields(call, job, frame)
    call.at_most_one("ROADS", "ROADS_FILE")
    if call.has("ROADS"):
        _read_roads(call, job, frame)
    elif call.has("ROADS_FILE"):
        job.set_option("roads", call.value("ROADS_FILE", "File"))


def _read_areas(call: Call, job: Job, frame: Frame) -> None:
    source = reading.open_source(call, "AVOID")
    names = {"$id": reading.usual_id_field(source.fields()), "name": "name"}
    _read_shapes(call, job, "AVOID", source, frame.area_entry(source.sourceCrs(), call.label("AVOID")), names)


def _read_roads(call: Call, job: Job, frame: Frame) -> None:
    source = reading.open_source(call, "ROADS")
    tags = installation.library().road_tags()
    names = [name for name in source.fields().names() if name.lower() in tags or name.lower().split(":")[0] in tags]
    names += [call.text("DIRECTION_FIELD"), call.text("SPEED_FIELD")]
    enter = frame.shape_entry(source.sourceCrs(), call.label("ROADS"))
    _read_shapes(call, job, "ROADS", source, enter, dict(zip(names, names)))
    if tolerance := call.value("TOLERANCE", "Double"):
        job.set_option("tolerance", tolerance * frame.unit_of(source.sourceCrs()))


def _read_fields(call: Call, job: Job, frame: Frame) -> None:
    source = reading.open_source(call, "REFUEL")
    features = reading.read_points(call, job, "REFUEL", source, frame, "refuel")
    reading.set_fields(call, job, "refuel", source.fields(), features)
    name = call.text("REFUEL_ID_FIELD") or reading.usual_id_field(source.fields())
    if not name:
        job.set_texts("refuel", "$id", [f"field {feature.id()}" for feature in features])
        return
    if (index := source.fields().lookupField(name)) < 0:
        raise QgsProcessingException(f"{call.label('REFUEL_ID_FIELD')}: there is no field {name}.")
    job.set_texts("refuel", "$id", [reading.text(feature[index]) for feature in features])
    job.set_option("refuel-id-field", "")


def _read_shapes(
    call: Call,
    job: Job,
    name: str,
    source: QgsProcessingFeatureSource,
    enter: Callable[[QgsGeometry], QgsGeometry],
    field_names: dict[str, str],
) -> None:
    """Give the job a layer's shapes, and of some columns those whose field it has."""
    fields, layer = source.fields(), name.lower()
    wanted = {fields.lookupField(field): column for column, field in field_names.items()}
    columns: dict[int, list[str]] = {index: [] for index in wanted if index >= 0}
    shapes: list[bytes] = []
    numbers: list[int] = []
    request = QgsFeatureRequest().setSubsetOfAttributes(list(columns))
    # The library repairs invalid polygons. To skip one would send legs through it.
    for feature in source.getFeatures(request, QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks):
        if len(shapes) % _SHAPES_PER_LOOK == 0:
            call.progress("reading", 1)
        geometry = feature.geometry()
        try:
            shapes.append(b"" if geometry.isEmpty() else bytes(enter(geometry).asWkb()))
        except ValueError as cause:
            raise QgsProcessingException(f"{call.label(name)}, feature {feature.id()}: {cause}") from None
        numbers.append(feature.id())
        for index, values in columns.items():
            values.append(reading.text(feature[index]))
    if not any(shapes):
        raise QgsProcessingException(
            f"{call.label(name)} has no shapes: the layer, its filter or its selection is empty."
        )
    job.set_wkb(layer, shapes)
    job.set_numbers(layer, "$feature", numbers)
    for index, values in columns.items():
        job.set_texts(layer, wanted[index], values)


def log_snaps(call: Call, job: Job, unit: str) -> None:
    """Say how far the places lie from their roads at most."""
    distances, on_road = job.numbers("snaps", "distance"), job.integers("snaps", "on_road")
    if snapped := [at for at, is_on in enumerate(on_road) if is_on]:
        at = max(snapped, key=distances.__getitem__)
        call.feedback.pushInfo(
            f"Greatest snap distance: {distances[at]:,.3f} {unit}, of {job.text('snaps', 'id', at)}."
        )
