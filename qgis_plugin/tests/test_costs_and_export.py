"""The user's own costs, and plans as GPX and KML."""

from xml.etree import ElementTree

import pytest
from helpers import (
    EDDF,
    EDDM,
    KM,
    PLANE,
    SAVINGS,
    Log,
    airports,
    column,
    layer,
    matrix,
    refusal,
    reprojected,
    run,
    tour,
)
from qgis.core import QgsProcessingOutputLayerDefinition, QgsVectorLayer

pytestmark = pytest.mark.usefixtures("project")
# Only the way 1, 3, 2 is cheap. The leg from 1 to 2 is NULL, and that from 3 to 1 is not listed.
LEGS = [(3, 2, 0.25), (2, 1, 0.125), (1, 2, None), (1, 3, 0.5), (2, 3, 0.01)]


def stops(*ids):
    return layer(*zip((EDDF, EDDM, "9 53"), ids or "123"), fields="id:string")


def table(rows, fields):
    return layer(*((None, *row) for row in rows), fields=fields, shape="None")


@pytest.mark.parametrize(
    "fields",
    [
        "InputID:string TargetID:string Distance:double",
        "origin_id:integer destination_id:integer total_cost:double",
        "FROM_ID:double TO_ID:double DIST_KM:double",
    ],
)
def test_long_tables_keep_direction_and_fractions(fields):
    log = Log()
    result = tour(stops(), log, COSTS=table(LEGS, fields))
    assert (result["TOTAL"], column(result["OUTPUT_STOPS"], "id")) == (0.875, ["1", "3", "2", "1"])
    assert 'the first from "3" to "1"' in log.warnings[0]


def test_cost_field_and_compare():
    costs = table([(*leg, 9) for leg in LEGS], "FROM_ID:integer TO_ID:integer DURATION_H:double DIST_KM:double")
    assert run("geotour:compare", {"INPUT": stops(), "COSTS": costs, "COST_FIELD": "DURATION_H"})["TOTAL"] == 0.875


@pytest.mark.parametrize("form", [0, 1])
@pytest.mark.parametrize(("name", "parameter"), [("m.gpkg", "COSTS"), ("m.csv", "COSTS"), ("m.csv", "COSTS_FILE")])
def test_our_matrices_serve_as_costs(form, name, parameter, tmp_path):
    path = run("geotour:matrix", {"INPUT": airports(), "MATRIX_TYPE": form, "OUTPUT": str(tmp_path / name)})["OUTPUT"]
    by_table, direct = (tour(airports(), METHOD=SAVINGS, **given)["TOTAL"] for given in ({parameter: path}, {}))
    assert by_table == pytest.approx(1000 * direct, abs=0.1)


def test_a_loaded_csv_file_is_read_as_people_save_it(project, tmp_path):
    path = tmp_path / "minutes.csv"
    path.write_text("Our minutes\n\nFrom;To;Cost\n1;3;0,5\n3;2;0,25\n;;\n2;1;0,125\n")
    loaded = project.addMapLayer(QgsVectorLayer(str(path)))
    assert [tour(stops(), COSTS=given)["TOTAL"] for given in (str(path), loaded, loaded.id())] == [0.875] * 3


def test_spaces_around_ids_and_costs_do_not_count_unless_they_tell_stops_apart(tmp_path):
    fields = "from:string to:string cost:string"
    spaced = table([(f" {start}", f"{end} ", f" {cost or ''}") for start, end, cost in LEGS], fields)
    assert tour(stops(), COSTS=spaced)["TOTAL"] == 0.875
    padded = stops("a ", " b", "c")
    path = matrix(padded, UNIT=KM, OUTPUT=str(tmp_path / "m.csv"))
    assert tour(padded, COSTS=path)["TOTAL"] == pytest.approx(tour(padded)["TOTAL"])
    twins = table([("a", "a ", "1"), ("a ", " a", "2"), (" a", "a", "4")], fields)
    assert tour(stops("a", "a ", " a"), COSTS=twins)["TOTAL"] == 7


def test_bad_costs_are_refused():
    fields = "from:string to:string cost:double"
    assert "row 2" in refusal(stops(), COSTS=table([(1, 2, 1), (2, 1, -1)], fields))
    assert "no cost is between two of the stops" in refusal(stops("a", "b", "c"), COSTS=table(LEGS, fields))
    assert "no rows" in refusal(stops(), COSTS=table([], fields))
    assert "give its id" in refusal(stops(), COSTS=table(LEGS, fields), DEPOT_POINT="8,50 [EPSG:4326]")


def test_gpx_and_kml_are_in_degrees_and_in_order(tmp_path):
    points = reprojected(stops("a&b", "<c>", "d"), "EPSG:25832")
    order = column(tour(points)["OUTPUT_STOPS"], "id")
    result = tour(points, OUTPUT=str(tmp_path / "t.gpx"), OUTPUT_STOPS=str(tmp_path / "t.kml"))
    visits = ElementTree.parse(result["OUTPUT"]).findall(".//{*}rtept")
    assert [visit.findtext("{*}name") for visit in visits] == order
    assert (float(visits[0].get("lon")), float(visits[0].get("lat"))) == pytest.approx((8.55835, 50.026706))
    marks = ElementTree.parse(result["OUTPUT_STOPS"]).findall(".//{*}Placemark")[1:]
    assert [mark.findtext("{*}name") for mark in marks] == order[:-1]
    assert marks[0].findtext(".//{*}coordinates") == "8.55835,50.026706"
    assert "wgs84 or sphere" in refusal(points, METRIC=PLANE, OUTPUT=str(tmp_path / "p.gpx"))
    run("geotour:compare", {"INPUT": points, "OUTPUT_MCPU": str(tmp_path / "c.gpx")})
    assert (tmp_path / "c.gpx").read_bytes() == (tmp_path / "t.gpx").read_bytes()


@pytest.mark.parametrize("extension", ["gpx", "kml"])
def test_an_export_loads_as_lines_and_points(extension, project, tmp_path):
    import processing

    paths = {name: str(tmp_path / f"{name}.{extension}") for name in ("OUTPUT", "OUTPUT_STOPS")}
    outputs = {name: QgsProcessingOutputLayerDefinition(path, project) for name, path in paths.items()}
    processing.runAndLoadResults("geotour:tour", {"INPUT": stops(), **outputs})
    assert sorted(loaded.featureCount() for loaded in project.mapLayers().values()) == [1, 3]
