"""The method genetic, and its parameters."""

import pytest
from helpers import CPU, MCPU, SAVINGS, Impatient, Log, airports, column, refusal, tour

pytestmark = pytest.mark.usefixtures("project")

GENETIC = 2


def test_iterations_count_generations_and_a_seed_gives_one_plan():
    log, settings = Log(), {"METHOD": GENETIC, "MAX_STOPS": 7, "ITERATIONS": 5, "POPULATION": 20, "POPULATIONS": 2}
    first, second = tour(airports(), log, BACKEND=CPU, **settings), tour(airports(), BACKEND=MCPU, **settings)
    assert column(first["OUTPUT_STOPS"], "id") == column(second["OUTPUT_STOPS"], "id")
    assert first["TOTAL"] < tour(airports(), METHOD=SAVINGS, MAX_STOPS=7)["TOTAL"]
    assert "generations 5" in log.infos[-3]
    assert "genetic on cpu" in log.infos[-2]
    assert not log.warnings


def test_a_cancel_keeps_the_best_plan_so_far():
    result = tour(airports(), Impatient(), METHOD=GENETIC, MAX_STOPS=9, SECONDS=60, ITERATIONS=None)
    assert result["PARTIAL"]
    assert sum(column(result["OUTPUT"], "stops")) == 72


def test_other_rules_and_bad_shares_are_refused():
    assert "does not know open routes" in refusal(airports(), METHOD=GENETIC, OPEN=True)
    assert "no room for children" in refusal(airports(), METHOD=GENETIC, ELITE=0.5, MUTANTS=0.5)
