"""How results look once Processing has loaded them."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFeatureRenderer,
    QgsFields,
    QgsGeometryGeneratorSymbolLayer,
    QgsLayerTreeGroup,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProject,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsUnitTypes,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.PyQt.QtGui import QColor

from .fields import ours

# From Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = {"cpu": "#0072b2", "mcpu": "#e69f00", "gpu": "#009e73"}
_PALETTE = (*COLOURS.values(), "#cc79a7", "#56b4e9", "#d55e00")
_MOST_COLOURS = 100  # entries in a legend
_CROSS = {"name": "cross2", "outline_color": "#c00000", "outline_width": "0.7", "size": "2.6"}
_LINE_MILLIMETRES = 0.7
_LANE_MILLIMETRES = 0.8

# QGIS holds only the C++ half of a post-processor, and the Python half would be collected before its turn.
_waiting: list[Style] = []


class Group:
    """A group at the top of the layer tree, made when its first layer comes."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._node: QgsLayerTreeGroup | None = None
        self._lanes: dict[str, float] = {}  # by layer id

    def adopt(self, project: QgsProject, layer: QgsVectorLayer, lane: float) -> None:
        """Move a layer into the group, below those of lower lanes."""
        root = project.layerTreeRoot()
        loaded = root.findLayer(layer.id())
        if self._node is None:
            self._node = root.insertGroup(0, self._name)
        present = enumerate(self._node.findLayerIds(), 1)  # QGIS may have loaded this layer there, too.
        self._node.insertLayer(max((at for at, key in present if self._lanes.get(key, lane) < lane), default=0), layer)
        self._lanes[layer.id()] = lane
        if loaded is not None:
            loaded.parent().removeChildNode(loaded)


