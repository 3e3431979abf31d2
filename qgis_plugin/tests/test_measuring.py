"""Distances, coordinate systems, depots and lines."""

import math

import pytest
from helpers import (
    EDDF,
    EDDF_TO_EDDM,
    EDDM,
    METRES,
    NAUTICAL_MILES,
    PLANE,
    Log,
    airports,
    column,
    layer,
    refusal,
    reprojected,
    shapes,
    tour,
)
from qgis.core import QgsDistanceArea, QgsGeometry, QgsPoint

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize("ellipsoid", ["", "NONE", "EPSG:7004"])
@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:25832"])
def test_neither_crs_nor_ellipsoid_changes_a_distance(project, crs, ellipsoid):
    project.setEllipsoid(ellipsoid)
    stops, log = reprojected(layer(EDDF, EDDM), crs), Log()
    result = tour(stops, log)
    assert result["TOTAL"] / 2 == pytest.approx(EDDF_TO_EDDM, abs=1e-5)
    assert result["OUTPUT"].crs().authid() == result["OUTPUT_STOPS"].crs().authid() == crs
    assert all(shapes(result["OUTPUT"])[0].distance(stop) < 1e-6 for stop in shapes(stops))
    assert any("599.809 km along geodesics (wgs84)" in line and " on cpu in " in line for line in log.infos)


def test_the_unit_holds_for_limits_and_outputs():
    result = tour(layer(EDDF, EDDM), UNIT=NAUTICAL_MILES, MAX_LENGTH=324)
    assert column(result["OUTPUT_STOPS"], "leg")[1] == pytest.approx(161.935, abs=1e-3)
    assert column(result["OUTPUT"], "unit") == ["nm"]
    result = tour(layer(EDDF, EDDM), UNIT=NAUTICAL_MILES, MAX_LENGTH=323)
    assert "over the limit of 323 nm" in column(result["OUTPUT_STOPS"], "reason")[1]


@pytest.mark.parametrize(
    ("crs", "total", "unit"),
    [("EPSG:25832", 0.01, "km"), ("EPSG:2263", 0.003048, "km"), ("EPSG:4326", 10, "units"), ("", 10, "units")],
)
def test_planar_distances_know_the_unit_of_the_crs(crs, total, unit):
    log = Log()
    result = tour(layer("0 0", "3 4", crs=crs), log, METRIC=PLANE)
    assert any(f" {unit} along straight lines (plane)" in line for line in log.infos)
    assert result["TOTAL"] == pytest.approx(total, rel=1e-5)
    assert column(result["OUTPUT"], "unit") == [unit]
    assert shapes(result["OUTPUT"])[0].asWkt(9).upper() == "MULTILINESTRING ((0 0, 3 4, 0 0))"


def test_a_layer_without_crs_is_refused():
    assert '"Stops" has no coordinate reference system' in refusal(layer(EDDF, EDDM, crs=""))
    assert '"Depot layer" has no coordinate' in refusal(layer(EDDM), DEPOT_LAYER=layer(EDDF, crs=""))


def test_a_depot_may_come_in_another_crs():
    stops = reprojected(layer((EDDM, "EDDM"), fields="id:string"), "EPSG:25832")
    depot = reprojected(layer(EDDF), "EPSG:3857")
    click = shapes(depot)[0].asPoint()
    [expected] = shapes(reprojected(depot, "EPSG:25832"))
    for given in ({"DEPOT_LAYER": depot}, {"DEPOT_POINT": f"{click.x()},{click.y()} [EPSG:3857]"}):
        result = tour(stops, **given)
        assert result["TOTAL"] / 2 == pytest.approx(EDDF_TO_EDDM, abs=1e-5)
        assert column(result["OUTPUT_STOPS"], "id") == [None, "EDDM", None]
        assert shapes(result["OUTPUT_STOPS"])[0].distance(expected) < 1e-3


