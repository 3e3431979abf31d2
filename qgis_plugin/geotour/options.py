"""The library's table of options, and a plan's layers, as Processing parameters."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from . import installation
from .call import Call
from .dialogs.groups import placed

Option = dict[str, Any]

# What a dialog adds to the choices that do not explain themselves.
_MEANINGS = {
    "unit": {"km": "kilometres", "m": "metres", "nm": "nautical miles", "mi": "miles"},
    "time-unit": {
        "min": "minutes",
        "h": "hours",
        "s": "seconds",
        "hhmm": "830 is 08:30",
        "h.mm": "8.30 is 08:30",
        "unix": "seconds since 1970",
    },
    "cost-unit": {"nm": "nautical miles", "own": "limits and results are in the table's own unit"},
    "metric": {"wgs84": "geodesics on the ellipsoid", "sphere": "great circles", "plane": "straight lines in the CRS"},
    "method": {"savings": "instant", "search": "shorter", "genetic": "evolves plans", "exact": "proves a single tour"},
    "backend": {"auto": "the fastest", "cpu": "one core", "mcpu": "all cores", "gpu": "a graphics card"},
}
_LINES, _POINTS = QgsProcessing.SourceType.TypeVectorLine, QgsProcessing.SourceType.TypeVectorPoint
_PLAN_OUTPUTS = {
    "OUTPUT": ("Routes", _LINES, "A line for each route. A file named .gpx or .kml gets the whole plan, in WGS 84."),
    "OUTPUT_STOPS": ("Stops in order", _POINTS, "Each visit with its route, order and leg; then the unserved stops."),
    "OUTPUT_UNSERVED": ("Unserved stops", _POINTS, "Only the stops that are left out, each with the reason."),
}


def table(*topics: str) -> list[Option]:
    """Return the options of some topics or kinds of job; none without a usable library."""
    options = [] if installation.trouble() else installation.library().options()
    return [option for option in options if {*topics} & {*option["jobs"]}]


def for_reading(*names: str) -> list[Option]:
    """Return some of the options for reading the input."""
    return [option for option in table("read") if option["name"] in names]


def parameter_name(option: Option) -> str:
    """Return the name of an option's parameter."""
    return str(option["name"]).upper().replace("-", "_")


def parameter(option: Option) -> QgsProcessingParameterDefinition:
    """Return an option's parameter."""
    return placed(explained(_typed_parameter(option), help_text(option)), option["group"])


def help_text(option: Option) -> str:
    """Return an option's help as a sentence in QGIS's words."""
    text = str(option["help"]).replace("column with", "field with").replace("column named", "field named")
    return f"{text[0].upper()}{text[1:]}."


def plan_output(name: str) -> QgsProcessingParameterDefinition:
    """Return the parameter for one of a plan's layers."""
    label, shape, text = _PLAN_OUTPUTS[name]
    sink = QgsProcessingParameterFeatureSink(name, label, shape, optional=True)
    sink.setCreateByDefault(name != "OUTPUT_UNSERVED")
    return explained(sink, text)


def explained(made: QgsProcessingParameterDefinition, text: str) -> QgsProcessingParameterDefinition:
    """Give a parameter its help, and return it."""
    made.setHelp(text)
    return made


def _typed_parameter(option: Option) -> QgsProcessingParameterDefinition:
    named, kind, default = (parameter_name(option), option["label"]), option["type"], option.get("default")
    if kind == "flag":
        return QgsProcessingParameterBoolean(*named, defaultValue=False)
    if kind in ("choice", "choices"):
        several = kind == "choices"
        meanings = _MEANINGS.get(option["name"].removesuffix("s"), {})
        labels = [f"{word} ({meanings[word]})" if word in meanings else word for word in option["choices"]]
        if not default:
            return QgsProcessingParameterEnum(*named, labels, several, optional=True)
        chosen = [option["choices"].index(word) for word in default.split(",")]
        return QgsProcessingParameterEnum(*named, labels, several, chosen if several else chosen[0])
    if kind == "field":
        return QgsProcessingParameterField(*named, parentLayerParameterName="INPUT", optional=True)
    if kind in ("integer", "number"):
        types = QgsProcessingParameterNumber.Type
        number_type = types.Integer if kind == "integer" else types.Double
        return QgsProcessingParameterNumber(*named, number_type, default, optional=True, minValue=0)
    return QgsProcessingParameterString(*named, default, optional=True)


def value(option: Option, call: Call) -> str:
    """Return an option's value as the library reads it, which is empty if it is not set."""
    name, kind = parameter_name(option), option["type"]
    if kind == "flag":
        return "true" if call.value(name, "Boolean") else ""
    if kind in ("choice", "choices"):
        if not option.get("default") and (not call.has(name) or call.given(name) == []):
            return ""
        chosen = call.value(name, "Enums") if kind == "choices" else [call.value(name, "Enum")]
        return ",".join(option["choices"][index] for index in chosen)
    if kind == "fields" and isinstance(names := call.given(name), list):
        return ",".join('"' + field.replace('"', '""') + '"' for field in names)
    text = call.text(name)
    if kind in ("integer", "number"):
        with suppress(ValueError):  # The library refuses such a text, for which QGIS would take the default.
            return repr(float(text)).removesuffix(".0")
    return text
