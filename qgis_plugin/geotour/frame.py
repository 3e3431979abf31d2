"""The way between a layer's coordinates and those that the library measures in."""

from __future__ import annotations

import math
from collections.abc import Callable

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsCsException,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsRectangle,
    QgsUnitTypes,
)
from qgis.PyQt.QtGui import QTransform

Position = tuple[float, float]
_EDGE_METRES = 2000  # Such a piece of an edge bends by a metre at most when transformed, except near the poles.
_EQUATOR_METRES = 40_075_017
_SAME_METRES = 100  # Covers the rounding with which data sets write 180 degrees.
_WORLD = QgsRectangle(-180, -90, 180, 90)


class Frame:
    """Degrees on WGS 84; or for the plane metric the stops' own CRS, in metres if its unit is a length."""

    def __init__(self, crs: QgsCoordinateReferenceSystem, planar: bool, context: QgsCoordinateTransformContext) -> None:
        self.crs, self.is_planar, self._context = crs, planar, context
        self._measured = crs if planar else QgsCoordinateReferenceSystem("EPSG:4326")
        is_length = QgsUnitTypes.unitType(crs.mapUnits()) == QgsUnitTypes.DistanceUnitType.Standard
        self.has_metres: bool = not planar or is_length
        self._scale: float = 1.0
        if planar and is_length:
            self._scale = QgsUnitTypes.fromUnitToUnitFactor(crs.mapUnits(), QgsUnitTypes.DistanceUnit.DistanceMeters)
        self._back = QgsCoordinateTransform(self._measured, crs, context)

    def entry(self, crs: QgsCoordinateReferenceSystem, name: str) -> Callable[[float, float], Position]:
        """Return the way in from the CRS of the parameter so named. It raises ValueError for a point that has none."""
        if not self.is_planar and not crs.isValid():
            raise QgsProcessingException(
                f"{name} has no coordinate reference system. Assign one, or choose the plane metric."
            )
        scale = self._scale
        if crs == self._measured or not crs.isValid() or not self._measured.isValid():
            return lambda x, y: (x * scale, y * scale)
        transform = QgsCoordinateTransform(crs, self._measured, self._context)
        if not transform.isValid():
            raise QgsProcessingException(
                f"{name} cannot be transformed from {crs_name(crs)} to {crs_name(self._measured)}."
            )

        def attempt(x: float, y: float) -> Position | None:
            try:
                point = transform.transform(x, y)
            except QgsCsException:
                return None
            return (point.x() * scale, point.y() * scale) if math.isfinite(point.x() + point.y()) else None

        def enter(x: float, y: float) -> Position:
            if position := attempt(x, y):
                return position
            hint = "; are x and y swapped?" if attempt(y, x) else "."
            raise ValueError(f"the position ({x:.10g}, {y:.10g}) cannot be transformed from {crs_name(crs)}{hint}")

        return enter

    def shape_entry(self, crs: QgsCoordinateReferenceSystem, name: str) -> Callable[[QgsGeometry], QgsGeometry]:
        """Return entry's way in for the vertices of whole geometries, with curves turned into straight pieces."""
        self.entry(crs, name)
        transform = QgsCoordinateTransform(crs, self._measured, self._context)

        def enter(geometry: QgsGeometry) -> QgsGeometry:
            geometry.convertToStraightSegment()
            try:
                if self._differs(crs):
                    geometry.transform(transform)
            except QgsCsException:
                raise ValueError(f"it cannot be transformed from {crs_name(crs)}.") from None
            if self._scale != 1:
                geometry.transform(QTransform.fromScale(self._scale, self._scale))
            return geometry

        return enter

    def area_entry(self, crs: QgsCoordinateReferenceSystem, name: str) -> Callable[[QgsGeometry], QgsGeometry]:
        """Return shape_entry's way in for polygons, whose edges go on running as they do in their own CRS."""
        enter_vertices = self.shape_entry(crs, name)
        if not self._differs(crs) or (crs.isGeographic() and self._measured.isGeographic()):
            return enter_vertices

        def enter(geometry: QgsGeometry) -> QgsGeometry:
            geometry.convertToStraightSegment()
            _check_spans(geometry, crs)
            area = enter_vertices(geometry.densifyByDistance(_EDGE_METRES / metres_in(crs)))
            return _cut_at_180(area) if self._measured.isGeographic() and area.boundingBox().width() > 180 else area

        return enter

    def unit_of(self, crs: QgsCoordinateReferenceSystem) -> float:
        """Return the length of a layer's unit in those of the frame."""
        return metres_in(crs if crs.isValid() else self.crs) if self.has_metres else 1.0

    def _differs(self, crs: QgsCoordinateReferenceSystem) -> bool:
        return bool(crs != self._measured and crs.isValid() and self._measured.isValid())

    def leave(self, geometry: QgsGeometry) -> QgsGeometry:
        """Turn one of the library's geometries into the stops' CRS, and return it."""
        if self._scale != 1:
            geometry.transform(QTransform.fromScale(1 / self._scale, 1 / self._scale))
        if self.crs != self._measured:
            try:
                geometry.transform(self._back)
            except QgsCsException:
                raise QgsProcessingException(
                    f"A route leaves the area that {crs_name(self.crs)} can show. Reproject the stops to EPSG:4326."
                ) from None
        return geometry


