"""The manual's qgis_process commands, run as written in a copy of the sample's folder."""

import re
import shlex
import shutil

import pytest
from helpers import ROOT, content, run
from test_package import Profile


def commands():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
        for script in re.findall(r"^ *```sh\n(.*?)^ *```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL):
            if "qgis_process " in script:
                lines = script.replace("\\\n", "").splitlines()
                yield from filter(None, (shlex.split(line, comments=True) for line in lines))


@pytest.mark.usefixtures("project")
def test_the_commands_give_what_a_script_gives(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    profile = Profile(tmp_path)
    shutil.rmtree(tmp_path / "profile")  # a command enables the plugin
    shutil.copytree(ROOT / "qgis_plugin" / "geotour" / "sample", tmp_path, dirs_exist_ok=True)
    enabling_first = sorted(commands(), key=lambda words: words[1] != "plugins")
    assert {"geotour:tour", "geotour:fleet", "geotour:matrix"} <= {words[2] for words in enabling_first}
    for program, *arguments in enabling_first:
        assert program == "qgis_process"
        outputs = [tmp_path / word.partition("=")[2] for word in arguments if word.startswith("OUTPUT")]
        for output in outputs:
            output.unlink(missing_ok=True)
        done = profile.qgis_process(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        assert all(output.stat().st_size > 0 for output in outputs)
        if arguments[0] == "run":
            given = dict(word.split("=", 1) for word in arguments if "=" in word)
            again = {name: str(tmp_path / f"again-{path}") for name, path in given.items() if name.startswith("OUTPUT")}
            run(arguments[1], {**given, **again})
            assert [content(str(output)) for output in outputs] == [content(path) for path in again.values()]
