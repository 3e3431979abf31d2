"""A layer's style into its GeoPackage, from which QGIS takes it whenever it opens that table."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from osgeo import gdal, ogr
from qgis.core import QgsField, QgsSqliteUtils, QgsVectorLayer
from qgis.PyQt.QtXml import QDomDocument

from ..fields import TEXT

Style = Callable[[QgsVectorLayer], None]

_TABLE, _NAME = "layer_styles", "geotour"
_TEXTS = "f_table_catalog f_table_schema f_table_name f_geometry_column styleName styleQML styleSLD"


def save(file: Path, table: str, style: Style) -> None:
    """Make a style the default of a table, or of the file's first.

    QGIS's own way asks in a window before it replaces a style, and may write through a connection to the older file.
    """
    package = gdal.OpenEx(str(file), gdal.OF_VECTOR | gdal.OF_UPDATE)
    layer = package and (package.GetLayerByName(table) if table else package.GetLayer(0))
    if layer is None:
        raise OSError("its style cannot be saved")
    name, quoted = layer.GetName(), QgsSqliteUtils.quotedString(layer.GetName())
    cells = dict(zip(_TEXTS.split(), ("", "", name, layer.GetGeometryColumn(), _NAME, _as_qml(layer, style), "")))
    styles = package.GetLayerByName(_TABLE)
    if styles is None:
        styles = _new_table(package)
    package.StartTransaction()
    package.ExecuteSQL(f"DELETE FROM {_TABLE} WHERE f_table_name = {quoted} AND styleName = '{_NAME}'")
    package.ExecuteSQL(f"UPDATE {_TABLE} SET useAsDefault = 0 WHERE f_table_name = {quoted}")
    row = ogr.Feature(styles.GetLayerDefn())
    for field, value in {**cells, "useAsDefault": 1}.items():
        row.SetField(field, value)
    styles.CreateFeature(row)
    package.CommitTransaction()


def _as_qml(table: Any, style: Style) -> str:
    """Return a style as it comes out on an empty layer with the table's shape and names."""
    is_points = ogr.GT_Flatten(table.GetGeomType()) in (ogr.wkbPoint, ogr.wkbMultiPoint)
    layer = QgsVectorLayer("Point?crs=EPSG:4326" if is_points else "LineString?crs=EPSG:4326", _NAME, "memory")
    layer.dataProvider().addAttributes([QgsField(field.GetName(), TEXT) for field in table.schema])
    layer.updateFields()
    style(layer)
    document = QDomDocument()
    layer.exportNamedStyle(document)
    return str(document.toString())


def _new_table(package: Any) -> Any:
    """Make the table of styles, with the fields that QGIS gives it."""
    styles = package.CreateLayer(_TABLE, geom_type=ogr.wkbNone, options=["FID=id"])
    flag = ogr.FieldDefn("useAsDefault", ogr.OFTInteger)
    flag.SetSubType(ogr.OFSTBoolean)
    time = ogr.FieldDefn("update_time", ogr.OFTDateTime)
    time.SetDefault("CURRENT_TIMESTAMP")
    before, after = ([ogr.FieldDefn(name) for name in names.split()] for names in (_TEXTS, "description owner ui"))
    styles.CreateFields([*before, flag, *after, time])
    return styles
