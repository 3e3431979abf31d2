"""How results look on the map. A style is a function that is given a layer, of which it needs only the fields."""

from __future__ import annotations

import math
import statistics
from itertools import compress
from typing import Any

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsEditorWidgetSetup,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsPalLayerSettings,
    QgsProperty,
    QgsPropertyCollection,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsSymbol,
    QgsSymbolLayer,
    QgsUnitTypes,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
)
from qgis.PyQt.QtGui import QColor

from ..binding import Job
from ..fields import has_ours, id_field, loads_aboard, of_plan, quoted
from ..frame import metres_in
from ..reading import Stops
from ..summary import amount, counted, vehicle_name
from . import symbols
from .saved_styles import Style
from .symbols import COLOURS, INK, LINE, MOST_COLOURS, RED, colour

Entry = tuple[Any, QgsSymbol, str]  # of a legend: the value, its symbol and its label

# Properties of a layer of stops.
ID_FIELD, VEHICLES = "geotour/id_field", "geotour/vehicles"
_MOST_LISTED = 1000  # vehicles
_CROWD = 1000  # More stops get hairlines, small dots, and their numbers only in a close view.
# Sizes are millimetres on the screen.
_LANE, _LEG_WITH_NUMBER, _GLOW = 0.8, 6, 2.4
_DOT, _LEAST_DOT, _DOT_PER_LEG = 1.9, 0.25, 0.07  # of a comparison's stops
_THIN_LANE = 0.3  # a hairline's pixel at 96 dpi, and a little more
_DEPOT = {"name": "square", "color": INK, "outline_color": "white", "outline_width": "0.4", "size": "3.8"}
_UNSERVED = {"name": "cross2", "outline_color": RED, "outline_width": "0.7", "size": "2.6"}
# Hollow and wider than a stop, on which it may lie.
_LANDING = {"name": "triangle", "color": "0,0,0,0", "outline_color": INK, "outline_width": "0.4", "size": "4.6"}
_BROKEN = {"name": "circle", "color": RED, "outline_color": "#60c00000", "outline_width": "2.4", "size": "4.4"}
_ON_THE_WAY = {  # by role
    "refuel": (_LANDING, "Landing to refuel"),
    "reload": ({**_LANDING, "name": "diamond", "size": "6.4"}, "Reload"),
    "break": ({**_LANDING, "name": "circle", "size": "3.8"}, "Break"),
    "rest": ({**_LANDING, "name": "circle", "outline_width": "0.7", "size": "5.4"}, "Night"),
}


