"""What visibility cannot promise: it would take only a wider `visibility` to undo."""

import re
from pathlib import Path

POLICY = Path("policy/dependencies.txt").read_text().split()


def test_policy_depends_on_no_platform_and_no_hardware_source():
    ours = {label for label in POLICY if label.startswith("//")}
    assert "//policy:merger" in ours
    assert {label for label in ours if not label.startswith("//policy:")} == {"//hal:types"}


def test_policy_includes_no_io_clock_or_thread():
    impure = (
        r"<(.*\.h|.*stream|cstdio|filesystem|chrono|ctime|thread|mutex|future)>|absl/(time|log)"
    )
    sources = [path for path in Path("policy").iterdir() if path.suffix in (".h", ".cc")]
    assert len(sources) > 10
    for source in sources:
        includes = re.findall(r"#include (.*)", source.read_text())
        assert not [name for name in includes if re.search(impure, name)], source
