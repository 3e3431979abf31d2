"""geotour:matrix, with the parameters and fields of qgis:distancematrix."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Any

from qgis.core import (
    QgsFeature,
    QgsField,
    QgsFieldConstraints,
    QgsFields,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
)

from . import binding, options, reading, summary, travel
from .base import JobAlgorithm
from .call import Call
from .fields import LONG_INTEGER
from .frame import Frame
from .options import explained
from .outputs import matrix_layer, styling
from .outputs.loading import Group
from .outputs.matrix_layer import Side
from .reading import POINTS

_FORMS = {
    "long": "Long: a row for each pair",
    "square": "Square: a column for each target",
    "summary": "Summary: mean, standard deviation, minimum, maximum",
}


class Matrix(JobAlgorithm):
    """Measures from origins to targets."""

    title = "Distance matrix"
    keywords = "nearest, neighbour, origin, destination, geodesic, travel time"
    first_screen = "INPUT INPUT_FIELD TARGET TARGET_FIELD MATRIX_TYPE NEAREST_POINTS WITHIN UNIT OUTPUT OUTPUT_LINES"
    about = """
<p>Measures the distances from each input point to each target, or among the input points. It takes the place of
QGIS's own <i>Distance matrix</i> in a model: the parameters and fields are the same.</p>
<p><b>Example:</b> choose the airports of <i>Plugins &gt; geotour &gt; Open the sample project</i>, and keep the
nearest 3 targets.</p>
<p>Distances are geodesics on the WGS 84 ellipsoid, in metres, whatever the layers' CRSs and the project's settings.
The nearest targets are the nearest by that distance, and come first.</p>
<p>Under <b>Travel</b>, distances can go round areas, land to refuel within a leg range, or follow roads, which also
give travel times. A pair with no way between them is NULL.</p>
<p>Choose the output <b>Lines</b> to see each pair on the map.</p>
<p>Save to a .csv file for speed: that is written directly, at any size. Other outputs get a feature at a time.</p>
"""

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        self.add_inputs([*_own_inputs(), *travel.parameters("travel-matrix"), *map(options.parameter, _options())])
        matrix = QgsProcessingParameterFeatureSink("OUTPUT", "Distance matrix", POINTS[0])
        self.addParameter(explained(matrix, "The table. A .csv file is the fastest, and may have any size."))
        shape = QgsProcessing.SourceType.TypeVectorLine
        lines = QgsProcessingParameterFeatureSink("OUTPUT_LINES", "Lines", shape, optional=True, createByDefault=False)
        self.addParameter(explained(lines, "The way of each pair, with its rank. Best with a few nearest targets."))
        label, table = "Snap distances and unreachable points", QgsProcessing.SourceType.TypeVector
        places = QgsProcessingParameterFeatureSink("OUTPUT_PLACES", label, table, optional=True, createByDefault=False)
        self.addParameter(explained(places, "How far each point lies from its road, and why it is cut off, if it is."))

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        began, form = time.monotonic(), list(_FORMS)[call.value("MATRIX_TYPE", "Enum")]
        settings = {option["name"]: options.value(option, call) for option in _options()}
        settings.update(form=form, nearest=str(call.value("NEAREST_POINTS", "Int") or ""))
        frame, origins, targets = _read(call, job, settings)
        job.run("matrix", progress=lambda _: call.progress("measuring", 0))
        call.log_warnings(job)
        unit = job.text("summary", "unit")
        travel.log_snaps(call, job, settings["unit"] if unit == "min" else unit)
        [pairs], [csv_bytes] = job.numbers("size", "pairs"), job.numbers("size", "csv_bytes")
        size = f"{csv_bytes / 1e9:,.1f} GB" if csv_bytes >= 1e9 else f"{csv_bytes / 1e6:,.1f} MB"
        call.feedback.pushInfo(f"There are about {pairs:,.0f} distances, or {size} as CSV.")
        matrix_layer.check_lines(call, job)
        is_csv = call.extension("OUTPUT") == ".csv"
        destination = _write_csv(call, job) if is_csv else matrix_layer.write(call, job, form, origins, targets)
        outputs = {"OUTPUT": destination, **matrix_layer.write_places(call, job, origins, targets)}
        if call.has("OUTPUT_LINES"):
            outputs |= _draw(call, job, form, frame, origins, targets)
        call.feedback.pushInfo(
            f"{summary.counted(len(origins.features), 'origin')} by {summary.counted(len(targets.features), 'target')}"
            f", in {unit} {summary.measure(job)}; "
            f"on {job.text('summary', 'backend')} in {summary.duration(time.monotonic() - began)}."
        )
        call.feedback.setProgress(100)
        return outputs


def _own_inputs() -> Iterator[QgsProcessingParameterDefinition]:
    """Yield the parameters that QGIS's own matrix has."""
    for name, text in (("INPUT", "The origins, in any CRS."), ("TARGET", "The input points themselves if not given.")):
        layer = QgsProcessingParameterFeatureSource(name, f"{name.title()} points", POINTS, optional=name == "TARGET")
        field = QgsProcessingParameterField(
            f"{name}_FIELD", f"{name.title()} id field", parentLayerParameterName=name, optional=True
        )
        yield explained(layer, text)
        yield explained(field, "The field that names the points in the table; found by its name if not given.")
    form = QgsProcessingParameterEnum("MATRIX_TYPE", "Form", list(_FORMS.values()), defaultValue=0)
    yield explained(form, "The long form suits joins, and can be a tour's own costs.")
    nearest = QgsProcessingParameterNumber("NEAREST_POINTS", "Only the nearest targets (0 for all)", defaultValue=0)
    nearest.setMinimum(0)
    yield explained(nearest, "Keep only so many targets for each origin, the nearest first.")


