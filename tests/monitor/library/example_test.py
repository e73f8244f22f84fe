"""The library's example, built as a target of this workspace."""

import pytest

from tests.support import gpukit
from tests.support.tree import Tree, drm_client

EXAMPLE = "examples/snapshot/snapshot"


def test_reads_what_the_command_reads(tmp_path):
    tree = Tree(tmp_path)
    tree.add_amd()
    tree.add_process(900, "app", {3: drm_client(1)})
    count, card, *metrics, process = gpukit.run(tmp_path, binary=EXAMPLE).stdout.splitlines()
    (gpu,) = gpukit.snapshot("--root", tmp_path)["gpus"]
    assert (count, card) == ("GPUs: 1", f"0000:03:00.0 {gpu['name']} (active)")
    assert process == "  process 900 app"
    assert "  power_watts 36 from hwmon" in metrics
    values = {name: float(value) for name, value, *_ in map(str.split, metrics)}
    assert values == pytest.approx(gpukit.values(gpu), rel=1e-5)


def test_reports_a_wrong_root(tmp_path):
    assert "root: cannot open" in gpukit.run(tmp_path / "none", binary=EXAMPLE, status=2).stderr
