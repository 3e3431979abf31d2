"""Messages name parameters as the dialog does, and leave the user's own text alone."""

import ast
import re

import pytest
from helpers import SAVINGS, Log, airports, layer, refusal, tour

from geotour import installation, wording

pytestmark = pytest.mark.usefixtures("project")


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("option max-stops: it is 0", '"Most stops on a route": it is 0'),
        ("option shift needs travel times; give the option speed", '"Shift" needs travel times; give "Speed"'),
        ("see the options days and first-day", 'see "Days" and "First day"'),
        ("give the option depot, vehicles or fixed-cost", 'give "Depot id", "Vehicles at each depot" or "Fixed cost'),
        ("the option roads does not go with leg-range and refuel, which", 'with "Leg range" and "Refuelling fields",'),
        ("as in --encoding fleet:windows-1252", 'as in "Encoding of text files" fleet:windows-1252'),
        ("it does not take limits (max-length, strategy)", 'limits ("Longest route", "Way by road")'),
        ("option populations: 9 is over", '"Genetic: populations": 9 is over'),
    ],
)
def test_options_become_labels(application, message, wanted):
    assert wanted in wording.with_labels(application.processingRegistry().algorithmById("geotour:fleet"), message)


@pytest.mark.parametrize(
    "message",
    [
        'there is no stop "option speed" or "a \\" max-stops"',
        "the speed of the fleet at its depot is open",
        "cannot read /data/max-stops/leg-range.csv or leg-range.csv",
        "the columns are SPEED, DAYS",
    ],
)
def test_other_words_stay(application, message):
    assert wording.with_labels(application.processingRegistry().algorithmById("geotour:fleet"), message) == message


def test_an_option_that_a_tour_lacks_is_named_with_its_dialog(application):
    algorithm = application.processingRegistry().algorithmById("geotour:tour")
    assert wording.with_labels(algorithm, "give the option speed") == 'give "Speed" in Plan routes for a fleet'


def test_refusals_and_warnings_have_labels():
    assert refusal(airports(), CLEARANCE=5) == '"Clearance from the areas" needs areas, given by "Areas to avoid"'
    assert (
        refusal(airports(), DEPOT="EDDM", DEPOT_POINT="8,50") == 'Give only one of "Depot id" and "Depot on the map".'
    )
    assert refusal(layer()).startswith('"Stops" has no stops')
    log = Log()
    tour(airports(), log, METHOD=SAVINGS, ITERATIONS=None, POPULATION=9)
    assert log.warnings == ['"Genetic: population" is ignored; it is for the method genetic']


def test_no_message_of_the_plugin_has_an_id(application):
    algorithms = application.processingRegistry().providerById("geotour").algorithms()
    ids = {parameter.name() for algorithm in algorithms for parameter in algorithm.parameterDefinitions()}
    found = []
    for path in installation.FOLDER.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and re.search(r"Exception$|\.push", ast.unparse(call.func)):
                texts = (node.value for node in ast.walk(call) if isinstance(getattr(node, "value", None), str))
                found += [(path.name, text) for text in texts if " " in text and ids & set(re.findall(r"\w+", text))]
    assert found == []