def test_stops_depot_and_areas_may_each_have_their_own_crs():
    stops, depot, area = layer(EDDM), layer(EDDF), layer("Polygon ((10 49,11 49,11 50,10 50,10 49))", shape="Polygon")
    plain = tour(stops, DEPOT_LAYER=depot, AVOID=area)
    others = {"DEPOT_LAYER": reprojected(depot, "EPSG:3035"), "AVOID": reprojected(area, "EPSG:3857")}
    mixed = tour(reprojected(stops, "EPSG:25832"), **others)
    assert mixed["TOTAL"] == pytest.approx(plain["TOTAL"], abs=0.01)
    assert mixed["TOTAL"] > 2 * EDDF_TO_EDDM + 1
    assert mixed["OUTPUT"].crs().authid() == mixed["OUTPUT_STOPS"].crs().authid() == "EPSG:25832"
    assert shapes(reprojected(mixed["OUTPUT"], "EPSG:4326"))[0].hausdorffDistance(shapes(plain["OUTPUT"])[0]) < 1e-3


def test_a_depot_is_found_by_id():
    assert column(tour(airports(), DEPOT="EDDM")["OUTPUT_STOPS"], "id")[::73] == ["EDDM", "EDDM"]
    assert column(tour(airports(), ID_FIELD="name", DEPOT="Munich Airport")["OUTPUT_STOPS"], "id")[0] == "EDDM"
    assert shapes(tour(layer("1 1", "2 2"), DEPOT="2")["OUTPUT_STOPS"])[0].asPoint().x() == 2


def test_an_unclear_depot_is_refused():
    assert 'no stop has the id "XXXX"' in refusal(airports(), DEPOT="XXXX")
    assert "only one of" in refusal(airports(), DEPOT="EDDF", DEPOT_POINT="8,50")
    assert "the depot" in refusal(airports(), DEPOT_POINT="8,120")
    for depots in (layer(), layer(None), layer(EDDF, EDDM)):
        assert "exactly one feature" in refusal(airports(), DEPOT_LAYER=depots)


@pytest.mark.parametrize(
    ("crs", "x", "y", "cause"),
    [
        ("EPSG:4326", 30, 120, "swapped"),
        ("EPSG:4258", 30, 120, "swapped"),
        ("EPSG:4326", 8, math.nan, "NaN"),
        ("EPSG:4326", math.inf, 50, "Inf"),
        ("EPSG:25832", 8, math.nan, "cannot be transformed"),
        ("EPSG:25832", 1e12, 1e12, "cannot be transformed from EPSG:25832"),
    ],
)
def test_an_impossible_position_is_refused(crs, x, y, cause):
    point = QgsPoint(0, 0)
    point.setX(x)
    point.setY(y)
    message = refusal(layer("8 50", QgsGeometry(point), crs=crs))
    assert "feature 2" in message
    assert cause in message


@pytest.mark.parametrize(
    ("start", "end", "metres"),
    [
        ("177.437843 -17.761822", "-172.007996 -13.83", 1_211_243.95),
        ("139.786958 35.549678", "-118.407997 33.942501", 8_831_047.28),
    ],
)
def test_lines_split_at_180_degrees(start, end, metres):
    result = tour(layer(start, end), UNIT=METRES)
    assert result["TOTAL"] / 2 == pytest.approx(metres, abs=0.01)
    out, beyond, back = shapes(result["OUTPUT"])[0].asMultiPolyline()
    for before, after in ((out, beyond), (beyond, back)):
        assert {before[-1].x(), after[0].x()} == {180, -180}
        assert before[-1].y() == after[0].y()
    assert len(out) + len(beyond) + len(back) > 2 * metres / 100e3
    assert drawn_metres(result["OUTPUT"]) / 2 == pytest.approx(metres, abs=1)


@pytest.mark.parametrize(("start", "end", "metres"), [("0 -90", EDDF, 15_545_783.26), ("0 0", "180 0", 20_003_931.46)])
def test_lines_can_be_drawn_from_a_pole_and_to_the_antipode(start, end, metres):
    result = tour(layer(start, end), UNIT=METRES)
    [line] = shapes(result["OUTPUT"])
    assert result["TOTAL"] / 2 == pytest.approx(metres, abs=0.01)
    assert line.isGeosValid()
    assert all(abs(vertex.x()) <= 180 and abs(vertex.y()) <= 90 for vertex in line.vertices())
    assert drawn_metres(result["OUTPUT"]) / 2 == pytest.approx(metres, abs=1)


def drawn_metres(routes):
    """Return a line's length as QGIS measures it. That is the geodesic's only if every vertex lies on it."""
    earth = QgsDistanceArea()
    earth.setEllipsoid("EPSG:7030")
    return earth.measureLength(shapes(routes)[0])
