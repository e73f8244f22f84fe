"""Captures from real cards, through the real binary. None means that there must be no value."""

import shutil

import pytest

from tests.support.gpukit import capture, snapshot, values
from tests.support.tree import Tree, write

AMD_COLUMNS = """utilization_percent memory_used_bytes memory_total_bytes temperature_celsius
    hotspot_temperature_celsius memory_temperature_celsius power_watts power_limit_watts
    core_clock_mhz memory_clock_mhz fan_rpm"""
AMD = {
    "rx580": (11, 536870912, 4294967296, 44, None, None, 41.045, 155, 798.08, 1750, 595),
    "rx5500xt": (0, None, None, 48, 48, None, 16, 130, 31, 875, 0),
    "rx6900xt": (3, 668274688, 17163091968, 56, 59, 54, 36, 289, 500, 1000, 0),
    "rx7600s": (0, None, None, 53, 54, 60, 1, 95, 0, 96, 0),
    "rx9070": (25, None, None, 48, 52, 72, 49, 200, 900, 1124, 1944),
    "rx9070xt": (3, None, None, 42, 45, 68, 55, 120, 167, 1258, 896),
    "phoenix": (0, 1272893440, 4294967296, 25, None, None, 3.103, None, 800, 400, None),
    "strixpoint": (3, 514580480, 536870912, 38, None, None, 9.087, None, 848, ..., None),
    "vangogh": (0, None, None, 56, None, None, 3.218, 15, 200, 687, None),
    "r7-240": (None, 495321088, 2147483648, 52, None, None, None, None, 400, 1150, None),
    "hd7870": (None, None, None, 27, None, None, None, None, 300, None, None),
}
AMD_MORE = {
    "rx580": {"memory_utilization_percent": 2},
    "rx7600s": {"energy_joules": None},
    "phoenix": {
        "power_watts/instant": 3.142,
        "shared_memory_used_bytes": 211398656,
        "shared_memory_total_bytes": 31433977856,
    },
    "strixpoint": {"shared_memory_used_bytes": 3946811392, "voltage_volts": None},
    "vangogh": {"power_watts/instant": 4.057},
    "r7-240": {"fan_percent": 100 * 103 / 255},
    "hd7870": {"fan_percent": 100 * 51 / 255},
}

INTEL_COLUMNS = """temperature_celsius memory_temperature_celsius energy_joules power_limit_watts
    fan_rpm core_clock_mhz core_clock_max_mhz"""
INTEL = {
    "a380-i915": (55, None, 25637.161804, 55, 0, 600, 2450),
    "a380-xe": (56, 54, 59540.970520, 55, 945, 0, 2450),
    "b580-6.16": (46, 48, 29523.753173, None, 418, 400, 2850),
    "tigerlake": (None, None, None, None, None, 0, 1300),
}
INTEL_MORE = {
    "a380-i915": {"voltage_volts": 0.603},
    "a380-xe": {"core_clock_mhz/requested": 300, "fan_rpm/fan2": 0},
    "b580-6.16": {"fan_rpm/fan1": 0, "fan_rpm/fan3": 0, "core_clock_mhz/gt1": 0},
    "tigerlake": {"core_clock_mhz/requested": 1100},
}
INTEL_NEVER = """utilization_percent power_watts memory_total_bytes memory_used_bytes
    pcie_speed_gts pcie_width_lanes"""

TABLE_COLUMNS = """temperature_celsius hotspot_temperature_celsius memory_temperature_celsius
    utilization_percent power_watts core_clock_mhz"""
TABLES = {
    "amdgpu-sysfs/rx6900xt": (
        (56, 59, 54, 3, 36, 500),
        {
            "core_clock_mhz/average": 41,
            "memory_clock_mhz": 1000,
            "pcie_width_lanes": 16,
            "pcie_speed_gts": 16,
            "energy_joules": None,
        },
    ),
    "amdgpu-sysfs/rx7600s": (
        (53, 54, 60, 0, 1, 1200),
        {"energy_joules": None, "pcie_width_lanes": 8},
    ),
    "amdgpu-sysfs/rx9070": (
        (48, 52, 72, 25, 49, 900),
        {"memory_clock_mhz": 1124, "fan_rpm": 1944, "pcie_speed_gts": 16},
    ),
    "amdgpu-sysfs/phoenix": (
        (25, None, None, 0.79, 3.401, ...),
        {"temperature_celsius/soc": 27.37},
    ),
    "amdgpu-sysfs/strixpoint": (
        (38.12, None, None, 3, 9.839, 849),
        {"temperature_celsius/soc": 40.62, "power_watts/gfx": 1.536},
    ),
    "amdgpu-gpu-metrics/v2_2-apu": (
        (81.75, None, None, 100, 18.844, 1040),
        {"temperature_celsius/soc": 71, "power_watts/gfx": 6.161, "memory_clock_mhz": 687},
    ),
}


