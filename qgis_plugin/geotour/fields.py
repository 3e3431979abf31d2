"""The fields of outputs, and their names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import count
from typing import Any

from qgis.core import Qgis, QgsExpression, QgsField, QgsFieldConstraints, QgsFields
from qgis.PyQt.QtCore import QMetaType, QVariant

if Qgis.QGIS_VERSION_INT >= 33800:
    _TYPES = QMetaType.Type
    TEXT, DATE_TIME = _TYPES.QString, _TYPES.QDateTime
else:
    _TYPES = QVariant
    TEXT, DATE_TIME = _TYPES.String, _TYPES.DateTime
INTEGER, LONG_INTEGER, NUMBER = _TYPES.Int, _TYPES.LongLong, _TYPES.Double

GEOPACKAGE_NAMES = ("fid", "geom")  # its key, which must not repeat, and its geometry
# Those of rarer formats count only for such a file. A temporary layer is mostly saved as a GeoPackage.
_NAMES_BY_EXTENSION = {".sqlite": ("ogc_fid", "geometry"), ".gdb": ("objectid", "shape")}
SHAPEFILE_NAME_LENGTH = 10  # bytes


def joined(own: Iterable[QgsField], added: Iterable[tuple[str, Any]], extension: str = "") -> QgsFields:
    """Return the input's fields and then ours, under names that any format keeps apart."""
    copies = [QgsField(field) for field in own]
    taken = {_cut(field.name().lower()) for field in copies}

    def claim(wanted: str) -> str:
        suffixes = (f"_{number}" if number > 1 else "" for number in count(1))
        names = (_cut(wanted, len(suffix)) + suffix for suffix in suffixes)
        name = next(name for name in names if name not in taken)
        taken.add(name)
        return name

    fields = QgsFields()
    for field in copies:
        field.setConstraints(QgsFieldConstraints())  # The depot's values repeat, or are NULL.
        if field.name().lower() in (*GEOPACKAGE_NAMES, *_NAMES_BY_EXTENSION.get(extension, ())):
            wanted = "input_" + field.name().lower()
            claimed = claim(wanted)
            field.setName(wanted if claimed == _cut(wanted) else claimed)
        fields.append(field)
    for name, kind in added:
        fields.append(QgsField(claim(name), kind))
    return fields


def is_reserved(name: str) -> bool:
    """Tell whether some format has a key or a geometry of that name."""
    return any(name.lower() in names for names in (GEOPACKAGE_NAMES, *_NAMES_BY_EXTENSION.values()))


def ours(fields: QgsFields, name: str) -> int:
    """Return the last field of that name, with or without a number, or -1: those before it are the stops' own."""
    found = [at for at, field in enumerate(fields.names()) if re.fullmatch(rf"{name}(_\d+)?", field.lower())]
    return found[-1] if found else -1


def of_plan(fields: QgsFields, name: str) -> int:
    """Return as ours does a field that not all plans have, so that one of the stops' own does not pass for it."""
    found = ours(fields, name)
    return found if found > ours(fields, "route") else -1


def loads_aboard(fields: QgsFields) -> list[int]:
    """Return a plan's fields for the load on board, one for each kind."""
    return [at for at in range(ours(fields, "route") + 1, len(fields)) if fields[at].name().startswith("aboard")]


def has_ours(fields: QgsFields, *names: str) -> bool:
    """Tell whether there are fields of all those names."""
    return all(ours(fields, name) >= 0 for name in names)


def quoted(fields: QgsFields, field: str | int) -> str:
    """Return one of our fields, or any by its index, as an expression or SQL names it."""
    return str(QgsExpression.quotedColumnRef(fields[ours(fields, field) if isinstance(field, str) else field].name()))


def id_field(fields: QgsFields, name: str) -> int:
    """Return the field of an output that holds the stops' id field of that name, or -1."""
    written = f"input_{name}" if name.lower() in GEOPACKAGE_NAMES else name
    found = int(fields.lookupField(written))
    return found if found >= 0 else int(fields.lookupField(written[:SHAPEFILE_NAME_LENGTH]))


def _cut(name: str, spare: int = 0) -> str:
    return name.encode()[: SHAPEFILE_NAME_LENGTH - spare].decode(errors="ignore")
