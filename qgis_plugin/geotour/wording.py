"""Messages in the dialog's words. The library names options as flags, and the user knows them by their labels."""

from __future__ import annotations

import re

from qgis.core import QgsProcessingAlgorithm

from . import installation

_QUOTED = r'"(?:[^"\\]|\\.)*"'  # the user's own text
_JOIN = r"(?:,| and| or|, and|, or) "


def short(description: str) -> str:
    """Return a label without its hint, as "Shift" of "Shift, like 08:00-17:00"."""
    return description.split(", ")[0].split(" (")[0]


def label(algorithm: QgsProcessingAlgorithm, name: str) -> str:
    """Return a parameter's label, in quotes."""
    return f'"{short(algorithm.parameterDefinition(name).description())}"'


def with_labels(algorithm: QgsProcessingAlgorithm, message: str) -> str:
    """Return one of the library's messages with labels in the place of options."""
    options = {option["name"]: option for option in installation.library().options()}
    name = rf"(?:{'|'.join(options)})(?![\w-])"
    names = rf"{name}(?:{_JOIN}{name})*"
    # A name like "speed" is a plain word too, unless it follows "option" or "--", or is listed after a rule.
    hyphenated = rf"(?=[a-z]+-){names}"
    mention = (
        rf"(?<![\w/\\.-])(?:(?:(?:[Tt]he )?options? |--)({names})|(?<= )({hyphenated})(?![./]\w))"
        rf"|(?<=[a-z] \()({names})(?=\))"
    )

    def labelled(found: re.Match[str]) -> str:
        option = options[found[0]]
        parameter = found[0].upper().replace("-", "_")
        if algorithm.parameterDefinition(parameter) is not None:
            return label(algorithm, parameter)
        is_for_fleets = {"fleet", "fleet-file"} & {*option["jobs"]}
        return f'"{short(option["label"])}"' + (" in Plan routes for a fleet" if is_for_fleets else "")

    def reworded(found: re.Match[str]) -> str:
        return re.sub(rf"\b{name}", labelled, found[found.lastindex]) if found.lastindex else found[0]

    return re.sub(f"{_QUOTED}|{mention}", reworded, message)