class PlanStyle:
    """The styles of a plan's layers, in which a route and its stops share a colour."""

    def __init__(self, job: Job, stops: Stops) -> None:
        """Take what the legends need, as the job is gone when the layers load."""
        routes, unit = job.integers("routes", "vehicle"), job.text("summary", "unit")
        self._repeats = len(routes) > MOST_COLOURS
        if self._repeats:
            self._names = {at: f"Routes {at}, {at + MOST_COLOURS}, …" for at in range(1, MOST_COLOURS + 1)}
        else:
            rows = zip(routes, job.texts("routes", "name"), job.integers("routes", "stops"))
            self._names = {
                route: f"Route {vehicle_name(route, name)}: {counted(n, 'stop')}, {amount(length, unit)}"
                for (route, name, n), length in zip(rows, job.numbers("routes", "length"))
            }
        vehicles = {
            number: name
            for table in ("routes", "idle")
            for number, name in zip(job.integers(table, "vehicle"), job.texts(table, "name"))
        }
        self._vehicles = [vehicle_name(*vehicle) for vehicle in sorted(vehicles.items())[:_MOST_LISTED]]
        self._colours = min(max(vehicles, default=1), MOST_COLOURS)
        self._aboard = list(dict.fromkeys(name for name in job.texts("fields", "name") if name.startswith("aboard")))
        self._broken: set[int] = set()  # routes
        if "broken" in job.texts("fields", "name"):
            self._broken = set(compress(routes, job.texts("routes", "broken")))
        self._is_crowded = job.count("path") > _CROWD
        self._leg_metres = _usual_leg_metres(job, stops) if self._is_crowded else 0
        self._winds = self._is_crowded or "roads" in job.text("summary", "travel")
        self._id_field, self._has_times = stops.id_field, job.text("summary", "clock") in ("clock", "date-time")
        is_open = job.integers("routes", "depot_row") != job.integers("routes", "end_row")
        self._marks: dict[str, tuple[dict[str, str], str]] = {}  # by role
        if job.count("depots"):
            self._marks["depot"] = _DEPOT, "Start or end" if is_open else "Depot"
        roles = set(job.texts("path", "role"))
        self._marks |= {role: mark for role, mark in _ON_THE_WAY.items() if role in roles}
        if job.count("unserved"):
            self._marks["unserved"] = _UNSERVED, "Unserved"
        if "broken" in job.texts("fields", "name") and any(job.texts("fleet_stops", "broken")):
            self._marks["broken"] = _BROKEN, "Breaks a rule"

    def routes(self, layer: QgsVectorLayer) -> None:
        """Draw lines with arrows, with a row of the legend for each. A format without our fields gets one colour."""
        if not has_ours(layer.fields(), "route"):
            layer.setRenderer(QgsSingleSymbolRenderer(self._route(1)))
            return
        route = quoted(layer.fields(), "route")
        entries = [(at, self._route(at), name) for at, name in self._names.items()]
        for at, symbol, _ in entries:
            if at in self._broken and not self._repeats:
                symbol.insertSymbolLayer(0, symbols.line(_BROKEN["outline_color"], _GLOW).takeSymbolLayer(0))
        _categorize(layer, f"({route} - 1) % {MOST_COLOURS} + 1" if self._repeats else route, entries)

    def legs(self, layer: QgsVectorLayer) -> None:
        """Draw each leg as its route is drawn."""
        symbol = self._route(1)
        self._tint(symbol, layer)
        layer.setRenderer(QgsSingleSymbolRenderer(symbol))

    def stops(self, layer: QgsVectorLayer) -> None:
        """Draw labelled dots, with other marks for depots, landings, pauses and unserved stops."""
        look = {"size": "1.2", "outline_style": "no"} if self._is_crowded else {"size": "2.6", "outline_color": "white"}
        dot = QgsMarkerSymbol.createSimple({"name": "circle", "color": colour(1), **look})
        if not has_ours(layer.fields(), "route", "order", "role"):
            layer.setRenderer(QgsSingleSymbolRenderer(dot))
            return
        layer.setCustomProperty(ID_FIELD, self._id_field)
        layer.setCustomProperty(VEHICLES, self._vehicles)
        _hide_old_places(layer)
        for at, whole_name in zip(loads_aboard(layer.fields()), self._aboard):  # Fields' names are cut to ten letters.
            layer.setFieldAlias(at, whole_name)
        self._tint(dot, layer)
        self._draw_stops(layer, dot, self._label(layer))

    def _draw_stops(self, layer: QgsVectorLayer, dot: QgsMarkerSymbol, label: str) -> None:
        entries = [(role, QgsMarkerSymbol.createSimple(mark), name) for role, (mark, name) in self._marks.items()]
        for _, symbol, _ in entries:  # A crowd of dots would hide the marks.
            symbol.symbolLayer(0).setRenderingPass(1)
        role = quoted(layer.fields(), "role")
        is_served = f"{role} IN ('stop', 'pickup', 'delivery')"
        key, labels = f"if({is_served}, 'stop', {role})", _labels(f"if({is_served}, {label}, NULL)")
        if "broken" in self._marks:
            broken = quoted(layer.fields(), "broken")
            key = f"if({broken} != '', 'broken', {key})"
            _tell_rules(labels, broken)
        _categorize(layer, key, [*entries, ("stop", dot, "Stop")])
        layer.renderer().setUsingSymbolLevels(self._is_crowded)
        if self._is_crowded:
            labels.scaleVisibility, labels.minimumScale = True, self._leg_metres * 1000 / _LEG_WITH_NUMBER
        layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
        layer.setLabelsEnabled(True)

    def _label(self, layer: QgsVectorLayer) -> str:
        """Return the expression for a text like 3 ENBO 10:43."""
        fields = layer.fields()
        parts = [quoted(fields, "order")]
        if self._id_field and (own := id_field(fields, self._id_field)) >= 0:
            parts.append(quoted(fields, own))
        if self._has_times and has_ours(fields, "arrival"):
            parts.append(clock_time(quoted(fields, "arrival")))
        spaced = ", ' ', ".join(parts)
        lock = f", if({quoted(fields, 'locked')} = 1, ' (locked)', '')" if of_plan(fields, "locked") >= 0 else ""
        return f"concat({spaced}{lock})"

    def _route(self, route: int) -> QgsLineSymbol:
        width = 0 if self._is_crowded else LINE  # Qt draws a long hairline 50 times as fast as a wider one.
        symbol = symbols.line(colour(route), width)
        arrows = symbols.spaced_arrows if self._winds else symbols.arrow_on_each_leg
        symbol.appendSymbolLayer(arrows(colour(route), width))
        return symbol

    def _tint(self, symbol: QgsSymbol, layer: QgsVectorLayer) -> None:
        """Give a symbol the colour of each feature's route, also of one that is typed in later."""
        if self._colours == 1:
            return
        colours = ", ".join(f"'{colour(at)}'" for at in range(1, self._colours + 1))
        ink = f"coalesce(array_get(array({colours}), ({quoted(layer.fields(), 'route')} - 1) % {MOST_COLOURS}), 'grey')"
        for part in symbol.symbolLayers():
            if part.subSymbol() is not None:
                self._tint(part.subSymbol(), layer)
                continue
            keys = QgsSymbolLayer.Property
            key = keys.PropertyFillColor if isinstance(symbol, QgsMarkerSymbol) else keys.PropertyStrokeColor
            part.setDataDefinedProperty(key, QgsProperty.fromExpression(ink))


