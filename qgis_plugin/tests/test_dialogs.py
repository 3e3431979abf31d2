"""What the toolbox shows, and the names and orders that saved models rely on."""

import pytest
from qgis.core import QgsProcessingParameterDefinition

DEPOT = "DEPOT DEPOT_EXPRESSION DEPOT_POINT DEPOT_LAYER"
MEASURING = """UNIT METRIC ROUNDING THREADS AVOID CLEARANCE LEG_RANGE REFUEL REFUEL_ID_FIELD ROADS ROADS_FILE PROFILE
    VEHICLE_HEIGHT VEHICLE_WIDTH VEHICLE_LENGTH VEHICLE_WEIGHT
    STRATEGY SNAP_LIMIT DIRECTION_FIELD VALUE_FORWARD VALUE_BACKWARD VALUE_BOTH DEFAULT_DIRECTION SPEED_FIELD
    DEFAULT_SPEED TOLERANCE DEVICE"""
PLANNING = f"""INPUT ID_FIELD {DEPOT} START START_POINT END END_POINT OPEN CAPACITY DEMAND_FIELD MAX_STOPS MAX_LENGTH
    {MEASURING} COSTS COST_FIELD COSTS_FILE INITIAL INITIAL_FILE METHOD SECONDS ITERATIONS BATCH SEED DENSE POPULATION
    ELITE MUTANTS INHERITANCE POPULATIONS EXCHANGE MIGRANTS STALL TARGET_COST BOUND GAP MAX_MEMORY
    IGNORE ENCODING TIME_UNIT FROM_FIELD TO_FIELD COST_UNIT BOTH_WAYS KEEP"""
FLEET = """DEPOT_ID_FIELD FLEET VEHICLES CAPACITIES SPEED MAX_DURATION SHIFT SERVICE SERVICE_FIELD WINDOW_START_FIELD
    WINDOW_END_FIELD WINDOW_FIELD PRIORITY_FIELD FIXED_COST COST_PER_DISTANCE BALANCE REFUEL_TIME SKILLS SKILLS_FIELD
    SHIPMENTS PICKUP_FIELD BACKHAUL REQUIRES RELOADS RELOAD_TIME RELEASE_FIELD FINISH_IN_WINDOW BREAK COST_PER_HOUR DAYS
    OVERNIGHT FIRST_DAY PRIZE_FIELD GROUP_FIELD OBJECTIVE LOCK"""
PAPERS = "OUTPUT_LEGS OUTPUT_HTML OUTPUT_XLSX"
NAMES = {
    "tour": f"{PLANNING} BACKEND {PAPERS} OUTPUT OUTPUT_STOPS",
    "fleet": f"{PLANNING} {FLEET} BACKEND {PAPERS} OUTPUT OUTPUT_STOPS OUTPUT_UNSERVED",
    "check": f"PLAN {PLANNING} {FLEET} BACKEND {PAPERS} OUTPUT OUTPUT_STOPS OUTPUT_UNSERVED",
    "compare": f"{PLANNING} {FLEET} BACKENDS PAIR OUTPUT_CPU OUTPUT_MCPU OUTPUT_GPU OUTPUT_STOPS OUTPUT_HTML",
    "matrix": f"""INPUT INPUT_FIELD TARGET TARGET_FIELD MATRIX_TYPE NEAREST_POINTS WITHIN {MEASURING} VALUES BACKEND
        OUTPUT OUTPUT_LINES OUTPUT_PLACES""",
    "fleettable": "INPUT ID_FIELD OUTPUT",
    "shipmentstable": "INPUT ID_FIELD OUTPUT",
    "calibrate": "BACKENDS THREADS DEVICE OUTPUT_HTML",
}
CHOICES = {
    "UNIT": "km m nm mi",
    "TIME_UNIT": "min h s hhmm h.mm unix",
    "COST_UNIT": "km m nm mi ft yd h min s ms own",
    "METRIC": "wgs84 sphere plane",
    "ROUNDING": "nearest dimacs thousandths none",
    "METHOD": "savings search genetic exact",
    "BACKEND": "auto cpu mcpu gpu",
    "BACKENDS": "cpu mcpu gpu",
    "PROFILE": "car bicycle foot truck",
    "STRATEGY": "shortest fastest",
    "DEFAULT_DIRECTION": "forward backward both",
    "VALUES": "length time both",
    "OVERNIGHT": "anywhere depot",
    "OBJECTIVE": "cost vehicles",
    "MATRIX_TYPE": "Long: Square: Summary:",
}


@pytest.fixture(params=NAMES)
def algorithm(application, request):
    return application.processingRegistry().algorithmById(f"geotour:{request.param}")


def test_parameter_names_and_enum_order_are_fixed(algorithm):
    assert {parameter.name() for parameter in algorithm.parameterDefinitions()} == set(NAMES[algorithm.name()].split())
    for parameter in algorithm.parameterDefinitions():
        if parameter.type() == "enum":
            assert [label.split()[0] for label in parameter.options()] == CHOICES[parameter.name()].split()


def test_the_first_screen_is_short_and_needs_only_the_layer(algorithm):
    flags = QgsProcessingParameterDefinition.Flag
    inputs = [parameter for parameter in algorithm.parameterDefinitions() if not parameter.isDestination()]
    shown = [parameter.name() for parameter in inputs if not parameter.flags() & flags.FlagAdvanced]
    assert shown == [name for name in algorithm.first_screen.split() if not name.startswith("OUTPUT")]
    assert len(shown) <= 12
    needed = {p.name() for p in inputs if p.defaultValue() is None and not p.flags() & flags.FlagOptional}
    assert needed <= {"INPUT", "PLAN"}


def test_everything_has_help_and_an_icon_of_its_own(algorithm):
    assert "Example:" in algorithm.shortHelpString()
    assert [parameter.name() for parameter in algorithm.parameterDefinitions() if not parameter.help()] == []
    pictures = [other.icon().pixmap(24).toImage() for other in algorithm.provider().algorithms()]
    assert pictures.count(algorithm.icon().pixmap(24).toImage()) == 1
    assert not algorithm.icon().pixmap(24).isNull()
