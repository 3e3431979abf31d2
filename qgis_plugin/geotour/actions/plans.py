"""A plan's layers in the project, known by their fields, so also when they come from files."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsLayerTreeGroup,
    QgsMapLayer,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProject,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ..fields import has_ours, of_plan, ours
from ..outputs.loading import PARAMETERS
from ..reading import text
from ..replanning import is_plan

_PLANS = ("INITIAL", "INITIAL_FILE", "KEEP", "PLAN")  # parameters about the plan before that one


def is_stops(layer: QgsMapLayer) -> bool:
    """Tell whether a layer has the stops in order."""
    return _has(layer, QgsWkbTypes.GeometryType.PointGeometry) and is_plan(layer.fields())


def current(project: QgsProject, active: QgsMapLayer | None) -> QgsVectorLayer | None:
    """Return the stops of the plan that the active layer belongs to, or else of the uppermost visible one."""
    root = project.layerTreeRoot()
    near = [active, *_beside(active)] if active is not None and group_of(active) is not root else [active]
    shown = (node.layer() for node in root.findLayers() if node.isVisible())
    return next(filter(is_stops, (*near, *shown)), None)


def lines_of(stops: QgsVectorLayer) -> QgsVectorLayer | None:
    """Return the legs that lie beside a plan's stops in the layer tree, or else its routes."""
    lines = [layer for layer in _beside(stops) if _has(layer, QgsWkbTypes.GeometryType.LineGeometry, "route", "length")]
    return max(lines, key=lambda layer: has_ours(layer.fields(), "to_id"), default=None)


def group_of(layer: QgsMapLayer) -> QgsLayerTreeGroup:
    """Return the group that a layer lies in, which may be the tree's root."""
    root = layer.project().layerTreeRoot()
    node = root.findLayer(layer.id())
    return root if node is None else node.parent()


def made_with(stops: QgsVectorLayer, algorithm: QgsProcessingAlgorithm) -> tuple[dict[str, Any], list[str]]:
    """Return the inputs of a plan's run that an algorithm takes too, and the names of those whose layers are gone.

    If the stops are gone, as a model's own layers are after its run, the plan stands in for them.
    """
    context, inputs, gone = QgsProcessingContext(), {}, []
    context.setProject(stops.project())
    for name, value in (group_of(stops).customProperty(PARAMETERS) or {}).items():
        if name in _PLANS or (parameter := algorithm.parameterDefinition(name)) is None:
            continue
        if parameter.type() == "source" and not parameter.checkValueIsAcceptable(value, context):
            gone.append(name)
        else:
            inputs[name] = value
    if "INPUT" in gone:
        inputs["INPUT"] = stops.id()
    return inputs, gone


def is_edited(stops: QgsVectorLayer) -> bool:
    """Tell whether a stop has changed its route, vehicle or order since the times and lines were worked out."""
    fields = stops.fields()
    route, order = ours(fields, "route"), ours(fields, "order")
    vehicle, old_route, old_order = (of_plan(fields, name) for name in ("vehicle", "oldroute", "oldorder"))
    pairs = [(now, then) for now, then in ((route, old_route), (order, old_order)) if then >= 0]
    vehicles: dict[str, str] = {}  # by route
    for stop in stops.getFeatures():
        name = text(stop[vehicle]) if vehicle >= 0 else ""
        if vehicles.setdefault(text(stop[route]), name) != name:
            return True
        if any(text(stop[now]) != text(stop[then]) for now, then in pairs):
            return True
    return False


def _beside(layer: QgsMapLayer) -> list[QgsMapLayer]:
    return [node.layer() for node in group_of(layer).children() if hasattr(node, "layer")]


def _has(layer: QgsMapLayer | None, shape: object, *names: str) -> bool:
    return isinstance(layer, QgsVectorLayer) and layer.geometryType() == shape and has_ours(layer.fields(), *names)
