"""Times the peers. The arguments name a function and its inputs; the result is printed as JSON."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np


def ortools_savings(path: str) -> tuple[float, float]:
    """Parallel savings on a CVRPLIB file. Building the matrix and the model is not timed."""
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
    search.solution_limit = 1
    model.CloseModelWithParameters(search)
    began = time.perf_counter()
    solution = model.SolveWithParameters(search)
    return time.perf_counter() - began, solution.ObjectiveValue()


PEERS: dict[str, Callable[..., tuple[float, float]]] = {"OR-Tools": ortools_savings}

if __name__ == "__main__":
    seconds, value = PEERS[sys.argv[1]](*sys.argv[2:])
    json.dump({"seconds": seconds, "value": value}, sys.stdout)
