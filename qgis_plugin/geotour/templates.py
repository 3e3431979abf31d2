"""geotour:fleettable and geotour:shipmentstable: empty tables to fill in."""

from __future__ import annotations

from typing import Any, ClassVar

from qgis import utils
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsEditorWidgetSetup,
    QgsField,
    QgsFields,
    QgsGeometry,
    QgsProcessing,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsValueMapFieldFormatter,
    QgsVectorLayer,
    QgsWkbTypes,
)

from . import options, reading
from .base import JobAlgorithm
from .binding import Job
from .call import Call
from .fields import INTEGER, NUMBER, TEXT
from .options import explained
from .outputs import sinks

_LETTER_WIDTH, _LEAST_LETTERS = 8, 11  # pixels, and the narrowest column
_KINDS = {"integer": INTEGER, "number": NUMBER}  # of options; the others are text
_FLEET_OPTIONS = """capacity speed shift days overnight break requires skills reloads reload-time max-stops max-length
    max-duration fixed-cost cost-per-distance cost-per-hour"""

Column = tuple[str, Any, str]  # its name, its type, and a hint for its heading


class Template(JobAlgorithm):
    """Makes a table, and opens it for editing."""

    first_screen = "INPUT ID_FIELD OUTPUT"
    section = "create-a-table"
    table: str
    places: ClassVar[tuple[str, ...]]  # the fields that name a stop

    def columns(self) -> list[Column]:
        """Return the table's fields."""
        raise NotImplementedError

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        stops = QgsProcessingParameterFeatureSource("INPUT", "Stops", reading.POINTS, optional=True)
        explained(stops, "The layer whose ids the drop-down lists offer.")
        field = QgsProcessingParameterField("ID_FIELD", "Id field", parentLayerParameterName="INPUT", optional=True)
        self.add_inputs([stops, explained(field, "The field with the stops' ids; found by its name if not given.")])
        table = QgsProcessingParameterFeatureSink("OUTPUT", self.table, QgsProcessing.SourceType.TypeVector)
        self.addParameter(explained(table, "The table. Save it to a GeoPackage to keep it."))

    def work(self, call: Call, job: Job) -> dict[str, Any]:
        fields, lists = QgsFields(), self._lists(call)
        for name, kind, _ in self.columns():
            fields.append(QgsField(name, kind))
        with sinks.opened(call, "OUTPUT", fields, QgsWkbTypes.Type.NoGeometry, QgsCoordinateReferenceSystem()) as sink:
            if sink is None:
                raise QgsProcessingException(self.invalidSinkError(call.parameters, "OUTPUT"))
            sink.add([(QgsGeometry(), [1 if name == "count" else None for name in fields.names()])])
        if call.context.willLoadLayerOnCompletion(sink.destination):
            opener = _Opener(lists, {name: f"{name} ({hint})" for name, _, hint in self.columns() if hint})
            call.context.layerToLoadOnCompletionDetails(sink.destination).setPostProcessor(opener)
        return {"OUTPUT": sink.destination}

    def _lists(self, call: Call) -> dict[str, QgsEditorWidgetSetup]:
        """Return the drop-down lists, by field."""
        choices = (option for option in options.table("fleet", "travel") if option["type"] == "choice")
        lists = {_field(option): _list_of(option["choices"]) for option in choices}
        stops = call.layer("INPUT") if call.has("INPUT") else None
        if stops is None or not (key := call.text("ID_FIELD") or reading.usual_id_field(stops.fields())):
            return lists
        if stops.fields().lookupField(key) < 0:
            raise QgsProcessingException(f"{call.label('ID_FIELD')}: there is no field {key}.")
        if stops.project() is None:
            ids = map(reading.text, stops.uniqueValues(stops.fields().lookupField(key)))
            return lists | dict.fromkeys(self.places, _list_of(sorted(filter(None, ids))))
        relation = {"Layer": stops.id(), "Key": key, "Value": key, "AllowNull": True, "OrderByValue": True}
        return lists | dict.fromkeys(self.places, QgsEditorWidgetSetup("ValueRelation", relation))