def metres_in(crs: QgsCoordinateReferenceSystem) -> float:
    """Return about how many metres a unit of a CRS has."""
    return float(QgsUnitTypes.fromUnitToUnitFactor(crs.mapUnits(), QgsUnitTypes.DistanceUnit.DistanceMeters))


def _check_spans(area: QgsGeometry, crs: QgsCoordinateReferenceSystem) -> None:
    """Refuse an edge over half the map, as the library would if it saw the edge whole."""
    half, whole = (
        (_EQUATOR_METRES / 2 + _SAME_METRES) / metres_in(crs),
        (_EQUATOR_METRES - _SAME_METRES) / metres_in(crs),
    )
    if area.boundingBox().width() <= half:
        return
    for polygon in area.asMultiPolygon() if area.isMultipart() else [area.asPolygon()]:
        for ring in polygon:
            for start, end in zip(ring, ring[1:]):
                if half < abs(end.x() - start.x()) < whole:
                    raise ValueError(
                        f"its edge from ({start.x():.10g}, {start.y():.10g}) to ({end.x():.10g}, {end.y():.10g}) could "
                        "go either way round the Earth; to cross 180°, split the area there; to go the long way, add "
                        "a vertex halfway."
                    )


def _cut_at_180(area: QgsGeometry) -> QgsGeometry:
    """Mend an area whose short edges a transformation has torn apart at 180 degrees."""
    polygons = []
    for outline, *holes in area.asMultiPolygon() if area.isMultipart() else [area.asPolygon()]:
        polygon = _inside(outline)
        for hole in holes:
            polygon = polygon.difference(_inside(hole))
        polygons += polygon.asGeometryCollection()
    return _polygons_of(polygons)


def _inside(ring: list[QgsPointXY]) -> QgsGeometry:
    """Return what a ring encloses. One that goes round the Earth encloses the nearer pole."""
    points = ring[:1]
    for point in ring[1:]:
        points.append(QgsPointXY(point.x() + 360 * round((points[-1].x() - point.x()) / 360), point.y()))
    if abs(points[-1].x() - points[0].x()) > 180:
        pole = math.copysign(90, sum(point.y() for point in points))
        points += [QgsPointXY(points[-1].x(), pole), QgsPointXY(points[0].x(), pole)]
    whole, pieces = QgsGeometry.fromPolygonXY([points]).makeValid(), []
    for turn in (-360, 0, 360):
        moved = QgsGeometry(whole)
        moved.translate(turn, 0)
        pieces += moved.intersection(QgsGeometry.fromRect(_WORLD)).asGeometryCollection()
    return QgsGeometry.unaryUnion(_polygons_of(pieces).asGeometryCollection())


def _polygons_of(pieces: list[QgsGeometry]) -> QgsGeometry:
    return QgsGeometry.collectGeometry([piece for piece in pieces if piece.area() > 0])


def crs_name(crs: QgsCoordinateReferenceSystem) -> str:
    """Return a CRS's name for a message."""
    return str(crs.authid() or crs.description() or "its custom CRS")
