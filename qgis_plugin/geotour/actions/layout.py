"""A print layout of a plan's layers, whose atlas has a page for each route and day."""

from __future__ import annotations

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsDistanceArea,
    QgsFields,
    QgsLayoutFrame,
    QgsLayoutItem,
    QgsLayoutItemAttributeTable,
    QgsLayoutItemLabel,
    QgsLayoutItemMap,
    QgsLayoutItemPage,
    QgsLayoutItemScaleBar,
    QgsLayoutMultiFrame,
    QgsLayoutTable,
    QgsLayoutTableColumn,
    QgsMapLayerStyle,
    QgsPrintLayout,
    QgsRuleBasedRenderer,
    QgsScaleBarSettings,
    QgsTextFormat,
    QgsUnitTypes,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
    QgsVirtualLayerDefinition,
)
from qgis.PyQt.QtCore import QRectF, Qt
from qgis.PyQt.QtGui import QColor

from ..fields import has_ours, loads_aboard, of_plan, ours, quoted
from ..outputs.loading import OURS
from ..outputs.styling import ID_FIELD, clock_time

# On an upright A4 page, in millimetres.
_TITLE, _TOTALS = QRectF(14, 12, 182, 9), QRectF(14, 21, 182, 6)
_MAP, _TABLE = QRectF(14, 28, 182, 130), QRectF(14, 162, 182, 125)
_SCALE_BAR = QRectF(16, 149, 1, 1)  # It grows to fit. It lies at the map's lower edge, along which QGIS measures.
_LEAST_BAR, _MOST_BAR = 16, 44
_TRUE_TO_SCALE = 0.02  # the most by which a projection may stretch lengths
_UNITS = QgsUnitTypes.DistanceUnit
_BAR_UNITS = {
    "km": _UNITS.DistanceKilometers,
    "m": _UNITS.DistanceMeters,
    "nm": _UNITS.DistanceNauticalMiles,
    "mi": _UNITS.DistanceMiles,
}
_NAME_LETTERS = 36  # in a line of the table
_MARGIN = 0.3  # of the day's extent, which leaves room for labels
_TOTALS_TEXT = """[% "stops" || if("stops" = 1, ' stop, ', ' stops, ') || format_number("length", 1) %] [% "unit" %]"""
_MOST_ROWS = 1_000_000
_MERCATOR_LATITUDE = 84


def create(stops: QgsVectorLayer, lines: QgsVectorLayer, name: str) -> QgsPrintLayout:
    """Add a layout to the layers' project. The lines are the plan's legs, or else its routes."""
    project, pages = stops.project(), _pages(stops, lines)
    project.addMapLayer(pages, False)
    layout = QgsPrintLayout(project)
    layout.initializeDefaults()
    layout.pageCollection().page(0).setPageSize("A4", QgsLayoutItemPage.Orientation.Portrait)
    taken = {other.name() for other in project.layoutManager().layouts()}
    layout.setName(
        next(free for free in (name, *(f"{name} ({n + 2})" for n in range(len(taken)))) if free not in taken)
    )
    atlas = layout.atlas()
    atlas.setCoverageLayer(pages)
    atlas.setPageNameExpression('"title"')
    atlas.setFilenameExpression("""concat('route_', "route", '_day_' || "day")""")
    atlas.setEnabled(True)
    _add_label(layout, _TITLE, '[% "title" %]', 16)
    _add_label(layout, _TOTALS, _TOTALS_TEXT, 10)
    view = _add_map(layout, stops, lines)
    if _can_be_measured(view):
        _add_scale_bar(view, stops)
    _add_table(layout, stops)
    project.layoutManager().addLayout(layout)
    return layout


