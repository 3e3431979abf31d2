"""The user's own costs into a job. The library matches them to the stops."""

from __future__ import annotations

import re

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

from . import ends, options, reading
from .binding import Job
from .call import Call
from .dialogs.groups import placed
from .options import explained

_MOST_CELLS = 50_000_000  # of a layer; each takes about 100 bytes on its way
_FIELDS = ("cost-field", "from-field", "to-field")
_FLEET_FIELD_IN_UNIT = re.compile("length|dist|speed|unit.?cost|variable.?cost", re.IGNORECASE)


def parameters() -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that name a cost table."""
    tables = [QgsProcessing.SourceType.TypeVector]
    layer = QgsProcessingParameterFeatureSource("COSTS", "Your own costs", tables, optional=True)
    kinds = "Cost tables (*.csv *.tsv *.npy *.gz *.bz2 *.zip)"
    file = QgsProcessingParameterFile("COSTS_FILE", "Cost file", optional=True, fileFilter=kinds)
    return [
        placed(explained(layer, "A long or square table, matched to the stops by id."), "costs"),
        explained(file, "Such a table as CSV, or a .npy matrix, which QGIS need not open."),
        *map(_field_parameter, options.for_reading(*_FIELDS)),
        *map(options.parameter, options.for_reading("cost-unit", "both-ways")),
    ]


def _field_parameter(option: options.Option) -> QgsProcessingParameterDefinition:
    name = options.parameter_name(option)
    field = QgsProcessingParameterField(name, option["label"], parentLayerParameterName="COSTS", optional=True)
    return explained(field, options.help_text(option))


def read(call: Call, job: Job) -> None:
    """Give the job the cost table, if there is one."""
    settings = {
        option["name"]: options.value(option, call)
        for option in options.for_reading(*_FIELDS, "cost-unit", "both-ways")
    }
    for name, value in settings.items():
        job.set_option(name, value)
    if not call.has("COSTS") and not call.has("COSTS_FILE"):
        return
    call.at_most_one("COSTS", "COSTS_FILE")
    for name in filter(call.has, ends.POINT_PARAMETERS):
        raise QgsProcessingException(
            f"{call.label(name)}: costs are matched by id, so make it one of the stops and give its id."
        )
    if not call.has("UNIT") and not settings["cost-unit"]:
        job.set_option("unit", "")
    elif not (call.has("UNIT") and _measures_in_unit(call)):
        # The dialog always names a unit. Where nothing is given in it, a table that has none need not be asked for one.
        job.set_option("cost-unit", ",".join(filter(None, [settings["cost-unit"], "own"])))
    if call.has("COSTS_FILE"):
        job.set_option("costs", call.value("COSTS_FILE", "File"))
    elif call.extension("COSTS") == ".csv" and call.file("COSTS"):
        job.set_option("costs", call.file("COSTS"))
    elif not reading.pass_file(call, job, "COSTS"):
        _read_layer(call, job, reading.open_source(call, "COSTS"))


def _measures_in_unit(call: Call) -> bool:
    fleet = reading.open_source(call, "FLEET").fields().names() if call.has("FLEET") else []
    return any(map(call.has, reading.IN_UNIT)) or any(map(_FLEET_FIELD_IN_UNIT.search, fleet))


def _read_layer(call: Call, job: Job, source: QgsProcessingFeatureSource) -> None:
    names = source.fields().names()
    if (cells := source.featureCount() * len(names)) > _MOST_CELLS:
        raise QgsProcessingException(
            f"{call.label('COSTS')} has {cells:,} cells, and a layer may have {_MOST_CELLS:,}. "
            f"Give it as a CSV file, under {call.label('COSTS_FILE')}."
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
        raise QgsProcessingException(
            f"{call.label('COSTS')} has no rows: the layer, its filter or its selection is empty."
        )
    for name, column in zip(names, columns):
        job.set_texts("costs", name, column)
