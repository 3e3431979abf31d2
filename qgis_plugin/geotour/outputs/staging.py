"""A run's files, kept in hidden folders beside their places until all of them are whole."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from osgeo import gdal
from qgis.core import QgsProcessingException, QgsSqliteUtils

from . import saved_styles

_JOURNALS = (".{}-wal", ".{}-shm", ".{}-journal")
# By extension: the files that belong to an older output, and would be taken for a part of the new one.
_COMPANIONS = {
    "shp": (".prj", ".qpj", ".cpg", ".qix", ".sbn", ".sbx", ".idm", ".ind"),
    "gml": (".gfs",),
    "gpkg": _JOURNALS,
    "sqlite": _JOURNALS,
}


class _Draft(NamedTuple):
    """An output that is not yet in its place."""

    label: str
    path: Path
    target: Path
    table: str  # empty if it replaces the whole file


class Staging:
    """The drafts of one run."""

    def __init__(self) -> None:
        self._drafts: list[_Draft] = []
        self.styles: dict[str, saved_styles.Style] = {}  # by label; a GeoPackage keeps them
        self.has_written_in_place = False  # as into a database, or at the end of a layer

    def draft(self, label: str, target: Path, table: str = "") -> Path:
        """Return where to write an output for now."""
        with naming_failures(label, target):
            path = Path(mkdtemp(prefix=".geotour-", dir=target.parent), target.name)
        self._drafts.append(_Draft(label, path, target, table))
        return path

    def commit(self) -> None:
        """Put all drafts in their places. Tables go first, as only they need more room for that."""
        drafts = sorted(self._drafts, key=lambda draft: not draft.table)
        for draft in drafts:
            if not draft.table:
                self._save_style(draft, draft.path)
        for draft in drafts:
            with naming_failures(draft.label, draft.target):
                if draft.table and draft.target.exists():
                    _copy_table(draft)
                    self._save_style(draft, draft.target)
                    continue
                if draft.table:
                    self._save_style(draft, draft.path)
                _move_files(draft)
        self.discard()

    def _save_style(self, draft: _Draft, file: Path) -> None:
        if file.suffix.lower() == ".gpkg" and draft.label in self.styles:
            with naming_failures(draft.label, draft.target), raising_gdal_errors():
                saved_styles.save(file, draft.table, self.styles[draft.label])

    def discard(self) -> None:
        """Remove what is not in its place."""
        while self._drafts:
            shutil.rmtree(self._drafts.pop().path.parent, ignore_errors=True)


@contextmanager
def naming_failures(label: str, target: Path | str) -> Iterator[None]:
    """Turn an error of the system into one that names the output."""
    try:
        yield
    except OSError as cause:
        raise QgsProcessingException(f"{label}: cannot write {target}: {cause.strerror or cause}") from None


@contextmanager
def raising_gdal_errors() -> Iterator[None]:
    """Raise GDAL's first error on this thread, whether or not another plugin has switched its exceptions on."""
    errors: list[str] = []

    def note(level: int, _number: int, text: str) -> None:
        if level >= gdal.CE_Failure:
            errors.append(text)

    gdal.PushErrorHandler(note)
    try:
        yield
    except (RuntimeError, OSError) as cause:
        errors.append(getattr(cause, "strerror", None) or str(cause))
    finally:
        gdal.PopErrorHandler()
    if errors:
        raise OSError(errors[0])


def _copy_table(draft: _Draft) -> None:
    """Add or replace a table in one transaction."""
    options = ["-overwrite", "-ds_transaction", "-gt", "unlimited", "-nln", draft.table]
    try:
        with raising_gdal_errors():
            if gdal.VectorTranslate(str(draft.target), str(draft.path), options=options) is None:
                raise OSError(gdal.GetLastErrorMsg())
    except OSError:
        if draft.target.suffix.lower() == ".gpkg":
            with suppress(OSError), raising_gdal_errors():
                _forget_table(draft)
        raise


def _forget_table(draft: _Draft) -> None:
    """Remove what GDAL notes of a GeoPackage's new table even after a rollback: its count and extent."""
    database = gdal.OpenEx(str(draft.target), gdal.OF_VECTOR | gdal.OF_UPDATE)
    if database is None:
        return
    ours = f"WHERE lower(table_name) = lower({QgsSqliteUtils.quotedString(draft.table)})"
    database.ExecuteSQL(f"UPDATE gpkg_ogr_contents SET feature_count = NULL {ours}")
    database.ExecuteSQL(f"UPDATE gpkg_contents SET (min_x, min_y, max_x, max_y) = (NULL, NULL, NULL, NULL) {ours}")


def _move_files(draft: _Draft) -> None:
    """Move a draft's files. If one fails, as when Windows has it locked, the older ones are put back."""
    folder, extension = draft.target.parent, draft.target.suffix[1:]
    files = sorted(draft.path.parent.iterdir())
    companions = (draft.target.with_suffix(form.format(extension)) for form in _COMPANIONS.get(extension.lower(), ()))
    olders = [path for path in {*(folder / file.name for file in files), *companions} if path.exists()]
    for file in files:
        with suppress(OSError):  # There may be no older file, and some file systems have no permissions.
            shutil.copymode(folder / file.name, file)
    moves = [(file, folder / file.name) for file in files]
    if olders != [draft.target] or len(files) > 1 or draft.path.is_dir():  # A lone file is replaced in one step.
        aside = Path(mkdtemp(dir=draft.path.parent))
        moves = [(older, aside / older.name) for older in olders] + moves
    done = []
    try:
        for source, place in moves:
            os.replace(source, place)
            done.append((place, source))
    except OSError:
        for move in reversed(done):
            os.replace(*move)
        raise
