"""Bounds and proofs in the outputs and the log."""

import pytest
from helpers import SAVINGS, Log, airports, run
from qgis.core import QgsProcessingException

pytestmark = pytest.mark.usefixtures("project")

EXACT = 3


def planned(**parameters):
    log = Log()
    return run("geotour:tour", {"INPUT": airports(), **parameters}, log), "\n".join(log.infos)


@pytest.mark.parametrize("parameters", [{}, {"METHOD": EXACT}, {"METHOD": EXACT, "OPEN": True, "GAP": 0}])
def test_a_small_tour_is_proven(parameters):
    result, log = planned(**parameters)
    assert (result["OPTIMAL"], result["LOWER_BOUND"], result["GAP_PERCENT"]) == (True, result["TOTAL"], 0)
    assert "proven optimal" in log


def test_a_bound_gives_the_gap():
    result, log = planned(METHOD=SAVINGS, BOUND=True)
    assert result["OPTIMAL"] is False
    assert result["LOWER_BOUND"] <= planned()[0]["TOTAL"]
    assert result["GAP_PERCENT"] == pytest.approx(100 * (result["TOTAL"] / result["LOWER_BOUND"] - 1))
    assert "% above the optimum" in log


def test_several_routes_have_no_bound():
    result, log = planned(MAX_STOPS=5, ITERATIONS=100)
    assert (result["OPTIMAL"], result["LOWER_BOUND"], result["GAP_PERCENT"]) == (False, None, None)
    assert "optim" not in log
    with pytest.raises(QgsProcessingException, match="is for a single tour"):
        planned(MAX_STOPS=5, METHOD=EXACT)