def _pages(stops: QgsVectorLayer, lines: QgsVectorLayer) -> QgsVectorLayer:
    """Return a layer with a feature for each route and day. It is a query, so a saved project keeps it.

    A day without a leg has the lines of its whole route.
    """

    def of(layer: QgsVectorLayer, name: str) -> str:
        return quoted(layer.fields(), name) if name == "route" or of_plan(layer.fields(), name) >= 0 else "NULL"

    route, day, role, vehicle = (of(stops, name) for name in ("route", "day", "role", "vehicle"))
    same_day = f"{of(lines, 'day')} = d.page_day" if has_ours(lines.fields(), "day") else "1"
    of_route = f"SELECT CastToMulti(ST_Collect(geometry)) FROM lines WHERE {of(lines, 'route')} = d.page_route"
    arrival = of_plan(stops.fields(), "arrival")
    has_dates = arrival >= 0 and stops.fields()[arrival].isDateOrTime()
    date = f"substr(min({of(stops, 'arrival')}), 1, 10)" if has_dates else "NULL"
    place = quoted(stops.fields(), "stop_id") if has_ours(stops.fields(), "stop_id") else "NULL"
    home = f"max(CASE WHEN {role} = 'depot' AND {of(stops, 'order')} = 0 THEN {place} END)"
    definition = QgsVirtualLayerDefinition()
    definition.addSource("visits", stops.id())
    definition.addSource("lines", lines.id())
    definition.setQuery(f"""
        WITH days AS (
            SELECT {route} AS page_route, {day} AS page_day, max({vehicle}) AS label, max({of(stops, "unit")}) AS unit,
                sum({role} IN ('stop', 'pickup', 'delivery')) AS stops, total({of(stops, "leg")}) AS length,
                {date} AS date, {home} AS home
            FROM visits WHERE {route} IS NOT NULL GROUP BY 1, 2)
        SELECT page_route AS route /*:int*/, page_day AS day /*:int*/,
            (SELECT max(page_day) FROM days WHERE page_route = d.page_route AND page_day < d.page_day) AS eve /*:int*/,
            'Route ' || page_route || coalesce(' (' || nullif(label, CAST(page_route AS TEXT)) || ')', '')
                || coalesce(', day ' || page_day, '') || coalesce(', ' || date, '') AS title /*:text*/,
            stops /*:int*/, length /*:real*/, unit /*:text*/, date /*:text*/, home /*:text*/,
            coalesce(({of_route} AND {same_day}), ({of_route})) AS geometry /*:multilinestring:0*/
        FROM days d ORDER BY 1, 2""")
    pages = QgsVectorLayer(definition.toString(), "Pages of the plan", "virtual")
    pages.setCrs(lines.crs())
    return pages


def _on_page(fields: QgsFields) -> str:
    """Return the condition for the features of a page: those of its day, and the night before that."""
    condition = f"{quoted(fields, 'route')} = attribute(@atlas_feature, 'route')"
    if of_plan(fields, "day") < 0:
        return condition
    days = f"{quoted(fields, 'day')} = attribute(@atlas_feature, 'day')"
    if has_ours(fields, "role"):
        days += f" OR {_is_eve(fields)}"
    return f"{condition} AND ({days})"


def _is_eve(fields: QgsFields) -> str:
    if of_plan(fields, "day") < 0:
        return "FALSE"
    return f"{quoted(fields, 'role')} = 'rest' AND {quoted(fields, 'day')} = attribute(@atlas_feature, 'eve')"


def _place(layout: QgsPrintLayout, item: QgsLayoutItem, where: QRectF) -> None:
    layout.addLayoutItem(item)
    item.attemptSetSceneRect(where)


def _font(size: float) -> QgsTextFormat:
    text = QgsTextFormat()
    text.setSize(size)
    return text


def _add_label(layout: QgsPrintLayout, where: QRectF, text: str, size: float) -> None:
    label = QgsLayoutItemLabel(layout)
    label.setText(text)
    if hasattr(label, "setTextFormat"):
        label.setTextFormat(_font(size))
    else:
        label.setFont(_font(size).toQFont())
    _place(layout, label, where)


def _add_map(layout: QgsPrintLayout, stops: QgsVectorLayer, lines: QgsVectorLayer) -> QgsLayoutItemMap:
    """Show the page's part of the plan above those of the project's visible layers that are no plan's."""
    root, view = layout.project().layerTreeRoot(), QgsLayoutItemMap(layout)
    nodes = map(root.findLayer, root.layerOrder())
    below = [node.layer() for node in nodes if node.isVisible() and not node.parent().customProperty(OURS)]
    view.setLayers([stops, lines, *(layer for layer in below if layer not in (stops, lines))])
    view.setKeepLayerSet(True)
    view.setKeepLayerStyles(True)
    view.setLayerStyleOverrides({layer.id(): _page_style(layer) for layer in (stops, lines)})
    view.setFrameEnabled(True)
    view.setCrs(_crs_for(stops))
    _place(layout, view, _MAP)
    view.zoomToExtent(QgsCoordinateTransform(lines.crs(), view.crs(), layout.project()).transform(lines.extent()))
    view.setAtlasDriven(True)
    view.setAtlasScalingMode(QgsLayoutItemMap.AtlasScalingMode.Auto)
    view.setAtlasMargin(_MARGIN)
    return view


