"""The manual in the ZIP, and the Help buttons that open it."""

import re
import zipfile
from html import unescape
from urllib.parse import urlsplit

import pytest
from helpers import variable
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtGui import QDesktopServices

from geotour import installation
from geotour.dialogs import manual


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("manual")
    with zipfile.ZipFile(variable("GEOTOUR_PLUGIN_ZIP")) as package:
        package.extractall(root, [name for name in package.namelist() if "/manual/" in name])
    return root / "geotour"


def leads_somewhere(page, link):
    target = urlsplit(unescape(link))
    file = page.parent / target.path if target.path else page
    return file.is_file() and (not target.fragment or f'id="{target.fragment}"' in file.read_text("utf-8"))


def test_every_link_and_picture_is_there(folder):
    pages = list(folder.rglob("*.html"))
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r'(?:href|src)="(?!https:)(.*?)"', page.read_text("utf-8"))
    ]
    assert len(pages) > 15
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_each_algorithm_has_its_section(application, folder):
    links = [made.helpUrl() for made in application.processingRegistry().providerById("geotour").algorithms()]
    assert [link for link in links if not leads_somewhere(folder / "manual" / manual.CONTENTS, link)] == []


def test_a_link_opens_its_section_and_the_pages_lead_on(application, folder, monkeypatch):
    monkeypatch.setattr(installation, "FOLDER", folder)
    opener = manual.Opener(None)
    assert QDesktopServices.openUrl(QUrl(application.processingRegistry().algorithmById("geotour:fleet").helpUrl()))
    opener.unregister()
    [window] = [widget for widget in application.topLevelWidgets() if isinstance(widget, manual.Window)]
    pages = window.pages
    assert pages.verticalScrollBar().value() > 0
    pages.setSource(QUrl("work.html#days"))
    assert "No leg spans a night" in pages.toPlainText()
    pages.backward()
    assert pages.toPlainText().startswith("The QGIS plugin")
    window.close()
