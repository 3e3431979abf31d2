"""The binding alone. This file needs neither QGIS nor the other files of its folder."""

import csv
import gzip
import importlib.util
import json
import math
import os
import random
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

_spec = importlib.util.spec_from_file_location("binding", Path(__file__).parents[1] / "geotour" / "binding.py")
binding = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(binding)


@pytest.fixture(scope="module")
def library():
    return binding.Library()


@pytest.fixture
def job(library):
    with library.job() as made:
        yield made


@pytest.fixture
def square(job):
    job.set_points("stops", [0, 3, 0, 3], [0, 4, 4, 0])
    job.set_texts("stops", "id", ["007", "Zürich", 'a,"b"', ""])
    job.set_option("metric", "plane")
    return job


@pytest.fixture(scope="module")
def world():
    if not os.environ.get("GEOTOUR_DATA"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("GEOTOUR_DATA is not set")
    path = Path(os.environ["GEOTOUR_DATA"], "airports", "world.csv.gz")
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [float(row["lon"]) for row in rows], [float(row["lat"]) for row in rows]


def scatter(job, count):
    dice = random.Random(1)
    job.set_points("stops", *([dice.uniform(0, 50) for _ in range(count)] for _ in "xy"))


def refusal(call, *arguments, **keywords):
    with pytest.raises(binding.Error) as caught:
        call(*arguments, **keywords)
    return caught.value.status, str(caught.value)


@pytest.mark.parametrize("metric", ["sphere", "wgs84"])
@pytest.mark.parametrize("backend", ["mcpu", "gpu"])
def test_all_airports_get_the_same_tour_as_on_one_core(library, job, world, backend, metric):
    if backend == "gpu" and not library.devices()["gpus"]:
        (pytest.fail if os.environ.get("GEOTOUR_NEED_GPU") else pytest.skip)(library.devices()["no_gpu"])
    job.set_points("stops", *world)
    job.set_option("metric", metric)
    job.set_option("method", "savings")
    plans = []
    for name in ("cpu", backend):
        job.set_option("backend", name)
        job.run("solve")
        assert name in job.texts("stages", "backend")
        plans.append((job.integers("stops", "row"), job.numbers("summary", "cost")))
    assert plans[0] == plans[1]
    order, [cost] = plans[0]
    assert sorted(order[1:]) == list(range(85_836))
    if metric == "sphere":
        assert cost == pytest.approx(2_041_510.855, abs=0.001)


def test_a_plan_comes_as_tables_a_line_and_json(square):
    square.run("solve")
    assert square.numbers("summary", "cost") == [14]
    assert square.integers("stops", "order") == [0, 1, 2, 3, 4]
    assert square.integers("stops", "is_depot") == [1, 0, 0, 0, 1]
    ids = square.texts("stops", "id")
    assert ids in (["007", 'a,"b"', "Zürich", "", "007"], ["007", "", "Zürich", 'a,"b"', "007"])
    assert square.numbers("stops", "distance")[::2] == [0, 7, 14]
    assert sum(square.numbers("stops", "leg")) == 14
    assert json.loads(square.document("json"))["routes"][0]["stops"] == ids[1:-1]
    line = square.blob("routes", "line", 0)
    assert struct.unpack_from("<BIIBII", line) == (1, 5, 1, 1, 2, 5)  # one part, five vertices
    assert struct.unpack_from("<2d", line, 18 + 2 * 16) == (3, 4)


def test_a_missing_position_is_unserved_and_nan_is_refused(job):
    job.set_points("stops", [0, math.nan, 1], [0, 0, 0], [False, True, False])
    job.run("solve")
    assert job.integers("unserved", "row") == [1]
    assert job.texts("unserved", "reason") == ["it has no position"]
    job.set_points("stops", [0, math.nan, 1], [0, 0, 0])
    status, message = refusal(job.run, "solve")
    assert (status, message[:6]) == (binding.Status.BAD_INPUT, "row 2:")
    assert refusal(job.count, "routes") == (status, message)


def test_a_depot_of_its_own_follows_the_stops(square):
    square.set_points("depots", [0], [-4])
    square.set_numbers("stops", "demand", [1, 1, 1, 1])
    square.set_option("capacity", 2)
    for _ in range(2):
        square.run("solve")
        assert square.integers("routes", "depot_row") == [4, 4]
        assert square.numbers("routes", "load") == [2, 2]
        assert square.text("stops", "id") == "depot"
    square.set_option("depot", "007")
    assert "one of the two" in refusal(square.run, "solve")[1]


def test_costs_keep_their_direction(job):
    job.set_array("costs", [[0, 9, 0.25], [0.5, 0, math.inf], [9, 1, 0]])
    job.run("solve")
    assert job.integers("stops", "row") == [0, 2, 1, 0]
    assert job.numbers("summary", "cost") == [1.75]
    assert job.text("summary", "metric") == "table"
    assert job.blob("routes", "line", 0) == b""


def test_compare_has_tables_for_each_back_end(library, square):
    square.set_option("pair", "007,Zürich")
    square.run("compare")
    ran = square.texts("runs", "backend")
    assert ran + square.texts("skipped", "backend") == ["cpu", "mcpu", "gpu"]
    assert ("gpu" in ran) == bool(library.devices()["gpus"])
    assert [square.text(f"{name}/summary", "backend") for name in ran] == ran
    assert square.integers("comparison", "equal") == [1]
    assert square.numbers("pair", "distance") == [5]
    assert "Zürich" in square.document("html")


def test_mistakes_are_named(square):
    assert "max-stops" in refusal(square.set_option, "max-stops", 0)[1]
    assert "differ in length" in refusal(square.set_points, "stops", [1, 2], [1])[1]
    assert "differ in length" in refusal(square.set_array, "costs", [[0, 1], [1]])[1]
    assert "zero byte" in refusal(square.set_texts, "stops", "id", ["a\0b"])[1]
    assert "x" * 999 in refusal(square.set_option, "x" * 999, "")[1]
    square.set_texts("stops", "id", ["one"])
    assert refusal(square.run, "solve")[1] == 'column "id" has 1 values for 4 rows'


def test_a_cancelled_or_interrupted_job_runs_again(job):
    def interrupt():
        raise KeyboardInterrupt

    scatter(job, 4000)
    job.set_option("method", "savings")
    job.set_option("dense", True)
    job.set_option("backend", "cpu")
    assert refusal(job.run, "solve", cancelled=lambda: True)[0] == binding.Status.CANCELLED
    with pytest.raises(KeyboardInterrupt):
        job.run("solve", cancelled=interrupt)
    job.set_option("dense", "")
    fractions = []
    job.run("solve", progress=fractions.append)
    assert fractions[-1] == 1
    assert job.integers("routes", "stops") == [3999]


def test_a_cancelled_search_keeps_its_best_plan_and_its_history(job):
    scatter(job, 500)
    job.set_option("seconds", 60)
    job.run("solve", cancelled=lambda: job.numbers("progress", "cost")[0] > 0)
    assert job.integers("summary", "cancelled") == [1]
    assert job.integers("routes", "stops") == [499]
    assert job.numbers("history", "cost")[-1:] == job.numbers("summary", "cost") == job.numbers("progress", "cost")


def test_threads_share_the_library(library):
    def tour(_):
        with library.job() as job:
            scatter(job, 500)
            job.set_option("iterations", 50)
            job.run("solve")
            return tuple(job.integers("stops", "row"))

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(tour, range(16)))) == 1


def test_a_forked_child_gets_an_error(library):
    child = os.fork()
    if child == 0:
        try:
            library.job()
        except binding.Error:
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0


def test_the_library_says_which_column_has_the_ids(library):
    assert library.id_column(["name", "Stop ID", "fid"]) == "Stop ID"
    assert library.id_column(["kg"]) == library.id_column([]) == ""
