"""How results look on the map. A style is a function that is given a loaded layer."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsExpression,
    QgsFeatureRequest,
    QgsGeometryGeneratorSymbolLayer,
    QgsLineSymbol,
    QgsMarkerLineSymbolLayer,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsUnitTypes,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtGui import QColor

from ..binding import Job
from ..fields import ours
from ..frame import metres_in
from ..summary import counted, vehicle_name

Style = Callable[[QgsVectorLayer], None]
Entry = tuple[Any, QgsSymbol, str]  # of a legend: the value, its symbol and its label

# From Okabe and Ito's palette, which stays distinct for colour-blind readers.
COLOURS = {"cpu": "#0072b2", "mcpu": "#e69f00", "gpu": "#009e73"}
_PALETTE = (*COLOURS.values(), "#cc79a7", "#56b4e9", "#d55e00")
_INK = "#222222"
_MOST_COLOURS = 100
_CROWD = 1000  # More stops get hairlines, small dots, and their numbers only in a close view.
# Sizes are millimetres on the screen.
_LINE, _LANE, _BETWEEN_ARROWS, _LEG_WITH_NUMBER = 0.7, 0.8, 28, 6
_DOT, _LEAST_DOT, _DOT_PER_LEG = 1.9, 0.25, 0.07  # of a comparison's stops
_THIN_LANE = 0.3  # a hairline's pixel at 96 dpi, and a little more
_DEPOT = {"name": "square", "color": _INK, "outline_color": "white", "outline_width": "0.4", "size": "3.8"}
_UNSERVED = {"name": "cross2", "outline_color": "#c00000", "outline_width": "0.7", "size": "2.6"}
# Hollow and wider than a stop, on which it may lie.
_LANDING = {"name": "triangle", "color": "0,0,0,0", "outline_color": _INK, "outline_width": "0.4", "size": "4.6"}
_ON_THE_WAY = {  # by role
    "refuel": (_LANDING, "Landing to refuel"),
    "reload": ({**_LANDING, "name": "diamond", "size": "6.4"}, "Reload"),
    "break": ({**_LANDING, "name": "circle", "size": "3.8"}, "Break"),
    "rest": ({**_LANDING, "name": "circle", "outline_width": "0.7", "size": "5.4"}, "Night"),
}


class PlanStyle:
    """The styles of a plan's layers, in which a route and its stops share a colour."""

    def __init__(self, job: Job) -> None:
        """Take what the legends need, as the job is gone when the layers load."""
        routes, unit = job.integers("routes", "vehicle"), job.text("summary", "unit")
        self._repeats = len(routes) > _MOST_COLOURS
        if self._repeats:
            self._names = {at: f"Routes {at}, {at + _MOST_COLOURS}, …" for at in range(1, _MOST_COLOURS + 1)}
            self._figures = dict.fromkeys(self._names, "")
        else:
            names = zip(routes, job.texts("routes", "name"))
            figures = zip(routes, job.integers("routes", "stops"), job.numbers("routes", "length"))
            self._names = {route: f"Route {vehicle_name(route, name)}" for route, name in names}
            self._figures = {route: f": {counted(n, 'stop')}, {length:,.1f} {unit}" for route, n, length in figures}
        self._is_crowded = job.count("path") > _CROWD
        is_open = job.integers("routes", "depot_row") != job.integers("routes", "end_row")
        self._marks: dict[str, tuple[dict[str, str], str]] = {}  # by role
        if job.count("depots"):
            self._marks["depot"] = _DEPOT, "Start or end" if is_open else "Depot"
        roles = set(job.texts("path", "role"))
        self._marks |= {role: mark for role, mark in _ON_THE_WAY.items() if role in roles}
        if job.count("unserved"):
            self._marks["unserved"] = _UNSERVED, "Unserved"

    def routes(self, layer: QgsVectorLayer) -> None:
        """Draw lines with arrows. A format without our fields, as GPX, gets one colour."""
        width = 0 if self._is_crowded else _LINE  # Qt draws a long hairline 50 times as fast as a wider one.
        if not _has_fields(layer, "route"):
            layer.setRenderer(QgsSingleSymbolRenderer(_route(_colour(1), width)))
            return
        entries = [(at, _route(_colour(at), width), name + self._figures[at]) for at, name in self._names.items()]
        _categorize(layer, self._colour_key(layer), entries)

    def stops(self, layer: QgsVectorLayer) -> None:
        """Draw numbered dots, with other marks for depots, landings, pauses and unserved stops."""
        if not _has_fields(layer, "route", "order", "role"):
            layer.setRenderer(QgsSingleSymbolRenderer(self._dot(1)))
            return
        entries = self._marked() + [(str(at), self._dot(at), name) for at, name in self._names.items()]
        _categorize(layer, _if_served(layer, f"to_string({self._colour_key(layer)})", _field(layer, "role")), entries)
        self._finish_stops(layer)

    def _marked(self) -> list[Entry]:
        entries = [(role, QgsMarkerSymbol.createSimple(mark), label) for role, (mark, label) in self._marks.items()]
        for _, symbol, _ in entries:
            symbol.symbolLayer(0).setRenderingPass(1)
        return entries

    def _finish_stops(self, layer: QgsVectorLayer) -> None:
        """Number the stops, and keep a crowd of them from hiding the marks."""
        layer.renderer().setUsingSymbolLevels(self._is_crowded)
        _label(layer, _if_served(layer, _field(layer, "order"), "NULL"), self._is_crowded)

    def _colour_key(self, layer: QgsVectorLayer) -> str:
        route = _field(layer, "route")
        return f"({route} - 1) % {_MOST_COLOURS} + 1" if self._repeats else route

    def _dot(self, route: int) -> QgsMarkerSymbol:
        look = {"size": "1.2", "outline_style": "no"} if self._is_crowded else {"size": "2.6", "outline_color": "white"}
        return QgsMarkerSymbol.createSimple({"name": "circle", "color": _colour(route), **look})


