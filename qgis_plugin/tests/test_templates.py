"""The empty tables, filled in as a user would."""

from pathlib import Path

import pytest
from helpers import Log, airports, column, layer, run
from qgis.core import QgsFeature, QgsField, QgsGeometry

from geotour.fields import INTEGER

FASTEST, BY_TRUCK = 1, 3
FLEET = {
    "name": "Twin",
    "count": 2,
    "depot": "EDDM",
    "capacity": 900,
    "speed": 350,
    "shift": "07:00-19:00",
    "days": 2,
    "overnight": "depot",
    "break": "30min in 11:00-14:00",
    "requires": "name!=x",
    "skills": "cold",
    "reloads": 1,
    "reload_time": "20",
    "max_stops": 9,
    "max_length": 3000,
    "max_duration": "10h",
    "fixed_cost": 100,
    "cost_per_distance": 2,
    "cost_per_hour": 50,
}
TRUCK = {"profile": "truck", "vehicle_height": 3.4, "vehicle_width": 2.5, "vehicle_length": 9, "vehicle_weight": 12}
SHIPMENT = {
    "id": "fish",
    "from": "EDDH",
    "to": "EDDF",
    "demand": 300,
    "pickup_window": "08:00-12:00",
    "service": "15",
    "delivery_window": "09:00-17:00",
    "max_ride": "3h",
    "skills": "cold",
    "priority": 1,
    "prize": 99999,
}


@pytest.fixture
def stops(project):
    yield project.addMapLayer(airports())
    for table in project.mapLayers().values():
        table.rollBack()


def filled(project, stops, name, row, output="memory:"):
    import processing

    processing.runAndLoadResults(f"geotour:{name}table", {"INPUT": stops, "OUTPUT": output})
    [table] = [made for made in project.mapLayers().values() if made.isEditable() and not made.isModified()]
    first = next(table.getFeatures()).id()
    for field, value in row.items():
        assert table.changeAttributeValue(first, table.fields().lookupField(field), value)
    return table


def fleet(stops, log=None, **parameters):
    return run("geotour:fleet", {"INPUT": stops, "ITERATIONS": 500, "OUTPUT": "memory:", **parameters}, log)


def test_the_library_takes_every_field(project, stops):
    vehicles, shipments = filled(project, stops, "fleet", FLEET), filled(project, stops, "shipments", SHIPMENT)
    assert set(vehicles.fields().names()) == {*FLEET, *TRUCK, "start", "end"}
    assert set(shipments.fields().names()) == set(SHIPMENT)
    log = Log()
    result = fleet(stops, log, FLEET=vehicles, SHIPMENTS=shipments)
    assert (column(result["OUTPUT"], "vehicle"), result["UNSERVED"], log.warnings) == (["Twin"], 0, [])
    used = " ".join(line for line in log.infos if line.startswith("Fields of"))
    assert [field for field in (*FLEET, *SHIPMENT) if field not in used and field != "id"] == []


def test_a_truck_takes_its_own_roads(project, stops):
    shops = layer(("9 50", "W"), ("9.02 50.015", "E"), fields="id:string", crs="EPSG:4326")
    town = {"INPUT": shops, "ROADS_FILE": str(Path(__file__).parents[2] / "testdata" / "town.osm"), "STRATEGY": FASTEST}
    log = Log()
    result = fleet(stops, log, FLEET=filled(project, stops, "fleet", TRUCK), **town)
    measures = {name.upper(): value for name, value in TRUCK.items() if name != "profile"}
    truck, car = fleet(stops, PROFILE=BY_TRUCK, VEHICLES=1, **measures, **town), fleet(stops, VEHICLES=1, **town)
    assert result["TOTAL"] == truck["TOTAL"] != car["TOTAL"]
    used = " ".join(line for line in log.infos if line.startswith("Fields of"))
    assert ([field for field in TRUCK if field not in used], log.warnings) == ([], [])


@pytest.mark.parametrize("file", ["", "fleet.gpkg", "fleet.xlsx"])
def test_blank_fields_and_rows_change_nothing(project, stops, tmp_path, file):
    stops.addExpressionField("$id * 10", QgsField("kg", INTEGER))  # loads, which count only beside a capacity
    vehicles = filled(project, stops, "fleet", {"depot": "EDDM"}, str(tmp_path / file) if file else "memory:")
    assert vehicles.addFeature(QgsFeature(vehicles.fields()))
    assert not file or vehicles.commitChanges()
    log = Log()
    result, plain = fleet(stops, log, FLEET=vehicles), fleet(stops, DEPOT="EDDM", VEHICLES=1)
    assert (result["TOTAL"], log.warnings) == (plain["TOTAL"], [])
    shipments = filled(project, stops, "shipments", {"from": "EDDM", "to": "EDDF"})
    assert column(fleet(stops, log, FLEET=vehicles, SHIPMENTS=shipments)["OUTPUT"], "stops") == [2]
    assert log.warnings == []


def test_the_lists_offer_the_stops_and_the_choices(project, stops):
    vehicles = filled(project, stops, "fleet", {})
    setups = {field.name(): field.editorWidgetSetup() for field in vehicles.fields()}
    for name in ("depot", "start", "end"):
        config = setups[name].config()
        assert (setups[name].type(), config["Layer"], config["Key"]) == ("ValueRelation", stops.id(), "id")
    assert [key for entry in setups["overnight"].config()["map"] for key in entry] == ["", "anywhere", "depot"]
    profiles = [key for entry in setups["profile"].config()["map"] for key in entry]
    assert profiles == ["", "car", "bicycle", "foot", "truck"]
    assert vehicles.fields().field("shift").alias() == "shift (like 08:00-17:00)"


def test_unsaved_rows_come_last_as_in_the_table(project, stops):
    vehicles = filled(project, stops, "fleet", {"name": "first", "max_stops": 30})
    for name in ("second", "third"):
        row = QgsFeature(vehicles.fields())
        row["name"], row["max_stops"] = name, 30
        assert vehicles.addFeature(row)
    late = QgsFeature(stops.fields())
    late["id"] = "EDKB"
    late.setGeometry(QgsGeometry.fromWkt("Point (7.16 50.77)"))
    assert stops.startEditing()
    assert stops.addFeature(late)
    routes = fleet(stops, FLEET=vehicles)["OUTPUT"]
    assert column(routes, "vehicle") == ["first", "second", "third"]
    assert column(routes, "start_id") == ["EDDF"] * 3
