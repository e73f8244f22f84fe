"""What nvidia-smi showed on real cards, served by the fake NVML and read by the real binary."""

import csv
import re
from xml.etree import ElementTree

import pytest

from tests.monitor.nvml.machine import MIB, NEWER_SYMBOLS, Machine
from tests.support.gpukit import capture, values

# The fake's key: the column of --query-gpu, the paths in the XML of -q -x, and NVML's unit.
FIELDS = {
    "util": ("utilization.gpu", "utilization/gpu_util", 1),
    "memory_util": ("utilization.memory", "utilization/memory_util", 1),
    "encoder": ("utilization.encoder", "utilization/encoder_util", 1),
    "decoder": ("utilization.decoder", "utilization/decoder_util", 1),
    "total": ("memory.total", "fb_memory_usage/total", MIB),
    "reserved": ("memory.reserved", "fb_memory_usage/reserved", MIB),
    "used": ("memory.used", "fb_memory_usage/used", MIB),
    "free": ("memory.free", "fb_memory_usage/free", MIB),
    "temperature": ("temperature.gpu", "temperature/gpu_temp", 1),
    "memory_temperature": ("temperature.memory", "temperature/memory_temp", 1),
    "power": ("power.draw", "*/power_draw */average_power_draw", 1000),
    "power_limit": ("enforced.power.limit", "*/enforced_power_limit */current_power_limit", 1000),
    "clock0": ("clocks.current.graphics", "clocks/graphics_clock", 1),
    "clock2": ("clocks.current.memory", "clocks/mem_clock", 1),
    "max_clock0": ("clocks.max.graphics", "max_clocks/graphics_clock", 1),
    "fan0.percent": ("fan.speed", "fan_speed", 1),
    "pcie_generation": ("pcie.link.gen.current", ".//current_link_gen", 1),
    "pcie_width": ("pcie.link.width.current", ".//current_link_width", 1),
    "ecc0": ("ecc.errors.corrected.volatile.total", "*/volatile/dram_correctable", 1),
    "ecc1": ("ecc.errors.uncorrected.volatile.total", "*/volatile/dram_uncorrectable", 1),
}


def number(text, unit=1):
    found = re.match(r"[\d.]+", text or "")
    return round(float(found[0]) * unit) if found else None


def xml_numbers(node):
    def look(paths):
        return next(filter(None, map(node.findtext, paths.split())), None)

    return {key: number(look(paths), unit) for key, (_, paths, unit) in FIELDS.items()}


def from_xml(path):
    log = ElementTree.parse(path).getroot()
    node = log.find("gpu")
    gpu = xml_numbers(node) | {
        "pci": node.findtext("pci/pci_bus_id"),
        "pci_id": "0x" + node.findtext("pci/pci_device_id"),
        "name": node.findtext("product_name"),
        "uuid": node.findtext("uuid"),
    }
    for kind, letter in (("compute", "C"), ("graphics", "G")):
        gpu[kind] = [
            {"pid": entry.findtext("pid"), "memory": number(entry.findtext("used_memory"), MIB)}
            for entry in node.iterfind("processes/process_info")
            if letter in entry.findtext("type")
        ]
    if node.findtext("mig_mode/current_mig") == "Enabled":
        gpu["mig"] = 1
    for instance in node.iterfind("mig_devices/mig_device"):
        gpu["mig" + instance.findtext("index")] = xml_numbers(instance)
    return log.findtext("driver_version"), gpu


def rows(path):
    table = csv.DictReader(path.read_text().splitlines(), skipinitialspace=True)
    return [{name.split(" [")[0]: text for name, text in row.items()} for row in table]


def from_csv(folder):
    (row,) = rows(folder / "load-gpu.csv")
    gpu = {key: number(row[column], unit) for key, (column, _, unit) in FIELDS.items()} | {
        "pci": row["pci.bus_id"],
        "pci_id": row["pci.device_id"],
        "name": row["name"],
        "uuid": row["uuid"],
        "mig": 1 if row["mig.mode.current"] == "Enabled" else None,
        "compute": [
            {"pid": app["pid"], "memory": number(app["used_gpu_memory"], MIB)}
            for app in rows(folder / "load-apps.csv")
        ],
    }
    listing = (folder / "list.txt").read_text()
    for name, index, uuid in re.findall(r"(MIG \S+) +Device +(\d+): \(UUID: (\S+)\)", listing):
        gpu["mig" + index] = {"name": f"{row['name']} {name}", "uuid": uuid}
    return row["driver_version"], gpu


