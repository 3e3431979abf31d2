"""The colours, lines and arrows that styles are made of. Sizes are millimetres on the screen."""

from __future__ import annotations

from qgis.core import (
    QgsGeometryGeneratorSymbolLayer,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsSymbolLayer,
    QgsUnitTypes,
)
from qgis.PyQt.QtGui import QColor

# From Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = {"cpu": "#0072b2", "mcpu": "#e69f00", "gpu": "#009e73"}
_PALETTE = (*COLOURS.values(), "#cc79a7", "#56b4e9", "#d55e00")
INK, RED = "#222222", "#c00000"
MOST_COLOURS = 100
LINE = 0.7
_BETWEEN_ARROWS = 28
# The straight pieces of a line that have room for an arrow between two dots, each cut off where its tip lies.
_UP_TO_ARROWS = """with_variable('pieces', segments_to_lines(simplify($geometry, 0.25)), collect_geometries(
    array_foreach(
        array_filter(
            array_foreach(generate_series(1, num_geometries(@pieces)), geometry_n(@pieces, @element)),
            length(@element) > 4.5),
        line_substring(@element, 0, 0.6 * length(@element) + 0.5))))"""


def colour(route: int) -> str:
    """Past the palette, step round the hues by the golden angle, which keeps close numbers apart."""
    route = (route - 1) % MOST_COLOURS + 1
    if route <= len(_PALETTE):
        return _PALETTE[route - 1]
    return str(QColor.fromHsvF(route * 0.381966 % 1, 0.75, (0.55, 0.85)[route % 2]).name())


def line(ink: str, width: float, offset: float = 0) -> QgsLineSymbol:
    """Return a plain line."""
    look = {"line_color": ink, "line_width": str(width), "offset": str(offset)}
    return QgsLineSymbol.createSimple({**look, "joinstyle": "round", "capstyle": "round"})


def of_one(layer: QgsSymbolLayer) -> QgsLineSymbol:
    """Return a symbol that owns one layer, which the constructor would not."""
    symbol = QgsLineSymbol()
    symbol.changeSymbolLayer(0, layer)
    return symbol


def on_screen(expression: str, symbol: QgsLineSymbol) -> QgsSymbolLayer:
    """Return a layer that draws the lines which an expression makes of the geometry in millimetres."""
    made = QgsGeometryGeneratorSymbolLayer.create({"SymbolType": "Line", "geometryModifier": expression})
    made.setUnits(QgsUnitTypes.RenderUnit.RenderMillimeters)
    made.setSubSymbol(symbol)
    return made


def spaced_arrows(ink: str, width: float) -> QgsMarkerLineSymbolLayer:
    """Return arrows at even steps, for lines that wind or have thousands of legs."""
    arrows = QgsMarkerLineSymbolLayer(True, _BETWEEN_ARROWS)
    arrows.setSubSymbol(_head(ink, width, 1))
    arrows.setOffsetAlongLine(4)  # clear of the depot, and still inside the legend's patch
    return arrows


def arrow_on_each_leg(ink: str, width: float) -> QgsSymbolLayer:
    """Return arrows past the middle of each leg, so that those of a way there and back lie apart."""
    arrows = QgsMarkerLineSymbolLayer.create({"placement": "lastvertex", "rotate": "1"})
    arrows.setSubSymbol(_head(ink, width, 0))
    return on_screen(_UP_TO_ARROWS, of_one(arrows))


def _head(ink: str, width: float, offset: float) -> QgsMarkerSymbol:
    look = {"name": "filled_arrowhead", "outline_style": "no", "size": str(2.4 + 2 * width), "offset": f"{offset},0"}
    return QgsMarkerSymbol.createSimple({**look, "color": ink})
