"""Workbooks, and text in other encodings, which the library reads for the plugin."""

import bz2

import pytest
from helpers import SAVINGS, column, layer, refusal, run, tour
from osgeo import gdal
from qgis.core import QgsVectorLayer

pytestmark = pytest.mark.usefixtures("project")

COSTS = "from,to,cost\nä,b,3\nb,ä,4\n"


def stops():
    return layer(("9 50", "ä"), ("9.01 50", "b"), fields="id:string")


def vehicles(fleet, **parameters):
    given = {"INPUT": stops(), "FLEET": fleet, "METHOD": SAVINGS, "OUTPUT": "memory:", **parameters}
    return column(run("geotour:fleet", given)["OUTPUT"], "vehicle")


def workbook(folder, **sheets):
    (folder / "sheets").mkdir()
    for name, text in sheets.items():
        (folder / "sheets" / f"{name}.csv").write_text(text, encoding="utf-8")
    path = str(folder / "book.xlsx")
    gdal.VectorTranslate(path, str(folder / "sheets"), layers=list(sheets))
    return path


def test_a_fleet_and_costs_come_from_the_sheet_that_the_layer_shows(tmp_path):
    path = workbook(tmp_path, vans="Our,vans\nname,depot\nred,ä\n", trucks="name,depot\nblue,ä\n", costs=COSTS)
    assert vehicles(path) == ["red"]
    assert vehicles(QgsVectorLayer(f"{path}|layername=trucks")) == ["blue"]
    assert tour(stops(), COSTS=f"{path}|layername=costs")["TOTAL"] == 7


def test_text_that_is_not_utf_8_needs_its_encoding(tmp_path, project):
    costs, fleet = tmp_path / "costs.csv", tmp_path / "fleet.csv"
    costs.write_text(COSTS, encoding="cp1252")
    fleet.write_text("name,depot\nKäfer,ä\n", encoding="cp1252")
    assert '"Encoding of text files" costs:windows-1252' in refusal(stops(), COSTS_FILE=str(costs))
    assert tour(stops(), COSTS_FILE=str(costs), ENCODING="windows-1252")["TOTAL"] == 7
    assert vehicles(str(fleet), ENCODING="fleet:cp1252") == ["Käfer"]
    table = project.addMapLayer(QgsVectorLayer(str(fleet)))
    table.setProviderEncoding("windows-1252")
    assert vehicles(table) == ["Käfer"]


def test_roads_in_bzip2_and_a_declared_encoding(tmp_path):
    path = tmp_path / "roads.osm.bz2"
    nodes = '<node id="1" lon="9" lat="50"/><node id="2" lon="9.01" lat="50"/>'
    way = '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/><tag k="name" v="Straße"/></way>'
    path.write_bytes(bz2.compress(f'<?xml version="1.0" encoding="latin1"?><osm>{nodes}{way}</osm>'.encode("latin1")))
    assert tour(stops(), ROADS_FILE=str(path))["TOTAL"] == pytest.approx(tour(stops())["TOTAL"], abs=1e-4)
