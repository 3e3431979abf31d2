"""A given plan into a job: one to start from, or one to check. The library reads what a planner has edited."""

from __future__ import annotations

import math
from collections import defaultdict, deque
from typing import NamedTuple

from qgis.core import (
    QgsFeature,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterFile,
)

from . import ends, reading
from .binding import Job
from .call import Call
from .dialogs.groups import placed
from .fields import id_field, of_plan, ours
from .frame import Position
from .options import explained
from .outputs import sinks

_DECIMALS = 6  # to which two positions agree if they are one stop's
_NEEDED, _FURTHER = ("route", "order", "role"), ("vehicle", "shipment", "locked", "oldroute", "oldorder")  # fields

Key = tuple[str, tuple[float, ...]]


class Turn(NamedTuple):
    """A feature of the plan."""

    feature: QgsFeature
    key: Key | None  # None for an end that is no stop
    is_end: bool
    is_shared: bool  # whether other features may come to the same stop
    name: str  # for a place that is not in INPUT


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
    """Give the job the plan to start from, if there is one."""
    call.at_most_one("INITIAL", "INITIAL_FILE")
    if call.has("INITIAL_FILE"):
        job.set_option("initial", call.value("INITIAL_FILE", "File"))
    elif call.has("INITIAL"):
        read_layer(call, job, stops, "INITIAL")


def read_layer(call: Call, job: Job, stops: reading.Stops, name: str) -> None:
    """Give the job a parameter's stops in order, as the layer of that name."""
    source, layer = reading.open_source(call, name), name.lower()
    for field in _NEEDED:
        if ours(source.fields(), field) < 0:
            raise QgsProcessingException(f"{call.label(name)} has no field {field}. Give a plan's stops in order.")
    turns, rows = _turns(call, name, source, stops)
    if not turns:
        raise QgsProcessingException(
            f"{call.label(name)} has no visits: the layer, its filter or its selection is empty."
        )
    features = [turn.feature for turn in turns]
    for field in (*_NEEDED, *_FURTHER):
        index = ours(source.fields(), field) if field in _NEEDED else of_plan(source.fields(), field)
        if index >= 0:
            job.set_texts(layer, field, reading.texts(call, features, index))
    job.set_numbers(layer, "$feature", [feature.id() for feature in features])
    job.set_numbers(layer, "row", _matched(turns, rows))
    job.set_texts(layer, "id", [turn.name for turn in turns])


def _turns(
    call: Call, name: str, source: QgsProcessingFeatureSource, stops: reading.Stops
) -> tuple[list[Turn], dict[Key, deque[int]]]:
    """Return the plan's features and the stops' rows. A stop is known by id, and if need be by position."""
    fields = source.fields()
    role, stop_id, shipment = ours(fields, "role"), ours(fields, "stop_id"), of_plan(fields, "shipment")
    own_id, their_id = stops.fields.lookupField(stops.id_field), id_field(fields, stops.id_field)
    by_id = min(own_id, their_id) >= 0
    unique = by_id and len({reading.text(feature[own_id]) for feature in stops.features}) == len(stops.features)

    def key(feature: QgsFeature, field: int, position: Position | None) -> Key:
        place = () if unique else tuple(round(value, _DECIMALS) for value in position or ())
        return sinks.without_apostrophe(reading.text(feature[field]) if by_id else ""), place

    rows: defaultdict[Key, deque[int]] = defaultdict(deque)
    for row, (feature, position) in enumerate(reading.located(call, "INPUT", stops.source, stops.frame)):
        rows[key(feature, own_id, position)].append(row)
    turns: list[Turn] = []
    # Ends that are no stops have no row here, and the library knows where each vehicle starts and ends.
    has_own_ends = any(map(call.has, (*ends.POINT_PARAMETERS, "DEPOT_LAYER", "FLEET")))
    for feature, position in reading.located(call, name, source, stops.frame):
        if len(turns) % reading.FEATURES_PER_LOOK == 0:
            call.progress("reading", 1)
        its, is_end = key(feature, their_id, position), feature[role] == "depot"
        is_shipment = shipment >= 0 and bool(reading.text(feature[shipment]))
        is_shared = is_shipment or feature[role] in ("depot", "reload", "refuel", "break", "rest")
        known_as = its[0] if unique and its[0] else f"{its[0]} (feature {feature.id()})".lstrip()
        if is_shared and stop_id >= 0:
            known_as = reading.text(feature[stop_id])
        if is_end and has_own_ends:
            turns.append(Turn(feature, None, is_end, is_shared, ""))
        else:
            turns.append(Turn(feature, its, is_end, is_shared, known_as))
    return turns, rows


def _matched(turns: list[Turn], rows: dict[Key, deque[int]]) -> list[float]:
    """Give each turn a row with its key, or NaN if there is none."""
    firsts: dict[Key | None, float] = {key: its[0] for key, its in rows.items()}
    for key in rows.keys() & {turn.key for turn in turns if turn.is_end}:
        rows[key].popleft()

    def row_of(turn: Turn) -> float:
        if turn.key is not None and not turn.is_shared and turn.key in rows:
            if rows[turn.key]:
                return rows[turn.key].popleft()
            if turn.key[1]:  # one of several stops at a position has gone
                return math.nan
        return firsts.get(turn.key, math.nan)

    return [row_of(turn) for turn in turns]