def _options() -> list[options.Option]:
    """Return the options that have no parameter of QGIS's own, with metres as the unit."""
    others = (option for option in options.table("matrix") if option["name"] not in ("form", "nearest"))
    return [{**option, "default": "m"} if option["name"] == "unit" else option for option in others]


def _draw(call: Call, job: binding.Job, form: str, frame: Frame, origins: Side, targets: Side) -> dict[str, str]:
    """Write the lines, and have them styled. Only the long form lists pairs."""
    if form != "long":
        job.set_option("form", "long")
        job.run("matrix", progress=lambda _: call.progress("measuring", 0))
    outputs = matrix_layer.write_lines(call, job, frame, origins, targets)
    group = Group(call, f"geotour: lines from {summary.counted(len(origins.features), 'origin')}")
    group.add(outputs, OUTPUT_LINES=styling.pairs)
    call.staging.commit()
    group.load()
    return outputs


def _write_csv(call: Call, job: binding.Job) -> str:
    path = str(call.value("OUTPUT", "OutputLayer"))
    try:
        job.write(path, progress=lambda done: call.show("measuring", done), cancelled=call.feedback.isCanceled)
    except binding.Error as cause:
        if cause.status == binding.Status.CANCELLED:  # Only the library knows whether the cancel came in time.
            raise QgsProcessingException("Cancelled while measuring; nothing was written.") from None
        raise
    return path


def _read(call: Call, job: binding.Job, settings: dict[str, str]) -> tuple[Frame, Side, Side]:
    source = reading.open_source(call, "INPUT")
    frame, settings = reading.frame_of(call, source, settings)
    for name, value in settings.items():
        job.set_option(name, value)
    features = reading.read_points(call, job, "INPUT", source, frame)
    origins = _side(call, "INPUT_FIELD", source, features)
    if call.has("TARGET") and call.given("TARGET") != call.given("INPUT"):
        source = reading.open_source(call, "TARGET")
        targets = _side(call, "TARGET_FIELD", source, reading.read_points(call, job, "TARGET", source, frame))
    else:
        targets = _side(call, "TARGET_FIELD", source, features) if call.has("TARGET_FIELD") else origins
    travel.read(call, job, frame, "travel-matrix")
    job.set_texts("stops", "id", origins.names)
    job.set_texts("targets", "id", targets.names)
    return frame, origins, targets


def _side(call: Call, parameter: str, source: QgsProcessingFeatureSource, features: list[QgsFeature]) -> Side:
    fields: QgsFields = source.fields()
    name, shape, crs = call.text(parameter), source.wkbType(), source.sourceCrs()
    if not name:
        name = reading.usual_id_field(fields)
        call.feedback.pushInfo(f"{call.label(parameter)} is not given, so ids come from {name or 'QGIS'}.")
    if not name:
        return Side(shape, crs, features, QgsField("id", LONG_INTEGER), [feature.id() for feature in features])
    index = fields.lookupField(name)
    if index < 0:
        raise QgsProcessingException(
            f"{call.label(parameter)}: there is no field {name}; there are {', '.join(fields.names())}."
        )
    field = QgsField(fields[index])
    field.setConstraints(QgsFieldConstraints())  # Its values are going to repeat.
    field.setAlias("")
    return Side(shape, crs, features, field, [feature[index] for feature in features])