class ComparisonStyle(PlanStyle):
    """The styles of a comparison's layers: a colour and a lane for each back end, and stops in no one's colour."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._backends = job.texts("runs", "backend")
        self._is_one_order = bool(job.integers("comparison", "equal")[0])

    def routes_of(self, backend: str) -> Style:
        """Return the style of a back end's lines."""
        # Unequal plans may take a leg in opposite directions, where the lanes -1 and 1 would hide each other.
        middle = (len(self._backends) - 1) / 2 if self._is_one_order else 0
        return in_lane(COLOURS[backend], self._backends.index(backend) - middle, self._is_crowded)

    def stops(self, layer: QgsVectorLayer) -> None:
        """Draw dots, with other marks for depots, landings and unserved stops. Numbers need equal plans."""
        rim = {"outline_style": "no"} if self._is_crowded else {"outline_color": "white"}
        dot = QgsMarkerSymbol.createSimple({"name": "circle", "color": _INK, "size": str(_DOT), **rim})
        if self._is_crowded:  # The dots grow with the zoom, so that they never hide the lines.
            size = f"{_usual_leg_metres(layer) * 1000 * _DOT_PER_LEG:f} / @map_scale"
            dot.setDataDefinedSize(QgsProperty.fromExpression(f"clamp({_LEAST_DOT}, {size}, {_DOT})"))
        if not _has_fields(layer, "order", "role"):
            layer.setRenderer(QgsSingleSymbolRenderer(dot))
            return
        _categorize(layer, _field(layer, "role"), [*self._marked(), ("stop", dot, "Stop")])
        self._finish_stops(layer)
        layer.setLabelsEnabled(self._is_one_order)


def unserved(layer: QgsVectorLayer) -> None:
    """Draw crosses."""
    layer.setRenderer(QgsSingleSymbolRenderer(QgsMarkerSymbol.createSimple(_UNSERVED)))


