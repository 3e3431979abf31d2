"""Areas to avoid, refuelling and roads, in tours, fleets and matrices."""

from pathlib import Path

import pytest
from helpers import (
    METRES,
    PLANE,
    SQUARE,
    Log,
    column,
    distances,
    layer,
    matrix,
    refusal,
    reprojected,
    run,
    shapes,
    tour,
    variable,
)
from qgis.core import QgsApplication, QgsGeometry, QgsProcessingContext, QgsProcessingOutputLayerDefinition

pytestmark = pytest.mark.usefixtures("application")

FLAT = {"METRIC": PLANE, "UNIT": METRES}
FASTEST = 1
BICYCLE, TRUCK = 1, 3


def points(*rows, crs="EPSG:3857"):
    return layer(*rows, fields="id:string", crs=crs)


def areas(*rows, crs="EPSG:3857"):
    return layer(*rows, fields="name:string", shape="Polygon", crs=crs)


def walled():
    """The way from A to B is 5 + 2 + 5 m, and C lies in the wall."""
    return points(("-4 0", "A"), ("4 0", "B"), ("0 0", "C")), areas(("Polygon ((-1 -4,1 -4,1 9,-1 9,-1 -4))", "wall"))


def streets():
    """From A to B the lane is 4 km at 20 km/h, and the one-way bypass 10 km at 100 km/h."""
    stops = points(("0 -30", "A"), ("4000 0", "B"), ("50000 0", "isle"), ("0 -90000", "far"))
    roads = layer(
        ("LineStringZ (0 0 1,4000 0 2)", "B", 20),
        ("LineStringZ (0 0 1,0 3000 1,4000 3000 1,4000 0 1)", "F", 100),
        ("LineStringZ (50000 0 1,60000 0 1)", "maybe", None),
        (None, None, None),
        fields="dir:string kmh:double",
        shape="LineStringZ",
        crs="EPSG:3857",
    )
    return stops, {"ROADS": roads, "DIRECTION_FIELD": "dir", "SPEED_FIELD": "kmh", **FLAT}


def test_a_detour_counts_and_is_drawn():
    stops, wall = walled()
    result = tour(stops, AVOID=reprojected(wall, "EPSG:4326"), **FLAT)
    assert result["TOTAL"] == pytest.approx(24, abs=0.01) == shapes(result["OUTPUT"])[0].length()
    assert column(result["OUTPUT_STOPS"], "reason")[-1] == 'it lies inside the area "wall"'
    assert 'the depot, "C", cannot be used' in refusal(stops, AVOID=wall, DEPOT="C", **FLAT)
    assert '"Areas to avoid" has no shapes' in refusal(stops, AVOID=areas())
    assert '"Areas to avoid" has no coordinate reference system' in refusal(stops, AVOID=areas(shapes(wall)[0], crs=""))


@pytest.mark.parametrize(
    ("crs", "ring", "ends", "inside"),
    [
        # Its long edges bow by over 20 km in degrees.
        (
            "EPSG:3035",
            "3.8e6 3e6,4.8e6 3e6,4.8e6 3.2e6,3.8e6 3.2e6,3.8e6 3e6",
            ("3.7e6 3.19e6", "4.9e6 3.19e6"),
            "4.3e6 3.19e6",
        ),
        (
            "EPSG:3832",
            "3e6 -1e5,3.7e6 -1e5,3.7e6 1e5,3e6 1e5,3e6 -1e5",
            ("2.9e6 0", "3.8e6 0"),
            "3.5e6 0",
        ),  # across 180°
        ("EPSG:3413", "-5e5 -5e5,5e5 -5e5,5e5 5e5,-5e5 5e5,-5e5 -5e5", ("-6e5 1e4", "6e5 1e4"), "1e4 2e4"),  # the pole
    ],
)
def test_edges_run_straight_in_their_own_crs(crs, ring, ends, inside):
    stops = reprojected(points(*zip((*ends, inside), "ABC"), crs=crs), "EPSG:4326")
    area = QgsGeometry.fromWkt(f"Polygon (({ring}))")
    result = tour(stops, AVOID=areas((area, "box"), crs=crs))
    [line] = shapes(reprojected(result["OUTPUT"], crs))
    assert result["OUTPUT"].crs() == stops.crs()
    assert column(result["OUTPUT_STOPS"], "role") == ["depot", "stop", "depot", "unserved"]
    assert 0 < line.distance(area) < 50


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
@pytest.mark.parametrize("metric", [{}, FLAT])
def test_an_area_is_never_taken_the_wrong_way_round_the_earth(crs, metric):
    stops = reprojected(points(("179.5 -13", "A"), ("179.8 -21", "B"), crs="EPSG:4326"), "EPSG:3832")
    torn = areas(("Polygon ((179 -19,-179 -19,-179 -15,179 -15,179 -19))", "box"), crs="EPSG:4326")
    assert "either way round the Earth" in refusal(stops, AVOID=reprojected(torn, crs), **metric)

    halves = [(f"Polygon (({s}179 -19,{s}180 -19,{s}180 -15,{s}179 -15,{s}179 -19))", "half") for s in ("", "-")]
    split = reprojected(areas(*halves, crs="EPSG:4326"), crs)
    assert tour(stops, AVOID=split, **metric)["TOTAL"] > 1.01 * tour(stops, **metric)["TOTAL"]


