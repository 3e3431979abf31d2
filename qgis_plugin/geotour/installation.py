"""What is installed beside the code: the library of the plugin's own version, and the icons."""

from __future__ import annotations

import os
from configparser import ConfigParser
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from qgis.core import QgsApplication, QgsProcessingException
from qgis.PyQt.QtCore import QIODevice, QSaveFile

from .binding import OWN_LIBRARY, Library, LoadError

FOLDER = Path(__file__).parent


@cache
def library() -> Library:
    """Return the library, or raise an exception that tells the user what to do."""
    metadata = ConfigParser()
    metadata.read(FOLDER / "metadata.txt", encoding="utf-8")
    try:
        return Library(metadata["general"]["version"], None if os.environ.get("GEOTOUR_LIBRARY") else _working_copy())
    except LoadError as cause:
        raise QgsProcessingException(
            "geotour cannot run. After an upgrade, restart QGIS; if that does not help, install the plugin again "
            f"from the ZIP for this system. The cause: {cause}."
        ) from None


def trouble() -> str:
    """Return why the library cannot be used, or an empty text."""
    try:
        library()
    except QgsProcessingException as cause:
        return str(cause)
    return ""


def icon_path(algorithm: str) -> str:
    """Return the file of an algorithm's icon."""
    return str(FOLDER / "icons" / f"{algorithm}.svg")


def users_folder() -> Path:
    """Return geotour's folder in the user's profile."""
    return Path(QgsApplication.qgisSettingsDirPath(), "geotour")


def _working_copy() -> Path:
    """Return a checked copy of the library.

    An upgrade writes over the plugin's files in place, which would crash a QGIS that has the library loaded, or
    fail on Windows. The copy's path stays the same, so such a QGIS is handed the library that it already has.
    """
    try:
        content, checksum = OWN_LIBRARY.read_bytes(), (FOLDER / "SHA256SUMS").read_bytes()
    except OSError as cause:
        raise LoadError(f"the library {OWN_LIBRARY} cannot be loaded: {cause}") from cause
    if sha256(content).hexdigest().encode() not in checksum:  # To load a file that is cut short is a crash, too.
        raise LoadError(f"the library {OWN_LIBRARY} cannot be loaded: it is damaged, or of another version")
    copy = users_folder() / OWN_LIBRARY.name
    with suppress(OSError):  # Windows locks a loaded copy, and a profile may be read-only.
        if not copy.exists() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            file = QSaveFile(str(copy))
            if file.open(QIODevice.OpenModeFlag.WriteOnly):
                file.write(content)
                file.commit()
    return copy if copy.exists() else OWN_LIBRARY
