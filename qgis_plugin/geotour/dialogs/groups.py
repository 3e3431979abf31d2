"""Where a parameter stands in a dialog, and when it applies."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from qgis.core import QgsProcessingParameterDefinition

# Each group in the dialog's order, with the title of the box that it folds into. The library's options name theirs.
BOXES = {
    "ends": "Depot, start and end",
    "stops": "Stops and loads",
    "matrix": "Matrix",
    "vehicles": "Vehicles",
    "times": "Times",
    "travel": "Travel",
    "roads": "Travel",
    "costs": "Travel",
    "solver": "Solver",
    "genetic": "Solver",
    "exact": "Solver",
    "plan": "Solver",
    "outputs": "Outputs",
}
_KEY = "geotour_group"  # in a parameter's metadata

# A group or parameter applies only if one of these is given. A parameter that is named does not wait for itself.
_NEEDS = {
    "roads": "ROADS ROADS_FILE",
    "costs": "COSTS COSTS_FILE",
    "genetic": "METHOD=genetic",
    "exact": "METHOD=exact",
    "plan": "INITIAL INITIAL_FILE",
    "CLEARANCE": "AVOID",
    "REFUEL": "LEG_RANGE",
    "REFUEL_TIME": "LEG_RANGE",
    **dict.fromkeys(("VALUE_FORWARD", "VALUE_BACKWARD", "VALUE_BOTH", "DEFAULT_DIRECTION", "DEFAULT_SPEED"), "ROADS"),
    **{f"VEHICLE_{size}": "PROFILE=car PROFILE=truck" for size in ("HEIGHT", "WIDTH", "LENGTH", "WEIGHT")},
    "ROUNDING": "METRIC=plane",
    "BATCH": "METHOD=search METHOD=exact",
    "RELOAD_TIME": "RELOADS FLEET",
    "OVERNIGHT": "DAYS FLEET",
    "ENCODING": "FLEET SHIPMENTS COSTS COSTS_FILE ROADS_FILE INITIAL_FILE",
}
# The parameters of a line take each other's place.
_RIVALS = (
    "DEPOT DEPOT_EXPRESSION DEPOT_POINT DEPOT_LAYER",
    "START START_POINT",
    "END END_POINT",
    "FLEET VEHICLES",
    "WINDOW_FIELD WINDOW_START_FIELD",
    "WINDOW_FIELD WINDOW_END_FIELD",
    "ROADS ROADS_FILE COSTS COSTS_FILE AVOID",
    "ROADS ROADS_FILE LEG_RANGE",
    "INITIAL INITIAL_FILE",
)


def placed(parameter: QgsProcessingParameterDefinition, group: str) -> QgsProcessingParameterDefinition:
    """Put a parameter into one of the groups, and return it."""
    parameter.setMetadata({**parameter.metadata(), _KEY: group})
    return parameter


def all_placed(parameters: Iterable[QgsProcessingParameterDefinition]) -> Iterator[QgsProcessingParameterDefinition]:
    """Put each parameter that has no group into that of the one before it."""
    group = "stops"
    for parameter in parameters:
        group = parameter.metadata().get(_KEY, group)
        yield placed(parameter, group)


def of(parameter: QgsProcessingParameterDefinition) -> str:
    """Return a parameter's group. Those that are not declared among the inputs are about the outputs."""
    return str(parameter.metadata().get(_KEY, "outputs"))


def applies(parameter: QgsProcessingParameterDefinition, given: Container[str]) -> bool:
    """Tell whether a parameter would count beside those that are given. Each choice is given as NAME=word, too."""
    layers = parameter.dependsOnOtherParameters()  # as for a field
    needs = [layers, *(_NEEDS.get(key, "").split() for key in (of(parameter), parameter.name()))]
    return all(parameter.name() in names or any(name in given for name in names) for names in needs if names)


def is_replaced(name: str, given: Container[str]) -> bool:
    """Tell whether another parameter is given in the place of this one."""
    return any(other in given for line in map(str.split, _RIVALS) if name in line for other in line if other != name)
