"""One snapshot gives the same values in every exporter."""

import contextlib
import csv
import io
import json
import re
from pathlib import Path

import pytest

from tests.monitor.top.terminal import Terminal
from tests.support import prometheus
from tests.support.gpukit import PATIENT, run, snapshot, values
from tests.support.pcp import pmcd_with_agent
from tests.support.tree import Tree, drm_client

# The generated reference says what each metric is called where.
NAMES = re.findall(
    r"\| `(\w+)` \| `(gpukit_\w+)` \| `(\S+)` \|", Path("docs/reference/metrics.md").read_text()
)
TO_BASE_UNIT = {"percent": 0.01, "mhz": 1e6, "gts": 1e9}
FILES = {
    "hwmon/hwmon3/energy1_input": 1234567891,
    "hwmon/hwmon3/in0_input": 775,
    "hwmon/hwmon3/pwm1": 51,
    "current_link_speed": "16.0 GT/s PCIe",
    "ras/umc_err_count": "ue: 0\nce: 3",
    "mem_busy_percent": "garbled",
}


def test_same_snapshot_gives_the_same_values_everywhere(tmp_path):
    tree = Tree(tmp_path / "machine")
    tree.add_amd(files=FILES)
    tree.add_process(900, "trainer", {3: drm_client(1, resident_vram="300 MiB")})
    recording = tmp_path / "recording"
    run("record", recording, "--root", tree.root, "--count", 1, *PATIENT)
    replay = ("--replay", recording)

    expected = values(snapshot("--root", tree.root)["gpus"][0])
    assert len(expected) >= 15 and len(NAMES) > len(expected)
    document = snapshot(*replay)
    assert values(document["gpus"][0]) == expected
    assert [field for field, _, _ in NAMES] == list(document["gpus"][0]["metrics"])

    (row,) = csv.DictReader(io.StringIO(run(*replay, "--format", "csv").stdout))
    assert {field: float(row[field]) for field, _, _ in NAMES if row[field]} == expected

    with prometheus.serve(*replay, "--processes", "--command-lines") as server:
        assert json.loads(server.get("/snapshot").text)["gpus"] == document["gpus"]
        scraped = server.scrape()
    for families in (scraped, prometheus.parse(run(*replay, "--format", "prometheus").stdout)):
        for field, series, _ in NAMES:
            scale = TO_BASE_UNIT.get(field.rsplit("_")[-1], 1)
            wanted = pytest.approx(expected[field] * scale, 1e-12) if field in expected else None
            assert prometheus.value(families, series) == wanted, field
    assert prometheus.value(scraped, "gpukit_process_memory_used_bytes", pid="900") == 300 << 20

    with pmcd_with_agent(*replay) as pcp:
        fetched = pcp.fetch("gpukit")
    for field, _, name in NAMES:
        assert fetched[name].get("gpu0") == pytest.approx(expected.get(field), 1e-12), field
    assert fetched["gpukit.proc.memory.used"] == {"gpu0::900": 300 << 20}

    for_people = (r"37%", r"1\.0\D+16\.0 GiB", r"56.C", r"36\D+289 W", r"500 MHz", r"300 MiB")
    table = run(*replay).stdout
    assert all(re.search(pattern, table) for pattern in for_people), table
    with contextlib.closing(Terminal(tmp_path)) as terminal:
        terminal.start(*replay)
        terminal.resize(140, 40)
        terminal.shows(*for_people)
        terminal.quit()
