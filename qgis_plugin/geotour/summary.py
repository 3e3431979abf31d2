"""Results in words, for the log and the legends."""

from __future__ import annotations

import math

from .binding import Job

_MEASURES = {"wgs84": "geodesics", "sphere": "great circles", "plane": "straight lines", "table": "your own costs"}
_WAYS = {"avoid": "round the areas", "leg-range": "with refuelling", "roads": "by road"}


def of_plan(job: Job, prefix: str = "") -> str:
    """Return the last line of a log, on the tables with that prefix: length, unit, gap, back end and time."""
    table = prefix + "summary"
    gap = job.text(table, "guarantee") or "gap unknown, as there is no lower bound"
    work = (
        f"{job.text(table, 'method')} on {job.text(table, 'backend')} in {duration(job.numbers(table, 'seconds')[0])}"
    )
    return f"{of_totals(job, prefix)}; {gap}; {work}."


def of_totals(job: Job, prefix: str = "") -> str:
    """Return how long a plan is, and what it serves."""
    table, visits = prefix + "summary", job.integers(prefix + "routes", "stops")
    [length] = job.numbers(table, "length")
    total = f"{length:,.3f} {job.text(table, 'unit')} {measure(job, prefix)}"
    if "roads" in job.text(table, "travel"):
        total += f" in {job.numbers(table, 'travel_time')[0]:,.1f} min"
    if job.integers(table, "priced")[0]:
        total += f", cost {job.numbers(table, 'cost')[0]:,.2f}"
    served = f"{counted(sum(visits), 'stop')} on {counted(len(visits), 'route')}"
    if left := job.count(prefix + "unserved"):
        served += f", {left:,} unserved"
    return served if math.isnan(length) else f"{total}; {served}"


def of_work(job: Job) -> str:
    """Return the figures with which a search can be repeated, or an empty text after savings."""
    seed, iterations, batch, subsets = (
        job.integers("summary", name)[0] for name in ("seed", "iterations", "batch", "subsets")
    )
    return {
        "search": f"Work done: seed {seed}, iterations {iterations}, batch {batch}.",
        "genetic": f"Work done: seed {seed}, generations {iterations}.",
        "exact": f"Work done: seed {seed}, iterations {iterations}, subsets {subsets}.",
    }.get(job.text("summary", "method"), "")


def cost(job: Job, prefix: str = "") -> str:
    """Return a plan's length or cost in short, for the name of a layer or group."""
    [total] = job.numbers(prefix + "summary", "cost")
    return amount(total, job.text(prefix + "summary", "cost_unit"))


def amount(total: float, unit: str) -> str:
    """Return a length or a cost in short. A plan with a leg that cannot be travelled has none."""
    return "no total" if math.isnan(total) else f"{total:,.1f} {unit}".strip()


def unserved(job: Job) -> str:
    """Return how much a plan leaves out, to follow its cost; or an empty text."""
    shipments = sum(map(bool, job.texts("unserved", "shipment")))
    stops, text = job.count("unserved") - shipments, ""
    roles = job.texts("stops", "role") if stops or shipments else []
    for left, role, noun in ((stops, "stop", "stop"), (shipments, "pickup", "shipment")):
        if left:
            text += f", {left:,} of {counted(left + roles.count(role), noun)} unserved"
    return text


def measure(job: Job, prefix: str = "") -> str:
    """Return how a result's legs run, to follow a length."""
    metric, ways = job.text(prefix + "summary", "metric"), job.text(prefix + "summary", "travel").split(",")
    return ", ".join([f"along {_MEASURES[metric]} ({metric})", *(_WAYS[way] for way in ways if way)])


def counted(number: int, noun: str) -> str:
    """Return a number with its noun."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    """Return a time with a unit that suits it."""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.999 else f"{seconds:,.2f} s"


def vehicle_name(number: int, name: str) -> str:
    """Return a vehicle's number, and its name if it has one."""
    return f"{number} ({name})" if name else str(number)
