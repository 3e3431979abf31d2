"""A fleet, its depots and its shipments, into a job."""

from __future__ import annotations

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
)

from . import ends, options, reading
from .binding import Job
from .call import Call
from .dialogs.groups import placed
from .options import explained

_TABLES = ("FLEET", "SHIPMENTS")


def parameters() -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that are no options of the library."""
    tables = [QgsProcessing.SourceType.TypeVector]
    table = QgsProcessingParameterFeatureSource("FLEET", "Fleet table", tables, optional=True)
    explained(table, "A row for each vehicle, or several alike. In a point layer, each starts where it stands.")
    shipments = QgsProcessingParameterFeatureSource("SHIPMENTS", "Shipments table", tables, optional=True)
    explained(shipments, "A row for each load from one stop to another, with the fields from and to.")
    field = QgsProcessingParameterField(
        "DEPOT_ID_FIELD", "Id field of the depot layer", parentLayerParameterName="DEPOT_LAYER", optional=True
    )
    explained(field, "The ids by which the fleet names its depots; found as the stops' id field if not given.")
    return [placed(table, "vehicles"), placed(shipments, "stops"), placed(field, "ends")]


def are_given(call: Call) -> bool:
    """Tell whether a run has any parameter that only a fleet takes."""
    return any(map(call.has, _TABLES)) or any(options.value(option, call) for option in options.table("fleet"))


def read(call: Call, job: Job, stops: reading.Stops) -> None:
    """Give the job the stops' fields, the depots and the tables."""
    reading.set_fields(call, job, "stops", stops.fields, stops.features)
    ends.read_depots(call, job, stops)
    for name in _TABLES:
        if call.has(name) and not reading.pass_file(call, job, name):
            reading.read_layer(call, job, name, name.lower(), stops.frame)
