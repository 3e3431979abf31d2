import pytest
from helpers import Log, run
from qgis.core import QgsProcessingException

pytestmark = pytest.mark.usefixtures("project")


def test_report_and_log_have_the_known_values(tmp_path):
    log, steps, path = Log(), [], tmp_path / "report.html"
    log.progressChanged.connect(steps.append)
    outputs = run("geotour:calibrate", {"BACKENDS": [0], "OUTPUT_HTML": str(path)}, log)
    assert outputs == {"OUTPUT_HTML": str(path), "OK": True}
    for value in ("50,847,534", "78,626.504", "1.0018878"):
        assert value in path.read_text(encoding="utf-8")
        assert any(value in line for line in log.infos)
    assert steps == sorted(steps)
    assert steps[-1] == 100


def test_cancel_writes_nothing(tmp_path):
    log = Log()
    log.progressChanged.connect(lambda _: log.cancel())
    with pytest.raises(QgsProcessingException, match="Cancelled while measuring; nothing was written"):
        run("geotour:calibrate", {"OUTPUT_HTML": str(tmp_path / "report.html")}, log)
    assert not list(tmp_path.iterdir())
