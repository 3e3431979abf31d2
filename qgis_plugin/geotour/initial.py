"""The plan that a search starts from, into a job."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from typing import NamedTuple

from qgis.core import (
    QgsFeature,
    QgsFields,
    QgsProcessingException,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
)

from . import ends, reading
from .binding import Job
from .call import Call
from .dialogs.groups import placed
from .fields import id_field, ours
from .frame import Position
from .options import explained
from .outputs import sinks

_DECIMALS = 6  # to which two positions agree if they are one stop's

Key = tuple[str, tuple[float, ...]]
_SHARED = ("depot", "reload", "pickup", "delivery")  # the roles that may come to one row again


class Turn(NamedTuple):
    """A feature of the plan."""

    vehicle: float
    order: float
    feature: int
    role: str
    key: Key
    name: str  # for a place that is not in INPUT
    shipment: str


def parameters() -> list[QgsProcessingParameterDefinition]:
    """Return the parameters that name the plan."""
    plans = "Plans (*.geojson *.csv *.gpx *.kml *.osm *.tour *.sol *.json)"
    layer = QgsProcessingParameterFeatureSource("INITIAL", "Plan to start from", reading.POINTS, optional=True)
    file = QgsProcessingParameterFile("INITIAL_FILE", "Plan file to start from", optional=True, fileFilter=plans)
    explained(layer, "The stops in order from an earlier run. New stops go in, and those that are gone go out.")
    return [
        placed(layer, "plan"),
        explained(file, "A plan as geotour's command line writes it, or a GPX or KML output."),
    ]


def read(call: Call, job: Job, stops: reading.Stops) -> None:
    """Give the job the plan, if there is one."""
    call.at_most_one("INITIAL", "INITIAL_FILE")
    if call.has("INITIAL_FILE"):
        job.set_option("initial", call.value("INITIAL_FILE", "File"))
    elif call.has("INITIAL"):
        turns, rows = _turns(call, stops)
        job.set_numbers("initial", "vehicle", [turn.vehicle for turn in turns])
        job.set_numbers("initial", "order", [turn.order for turn in turns])
        job.set_numbers("initial", "is_depot", [turn.role == "depot" for turn in turns])
        job.set_numbers("initial", "row", _matched(turns, rows, call.label("INITIAL")))
        job.set_texts("initial", "id", [turn.name for turn in turns])
        job.set_texts("initial", "shipment", [turn.shipment for turn in turns])


def _turns(call: Call, stops: reading.Stops) -> tuple[list[Turn], dict[Key, deque[int]]]:
    """Return the visits in order, and the rows. Stops are known by id, or by position where that is not enough."""
    source, label = reading.open_source(call, "INITIAL"), call.label("INITIAL")
    route, order, role = (_our_field(source.fields(), name, label) for name in ("route", "order", "role"))
    stop_id, shipment = ours(source.fields(), "stop_id"), ours(source.fields(), "shipment")
    own_id, their_id = stops.source.fields().lookupField(stops.id_field), id_field(source.fields(), stops.id_field)
    by_id = min(own_id, their_id) >= 0
    unique = by_id and len({reading.text(feature[own_id]) for feature in stops.features}) == len(stops.features)

    def key(feature: QgsFeature, field: int, position: Position | None) -> Key:
        place = () if unique else tuple(round(value, _DECIMALS) for value in position or ())
        name = reading.text(feature[field]) if by_id else ""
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
        is_end = feature[role] == "depot"
        if feature[role] not in ("stop", *_SHARED) or (is_end and (has_own_ends or not reading.text(feature[route]))):
            continue
        its = key(feature, their_id, position)
        name = its[0] if unique and its[0] else f"{its[0]} (feature {feature.id()})".lstrip()
        if feature[role] != "stop" and stop_id >= 0:
            name = reading.text(feature[stop_id])
        carried = reading.text(feature[shipment]) if shipment >= 0 else ""
        turn = _number(feature, route, label), _number(feature, order, label)
        turns.append(Turn(*turn, feature.id(), feature[role], its, name, carried))
    if not turns:
        raise QgsProcessingException(f"{label} has no visits: the layer, its filter or its selection is empty.")
    return sorted(turns), rows


def _matched(turns: list[Turn], rows: dict[Key, deque[int]], label: str) -> list[float]:
    """Give each turn a row with its key, or NaN if there is none."""
    firsts = {key: its[0] for key, its in rows.items()}
    for key in {turn.key for turn in turns if turn.role == "depot"} & rows.keys():
        rows[key].popleft()

    def row_of(turn: Turn) -> float:
        if turn.role in _SHARED or turn.key not in rows:
            return firsts.get(turn.key, math.nan)
        if not rows[turn.key]:
            if turn.key[1]:  # one of several stops at a position has gone
                return math.nan
            raise QgsProcessingException(f"{label}, feature {turn.feature}: this stop is visited twice.")
        return rows[turn.key].popleft()

    return [row_of(turn) for turn in turns]


def _our_field(fields: QgsFields, name: str, label: str) -> int:
    if (found := ours(fields, name)) < 0:
        raise QgsProcessingException(f"{label} has no field {name}. Give an earlier run's stops in order.")
    return found


def _number(feature: QgsFeature, field: int, label: str) -> float:
    try:
        return float(reading.text(feature[field]))
    except ValueError:
        name = feature.fields()[field].name()
        raise QgsProcessingException(f"{label}, feature {feature.id()}: its {name} is no number.") from None
