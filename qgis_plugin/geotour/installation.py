"""What is installed beside the code: the library of the plugin's own version, and the icon."""

from __future__ import annotations

from configparser import ConfigParser
from functools import cache
from pathlib import Path

from qgis.core import QgsProcessingException
from qgis.PyQt.QtGui import QIcon

from .binding import Library, LoadError

_FOLDER = Path(__file__).parent


@cache
def library() -> Library:
    """Return the library, or raise an exception that tells the user what to do."""
    metadata = ConfigParser()
    metadata.read(_FOLDER / "metadata.txt", encoding="utf-8")
    try:
        return Library(metadata["general"]["version"])
    except LoadError as cause:
        raise QgsProcessingException(
            f"geotour cannot run: {cause}. After an upgrade, restart QGIS. "
            "If that does not help, install the plugin again from the ZIP for this system."
        ) from None


def trouble() -> str:
    """Return why the library cannot be used, or an empty text."""
    try:
        library()
    except QgsProcessingException as cause:
        return str(cause)
    return ""


def icon() -> QIcon:
    """Return geotour's icon."""
    return QIcon(str(_FOLDER / "icon.svg"))
