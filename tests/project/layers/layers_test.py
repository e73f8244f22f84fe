"""What visibility cannot promise: it would take only a wider `visibility` to undo."""

import graphlib
import re
from pathlib import Path

POLICY = Path("policy/dependencies.txt").read_text().split()

# What each layer may use besides itself. `app` may use all, and nothing may use it.
LAYERS = {
    "platform": (),
    "hal": ("//platform",),
    "policy": ("//hal:types",),
    "sampler": ("//platform", "//hal", "//policy"),
    "library": ("//sampler", "//hal/demo", "//policy"),
    "broker": ("//platform", "//hal/rm", "//policy"),
    "exporters": ("//platform", "//policy", "//hal:types"),
    "guest": ("//platform", "//broker/wire", "//broker/client", "//hal/rm:node"),
}


def test_each_layer_uses_only_what_the_table_allows():
    seen = set()
    for line in Path("tests/project/layers/product.txt").read_text().splitlines():
        user, used = line.split()
        layer = re.match(r"(?://(\w+))?", user)[1]
        if layer in (None, "app", "third_party") or not re.match("//(?!third_party)", used):
            continue
        seen.add(layer)
        assert used.startswith((f"//{layer}", *LAYERS[layer])), line
    assert seen == set(LAYERS)


def test_policy_depends_on_no_platform_and_no_hardware_source():
    ours = {label for label in POLICY if label.startswith("//")}
    assert "//policy:merger" in ours
    assert {label for label in ours if not label.startswith("//policy:")} == {"//hal:types"}


def test_policy_includes_no_io_clock_or_thread():
    impure = r"<(.*\.h|.*stream|cstdio|filesystem|ctime|thread|mutex|future)>|absl/(time|log)"
    sources = [path for path in Path("policy").iterdir() if path.suffix in (".h", ".cc")]
    assert len(sources) > 10
    for source in sources:
        includes = re.findall(r"#include (.*)", source.read_text())
        assert not [name for name in includes if re.search(impure, name)], source
        # <chrono> is for its durations, and also comes in with hal's types.
        assert not re.search(r"\w_clock\b|::now\b", source.read_text()), source


def test_the_guest_modules_files_form_no_ring():
    uses = {}
    for source in Path("guest/kernel").glob("*.[ch]"):
        included = set(re.findall(r'#include "(\w+)\.h"', source.read_text()))
        uses.setdefault(source.stem, set()).update(included - {source.stem})
    assert list(graphlib.TopologicalSorter(uses).static_order())[-1] == "main"