def _can_be_measured(view: QgsLayoutItemMap) -> bool:
    """Tell whether a scale bar would be true. Without an ellipsoid, QGIS takes the projection's lengths for real."""
    project, crs, extent = view.layout().project(), view.crs(), view.extent()
    if not crs.isValid() or crs.isGeographic():
        return False
    ruler = QgsDistanceArea()
    ruler.setSourceCrs(crs, project.transformContext())
    ruler.setEllipsoid(project.ellipsoid())
    if ruler.willUseEllipsoid():
        return True
    ruler.setEllipsoid(crs.ellipsoidAcronym())
    middle = extent.center()
    metre = QgsUnitTypes.fromUnitToUnitFactor(_UNITS.DistanceMeters, crs.mapUnits())
    return bool(abs(ruler.measureLine(middle, middle.project(metre, 90)) - 1) <= _TRUE_TO_SCALE)


def _add_scale_bar(view: QgsLayoutItemMap, stops: QgsVectorLayer) -> None:
    """Add a bar in the plan's unit, with a round length that suits each page."""
    unit = next(filter(_BAR_UNITS.get, map(str, stops.uniqueValues(ours(stops.fields(), "unit")))), "km")
    scale = QgsLayoutItemScaleBar(view.layout())
    scale.setLinkedMap(view)
    scale.setStyle("Line Ticks Up")
    scale.setTextFormat(_font(7))
    scale.setUnits(_BAR_UNITS[unit])
    scale.setUnitLabel(unit)
    scale.setNumberOfSegmentsLeft(0)
    scale.setNumberOfSegments(2)
    scale.setMinimumBarWidth(_LEAST_BAR)
    scale.setMaximumBarWidth(_MOST_BAR)
    scale.setSegmentSizeMode(QgsScaleBarSettings.SegmentSizeMode.SegmentSizeFitWidth)
    scale.setHeight(1.5)
    scale.setLabelBarSpace(1)
    scale.setBackgroundEnabled(True)
    _place(view.layout(), scale, _SCALE_BAR)
    view.addLabelBlockingItem(scale)


def _crs_for(stops: QgsVectorLayer) -> QgsCoordinateReferenceSystem:
    """Return the project's CRS. In place of degrees, which distort, take a Mercator's that does not cut the plan."""
    crs = stops.project().crs() if stops.project().crs().isValid() else stops.crs()
    if not (crs.isGeographic() and stops.crs().isValid()):
        return crs
    into_degrees = QgsCoordinateTransform(stops.crs(), crs, stops.project())
    points = [into_degrees.transform(f.geometry().centroid().asPoint()) for f in stops.getFeatures() if f.hasGeometry()]
    if any(abs(point.y()) > _MERCATOR_LATITUDE for point in points):
        return crs
    is_pacific = all(abs(point.x()) > 90 for point in points)
    return QgsCoordinateReferenceSystem("EPSG:3832" if is_pacific else "EPSG:3857")


def _page_style(layer: QgsVectorLayer) -> str:
    """Return the layer's style, drawing only the features of the page."""
    copy = QgsVectorLayer("Point" if has_ours(layer.fields(), "role") else "LineString", "", "memory")
    copy.dataProvider().addAttributes(layer.fields())
    copy.updateFields()
    rules = QgsRuleBasedRenderer.convertFromRenderer(layer.renderer())
    for rule in rules.rootRule().children():
        rule.setFilterExpression(f"({rule.filterExpression() or 'TRUE'}) AND {_on_page(layer.fields())}")
    copy.setRenderer(rules)
    if layer.labelsEnabled():
        copy.setLabeling(layer.labeling().clone())
        copy.setLabelsEnabled(True)
    if isinstance(copy.labeling(), QgsVectorLayerSimpleLabeling) and has_ours(layer.fields(), "stop_id", "role"):
        labels = copy.labeling().settings()
        labels.fieldName = f"coalesce({labels.fieldName}, {_place_name(layer.fields())})"
        labels.isExpression = True
        copy.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    style = QgsMapLayerStyle()
    style.readFromLayer(copy)
    return str(style.xmlData())


def _place_name(fields: QgsFields) -> str:
    """Return the expression that labels depots, nights and landings. A depot that starts the page is named once."""
    role, order, place = (quoted(fields, name) for name in ("role", "order", "stop_id"))
    is_return = f"{role} = 'depot' AND {order} > 0 AND {place} IS attribute(@atlas_feature, 'home')"
    return f"if({role} IN ('depot', 'rest', 'refuel') AND NOT ({is_return}), {place}, NULL)"


