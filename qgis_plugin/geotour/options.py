"""The library's table of options as Processing parameters."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterField,
    QgsProcessingParameterNumber,
    QgsProcessingParameterString,
)

from . import installation
from .call import Call

Option = dict[str, Any]

# Unless an algorithm says otherwise, all others sit under Advanced.
_COMMON = {
    *("id-field", "depot", "capacity", "demand-field", "max-stops", "max-length"),
    *("unit", "seconds", "bound", "backends"),
}
_FIRST = ("id-field", "depot", "start", "end", "open")


def table(kind: str, *topics: str) -> list[Option]:
    """Return the options of a kind of job and of some topics, ids and ends first; none without a usable library."""
    if installation.trouble():
        return []
    options = [o for o in installation.library().options() if {kind, *topics} & {*o["jobs"]} or o["name"] == "id-field"]
    return sorted(options, key=lambda option: _FIRST.index(option["name"]) if option["name"] in _FIRST else len(_FIRST))


def parameter_name(option: Option) -> str:
    """Return the name of an option's parameter."""
    return str(option["name"]).upper().replace("-", "_")


def parameter(option: Option, common: bool = False) -> QgsProcessingParameterDefinition:
    """Return an option's parameter."""
    made = _typed_parameter(option)
    made.setHelp(option["help"][0].upper() + option["help"][1:] + ".")
    return made if common or option["name"] in _COMMON else advanced(made)


def advanced(made: QgsProcessingParameterDefinition) -> QgsProcessingParameterDefinition:
    """Put a parameter under Advanced, and return it."""
    made.setFlags(made.flags() | QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return made


def _typed_parameter(option: Option) -> QgsProcessingParameterDefinition:
    named, kind, default = (parameter_name(option), option["label"]), option["type"], option.get("default")
    if kind == "flag":
        return QgsProcessingParameterBoolean(*named, defaultValue=False)
    if kind in ("choice", "choices"):
        several = kind == "choices"
        chosen = [option["choices"].index(word) for word in option["default"].split(",")]
        return QgsProcessingParameterEnum(*named, option["choices"], several, chosen if several else chosen[0])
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
        chosen = call.value(name, "Enums") if kind == "choices" else [call.value(name, "Enum")]
        return ",".join(option["choices"][index] for index in chosen)
    text = str(call.value(name, "String"))
    if text and kind in ("integer", "number"):
        return repr(call.value(name, "Double")).removesuffix(".0")
    return text
