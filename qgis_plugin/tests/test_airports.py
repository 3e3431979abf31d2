"""Known figures, from the 85,836 airports of the public data."""

import shutil
from collections import Counter

import pytest
from helpers import (
    NAUTICAL_MILES,
    SAVINGS,
    SQUARE,
    Log,
    airports,
    all_airports,
    column,
    distances,
    matrix,
    our_airports,
    refusal,
    run,
    tour,
)

pytestmark = pytest.mark.usefixtures("project")

MAJOR = ("large_airport", "medium_airport")
EVERY_SIZE = (*MAJOR, "small_airport")


def german(types):
    return our_airports(lambda airport: airport.iso_country == "DE" and airport.type in types)


def named(idents):
    return our_airports(lambda airport: airport.ident in idents)


@pytest.fixture(scope="module")
def world(application):
    return our_airports(lambda _: True)


@pytest.mark.parametrize(("types", "count", "metres"), [(MAJOR[:1], 22, 2_388_810.08), (MAJOR, 75, 4_415_033.35)])
def test_the_layer_alone_gives_a_proven_shortest_tour(types, count, metres):
    stops, log = german(types), Log()
    result = run("geotour:tour", {"INPUT": stops}, log)
    assert stops.featureCount() == count
    assert result["TOTAL"] * 1000 == pytest.approx(metres, abs=0.05)
    assert result["OPTIMAL"]
    assert any("proven optimal" in line for line in log.infos)


def test_842_airports_are_visited_once_and_the_bound_is_below_the_best_known_tour():
    stops = german(EVERY_SIZE)
    result = tour(stops, ITERATIONS=None, BOUND=True)
    assert sorted(column(result["OUTPUT_STOPS"], "ident")[1:]) == sorted(column(stops, "ident"))
    assert column(result["OUTPUT"], "stops") == [841]
    assert 13_757.2 * 0.98 < result["LOWER_BOUND"] < 13_757.2
    assert result["LOWER_BOUND"] <= result["TOTAL"] < 13_757.2 * 1.003


def test_far_pairs():
    found = distances(matrix(named({"NFFN", "NSFA", "RJTT", "KLAX", "NZSP", "EDDF"})))
    pairs = [("NFFN", "NSFA"), ("RJTT", "KLAX"), ("NZSP", "EDDF")]
    assert [found[pair] for pair in pairs] == pytest.approx([1_211_243.95, 8_831_047.28, 15_545_783.26], abs=0.01)


def test_the_nearest_is_not_the_nearest_in_degrees():
    nearest = distances(matrix(german(EVERY_SIZE), NEAREST_POINTS=1))
    assert (len(nearest), nearest["DE-0029", "DE-0426"]) == (842, pytest.approx(14_431.3, abs=0.05))


def test_201_airports_on_68_positions_are_all_visited():
    shared = {at for at, times in Counter(map(position, all_airports())).items() if times > 1}
    stops = our_airports(lambda airport: position(airport) in shared)
    visits = tour(stops)["OUTPUT_STOPS"]
    assert (stops.featureCount(), len(shared)) == (201, 68)
    assert sorted(column(visits, "ident")[1:]) == sorted(column(stops, "ident"))
    assert column(visits, "leg")[1:].count(0) == 201 - 68


def position(airport):
    return float(airport.longitude_deg), float(airport.latitude_deg)


def test_all_airports_get_a_tour_although_76_782_have_no_id(world):
    result = run("geotour:tour", {"INPUT": world, "ID_FIELD": "iata_code", "METHOD": SAVINGS, "OUTPUT": "memory:"})
    assert (column(result["OUTPUT"], "stops"), result["UNSERVED"]) == ([85_835], 0)
    assert sum(not airport.iata_code for airport in all_airports()) == 76_782


def test_blank_ids_cannot_name_columns():
    message = refusal(german(MAJOR), by=matrix, INPUT_FIELD="iata_code", MATRIX_TYPE=SQUARE)
    assert '"" is blank or repeats' in message


def test_the_full_matrix_states_its_size_and_is_refused_as_a_layer(world, tmp_path):
    log = Log()
    assert '"Only the nearest targets" or "Only targets' in refusal(world, log, matrix, OUTPUT=str(tmp_path / "m.gpkg"))
    assert "7,367,733,060 distances, or 187.4 GB as CSV" in "".join(log.infos)
    assert not list(tmp_path.iterdir())
    assert "temporary layer may take 2.0 GB" in refusal(airports("airports.csv"), by=matrix, OUTPUT="TEMPORARY_OUTPUT")


def test_the_full_matrix_as_csv_is_streamed_or_refused(world, tmp_path):
    log = Log()
    log.progressChanged.connect(lambda done: done > 20 and log.cancel())
    message = refusal(world, log, matrix, OUTPUT=str(tmp_path / "m.csv"))
    has_room = shutil.disk_usage(tmp_path).free > 187.4e9
    assert ("Cancelled while measuring" if has_room else "keep fewer pairs with") in message
    assert not list(tmp_path.iterdir())


def test_easter_island_is_beyond_1400_nautical_miles():
    fields = our_airports(lambda airport: airport.type in MAJOR and max(position(airport)) < 0)  # the south-west
    result = tour(named({"SCEL", "SCIP", "SCCI"}), DEPOT="SCEL", UNIT=NAUTICAL_MILES, LEG_RANGE=1400, REFUEL=fields)
    visits = result["OUTPUT_STOPS"]
    assert (result["UNSERVED"], column(visits, "ident")[-1]) == (1, "SCIP")
    assert "beyond the leg range of 1400 nm" in column(visits, "reason")[-1]
    assert "is 1405.721 nm away" in column(visits, "reason")[-1]
    assert max(column(visits, "leg")[:-1]) <= 1400


@pytest.mark.parametrize(("km", "unserved"), [(103, 3), (103.34, 3), (103.341, 0)])
def test_germany_connects_from_103_341_km(km, unserved):
    log = Log()
    result = tour(german(MAJOR), log, LEG_RANGE=km)
    assert result["UNSERVED"] == unserved
    assert max(filter(None, column(result["OUTPUT_STOPS"], "leg"))) <= km
    assert any("a leg range of 103.341 km would connect all stops" in line for line in log.warnings) == bool(unserved)
