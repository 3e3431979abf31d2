"""The columns of a result's tables as the fields of outputs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from itertools import compress, count, repeat
from typing import Any, NamedTuple

from qgis.PyQt.QtCore import QDateTime, Qt

from . import travel
from .binding import Job
from .fields import DATE_TIME, INTEGER, NUMBER, TEXT


class Column(NamedTuple):
    """A field, and its value for each row of a table."""

    name: str
    kind: Any
    values: Iterable[Any]


def of_routes(job: Job, prefix: str = "") -> list[Column]:
    """Return what every output of routes has, for the tables with that prefix."""
    table = prefix + "routes"
    return [
        Column("route", INTEGER, job.integers(table, "vehicle")),
        Column("stops", INTEGER, job.integers(table, "stops")),
        _numbers(job, table, "length"),
        Column("unit", TEXT, repeat(job.text(prefix + "summary", "unit"))),
        _numbers(job, table, "load"),
        Column("backend", TEXT, repeat(job.text(prefix + "summary", "backend"))),
        *([Column("landings", INTEGER, job.integers(table, "landings"))] if travel.uses(job, "leg-range") else []),
        *([_numbers(job, table, "travel_time", "minutes")] if _has_travel_times(job, prefix) else []),
    ]


def _has_travel_times(job: Job, prefix: str) -> bool:
    return not math.isnan(job.numbers(prefix + "summary", "travel_time")[0])


def of_fleet_routes(job: Job) -> list[Column]:
    """Return the columns of a fleet's routes."""
    route, stops, length, unit, _, *rest = of_routes(job)
    vehicles = (name or str(number) for name, number in zip(_texts(job, "routes", "name"), route.values))
    return [
        route,
        Column("vehicle", TEXT, vehicles),
        Column("start_id", TEXT, _texts(job, "routes", "depot")),
        Column("end_id", TEXT, _texts(job, "routes", "end")),
        *(stops, length, unit),
        *_loads(job, "routes"),
        *(_numbers(job, "routes", name) for name in ("cost", "duration")),
        *(_times(job, "routes", name) for name in ("departure", "return")),
        *rest,
    ]


def of_stops(job: Job) -> list[Column]:
    """Return the columns of a tour's stops in order."""
    *columns, reason = _of_visits(job)
    if travel.uses(job, "leg-range"):  # A field of another layer has none of the stops' attributes.
        columns.insert(0, Column("stop_id", TEXT, _texts(job, "path", "id")))
    if travel.uses(job, "roads"):
        columns.append(_numbers(job, "path", "arrival"))
    return [*columns, reason]


def _of_visits(job: Job) -> list[Column]:
    orders: list[Any] = job.integers("path", "order")
    roles = ["depot" if is_depot else "stop" for is_depot in job.integers("path", "is_depot")]
    for landing in compress(count(), job.integers("path", "is_landing")):
        orders[landing], roles[landing] = None, "refuel"
    return [
        Column("route", INTEGER, job.integers("path", "vehicle")),
        Column("order", INTEGER, orders),
        Column("role", TEXT, roles),
        _numbers(job, "path", "leg"),
        _numbers(job, "path", "distance"),
        Column("unit", TEXT, repeat(job.text("summary", "unit"))),
        *([_numbers(job, "path", "snap")] if travel.uses(job, "roads") else []),
        Column("reason", TEXT, repeat(None)),
    ]


def of_fleet_stops(job: Job) -> list[Column]:
    """Return the columns of a fleet's stops in order."""
    route, *middle, reason = _of_visits(job)
    names = dict(zip(job.integers("routes", "vehicle"), job.texts("routes", "name")))
    return [
        Column("stop_id", TEXT, _texts(job, "path", "id")),
        route,
        Column("vehicle", TEXT, (names[number] or str(number) for number in route.values)),
        *middle,
        _times(job, "path", "arrival"),
        _numbers(job, "path", "wait"),
        _times(job, "path", "departure"),
        *_loads(job, "path"),
        reason,
    ]


def _numbers(job: Job, table: str, column: str, name: str = "") -> Column:
    values = job.numbers(table, column)
    has_blanks = math.isnan(sum(values))
    return Column(name or column, NUMBER, [None if math.isnan(v) else v for v in values] if has_blanks else values)


def _texts(job: Job, table: str, column: str) -> Iterator[str | None]:
    return (job.text(table, column, row) or None for row in range(job.count(table)))


def _loads(job: Job, table: str) -> list[Column]:
    """Return the load, which is NULL if no demand is in use, and then each kind of it if there are several."""
    kinds = [re.findall(r"[^\W_]+", kind.lower()) for kind in job.texts("kinds", "name")]
    names = ["_".join(word for word in words if word != "demand") for words in kinds]
    loads = [_numbers(job, table, f"load_{at}", f"load_{name or at}") for at, name in enumerate(names, 1)]
    first = _numbers(job, table, "load") if loads else Column("load", NUMBER, repeat(None))
    return [first, *loads] if len(loads) > 1 else [first]


def _times(job: Job, table: str, column: str) -> Column:
    """Return times as the input has them. Clock times are text, as they may lie on a later day."""
    style, texts = job.text("summary", "clock"), _texts(job, table, f"{column}_time")
    if style == "date-time":
        return Column(column, DATE_TIME, map(_moment, texts))
    return Column(column, TEXT, texts) if style == "clock" else _numbers(job, table, column)


def _moment(text: str | None) -> QDateTime:
    """Return a date-time. One in the hour that this computer's zone skips in spring keeps the day before's offset."""
    moment = QDateTime.fromString(text, Qt.DateFormat.ISODate)
    if text and not moment.isValid():
        moment = QDateTime.fromString(f"{text}Z", Qt.DateFormat.ISODate)
        moment.setOffsetFromUtc(moment.addDays(-1).toLocalTime().offsetFromUtc())
    return moment
