"""The plan that a search starts from, into a job."""

from __future__ import annotations

from collections import defaultdict, deque

from qgis.core import (
    QgsFeature,
    QgsFields,
    QgsProcessingException,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
)

from . import ends, reading, sinks
from .binding import Job
from .call import Call
from .fields import GEOPACKAGE_NAMES, SHAPEFILE_NAME_LENGTH, ours
from .frame import Position
from .options import explained

_DECIMALS = 6  # to which two positions agree if they are one stop's

Key = tuple[str, tuple[float, ...]]
Turn = tuple[float, float, int, str, Key]  # route, order, feature id, role and stop
Visit = tuple[float, float, int, bool]  # route, order, row, and whether that is a depot


def parameters() -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that name the plan."""
    plans = "Plans (*.geojson *.csv *.gpx *.kml *.osm *.tour *.sol *.json)"
    layer = QgsProcessingParameterFeatureSource("INITIAL", "Plan to start from", reading.POINTS, optional=True)
    file = QgsProcessingParameterFile("INITIAL_FILE", "Or a plan file to start from", optional=True, fileFilter=plans)
    return [
        explained(layer, "The stops in order from an earlier run on the same stops. The search starts from that plan."),
        explained(file, "A plan as geotour's command line writes it, or a GPX or KML output."),
    ]


def read(call: Call, job: Job, stops: reading.Stops) -> None:
    """Give the job the plan, if there is one."""
    call.at_most_one("INITIAL", "INITIAL_FILE")
    if call.has("INITIAL_FILE"):
        job.set_option("initial", call.value("INITIAL_FILE", "File"))
    elif call.has("INITIAL"):
        for column, values in zip(("vehicle", "order", "row", "is_depot"), zip(*_visits(call, stops))):
            job.set_numbers("initial", column, values)


def _visits(call: Call, stops: reading.Stops) -> list[Visit]:
    """Return the visits in order. Stops are known by id, or by position where that is not enough."""
    source = reading.open_source(call, "INITIAL")
    route, order, role = (_our_field(source.fields(), name) for name in ("route", "order", "role"))
    own_id, their_id = stops.source.fields().lookupField(stops.id_field), _id_field(source.fields(), stops.id_field)
    by_id = min(own_id, their_id) >= 0
    unique = by_id and len({reading.text(feature[own_id]) for feature in stops.features}) == len(stops.features)

    def key(feature: QgsFeature, id_field: int, position: Position | None) -> Key:
        place = () if unique else tuple(round(value, _DECIMALS) for value in position or ())
        name = reading.text(feature[id_field]) if by_id else ""
        return sinks.without_apostrophe(name), place

    rows: defaultdict[Key, deque[int]] = defaultdict(deque)
    for row, (feature, position) in enumerate(reading.located(call, "INPUT", stops.source, stops.frame)):
        rows[key(feature, own_id, position)].append(row)
    turns: list[Turn] = []
    # Ends that are no stops have no row here, and the library knows where each vehicle starts and ends.
    has_own_ends = any(map(call.has, (*ends.POINT_PARAMETERS, "DEPOT_LAYER", "FLEET")))
    for feature, position in reading.located(call, "INITIAL", source, stops.frame):
        if len(turns) % reading.FEATURES_PER_LOOK == 0:
            call.progress("reading", 1)
        if feature[role] == "stop" or (feature[role] == "depot" and reading.text(feature[route]) and not has_own_ends):
            turn = _number(feature, route), _number(feature, order)
            turns.append((*turn, feature.id(), feature[role], key(feature, their_id, position)))
    if not turns:
        raise QgsProcessingException("INITIAL has no visits: the layer, its filter or its selection is empty.")
    return _matched(sorted(turns), rows)


def _matched(turns: list[Turn], rows: dict[Key, deque[int]]) -> list[Visit]:
    """Give each turn a row with its key. Only a depot's serves more than once."""

    def take(wanted: Key, feature_id: int) -> int:
        if not rows.get(wanted):
            raise QgsProcessingException(
                f"INITIAL, feature {feature_id}: this stop is not in INPUT, or is visited twice. "
                "Give the stops and the depot of the earlier run."
            )
        return rows[wanted].popleft()

    depots: dict[Key, int] = {}
    visits = []
    for vehicle, order, feature_id, kind, wanted in turns:
        if kind == "depot" and wanted not in depots:
            depots[wanted] = take(wanted, feature_id)
        row = depots[wanted] if kind == "depot" else take(wanted, feature_id)
        visits.append((vehicle, order, row, kind == "depot"))
    return visits


def _our_field(fields: QgsFields, name: str) -> int:
    if (found := ours(fields, name)) < 0:
        raise QgsProcessingException(f"INITIAL has no field {name}. Give an earlier run's stops in order.")
    return found


def _id_field(fields: QgsFields, name: str) -> int:
    written = f"input_{name}" if name.lower() in GEOPACKAGE_NAMES else name
    found = int(fields.lookupField(written))
    return found if found >= 0 else int(fields.lookupField(written[:SHAPEFILE_NAME_LENGTH]))


def _number(feature: QgsFeature, field: int) -> float:
    try:
        return float(reading.text(feature[field]))
    except ValueError:
        name = feature.fields()[field].name()
        raise QgsProcessingException(f"INITIAL, feature {feature.id()}: its {name} is no number.") from None