def in_lane(colour: str, lane: float, is_crowded: bool) -> Style:
    """Return the style that draws routes in one colour, a number of lanes to the side of their geometry."""

    def style(layer: QgsVectorLayer) -> None:
        # The offset of a whole line loses long stretches wherever the line comes near itself, as tours do. So
        # each piece is offset on its own, once those too small to see are gone. Huge tours also draw faster so.
        pieces = QgsGeometryGeneratorSymbolLayer.create(
            {"SymbolType": "Line", "geometryModifier": "segments_to_lines(simplify($geometry, 0.2))"}
        )
        pieces.setUnits(QgsUnitTypes.RenderUnit.RenderMillimeters)
        width, step = (0, _THIN_LANE) if is_crowded else (_LINE, _LANE)
        pieces.setSubSymbol(_line(colour, width, lane * step))
        symbol = QgsLineSymbol()
        symbol.changeSymbolLayer(0, pieces)  # The constructor would not take ownership.
        if not is_crowded:
            symbol.appendSymbolLayer(_arrows(_INK, _LINE))
        layer.setRenderer(QgsSingleSymbolRenderer(symbol))

    return style


def _has_fields(layer: QgsVectorLayer, *names: str) -> bool:
    return all(ours(layer.fields(), name) >= 0 for name in names)


def _field(layer: QgsVectorLayer, name: str) -> str:
    return str(QgsExpression.quotedColumnRef(layer.fields()[ours(layer.fields(), name)].name()))


def _if_served(layer: QgsVectorLayer, then: str, otherwise: str) -> str:
    return f"if({_field(layer, 'role')} IN ('stop', 'pickup', 'delivery'), {then}, {otherwise})"


def _categorize(layer: QgsVectorLayer, key: str, entries: list[Entry]) -> None:
    layer.setRenderer(QgsCategorizedSymbolRenderer(key, [QgsRendererCategory(*entry) for entry in entries]))


def _colour(route: int) -> str:
    """Past the palette, step round the hues by the golden angle, which keeps close numbers apart."""
    if route <= len(_PALETTE):
        return _PALETTE[route - 1]
    return str(QColor.fromHsvF(route * 0.381966 % 1, 0.75, (0.55, 0.85)[route % 2]).name())


def _line(colour: str, width: float, offset: float = 0) -> QgsLineSymbol:
    look = {"line_color": colour, "line_width": str(width), "offset": str(offset)}
    return QgsLineSymbol.createSimple({**look, "joinstyle": "round", "capstyle": "round"})


def _route(colour: str, width: float) -> QgsLineSymbol:
    symbol = _line(colour, width)
    symbol.appendSymbolLayer(_arrows(colour, width))
    return symbol


def _arrows(colour: str, width: float) -> QgsMarkerLineSymbolLayer:
    head = {"name": "filled_arrowhead", "outline_style": "no", "size": str(2.4 + 2 * width), "offset": "1,0"}
    arrows = QgsMarkerLineSymbolLayer(True, _BETWEEN_ARROWS)
    arrows.setSubSymbol(QgsMarkerSymbol.createSimple({**head, "color": colour}))
    arrows.setOffsetAlongLine(4)  # clear of the depot, and still inside the legend's patch
    return arrows


def _label(layer: QgsVectorLayer, expression: str, is_crowded: bool) -> None:
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.isExpression, labels.dist = expression, True, 1.2
    text = labels.format()
    text.setSize(8)
    text.setColor(QColor(_INK))
    text.buffer().setEnabled(True)
    text.buffer().setSize(0.7)
    labels.setFormat(text)
    if is_crowded:
        labels.scaleVisibility, labels.minimumScale = True, _usual_leg_metres(layer) * 1000 / _LEG_WITH_NUMBER
    layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)


def _usual_leg_metres(layer: QgsVectorLayer) -> float:
    """Return the median of the first legs as drawn, which the field leg does not hold for a table of costs."""
    points = [stop.geometry() for stop in layer.getFeatures(QgsFeatureRequest().setNoAttributes().setLimit(_CROWD))]
    legs = [leg for leg in (a.distance(b) for a, b in zip(points, points[1:])) if leg > 0]
    return float(statistics.median(legs or [0]) * metres_in(layer.crs()))
