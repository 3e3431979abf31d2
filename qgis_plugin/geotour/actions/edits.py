"""What the actions write into the selected stops. The library works out what follows from it, at the next run."""

from __future__ import annotations

import re
from typing import Any

from qgis.core import NULL, QgsFeature, QgsVectorLayer
from qgis.PyQt.QtWidgets import QInputDialog, QWidget

from ..fields import of_plan, ours
from ..outputs.styling import VEHICLES

Values = dict[str, Any]  # by our field

_MOVABLE = ("stop", "pickup", "delivery", "unserved")  # roles
LOCK: Values = {"locked": 1}
UNLOCK: Values = {"locked": NULL}
TAKE_OUT: Values = {"route": NULL, "vehicle": NULL, "order": NULL, "locked": 1}


def first(stops: QgsVectorLayer) -> Values:
    """Return an order below all others."""
    return {"order": (stops.minimumValue(ours(stops.fields(), "order")) or 0) - 1}


def last(stops: QgsVectorLayer) -> Values:
    """Return an order above all others."""
    return {"order": (stops.maximumValue(ours(stops.fields(), "order")) or 0) + 1}


def to_vehicle(stops: QgsVectorLayer, window: QWidget) -> Values:
    """Ask for a vehicle, and return it with no order; or nothing after a cancel."""
    choices = stops.customProperty(VEHICLES) or []
    answer, is_sure = QInputDialog.getItem(window, "Move to a vehicle", "Choose one, or type a number:", choices)
    chosen = re.fullmatch(r"(\d{1,9})(?: \((.*)\))?", answer.strip(), re.DOTALL)
    if not is_sure:
        return {}
    if chosen is None:
        raise ValueError(f"{answer} is not the number of a vehicle.")
    return {"route": int(chosen[1]), "vehicle": chosen[2] or chosen[1], "order": NULL}


def movable(stops: QgsVectorLayer, features: list[QgsFeature]) -> list[QgsFeature]:
    """Return those of some features that are stops, and no depots or pauses at the same place."""
    if of_plan(stops.fields(), "locked") < 0:
        raise ValueError("This layer lacks the fields for that. Recount the plan first.")
    if not (found := [feature for feature in features if feature[ours(stops.fields(), "role")] in _MOVABLE]):
        raise ValueError(f'Select some stops in the layer "{stops.name()}" first. Depots and pauses follow from them.')
    return found


def write(stops: QgsVectorLayer, features: list[QgsFeature], values: Values, title: str) -> None:
    """Change features in one step that can be undone. The layer is left open to edits, and its file as it was."""
    fields = stops.fields()
    if "route" not in values and "order" in values and not all(f[ours(fields, "route")] for f in features):
        raise ValueError("An unserved stop has no order. Move it to a vehicle first.")
    if not (stops.isEditable() or stops.startEditing()):
        raise ValueError(f'The layer "{stops.name()}" cannot be edited.')
    indices = {name: ours(fields, name) if name == "route" else of_plan(fields, name) for name in values}
    cells = {index: values[name] for name, index in indices.items() if index >= 0}
    stops.beginEditCommand(title)
    for feature in features:
        stops.changeAttributeValues(feature.id(), cells)
    stops.endEditCommand()
    stops.triggerRepaint()