class FleetTable(Template):
    """Makes a table of vehicles."""

    title = "Create a fleet table"
    keywords = "vehicles, aircraft, template"
    table = "Fleet"
    places = ("depot", "start", "end")
    about = """
<p>Makes a table of vehicles, and opens it for editing. Add a row for each, or for several alike. Fill in only what you
need: the parameters of <i>Plan routes for a fleet</i> fill its blanks.</p>
<p><b>Example:</b> give the name Twin, a count of 2, a depot from the list and a speed of 350. Then choose the table
as the <i>Fleet table</i> of a plan.</p>
"""

    def columns(self) -> list[Column]:
        by_name = {option["name"]: option for option in options.table("solve", "fleet")}
        rules = (by_name[name] for name in _FLEET_OPTIONS.split() if name in by_name)
        return [
            ("name", TEXT, ""),
            ("count", INTEGER, ""),
            ("depot", TEXT, ""),
            *((_field(option), _KINDS.get(option["type"], TEXT), _hint(option)) for option in rules),
            ("start", TEXT, "if not the depot"),
            ("end", TEXT, "if not the depot"),
            ("profile", TEXT, "by road"),
            ("vehicle_height", NUMBER, "in metres"),
            ("vehicle_width", NUMBER, "in metres"),
            ("vehicle_length", NUMBER, "in metres"),
            ("vehicle_weight", NUMBER, "in tonnes, with the load"),
        ]


class ShipmentsTable(Template):
    """Makes a table of shipments."""

    title = "Create a shipments table"
    keywords = "pickup, delivery, orders, template"
    table = "Shipments"
    places = ("from", "to")
    about = """
<p>Makes a table with a row for each load that goes from one stop to another, and opens it for editing. Only from and
to are needed.</p>
<p><b>Example:</b> pick two stops from the lists, and give a demand of 300. Then choose the table as the
<i>Shipments table</i> of <i>Plan routes for a fleet</i>.</p>
"""

    def columns(self) -> list[Column]:
        return [
            ("id", TEXT, ""),
            ("from", TEXT, ""),
            ("to", TEXT, ""),
            ("demand", NUMBER, "its load"),
            ("pickup_window", TEXT, "like 08:00-10:00"),
            ("delivery_window", TEXT, "like 12:00-17:00"),
            ("service", TEXT, "minutes at each end"),
            ("max_ride", TEXT, "in minutes or like 2h"),
            ("skills", TEXT, "like crane;cold"),
            ("priority", INTEGER, ""),
            ("prize", NUMBER, "if it is optional"),
        ]


def _field(option: options.Option) -> str:
    return options.parameter_name(option).lower()


def _hint(option: options.Option) -> str:
    return str(option["label"]).partition(", ")[2]


def _list_of(values: list[str]) -> QgsEditorWidgetSetup:
    blank = {"": QgsValueMapFieldFormatter.NULL_VALUE}
    return QgsEditorWidgetSetup("ValueMap", {"map": [blank, *({value: value} for value in values)]})


class _Opener(QgsProcessingLayerPostProcessorInterface):
    """Gives a loaded table its lists and headings, and opens it."""

    # QGIS holds only the C++ half of such an object, and the Python half would be collected before its turn.
    _waiting: ClassVar[list[_Opener]] = []

    def __init__(self, lists: dict[str, QgsEditorWidgetSetup], headings: dict[str, str]) -> None:
        super().__init__()
        self._lists, self._headings = lists, headings
        self._waiting.append(self)

    def postProcessLayer(
        self, layer: QgsVectorLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        table = layer.attributeTableConfig()
        for index, name in enumerate(layer.fields().names()):
            layer.setFieldAlias(index, self._headings.get(name, ""))
            table.setColumnWidth(index, _LETTER_WIDTH * max(len(self._headings.get(name, name)), _LEAST_LETTERS))
            if name in self._lists:
                layer.setEditorWidgetSetup(index, self._lists[name])
        layer.setAttributeTableConfig(table)
        layer.startEditing()
        if utils.iface is not None:
            utils.iface.showAttributeTable(layer)
        self._waiting.remove(self)
