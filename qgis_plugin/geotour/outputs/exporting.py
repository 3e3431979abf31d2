"""Plans as GPX and KML, which the library writes itself."""

from __future__ import annotations

from qgis.core import QgsProcessingException

from ..binding import Error, Job
from ..call import Call
from . import destinations

# By extension: the file's layers of lines and of points.
_LAYERS = {".gpx": ("routes", "waypoints"), ".kml": ("routes", "stops")}


def wanted(call: Call, name: str) -> bool:
    """Tell whether an output is such a file."""
    return call.extension(name) in _LAYERS


def check(call: Call, metric: str) -> None:
    """Refuse, before any work, such a file for a plan that is not in degrees, or for a part of one."""
    for output in call.algorithm.destinationParameterDefinitions():
        if output.name() in ("OUTPUT_UNSERVED", "OUTPUT_LEGS") and wanted(call, output.name()):
            raise QgsProcessingException(
                f"{call.label(output.name())}: GPX and KML get the whole plan, "
                f"so choose them for {call.label('OUTPUT')}."
            )
        if metric == "plane" and wanted(call, output.name()):
            raise QgsProcessingException(
                f"{call.label(output.name())}: GPX and KML hold longitudes and latitudes. "
                "Choose the metric wgs84 or sphere."
            )


def write(call: Call, name: str, job: Job, backend: str = "") -> dict[str, str]:
    """Write the whole plan."""
    return write_file(call, name, job, call.value(name, "OutputLayer"), backend)


def write_file(call: Call, name: str, job: Job, path: str, backend: str = "") -> dict[str, str]:
    """Have the library write an output, in the format of its extension."""
    draft = destinations.draft_of(call, name, path)
    try:
        job.write(draft, backend, lambda _: destinations.show_progress(call, name, 0))
    except Error as cause:
        raise QgsProcessingException(f"{call.label(name)}: {cause}".replace(draft, path)) from None
    return {name: path}


def layer_source(call: Call, name: str, destination: str) -> str:
    """Return what to load for an output: of such a file, only its layer of lines or of points."""
    if not wanted(call, name):
        return destination
    return f"{destination}|layername={_LAYERS[call.extension(name)][name == 'OUTPUT_STOPS']}"