def test_an_invalid_area_is_repaired():
    stops, _ = walled()
    log = Log()
    result = tour(stops, log, AVOID=areas(("Polygon ((1 -4,3 9,3 -4,1 9,1 -4))", "bow")), **FLAT)
    assert result["TOTAL"] > 20
    assert "have been repaired: 1" in log.warnings[0]


@pytest.mark.parametrize("algorithm", ["geotour:tour", "geotour:fleet"])
def test_landings_are_marked_and_styled(algorithm, project):
    from processing.gui.Postprocessing import handleAlgorithmResults

    stops, wall = walled()
    fields = reprojected(points(("0 -7.5", "F")), "EPSG:4326")
    given = {"INPUT": stops, "AVOID": wall, "LEG_RANGE": 11, "REFUEL": fields, **FLAT}
    result = run(algorithm, {**given, "OUTPUT": "memory:", "OUTPUT_STOPS": "memory:"})
    visits = result["OUTPUT_STOPS"]
    assert result["TOTAL"] == pytest.approx(34)
    assert column(result["OUTPUT"], "landings") == [2]
    assert column(visits, "stop_id") == list("AFBFAC")
    assert column(visits, "role") == ["depot", "refuel", "stop", "refuel", "depot", "unserved"]
    assert column(visits, "order") == [0, None, 1, None, 2, None]
    assert column(visits, "leg")[:5] == pytest.approx([0, 8.5, 8.5, 8.5, 8.5])
    assert shapes(visits)[1].asPoint().y() == pytest.approx(-7.5)
    assert run(algorithm, {**given, "INITIAL": visits})["TOTAL"] == result["TOTAL"]

    context, made = QgsProcessingContext(), QgsApplication.processingRegistry().createAlgorithmById(algorithm)
    context.setProject(project)
    assert made.run({**given, "OUTPUT_STOPS": QgsProcessingOutputLayerDefinition("memory:", project)}, context, Log())[
        1
    ]
    handleAlgorithmResults(made, context, Log())
    [loaded] = project.mapLayers().values()
    assert "refuel" in [category.value() for category in loaded.renderer().categories()]


def test_a_hop_lands_as_often_as_it_must_and_the_route_has_its_own_limit():
    stops = points(("0 0", "A"), ("30 0", "B"))
    given = {"REFUEL": points(("10 0", "F"), ("20 0", "G"), ("15 9", "H")), "LEG_RANGE": 11, **FLAT}
    visits = tour(stops, MAX_LENGTH=60, **given)["OUTPUT_STOPS"]
    assert column(visits, "stop_id") == list("AFGBGFA")
    assert column(visits, "role") == ["depot", "refuel", "refuel", "stop", "refuel", "refuel", "depot"]
    assert "over the limit of 59 m" in column(tour(stops, MAX_LENGTH=59, **given)["OUTPUT_STOPS"], "reason")[-1]


@pytest.mark.parametrize(
    ("value", "there", "back"),
    [
        *((value, 1, None) for value in ("yes", "1", "F")),
        *((value, None, 1) for value in ("-1", "T")),
        *((value, 1, 1) for value in ("no", "B", "maybe", None)),
    ],
)
def test_one_way_values_keep_their_direction(value, there, back):
    road = layer(("LineString (0 0,1 0)", value), fields="oneway:string", shape="LineString", crs="EPSG:3857")
    log = Log()
    found = distances(matrix(points(("0 0", "A"), ("1 0", "B")), log, ROADS=road, **FLAT))
    assert found == {("A", "B"): there, ("B", "A"): back}
    assert any('1 of the 1 road features: unknown direction ("maybe")' in line for line in log.warnings) == (
        value == "maybe"
    )


def test_a_bridge_is_no_junction_and_a_null_speed_is_the_default():
    lines = ("-1000 0,1000 0", 100), ("0 -1000,0 1000", None), ("1000 0,1000 1000,0 1000", 100)
    rows = ((f"LineString ({line})", speed) for line, speed in lines)
    roads = {"ROADS": layer(*rows, fields="kmh:double", shape="LineString", crs="EPSG:3857"), "SPEED_FIELD": "kmh"}
    for default, minutes in (({}, 2.4 + 2.4), ({"DEFAULT_SPEED": 20}, 2.4 + 6)):  # 4 km at 100 km/h, and the bridge
        found = matrix(points(("-1000 0", "A"), ("0 -1000", "B")), STRATEGY=FASTEST, **roads, **default, **FLAT)
        assert column(found, "Distance") == [6000, 6000]
        assert column(found, "Minutes") == pytest.approx([minutes] * 2)


