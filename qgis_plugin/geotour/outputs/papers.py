"""What the crew gets: the layer of legs, and the itinerary as a page and as a spreadsheet."""

from __future__ import annotations

from qgis.core import (
    QgsProcessing,
    QgsProcessingException,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFileDestination,
)

from ..binding import Job
from ..call import Call
from ..options import explained
from ..reading import Stops
from . import exporting, writing

ITINERARIES = ("OUTPUT_HTML", "OUTPUT_XLSX")


def parameters(by_default: bool) -> list[QgsProcessingParameterDefinition]:
    """Return the outputs. The dialog may make the first two unasked."""
    lines, file = QgsProcessing.SourceType.TypeVectorLine, QgsProcessingParameterFileDestination
    legs = QgsProcessingParameterFeatureSink("OUTPUT_LEGS", "Legs", lines, optional=True, createByDefault=by_default)
    page = file("OUTPUT_HTML", "Itinerary", "HTML files (*.html)", optional=True, createByDefault=by_default)
    sheet = file("OUTPUT_XLSX", "Itinerary as a spreadsheet", "Excel (*.xlsx)", optional=True, createByDefault=False)
    return [
        explained(legs, "A line from each place to the next, with its times and the load on board."),
        explained(page, "A page that prints a sheet for each vehicle and day."),
        explained(sheet, "The same rows in one sheet, with times that a spreadsheet can count with."),
    ]


def check(call: Call) -> None:
    """Refuse, before any work, a spreadsheet under another format's name."""
    if call.extension("OUTPUT_XLSX") not in ("", ".xlsx"):
        raise QgsProcessingException(f"{call.label('OUTPUT_XLSX')}: the file's name has to end in .xlsx.")


def write(call: Call, job: Job, stops: Stops) -> dict[str, str]:
    """Write the outputs that are not skipped, and return them."""
    outputs = writing.write_lines(call, "OUTPUT_LEGS", job, stops, "fleet_legs", "legs")
    outputs |= writing.write_report(call, "OUTPUT_HTML", job)
    if path := call.value("OUTPUT_XLSX", "FileOutput"):
        outputs |= exporting.write_file(call, "OUTPUT_XLSX", job, path)
    return outputs