def check(gpu, columns, row, more):
    """`...` in a row leaves that column unchecked."""
    actual = values(gpu) | {f"{s['metric']}/{s['name']}": s.get("value") for s in gpu["sensors"]}
    expected = {k: v for k, v in zip(columns.split(), row, strict=True) if v is not ...} | more
    assert {name: actual.get(name) for name in expected} == pytest.approx(expected, 0, 1e-6)


def only_gpu(tree):
    (gpu,) = snapshot("--root", tree.root)["gpus"]
    return gpu


@pytest.mark.parametrize("name", AMD)
def test_amd(tmp_path, name):
    tree = Tree(tmp_path)
    tree.add_capture(f"amdgpu-sysfs/{name}")
    gpu = only_gpu(tree)
    assert (gpu["vendor"], gpu["driver"]) == ("amd", "radeon" if name == "hd7870" else "amdgpu")
    check(gpu, AMD_COLUMNS, AMD[name], AMD_MORE.get(name, {}))


@pytest.mark.parametrize("name", INTEL)
def test_intel(tmp_path, name):
    tree = Tree(tmp_path)
    tree.add_capture(f"intel-sysfs/{name}")
    gpu = only_gpu(tree)
    assert gpu["vendor"] == "intel"
    assert gpu.get("unified_memory", False) == (name == "tigerlake")
    check(gpu, INTEL_COLUMNS, INTEL[name], INTEL_MORE[name] | dict.fromkeys(INTEL_NEVER.split()))


@pytest.mark.parametrize("name", TABLES)
def test_gpu_metrics_alone(tmp_path, name):
    tree = Tree(tmp_path)
    (table,) = capture(name).rglob("gpu_metrics")
    tree.add_card(0, "0000:03:00.0", "amdgpu", "1002:73BF", {"gpu_metrics": table.read_bytes()})
    gpu = only_gpu(tree)
    check(gpu, TABLE_COLUMNS, *TABLES[name])
    assert gpu["metrics"]["power_watts"]["source"] == "gpu_metrics"
    if name.endswith(("v2_2-apu", "rx7600s")):
        assert gpu["throttle_reasons"] == (["power"] if name.endswith("apu") else [])


def test_clock_levels_without_a_star_give_no_clock(tmp_path):
    tree = Tree(tmp_path)
    (tree.add_capture("amdgpu-sysfs/strixpoint") / "gpu_metrics").unlink()
    assert "memory_clock_mhz" not in values(only_gpu(tree))


def test_deep_sleep_level_is_the_clock_where_hwmon_has_none(tmp_path):
    tree = Tree(tmp_path)
    shutil.rmtree(tree.add_capture("amdgpu-sysfs/rx9070xt") / "hwmon")
    assert values(only_gpu(tree))["core_clock_mhz"] == 19


def test_nul_padded_files_read_the_same(tmp_path):
    tree = Tree(tmp_path)
    device = tree.add_capture("amdgpu-sysfs/rx6900xt")
    clean = only_gpu(tree)
    files = [path for path in device.rglob("*") if path.is_file()]
    write(
        device, {path.relative_to(device): path.read_bytes().ljust(4096, b"\0") for path in files}
    )
    assert only_gpu(tree) == clean


@pytest.mark.parametrize(
    ("name", "address", "driver", "dedicated_kib", "shared_kib"),
    [
        ("amdgpu-apu-llm/fd", "0000:c5:00.0", "amdgpu", 29971892, 395148),
        ("i915-igpu-pair/t1", "0000:00:02.0", "i915", None, 35984),
        ("i915-arc-dg2/fd", "0000:0a:00.0", "i915", 19848, 272),
        ("xe-dgpu-kernel-doc/fd", "0000:03:00.0", "xe", 23992, 192),
        ("xe-igpu-compositor", "0000:00:02.0", "xe", None, 1504580),
    ],
)
def test_fdinfo_memory(tmp_path, name, address, driver, dedicated_kib, shared_kib):
    tree = Tree(tmp_path)
    tree.add_card(0, address, driver, "1002:1586" if driver == "amdgpu" else "8086:56A5")
    source = capture(f"fdinfo/{name}")
    files = sorted(source.iterdir()) if source.is_dir() else [source]
    tree.add_process(900, "app", {3 + i: file.read_bytes() for i, file in enumerate(files)})
    (process,) = only_gpu(tree)["processes"]
    assert process.get("memory_bytes") == (dedicated_kib and dedicated_kib * 1024)
    assert process["shared_memory_bytes"] == shared_kib * 1024
