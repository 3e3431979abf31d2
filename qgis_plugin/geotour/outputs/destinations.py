"""Outputs that would fail or destroy data, refused before any work."""

from __future__ import annotations

import re
import stat
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from qgis.core import (
    QgsDataSourceUri,
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsProviderRegistry,
)

from ..call import Call

_REPLACEABLE = ("INITIAL", "INITIAL_FILE", "PLAN")  # A plan may give way to its successor.


class Place(NamedTuple):
    """Where a parameter's data lie."""

    label: str
    file: Path
    table: str = ""  # An output without one replaces the whole file.
    spelled: str = ""  # the file, as the user named it

    def replaces(self, other: Place) -> bool:
        """Tell whether writing here destroys what is there."""
        return self.file == other.file and self.table.lower() in ("", other.table.lower())


def check(call: Call) -> None:
    """Refuse an output that has no folder or is read-only, or would be written over another output or an input."""
    names = (output.name() for output in call.algorithm.destinationParameterDefinitions())
    outputs = [place for name in names if (place := of_output(call, name))]
    for output in outputs:
        if not output.file.parent.is_dir():
            raise QgsProcessingException(f"{output.label}: cannot write {output.file}, as there is no such folder.")
        if output.file.is_dir() and output.file.suffix.lower() != ".gdb":
            raise QgsProcessingException(f"{output.label}: cannot write {output.file}, as it is a folder.")
        if output.file.exists() and not output.file.stat().st_mode & stat.S_IWUSR:
            raise QgsProcessingException(f"{output.label}: cannot write {output.file}, as it is read-only.")
    for first, second in combinations(outputs, 2):
        if first.replaces(second) or second.replaces(first):
            raise QgsProcessingException(
                f"{first.label} and {second.label} would overwrite each other in {first.file}. "
                'Give each its own file, or its own table with "Save to GeoPackage".'
            )
    for output in outputs:
        if output.file.exists() and (lost := next(filter(output.replaces, _inputs(call)), None)):
            raise QgsProcessingException(
                f"{output.label} would overwrite {lost.label} in {lost.file}. "
                'Choose another file, or a new table with "Save to GeoPackage".'
            )


def of_output(call: Call, name: str) -> Place | None:
    """Return where an output goes, if that is a file and it is not appended to a layer."""
    definition, text = call.parameters.get(name), call.given(name)
    appends = isinstance(definition, QgsProcessingOutputLayerDefinition) and definition.useRemapping()
    if appends or is_in_memory(call, name):
        return None
    table = ""
    if text.startswith("ogr:"):
        uri = QgsDataSourceUri(text.removeprefix("ogr:"))
        text, table = uri.database(), uri.table()
    if not text or re.match(r"\w{2,}:|/vsi|/dev/std", text):  # another provider, or no file on a disk
        return None
    linked = Path(text).resolve()  # A link is followed, unless that would change the format.
    file = linked if linked.suffix == Path(text).suffix else Path(text).absolute()
    return Place(call.label(name), file, table, text)


def is_in_memory(call: Call, name: str) -> bool:
    """Tell whether an output is temporary, or not given."""
    text = call.given(name)
    return not isinstance(text, str) or text in ("", QgsProcessing.TEMPORARY_OUTPUT) or text.startswith("memory:")


def draft_of(call: Call, name: str, path: str) -> str:
    """Return where to write, for now, an output that is one file."""
    place = of_output(call, name)
    return str(call.staging.draft(place.label, place.file)) if place else path


def show_progress(call: Call, name: str, done: float) -> None:
    """Move the bar within an output's share of it, and end the run if the user has cancelled it."""
    names = (output.name() for output in call.algorithm.destinationParameterDefinitions())
    outputs = [other for other in names if other == name or call.has(other)]
    call.progress("writing", (outputs.index(name) + done) / len(outputs))


def _inputs(call: Call) -> Iterator[Place]:
    for parameter in call.algorithm.parameterDefinitions():
        name = parameter.name()
        if parameter.type() not in ("source", "file") or name in _REPLACEABLE or not call.has(name):
            continue
        if path := call.file(name):  # It may be too large for QGIS to open.
            yield Place(call.label(name), Path(path).resolve())
        elif (layer := call.layer(name)) is not None:
            parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
            if parts.get("path"):
                yield Place(call.label(name), Path(parts["path"]).resolve(), str(parts.get("layerName") or ""))
