"""Times the peers. The arguments name a function and its inputs; the result is printed as JSON."""

import csv
import gzip
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np


def ortools_routes(path: str, seconds: str | None = None) -> tuple[float, float]:
    """Parallel savings on a CVRPLIB file, then guided local search if seconds are given.

    Building the matrix and the model is not timed.
    """
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    words = Path(path).read_text(encoding="ascii").replace(":", " ").split()
    places, capacity = (int(words[words.index(key) + 1]) for key in ("DIMENSION", "CAPACITY"))

    def section(name: str, width: int) -> np.ndarray:
        first = words.index(name) + 1
        return np.array(words[first : first + places * width], float).reshape(places, width)[:, 1:]

    points, demands = section("NODE_COORD_SECTION", 3), section("DEMAND_SECTION", 2)[:, 0]
    costs = np.floor(np.linalg.norm(points[:, None] - points[None], axis=2) + 0.5)
    vehicles = int(1.3 * demands.sum() / capacity) + 3
    manager = pywrapcp.RoutingIndexManager(places, vehicles, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(costs.astype(int).tolist()))
    load = model.RegisterUnaryTransitVector(demands.astype(int).tolist())
    model.AddDimension(load, 0, capacity, True, "load")
    search = pywrapcp.DefaultRoutingSearchParameters()
    search.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.SAVINGS
    search.savings_parallel_routes = True
    if seconds is None:
        search.solution_limit = 1
    else:
        guided = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
        search.local_search_metaheuristic = guided
        search.time_limit.FromSeconds(int(seconds))
    model.CloseModelWithParameters(search)
    began = time.perf_counter()
    solution = model.SolveWithParameters(search)
    return time.perf_counter() - began, solution.ObjectiveValue()


def airports(path: str, rows: int | None = None) -> np.ndarray:
    """Latitudes and longitudes of the first rows, in degrees."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return np.array([(r["lat"], r["lon"]) for r in csv.DictReader(lines)][:rows], float)


def timed(work: Callable[[], np.ndarray]) -> tuple[float, float]:
    """The median time of three runs, and the sum of the result."""
    times = []
    for _ in range(3):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
        total = float(result.sum())
        del result
    return sorted(times)[1], total


def haversine(path: str, rows: str) -> tuple[float, float]:
    from sklearn.metrics.pairwise import haversine_distances

    points = np.radians(airports(path, int(rows)))
    return timed(lambda: haversine_distances(points))


def geodesics(path: str, rows: str) -> tuple[float, float]:
    """Every 50th row of the matrix, with the time scaled to all of them."""
    from pyproj import Geod

    points = airports(path, int(rows))
    origins = points[::50]
    lat1, lon1 = np.repeat(origins, len(points), axis=0).T.copy()
    lat2, lon2 = np.tile(points, (len(origins), 1)).T.copy()
    seconds, total = timed(lambda: Geod(ellps="WGS84").inv(lon1, lat1, lon2, lat2)[2])
    return seconds * len(points) / len(origins), total


def planar(path: str, rows: str) -> tuple[float, float]:
    from scipy.spatial.distance import cdist

    points = airports(path, int(rows))
    return timed(lambda: cdist(points, points))


def ball_tree(path: str, nearest: str) -> tuple[float, float]:
    """Building the tree and asking it. Each point finds itself too."""
    from sklearn.neighbors import BallTree

    points = np.radians(airports(path))
    seconds, radians = timed(lambda: BallTree(points, metric="haversine").query(points, int(nearest) + 1)[0])
    return seconds, radians * 6371008.8


def dijkstra(path: str) -> tuple[float, float]:
    """One Dijkstra from each stop, on a graph of only the junctions and the stops. Building it is not timed."""
    from pyproj import Geod
    from scipy.sparse import csgraph, csr_array

    case = json.loads(Path(path).read_text(encoding="utf-8"))
    courses = [[tuple(point) for point in line["Points"]] for line in case["Lines"]]
    stops = [tuple(point) for point in case["Stops"]]
    for (line, segment), stop in sorted(zip(case["Segments"], stops, strict=True), reverse=True):
        courses[line].insert(segment + 1, stop)
    uses = Counter(stops + [point for course in courses for point in [course[0], *course, course[-1]]])
    nodes = {point: k for k, point in enumerate(point for point, count in uses.items() if count > 1)}
    geod = Geod(ellps="WGS84")
    arcs: dict[tuple[int, int], float] = {}
    for line, course in zip(case["Lines"], courses, strict=True):
        start, length = nodes[course[0]], 0.0
        for point, step in zip(course[1:], geod.line_lengths(*zip(*course, strict=True)), strict=True):
            length += step
            if (end := nodes.get(point)) is not None:
                for arc, speed in ((start, end), line["Forward"]), ((end, start), line["Backward"]):
                    if speed:
                        arcs[arc] = min(length, arcs.get(arc, length))
                start, length = end, 0.0
    graph = csr_array((list(arcs.values()), np.array(list(arcs), np.int32).T), shape=(len(nodes), len(nodes)))
    places = [nodes[stop] for stop in stops]
    return timed(lambda: np.nan_to_num(csgraph.dijkstra(graph, indices=places)[:, places], posinf=0))


PEERS: dict[str, Callable[..., tuple[float, float]]] = {
    "OR-Tools": ortools_routes,
    "scikit-learn": haversine,
    "pyproj": geodesics,
    "scipy": planar,
    "BallTree": ball_tree,
    "scipy-dijkstra": dijkstra,
}

if __name__ == "__main__":
    seconds, value = PEERS[sys.argv[1]](*sys.argv[2:])
    json.dump({"seconds": seconds, "value": value}, sys.stdout)
