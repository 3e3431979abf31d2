"""The fields of a plan's layers, whose names, types and order come from the library."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from qgis.PyQt.QtCore import QDateTime, Qt

from ..binding import Job
from ..fields import DATE_TIME, INTEGER, NUMBER, TEXT

_KINDS = {"integer": INTEGER, "text": TEXT, "date-time": DATE_TIME}  # The other types are numbers.


class Column(NamedTuple):
    """A field, and its value for each row of a table."""

    name: str
    kind: Any
    values: Iterable[Any]


def of(job: Job, table: str, prefix: str = "") -> list[Column]:
    """Return the columns of a layer's table, among the tables with that prefix."""
    fields = zip(*(job.texts(prefix + "fields", column) for column in ("table", "name", "type")))
    return [
        Column(name, type_of(kind), values(job, prefix + table, name, kind))
        for owner, name, kind in fields
        if owner == table
    ]


def type_of(kind: str) -> Any:
    """Return the type of a field for one of the library's."""
    return _KINDS.get(kind, NUMBER)


def numbers(job: Job, table: str, column: str) -> list[Any]:
    """Return a column of numbers, with None for a blank."""
    values = job.numbers(table, column)
    return [None if math.isnan(value) else value for value in values] if math.isnan(sum(values)) else values


def values(job: Job, table: str, column: str, kind: str) -> Iterable[Any]:
    """Return a column as attributes of that type."""
    if kind in ("text", "date-time"):
        texts = (text or None for text in job.texts(table, column))
        return texts if kind == "text" else map(_moment, texts)
    cells = numbers(job, table, column)
    return [None if cell is None else int(cell) for cell in cells] if kind == "integer" else cells


def _moment(text: str | None) -> QDateTime:
    """Return a date-time. One in the hour that this computer's zone skips in spring keeps the day before's offset."""
    moment = QDateTime.fromString(text, Qt.DateFormat.ISODate)
    if text and not moment.isValid():
        moment = QDateTime.fromString(f"{text}Z", Qt.DateFormat.ISODate)
        moment.setOffsetFromUtc(moment.addDays(-1).toLocalTime().offsetFromUtc())
    return moment
