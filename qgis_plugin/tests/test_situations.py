"""docs/situations.md names tests, which must exist."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_each_situation_names_tests_that_exist():
    sources = [*Path(__file__).parent.glob("test_*.py"), *ROOT.glob("cmd/**/*_test.go"), *ROOT.glob("vrp/**/*_test.go")]
    code = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    defined = set(re.findall(r"^(?:def|func) (\w+)\(", code, re.MULTILINE))
    lines = (ROOT / "docs" / "situations.md").read_text(encoding="utf-8").splitlines()
    rows = [line for line in lines if line.startswith("| ") and not line.startswith(("| Situation", "| ---"))]
    assert len(rows) >= 38
    for row in rows:
        named = set(re.findall(r"`(\w+)`", row.split(" | ")[-1]))
        assert named, row
        assert named <= defined, named - defined