class ComparisonStyle(PlanStyle):
    """The styles of a comparison's layers: a colour and a lane for each back end, and stops in no one's colour."""

    def __init__(self, job: Job, stops: Stops) -> None:
        super().__init__(job, stops)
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
        dot = QgsMarkerSymbol.createSimple({"name": "circle", "color": INK, "size": str(_DOT), **rim})
        if self._is_crowded:  # The dots grow with the zoom, so that they never hide the lines.
            size = f"{self._leg_metres * 1000 * _DOT_PER_LEG:f} / @map_scale"
            dot.setDataDefinedSize(QgsProperty.fromExpression(f"clamp({_LEAST_DOT}, {size}, {_DOT})"))
        if not has_ours(layer.fields(), "order", "role"):
            layer.setRenderer(QgsSingleSymbolRenderer(dot))
            return
        self._draw_stops(layer, dot, quoted(layer.fields(), "order"))
        layer.setLabelsEnabled(self._is_one_order)


def unserved(layer: QgsVectorLayer) -> None:
    """Draw crosses."""
    layer.setRenderer(QgsSingleSymbolRenderer(QgsMarkerSymbol.createSimple(_UNSERVED)))


def pairs(layer: QgsVectorLayer) -> None:
    """Draw a matrix's lines, those to the nearest target widest."""
    symbol = symbols.line(colour(1), _THIN_LANE)
    width = QgsProperty.fromExpression(f'if("rank" = 1, {LINE}, {_THIN_LANE})')
    symbol.symbolLayer(0).setDataDefinedProperty(QgsSymbolLayer.Property.PropertyStrokeWidth, width)
    layer.setRenderer(QgsSingleSymbolRenderer(symbol))


def in_lane(ink: str, lane: float, is_crowded: bool) -> Style:
    """Return the style that draws routes in one colour, a number of lanes to the side of their geometry."""

    def style(layer: QgsVectorLayer) -> None:
        # The offset of a whole line loses long stretches wherever the line comes near itself, as tours do. So
        # each piece is offset on its own, once those too small to see are gone. Huge tours also draw faster so.
        width, step = (0, _THIN_LANE) if is_crowded else (LINE, _LANE)
        pieces = symbols.on_screen("segments_to_lines(simplify($geometry, 0.2))", symbols.line(ink, width, lane * step))
        symbol = symbols.of_one(pieces)
        if not is_crowded:
            symbol.appendSymbolLayer(symbols.spaced_arrows(INK, LINE))
        layer.setRenderer(QgsSingleSymbolRenderer(symbol))

    return style


def clock_time(time: str) -> str:
    """Return the expression for the hours and minutes of a date-time or a clock time. Plain minutes give none."""
    return f"regexp_substr(to_string({time}), '[0-9]{{2}}:[0-9]{{2}}')"


def _categorize(layer: QgsVectorLayer, key: str, entries: list[Entry]) -> None:
    layer.setRenderer(QgsCategorizedSymbolRenderer(key, [QgsRendererCategory(*entry) for entry in entries]))


def _labels(expression: str) -> QgsPalLayerSettings:
    labels = QgsPalLayerSettings()
    labels.fieldName, labels.isExpression, labels.dist = expression, True, 2
    text = labels.format()
    text.setSize(8)
    text.setColor(QColor(INK))
    text.buffer().setEnabled(True)
    text.buffer().setSize(0.7)
    labels.setFormat(text)
    return labels


def _tell_rules(labels: QgsPalLayerSettings, broken: str) -> None:
    """Put the rules that a stop breaks below its label, in red, and before other labels."""
    labels.fieldName = (
        f"if({broken} != '', concat({labels.fieldName} || '\\n', wordwrap({broken}, 30)), {labels.fieldName})"
    )
    keys, properties = QgsPalLayerSettings.Property, QgsPropertyCollection()
    for key, marked, plain in (
        (keys.Color, f"'{RED}'", f"'{INK}'"),
        (keys.Priority, 10, 5),
        (keys.LabelDistance, 4, 2),
    ):
        properties.setProperty(key, QgsProperty.fromExpression(f"if({broken} != '', {marked}, {plain})"))
    labels.setDataDefinedProperties(properties)


def _hide_old_places(layer: QgsVectorLayer) -> None:
    """Keep the fields by which edits are known out of the table and the form."""
    table = layer.attributeTableConfig()
    table.update(layer.fields())
    for index in {of_plan(layer.fields(), name) for name in ("oldroute", "oldorder")} - {-1}:
        layer.setEditorWidgetSetup(index, QgsEditorWidgetSetup("Hidden", {}))
        table.setColumnHidden(index, True)
    layer.setAttributeTableConfig(table)


def _usual_leg_metres(job: Job, stops: Stops) -> float:
    """Return the median of the first legs as drawn, which their lengths are not under a table of costs."""
    points = list(zip(job.numbers("path", "x")[:_CROWD], job.numbers("path", "y")))
    legs = [leg for leg in map(math.dist, points, points[1:]) if leg > 0]
    frame, units = stops.frame, QgsUnitTypes.DistanceUnit
    metres = QgsUnitTypes.fromUnitToUnitFactor(units.DistanceDegrees, units.DistanceMeters)
    if frame.is_planar:
        metres = 1 if frame.has_metres else metres_in(frame.crs)
    return float(statistics.median(legs or [0]) * metres)
