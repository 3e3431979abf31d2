"""How results look once Processing has loaded them."""

from __future__ import annotations

from qgis.core import (
    QgsGeometryGeneratorSymbolLayer,
    QgsLayerTreeGroup,
    QgsLineSymbol,
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingLayerPostProcessorInterface,
    QgsProject,
    QgsSingleSymbolRenderer,
    QgsUnitTypes,
    QgsVectorLayer,
)

# From Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = {"cpu": "#0072b2", "mcpu": "#e69f00", "gpu": "#009e73"}
_LINE_MILLIMETRES = 0.7
_LANE_MILLIMETRES = 0.8

# QGIS holds only the C++ half of a post-processor, and the Python half would be collected before its turn.
_waiting: list[RouteStyle] = []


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


class RouteStyle(QgsProcessingLayerPostProcessorInterface):
    """Draws routes in one colour, a number of lanes to the side of their geometry."""

    def __init__(self, colour: str, lane: float = 0, group: Group | None = None) -> None:
        super().__init__()
        self._colour, self._lane, self._group = colour, lane, group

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
        layer.setRenderer(QgsSingleSymbolRenderer(_symbol(self._colour, self._lane)))
        layer.triggerRepaint()
        if self._group is not None:
            self._group.adopt(layer.project(), layer, self._lane)

    def copy(self) -> RouteStyle:
        """Return the same style, owned by no context."""
        return RouteStyle(self._colour, self._lane, self._group)


def release(details: QgsProcessingContext.LayerDetails) -> RouteStyle | None:
    """Return the style of an output that Processing will not load. It outlives the context."""
    style = details.postProcessor()
    if not isinstance(style, RouteStyle):
        return None
    _waiting.remove(style)
    return style.copy()


def _symbol(colour: str, lane: float) -> QgsLineSymbol:
    line = QgsLineSymbol.createSimple(
        {
            "line_color": colour,
            "line_width": str(_LINE_MILLIMETRES),
            "offset": str(lane * _LANE_MILLIMETRES),
            "joinstyle": "round",
            "capstyle": "round",
        }
    )
    # The offset of a whole line loses long stretches wherever the line comes near itself, as tours do. So
    # each piece is offset on its own, once those too small to see are gone. Huge tours also draw faster so.
    pieces = QgsGeometryGeneratorSymbolLayer.create(
        {"SymbolType": "Line", "geometryModifier": "segments_to_lines(simplify($geometry, 0.2))"}
    )
    pieces.setUnits(QgsUnitTypes.RenderUnit.RenderMillimeters)
    pieces.setSubSymbol(line)
    symbol = QgsLineSymbol()
    symbol.changeSymbolLayer(0, pieces)  # The constructor would not take ownership.
    return symbol