def read(tmp_path, name):
    folder = capture(f"nvidia-smi/{name}")
    xml = folder / "query.xml"
    version, gpu = from_xml(xml) if xml.exists() else from_csv(folder)
    without = NEWER_SYMBOLS if version.startswith("418") else ()
    (result,) = Machine(tmp_path).install(gpu, without=without, driver_version=version).history(1)
    assert result["name"] == gpu["name"]
    assert result["uuid"] == gpu["uuid"]
    assert result["properties"]["driver_version"] == version
    return result


# Utilization; MiB total, reserved and used; temperature; power; fan; the processes' MiB.
RIGHT_VALUES = {
    "a100-sxm4-v12": (None, 81920, 869, 50, 27, 67.03, None, []),
    "tesla-t4": (0, 15360, 388, 1032, 40, 26.78, None, [22, 1005]),
    "quadro-p400": (0, 1998, None, 0, 33, None, 34, []),
    "rtx-3080-v12": (0, 10240, 173, 1128, 31, 22.78, 0, [550, 18, 79, 541, 159]),
    "rtx-3080-v13": (65, 10240, 397, 9184, 27, 139.62, 0, []),
    "h100-mig": (None, 81559, 479, 11125, 53, 433.78, None, [2296, 1272, 7484]),
    "l40s": (9, 46068, 609, 1235, 54, 110.23, None, [538, 681]),
    "rtx-2080-super-windows": (7, 8192, 205, 1366, 44, 97.99, 38, [None] * 18),
}


def mib(size):
    return None if size is None else size / MIB


def test_every_capture_is_covered():
    assert {folder.name for folder in capture("nvidia-smi").iterdir()} == set(RIGHT_VALUES)


@pytest.mark.parametrize("name", RIGHT_VALUES)
def test_capture_gives_the_right_values(tmp_path, name):
    gpu = read(tmp_path, name)
    got = values(gpu)
    assert (
        got.get("utilization_percent"),
        *(mib(got.get(f"memory_{part}_bytes")) for part in ("total", "reserved", "used")),
        got.get("temperature_celsius"),
        got.get("power_watts"),
        got.get("fan_percent"),
        [mib(process.get("memory_bytes")) for process in gpu["processes"]],
    ) == RIGHT_VALUES[name]


def test_a100_has_four_instances(tmp_path):
    gpu = read(tmp_path, "a100-sxm4-v12")
    assert [mib(part["memory_total_bytes"]) for part in gpu["partitions"]] == [19968] * 4
    assert "MIG" in gpu["metrics"]["utilization_percent"]["reason"]


def test_h100_has_named_instances_a_memory_sensor_and_a_fifth_generation_link(tmp_path):
    gpu = read(tmp_path, "h100-mig")
    names = [part["name"] for part in gpu["partitions"]]
    assert names == ["MIG 3g.40gb", "MIG 2g.20gb", "MIG 1g.10gb", "MIG 1g.10gb"]
    assert (gpu["id"], gpu["properties"]["pci_id"]) == ("0000:00:09.0", "10de:2330")
    expected = {
        "memory_temperature_celsius": 59,
        "power_limit_watts": 700,
        "pcie_speed_gts": 32,
        "ecc_uncorrected_errors": 0,
    }
    assert expected.items() <= values(gpu).items()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rtx-3080-v13", {"core_clock_mhz": 1950, "memory_clock_mhz": 9251}),
        ("l40s", {"power_limit_watts": 350, "encoder_utilization_percent": 60}),
        ("rtx-2080-super-windows", {"power_limit_watts": 250, "pcie_speed_gts": 8}),
    ],
)
def test_further_values(tmp_path, name, expected):
    assert expected.items() <= values(read(tmp_path, name)).items()
