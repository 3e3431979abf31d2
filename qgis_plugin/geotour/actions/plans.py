"""A plan's layers in the project, known by their fields, so also when they come from files."""

from __future__ import annotations

from qgis.core import QgsLayerTreeGroup, QgsMapLayer, QgsProject, QgsVectorLayer, QgsWkbTypes

from ..fields import has_ours
from ..replanning import is_plan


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


def _beside(layer: QgsMapLayer) -> list[QgsMapLayer]:
    return [node.layer() for node in group_of(layer).children() if hasattr(node, "layer")]


def _has(layer: QgsMapLayer | None, shape: object, *names: str) -> bool:
    return isinstance(layer, QgsVectorLayer) and layer.geometryType() == shape and has_ours(layer.fields(), *names)
