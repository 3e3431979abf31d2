"""Outputs that would fail or destroy data, refused before any work."""

from __future__ import annotations

import re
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

from .call import Call

_REPLACEABLE = ("INITIAL", "INITIAL_FILE")  # A plan may give way to the better one.


class _Place(NamedTuple):
    """Where a parameter's data lie."""

    parameter: str
    file: Path
    table: str = ""  # in lower case; an output without one replaces the whole file

    def replaces(self, other: _Place) -> bool:
        """Tell whether writing here destroys what is there."""
        return self.file == other.file and self.table in ("", other.table)


def check(call: Call) -> None:
    """Refuse an output that has no folder, or would be written over another output or an input."""
    outputs = list(_outputs(call))
    for output in outputs:
        if not output.file.parent.is_dir():
            raise QgsProcessingException(f"{output.parameter}: cannot write {output.file}, as there is no such folder.")
    for first, second in combinations(outputs, 2):
        if first.replaces(second) or second.replaces(first):
            raise QgsProcessingException(
                f"{first.parameter} and {second.parameter} would overwrite each other in {first.file}. "
                'Give each its own file, or its own table with "Save to GeoPackage".'
            )
    for output in outputs:
        if output.file.exists() and (lost := next(filter(output.replaces, _inputs(call)), None)):
            raise QgsProcessingException(
                f"{output.parameter} would overwrite {lost.parameter} in {lost.file}. "
                'Choose another file, or a new table with "Save to GeoPackage".'
            )


def _outputs(call: Call) -> Iterator[_Place]:
    """Yield the outputs that go to files, apart from those that are appended to a layer."""
    for name in (output.name() for output in call.algorithm.destinationParameterDefinitions()):
        definition, text = call.parameters.get(name), call.given(name)
        appends = isinstance(definition, QgsProcessingOutputLayerDefinition) and definition.useRemapping()
        if appends or not isinstance(text, str) or text in ("", QgsProcessing.TEMPORARY_OUTPUT):
            continue
        table = ""
        if text.startswith("ogr:"):
            uri = QgsDataSourceUri(text.removeprefix("ogr:"))
            text, table = uri.database(), uri.table().lower()
        if text and not re.match(r"\w{2,}:|/vsi", text):  # another provider, or one of GDAL's virtual files
            yield _Place(name, Path(text).resolve(), table)


def _inputs(call: Call) -> Iterator[_Place]:
    for parameter in call.algorithm.parameterDefinitions():
        name = parameter.name()
        if parameter.type() not in ("source", "file") or name in _REPLACEABLE or not call.has(name):
            continue
        if path := call.file(name):  # It may be too large for QGIS to open.
            yield _Place(name, Path(path).resolve())
        elif (layer := call.layer(name)) is not None:
            parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
            if parts.get("path"):
                yield _Place(name, Path(parts["path"]).resolve(), str(parts.get("layerName") or "").lower())
