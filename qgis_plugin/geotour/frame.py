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
    QgsProcessingException,
    QgsUnitTypes,
)
from qgis.PyQt.QtGui import QTransform

Position = tuple[float, float]


class Frame:
    """Degrees on WGS 84; or for the plane metric the stops' own CRS, in metres if its unit is a length."""

    def __init__(self, crs: QgsCoordinateReferenceSystem, planar: bool, context: QgsCoordinateTransformContext) -> None:
        self.crs, self._planar, self._context = crs, planar, context
        self._measured = crs if planar else QgsCoordinateReferenceSystem("EPSG:4326")
        is_length = QgsUnitTypes.unitType(crs.mapUnits()) == QgsUnitTypes.DistanceUnitType.Standard
        self.has_metres: bool = not planar or is_length
        self._scale: float = 1.0
        if planar and is_length:
            self._scale = QgsUnitTypes.fromUnitToUnitFactor(crs.mapUnits(), QgsUnitTypes.DistanceUnit.DistanceMeters)
        self._back = QgsCoordinateTransform(self._measured, crs, context)

    def entry(self, crs: QgsCoordinateReferenceSystem, name: str) -> Callable[[float, float], Position]:
        """Return the way in from a parameter's CRS. That raises ValueError for a point with no way in."""
        if not self._planar and not crs.isValid():
            raise QgsProcessingException(
                f"{name} has no coordinate reference system. Assign one, or choose the plane metric."
            )
        scale = self._scale
        if crs == self._measured or not crs.isValid() or not self._measured.isValid():
            return lambda x, y: (x * scale, y * scale)
        transform = QgsCoordinateTransform(crs, self._measured, self._context)
        if not transform.isValid():
            raise QgsProcessingException(f"{name} cannot be transformed from {_name(crs)} to {_name(self._measured)}.")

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
            raise ValueError(f"the position ({x:.10g}, {y:.10g}) cannot be transformed from {_name(crs)}{hint}")

        return enter

    def leave(self, geometry: QgsGeometry) -> QgsGeometry:
        """Turn one of the library's geometries into the stops' CRS, and return it."""
        if self._scale != 1:
            geometry.transform(QTransform.fromScale(1 / self._scale, 1 / self._scale))
        if self.crs != self._measured:
            try:
                geometry.transform(self._back)
            except QgsCsException:
                raise QgsProcessingException(
                    f"A route leaves the area that {_name(self.crs)} can show. Reproject the stops to EPSG:4326."
                ) from None
        return geometry


def _name(crs: QgsCoordinateReferenceSystem) -> str:
    return str(crs.authid() or crs.description() or "its custom CRS")
