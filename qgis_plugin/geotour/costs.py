"""The user's own costs into a job. The library matches them to the stops."""

from __future__ import annotations

from qgis.core import (
    QgsFeatureRequest,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFile,
)

from . import ends, reading
from .binding import Job
from .call import Call
from .options import explained

_MOST_CELLS = 50_000_000  # of a layer; each takes about 100 bytes on its way


def parameters() -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that name a cost table."""
    tables = [QgsProcessing.SourceType.TypeVector]
    layer = QgsProcessingParameterFeatureSource("COSTS", "Your own costs", tables, optional=True)
    field = QgsProcessingParameterField("COST_FIELD", "Cost field", parentLayerParameterName="COSTS", optional=True)
    kinds = "Cost tables (*.csv *.tsv *.npy *.gz *.zip)"
    file = QgsProcessingParameterFile("COSTS_FILE", "Or a large cost file", optional=True, fileFilter=kinds)
    return [
        explained(layer, "A long or square table, matched to the stops by id. Results are in the table's own unit."),
        explained(field, "The field with the costs in a long table; found by its name if not given."),
        explained(file, "Such a table as CSV, or a .npy matrix, which QGIS need not open."),
    ]


def read(call: Call, job: Job, unit: str) -> None:
    """Give the job the cost table, if there is one."""
    job.set_option("cost-field", call.text("COST_FIELD"))
    if not call.has("COSTS") and not call.has("COSTS_FILE"):
        return
    call.at_most_one("COSTS", "COSTS_FILE")
    for name in filter(call.has, ends.POINT_PARAMETERS):
        raise QgsProcessingException(f"{name}: costs are matched by id, so make it one of the stops and give its id.")
    # The dialog always names a unit, which would turn minutes into thousandths of them.
    job.set_option("unit", "")
    say = call.feedback.pushInfo if unit == "km" else call.feedback.pushWarning
    say("Lengths and MAX_LENGTH are in the cost table's own unit; UNIT does not apply.")
    if call.has("COSTS_FILE"):
        job.set_option("costs", call.value("COSTS_FILE", "File"))
    elif path := (call.extension("COSTS") == ".csv" and call.file("COSTS")) or reading.csv_file(call, "COSTS"):
        job.set_option("costs", path)
    else:
        _read_layer(call, job, reading.open_source(call, "COSTS"))


def _read_layer(call: Call, job: Job, source: QgsProcessingFeatureSource) -> None:
    names = source.fields().names()
    if (cells := source.featureCount() * len(names)) > _MOST_CELLS:
        raise QgsProcessingException(
            f"COSTS has {cells:,} cells, and a layer may have {_MOST_CELLS:,}. Give it as a CSV file."
        )
    columns: list[list[str]] = [[] for _ in names]
    request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry)
    features = source.getFeatures(request, QgsProcessingFeatureSource.Flag.FlagSkipGeometryValidityChecks)
    for row, feature in enumerate(features):
        if row * len(names) % reading.FEATURES_PER_LOOK < len(names):
            call.progress("reading", 1)
        for column, value in zip(columns, feature.attributes()):
            column.append(reading.text(value))
    if not any(columns):
        raise QgsProcessingException("COSTS has no rows: the layer, its filter or its selection is empty.")
    for name, column in zip(names, columns):
        job.set_texts("costs", name, column)
