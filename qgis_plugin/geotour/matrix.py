"""geotour:matrix, with the parameters and fields of qgis:distancematrix."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsFeature,
    QgsField,
    QgsFieldConstraints,
    QgsFields,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
)

from . import binding, matrix_layer, options, reading, travel
from .algorithm import MEASURES
from .base import JobAlgorithm
from .call import Call
from .fields import LONG_INTEGER
from .matrix_layer import Side
from .reading import POINTS

_HELP = """
<p>Measures the distances from each input point to each target, or among the input points. It takes the place of
QGIS's own <i>Distance matrix</i> in a model: the parameters and fields are the same.</p>
<p>Distances are geodesics on the WGS 84 ellipsoid, in metres, whatever the layers' CRSs and the project's settings.
The nearest targets are the nearest by that distance, and come first.</p>
<p>Distances can go round areas, land to refuel within a leg range, or follow roads, which also give travel times. A
pair with no way between them is NULL.</p>
<p>Save to a .csv file for speed: that is written directly, at any size. Other outputs get a feature at a time.</p>
<p>Example: choose a layer of airports and keep the nearest 5 targets.</p>
"""
_FORMS = {
    "long": "Long: a row for each pair",
    "square": "Square: a column for each target",
    "summary": "Summary: mean, standard deviation, minimum, maximum",
}


class Matrix(JobAlgorithm):
    """Measures from origins to targets."""

    def name(self) -> str:
        return "matrix"

    def displayName(self) -> str:
        return "Distance matrix"

    def shortHelpString(self) -> str:
        return _HELP.replace("\n", " ")

    def tags(self) -> list[str]:
        return ["distance", "matrix", "nearest", "neighbour", "origin", "destination", "geodesic"]

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for name, label in {"INPUT": "Input", "TARGET": "Target"}.items():
            layer = QgsProcessingParameterFeatureSource(name, f"{label} points", POINTS, optional=name == "TARGET")
            self.addParameter(layer)
            self.addParameter(
                QgsProcessingParameterField(
                    f"{name}_FIELD", f"{label} id field", parentLayerParameterName=name, optional=True
                )
            )
        self.addParameter(QgsProcessingParameterEnum("MATRIX_TYPE", "Form", list(_FORMS.values()), defaultValue=0))
        nearest = "Only the nearest targets (0 for all)"
        self.addParameter(QgsProcessingParameterNumber("NEAREST_POINTS", nearest, defaultValue=0, minValue=0))
        for option in _options():
            self.addParameter(options.parameter(option, common=option["name"] == "within"))
        for parameter in travel.parameters("travel-matrix"):
            self.addParameter(parameter)
        self.addParameter(QgsProcessingParameterFeatureSink("OUTPUT", "Distance matrix", POINTS[0]))
        label, table = "Snap distances and unreachable points", QgsProcessing.SourceType.TypeVector
        self.addParameter(
            QgsProcessingParameterFeatureSink("OUTPUT_PLACES", label, table, optional=True, createByDefault=False)
        )

    def work(self, call: Call, job: binding.Job) -> dict[str, Any]:
        return {"OUTPUT": _run(call, job), **matrix_layer.write_places(call, job)}


def _options() -> list[options.Option]:
    """Return the options that have no parameter of QGIS's own, with metres as the unit."""
    others = (option for option in options.table("matrix") if option["name"] not in ("id-field", "form", "nearest"))
    return [{**option, "default": "m"} if option["name"] == "unit" else option for option in others]


def _run(call: Call, job: binding.Job) -> str:
    form = list(_FORMS)[call.value("MATRIX_TYPE", "Enum")]
    settings = {option["name"]: options.value(option, call) for option in _options()}
    settings.update(form=form, nearest=str(call.value("NEAREST_POINTS", "Int") or ""))
    origins, targets = _read(call, job, settings)
    job.run("matrix", progress=lambda _: call.progress("measuring", 0))
    for warning in job.texts("warnings", "text"):
        call.feedback.pushWarning(warning)
    metric, unit = job.text("summary", "metric"), job.text("summary", "unit")
    [pairs], [csv_bytes] = job.numbers("size", "pairs"), job.numbers("size", "csv_bytes")
    call.feedback.pushInfo(
        f"{len(origins.features):,} origins by {len(targets.features):,} targets, in {unit} along {MEASURES[metric]} "
        f"({metric}){travel.in_words(job)}: about {pairs:,.0f} distances, or {csv_bytes / 1e6:,.1f} MB as CSV."
    )
    travel.log_snaps(call, job, settings["unit"] if unit == "min" else unit)
    if call.extension("OUTPUT") == ".csv":
        destination = _write_csv(call, job)
    else:
        destination = matrix_layer.write(call, job, form, origins, targets)
    call.feedback.setProgress(100)
    return destination


def _write_csv(call: Call, job: binding.Job) -> str:
    path = str(call.value("OUTPUT", "OutputLayer"))
    try:
        job.write(path, progress=lambda done: call.show("measuring", done), cancelled=call.feedback.isCanceled)
    except binding.Error as cause:
        if cause.status == binding.Status.CANCELLED:  # Only the library knows whether the cancel came in time.
            raise QgsProcessingException("Cancelled while measuring; nothing was written.") from None
        raise
    return path


def _read(call: Call, job: binding.Job, settings: dict[str, str]) -> tuple[Side, Side]:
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
    return origins, targets


def _side(call: Call, parameter: str, source: QgsProcessingFeatureSource, features: list[QgsFeature]) -> Side:
    fields: QgsFields = source.fields()
    name = call.value(parameter, "String")
    if not name:
        name = reading.usual_id_field(fields)
        call.feedback.pushInfo(f"{parameter} is not given, so ids come from {name or 'QGIS'}.")
    if not name:
        return Side(source, features, QgsField("id", LONG_INTEGER), [feature.id() for feature in features])
    index = fields.lookupField(name)
    if index < 0:
        raise QgsProcessingException(f"{parameter}: there is no field {name}; there are {', '.join(fields.names())}.")
    field = QgsField(fields[index])
    field.setConstraints(QgsFieldConstraints())  # Its values are going to repeat.
    field.setAlias("")
    return Side(source, features, field, [feature[index] for feature in features])