class Style(QgsProcessingLayerPostProcessorInterface):
    """The look of one output."""

    def attach(self, context: QgsProcessingContext, destination: str, name: str = "") -> None:
        """Have an output styled, and perhaps named, if it is going to be loaded."""
        if not context.willLoadLayerOnCompletion(destination):
            return
        details = context.layerToLoadOnCompletionDetails(destination)
        if name:
            details.name, details.forceName = name, True
        details.setPostProcessor(self)
        _waiting.append(self)

    def postProcessLayer(
        self, layer: QgsVectorLayer, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> None:
        self.apply(layer)
        _waiting.remove(self)

    def apply(self, layer: QgsVectorLayer) -> None:
        """Style a layer that is in a project."""
        raise NotImplementedError

    def copy(self) -> Style:
        """Return the same style, owned by no context."""
        raise NotImplementedError


class RouteStyle(Style):
    """Draws routes in one colour, a number of lanes to the side of their geometry."""

    def __init__(self, colour: str, lane: float = 0, group: Group | None = None) -> None:
        super().__init__()
        self._colour, self._lane, self._group = colour, lane, group

    def apply(self, layer: QgsVectorLayer) -> None:
        layer.setRenderer(QgsSingleSymbolRenderer(_symbol(self._colour, self._lane)))
        layer.triggerRepaint()
        if self._group is not None:
            self._group.adopt(layer.project(), layer, self._lane)

    def copy(self) -> RouteStyle:
        return RouteStyle(self._colour, self._lane, self._group)


class FleetStyle(Style):
    """Gives each route and its stops a colour, depots a square, landings a triangle and unserved stops a cross."""

    def __init__(self, labels: dict[int, str] | None, has_landings: bool = False) -> None:
        """Take the legend's label for each route, or None for a layer of unserved stops alone."""
        super().__init__()
        self._labels, self._has_landings = labels, has_landings

    def apply(self, layer: QgsVectorLayer) -> None:
        has_lines = layer.geometryType() == QgsWkbTypes.GeometryType.LineGeometry
        layer.setRenderer(self._of_lines(layer.fields()) if has_lines else self._of_points(layer.fields()))
        layer.triggerRepaint()

    def copy(self) -> FleetStyle:
        return FleetStyle(self._labels, self._has_landings)

    def _of_lines(self, fields: QgsFields) -> QgsFeatureRenderer:
        key, labels = self._keys(fields)
        return _categories(key, [(route, _line(_route_colour(route)), label) for route, label in labels.items()])

    def _of_points(self, fields: QgsFields) -> QgsFeatureRenderer:
        cross = QgsMarkerSymbol.createSimple(_CROSS)
        if self._labels is None:
            return QgsSingleSymbolRenderer(cross)
        key, labels = self._keys(fields)
        role = _reference(fields, "role")
        entries = [(str(route), _marker("circle", _route_colour(route)), label) for route, label in labels.items()]
        entries += [("depot", _marker("square", "#222222", 3.4), "Depot"), ("unserved", cross, "Unserved")]
        if self._has_landings:  # wider than a stop, on which it may lie
            ring = {"name": "triangle", "color": "0,0,0,0", "outline_color": "#222222", "outline_width": "0.5"}
            entries.append(("refuel", QgsMarkerSymbol.createSimple({**ring, "size": "5"}), "Landing to refuel"))
        return _categories(f"if({role} = 'stop', to_string({key}), {role})", entries)

    def _keys(self, fields: QgsFields) -> tuple[str, dict[int, str]]:
        """Return the expression that picks a route's colour, and the label for each of its values."""
        route, labels = _reference(fields, "route"), self._labels or {}
        if len(labels) <= _MOST_COLOURS:
            return route, labels
        firsts = range(1, _MOST_COLOURS + 1)
        return f"({route} - 1) % {_MOST_COLOURS} + 1", {
            first: f"{first}, {first + _MOST_COLOURS}, …" for first in firsts
        }


def _reference(fields: QgsFields, name: str) -> str:
    return str(QgsExpression.quotedColumnRef(fields[ours(fields, name)].name()))


def _categories(key: str, entries: list[tuple[Any, QgsSymbol, str]]) -> QgsFeatureRenderer:
    return QgsCategorizedSymbolRenderer(key, [QgsRendererCategory(*entry) for entry in entries])


def _route_colour(route: int) -> str:
    """Past the palette, step round the hues by the golden angle, which keeps close numbers apart."""
    if route <= len(_PALETTE):
        return _PALETTE[route - 1]
    return str(QColor.fromHsvF(route * 0.381966 % 1, 0.75, (0.55, 0.85)[route % 2]).name())


def _marker(shape: str, colour: str, size: float = 2.4) -> QgsMarkerSymbol:
    return QgsMarkerSymbol.createSimple({"name": shape, "color": colour, "size": str(size), "outline_color": "white"})


def _line(colour: str, lane: float = 0) -> QgsLineSymbol:
    return QgsLineSymbol.createSimple(
        {
            "line_color": colour,
            "line_width": str(_LINE_MILLIMETRES),
            "offset": str(lane * _LANE_MILLIMETRES),
            "joinstyle": "round",
            "capstyle": "round",
        }
    )


def release(details: QgsProcessingContext.LayerDetails) -> Style | None:
    """Return the style of an output that Processing will not load. It outlives the context."""
    style = details.postProcessor()
    if not isinstance(style, Style):
        return None
    _waiting.remove(style)
    return style.copy()


def _symbol(colour: str, lane: float) -> QgsLineSymbol:
    # The offset of a whole line loses long stretches wherever the line comes near itself, as tours do. So
    # each piece is offset on its own, once those too small to see are gone. Huge tours also draw faster so.
    pieces = QgsGeometryGeneratorSymbolLayer.create(
        {"SymbolType": "Line", "geometryModifier": "segments_to_lines(simplify($geometry, 0.2))"}
    )
    pieces.setUnits(QgsUnitTypes.RenderUnit.RenderMillimeters)
    pieces.setSubSymbol(_line(colour, lane))
    symbol = QgsLineSymbol()
    symbol.changeSymbolLayer(0, pieces)  # The constructor would not take ownership.
    return symbol
