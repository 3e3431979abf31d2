"""Times the peers. The arguments name a function and its inputs; the result is printed as JSON."""

import csv
import gzip
import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np


class Instance:
    """A VRPLIB file whose first node is the depot."""

    def __init__(self, path: str) -> None:
        self._words = Path(path).read_text(encoding="ascii").replace(":", " ").split()
        self.places = self.number("DIMENSION")
        self.demands = self.section("DEMAND_SECTION", 2)[:, 0].astype(int)
        points = self.section("NODE_COORD_SECTION", 3)
        self.distances = np.linalg.norm(points[:, None] - points[None], axis=2)

    def number(self, keyword: str) -> int:
        return int(self._words[self._words.index(keyword) + 1])

    def section(self, name: str, width: int) -> np.ndarray:
        first = self._words.index(name) + 1
        return np.array(self._words[first : first + self.places * width], float).reshape(-1, width)[:, 1:]

    def ortools_model(self, costs: np.ndarray, vehicles: int) -> tuple[Any, Any]:
        """The index manager, and a model with the costs and the capacity."""
        from ortools.constraint_solver import pywrapcp

        manager = pywrapcp.RoutingIndexManager(self.places, vehicles, 0)
        model = pywrapcp.RoutingModel(manager)
        model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(costs.astype(int).tolist()))
        load = model.RegisterUnaryTransitVector(self.demands.tolist())
        model.AddDimension(load, 0, self.number("CAPACITY"), True, "load")
        return manager, model


def ortools_routes(path: str, seconds: str | None = None) -> tuple[float, float]:
    """Parallel savings on a CVRPLIB file, then guided local search if seconds are given.

    Building the matrix and the model is not timed.
    """
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    instance = Instance(path)
    vehicles = int(1.3 * instance.demands.sum() / instance.number("CAPACITY")) + 3
    _, model = instance.ortools_model(np.floor(instance.distances + 0.5), vehicles)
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


def ortools_windows(path: str, seconds: str, plan: str) -> tuple[float, float]:
    """Parallel cheapest insertion, then guided local search, on a file with time windows, in whole tenths.

    Building the model is not timed.
    """
    instance = Instance(path)
    tenths, vehicles = np.floor(10 * instance.distances).astype(int), instance.number("VEHICLES")
    manager, model = instance.ortools_model(tenths, vehicles)
    windows = (10 * instance.section("TIME_WINDOW_SECTION", 3)).astype(int).tolist()
    tenths[1:] += 10 * instance.number("SERVICE_TIME")
    model.AddDimension(model.RegisterTransitMatrix(tenths.tolist()), windows[0][1], windows[0][1], False, "time")
    for node in range(1, instance.places):
        model.GetDimensionOrDie("time").CumulVar(manager.NodeToIndex(node)).SetRange(*windows[node])
    return ortools_plan(manager, model, seconds, plan)


def ortools_shipments(path: str, seconds: str, plan: str) -> tuple[float, float]:
    """The same on a file of Li and Lim, in thousandths. A fixed cost puts the fewest vehicles first."""
    from ortools.constraint_solver import pywrapcp

    vehicles, capacity, _ = np.loadtxt(path, int, max_rows=1).tolist()
    tasks = np.loadtxt(path, int, skiprows=1)
    lengths = np.ceil(1000 * np.linalg.norm(tasks[:, None, 1:3] - tasks[None, :, 1:3], axis=2)).astype(int)
    windows, times = (1000 * tasks[:, 4:6]).tolist(), lengths + 1000 * tasks[:, 6:7]
    manager = pywrapcp.RoutingIndexManager(len(tasks), vehicles, 0)
    model = pywrapcp.RoutingModel(manager)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(lengths.tolist()))
    model.SetFixedCostOfAllVehicles(10 * windows[0][1])
    model.AddDimension(model.RegisterUnaryTransitVector(tasks[:, 3].tolist()), 0, capacity, True, "load")
    model.AddDimension(model.RegisterTransitMatrix(times.tolist()), windows[0][1], windows[0][1], False, "time")
    clock = model.GetDimensionOrDie("time")
    for node, delivery in enumerate(tasks[1:, 8].tolist(), 1):
        first = manager.NodeToIndex(node)
        clock.CumulVar(first).SetRange(*windows[node])
        if delivery:
            second = manager.NodeToIndex(delivery)
            model.AddPickupAndDelivery(first, second)
            model.solver().Add(model.VehicleVar(first) == model.VehicleVar(second))
            model.solver().Add(clock.CumulVar(first) <= clock.CumulVar(second))
    return ortools_plan(manager, model, seconds, plan)


def ortools_plan(manager: Any, model: Any, seconds: str, plan: str) -> tuple[float, float]:
    """Searches, and writes the plan as a .sol file. It returns the time and the model's cost, or 0 for no plan."""
    from ortools.constraint_solver import pywrapcp, routing_enums_pb2

    search = pywrapcp.DefaultRoutingSearchParameters()
    search.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PARALLEL_CHEAPEST_INSERTION
    search.local_search_metaheuristic = routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    search.time_limit.FromMilliseconds(int(1000 * float(seconds)))
    model.CloseModelWithParameters(search)
    began = time.perf_counter()
    solution = model.SolveWithParameters(search)
    took = time.perf_counter() - began
    if solution is None:
        return took, 0
    lines = []
    for vehicle in range(model.vehicles()):
        index, line = model.Start(vehicle), f"Route #{vehicle + 1}:"
        while not model.IsEnd(index := solution.Value(model.NextVar(index))):
            line += f" {manager.IndexToNode(index)}"
        lines.append(line + "\n")
    Path(plan).write_text("".join(lines), encoding="ascii")
    return took, solution.ObjectiveValue()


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
    "OR-Tools-windows": ortools_windows,
    "OR-Tools-shipments": ortools_shipments,
    "scikit-learn": haversine,
    "pyproj": geodesics,
    "scipy": planar,
    "BallTree": ball_tree,
    "scipy-dijkstra": dijkstra,
}

if __name__ == "__main__":
    seconds, value = PEERS[sys.argv[1]](*sys.argv[2:])
    json.dump({"seconds": seconds, "value": value}, sys.stdout)