def test_a_tour_by_road():
    stops, roads = streets()
    log = Log()
    result = tour(stops, log, **roads)
    assert (result["TOTAL"], column(result["OUTPUT"], "minutes")) == (8000, [24])
    assert column(result["OUTPUT_STOPS"], "snap") == [30, 0, 30, 0, 90000]
    assert "island" in column(result["OUTPUT_STOPS"], "reason")[3]
    assert "the nearest road is 90000 m away" in column(result["OUTPUT_STOPS"], "reason")[4]
    assert tour(stops, SNAP_LIMIT=90_001, **roads)["UNSERVED"] == 1
    fastest = tour(stops, STRATEGY=FASTEST, **roads)
    assert (fastest["TOTAL"], shapes(fastest["OUTPUT"])[0].length()) == (18, 14000)
    assert tour(stops, STRATEGY=FASTEST, VALUE_BOTH="F", DEFAULT_DIRECTION=0, **roads)["TOTAL"] == 12
    assert run("geotour:compare", {"INPUT": stops, "BACKENDS": [0, 1], **roads})["EQUAL"]
    assert 'needs "Roads"' in refusal(stops, STRATEGY=FASTEST)
    assert 'no column "speed"' in refusal(stops, **{**roads, "SPEED_FIELD": "speed"})


def test_the_tolerance_is_in_the_units_of_the_roads():
    stops = points(("0 0", "A"), ("0.02 0", "B"), crs="EPSG:4326")
    roads = layer("LineString (0 0,0.01 0)", "LineString (0.01001 0,0.02 0)", shape="LineString")
    unserved = [tour(stops, ROADS=roads, TOLERANCE=degrees, SNAP_LIMIT=0.1)["UNSERVED"] for degrees in (5e-6, 2e-5)]
    assert unserved == [1, 0]


def test_an_osm_file_that_is_opened_as_lines_is_read_by_its_tags():
    samples, log = Path(__file__).parents[2] / "testdata", Log()
    rows = [line.split(",") for line in (samples / "shops.csv").read_text().splitlines()]
    lon, lat = rows[0].index("lon"), rows[0].index("lat")
    stops = points(*((f"{row[lon]} {row[lat]}", row[0]) for row in rows[1:]), crs="EPSG:4326")
    file, lines = {"ROADS_FILE": str(samples / "town.osm")}, {"ROADS": f"{samples / 'town.osm'}|layername=lines"}
    assert tour(stops, log, **lines)["TOTAL"] == pytest.approx(13.911, abs=0.001)
    assert any("no turn restrictions" in warning for warning in log.warnings)
    for vehicle in ({"PROFILE": BICYCLE}, {"PROFILE": TRUCK, "VEHICLE_WEIGHT": 7.5}):
        by_lines, by_file = (tour(stops, STRATEGY=FASTEST, **vehicle, **roads)["TOTAL"] for roads in (lines, file))
        assert by_lines == pytest.approx(by_file)


def test_a_fleet_takes_its_times_from_the_roads():
    stops, roads = streets()
    given = {"INPUT": stops, "SHIFT": "08:00-08:20", "OUTPUT_STOPS": "memory:", **roads}
    assert run("geotour:fleet", given)["ROUTES"] == 0
    result = run("geotour:fleet", {**given, "STRATEGY": FASTEST})
    assert column(result["OUTPUT_STOPS"], "arrival")[:3] == ["08:00:00", "08:06:00", "08:18:00"]


def test_a_matrix_by_road():
    stops, roads = streets()
    given = {"INPUT": stops, "OUTPUT": "memory:", **roads}
    result = run("geotour:matrix", {**given, "STRATEGY": FASTEST, "OUTPUT_PLACES": "memory:"})
    assert column(result["OUTPUT"], "Distance")[:4] == [10000, None, None, 4000]
    assert column(result["OUTPUT"], "Minutes")[:4] == [6, None, None, 12]
    assert column(result["OUTPUT_PLACES"], "snap") == [30, 0, 0, 90000]
    assert [bool(reason) for reason in column(result["OUTPUT_PLACES"], "reason")] == [False, False, True, True]
    square = matrix(stops, MATRIX_TYPE=SQUARE, **roads)  # To stay where one is needs no road.
    assert [column(square, name) for name in ("isle", "far")] == [[None, None, 0, None], [None, None, None, 0]]
    nearest = run("geotour:matrix", {**given, "VALUES": 1, "NEAREST_POINTS": 1, "TARGET": points(("1000 0", "T"))})
    assert column(nearest["OUTPUT"], "Minutes") == [3, 9]


def test_roads_from_an_osm_file():
    stops = points(("9.521 47.141", "Vaduz"), ("9.509 47.165", "Schaan"), crs="EPSG:4326")
    roads = str(Path(variable("GEOTOUR_DATA"), "roads", "liechtenstein.osm.pbf"))
    result = tour(reprojected(stops, "EPSG:2056"), ROADS_FILE=roads, PROFILE=1)
    assert 6 < result["TOTAL"] < 8
    assert column(result["OUTPUT"], "minutes") == pytest.approx([result["TOTAL"] * 4], rel=0.05)