def _add_table(layout: QgsPrintLayout, stops: QgsVectorLayer) -> None:
    """List the page's visits, on further pages if need be."""
    table = QgsLayoutItemAttributeTable.create(layout)
    layout.addMultiFrame(table)
    table.setVectorLayer(stops)
    table.setFeatureFilter(_on_page(stops.fields()))
    table.setFilterFeatures(True)
    table.setMaximumNumberOfFeatures(_MOST_ROWS)
    columns = []
    for heading, (expression, is_number) in _columns(stops).items():
        columns.append(QgsLayoutTableColumn(heading))
        columns[-1].setAttribute(expression)
        columns[-1].setHAlignment(Qt.AlignmentFlag.AlignRight if is_number else Qt.AlignmentFlag.AlignLeft)
    table.setColumns(columns)
    table.setHeaderTextFormat(_font(8))
    table.setContentTextFormat(_font(8))
    table.setHeaderMode(QgsLayoutTable.HeaderMode.AllFrames)
    table.setVerticalGrid(False)
    table.setGridStrokeWidth(0.1)
    table.setGridColor(QColor("grey"))
    frame = QgsLayoutFrame(layout, table)
    frame.attemptSetSceneRect(_TABLE)
    table.addFrame(frame)
    table.setResizeMode(QgsLayoutMultiFrame.ResizeMode.ExtendToNextPage)


def _columns(stops: QgsVectorLayer) -> dict[str, tuple[str, bool]]:
    """Return, by its heading, the expression of each column that the stops can fill, and whether it is a number."""
    fields = stops.fields()
    role, order, leg, is_eve = *(quoted(fields, name) for name in ("role", "order", "leg")), _is_eve(fields)
    is_start = f"({is_eve} OR {role} = 'depot' AND {order} = 0)"
    is_end = f"(NOT coalesce({is_start}, FALSE) AND {role} IN ('depot', 'rest'))"
    columns = {"No.": (f"if({role} = 'depot', NULL, to_string({order}))", True)}
    place = ours(fields, "stop_id")
    if place < 0:
        place = fields.lookupField(stops.customProperty(ID_FIELD, ""))
    if place >= 0:
        columns["Place"] = f"concat({quoted(fields, place)})", False
    if (name := fields.lookupField("name")) not in (-1, place):
        columns["Name"] = f"wordwrap(concat({quoted(fields, name)}), {_NAME_LETTERS})", False
    shipment = f"' ' || {quoted(fields, 'shipment')}" if of_plan(fields, "shipment") >= 0 else "''"
    reload = "Reload" if loads_aboard(fields) else "Return"
    roles = f"map('reload', '{reload}', "
    roles += "'depot', 'End', 'rest', 'Night', 'stop', 'Visit', 'pickup', 'Pick up', 'delivery', 'Deliver')"
    columns["What"] = f"if({is_start}, 'Start', concat(coalesce({roles}[{role}], title({role})), {shipment}))", False
    columns["Leg"] = f"if({leg} = 0 OR {is_start}, NULL, format_number({leg}, 1))", True
    for heading, time, is_blank in (("Arrive", "arrival", is_start), ("Leave", "departure", is_end)):
        if of_plan(fields, time) >= 0 and any(stops.uniqueValues(ours(fields, time), 2)):
            columns[heading] = f"if({is_blank}, NULL, {_time(fields, time)})", True
    for at in loads_aboard(fields):
        columns[fields[at].displayName().replace("_", " ").capitalize()] = f"round({quoted(fields, at)}, 3)", True
    if of_plan(fields, "broken") >= 0 and any(stops.uniqueValues(of_plan(fields, "broken"), 2)):
        columns["Rules"] = f"if({quoted(fields, 'broken')} != '', 'broken', '')", False
    return columns


def _time(fields: QgsFields, name: str) -> str:
    """Return the expression for a time, with +1 after one that falls on the day after the page's."""
    cell, field = quoted(fields, name), fields[ours(fields, name)]
    if field.isNumeric():
        return f"round({cell})"
    if field.isDateOrTime():
        later = f"round(day(to_date({cell}) - to_date(attribute(@atlas_feature, 'date'))))"
    else:
        since_first = f"to_int(nullif(regexp_substr({cell}, '[+]([0-9]+)$'), ''))"
        later = f"{since_first} + 1 - coalesce(attribute(@atlas_feature, 'day'), 1)"
    return f"concat({clock_time(cell)}, if({later} > 0, '+' || to_string({later}), ''))"
