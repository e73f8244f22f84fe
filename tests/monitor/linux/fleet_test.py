"""Instinct accelerators, virtual functions, and the GPUs of small boards."""

import struct

import pytest

from tests.support.gpukit import snapshot, values
from tests.support.tree import Tree, drm_client, link, write

MI300 = "1002:74A1"


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def gpus(tree):
    return snapshot("--root", tree.root)["gpus"]


def table(version, size, layout, *fields):
    """With the alignment of a C struct, as in the kernel's kgd_pp_interface.h."""
    return struct.pack("@HBB" + layout, size, 1, version, *fields).ljust(size, b"\xff")


def attribute(number, code, *numbers):
    kind = {"H": 2, "I": 4, "Q": 6}[code]
    return struct.pack(
        f"<Q{len(numbers)}{code}", kind << 20 | number << 10 | len(numbers), *numbers
    )


SENSORS = (61, 50, 40, 650, 97, 33)
ENERGY = 1000 * 65536
LINK = (16, 320, 16, 32)
TRAFFIC = (0, 0, 0, 0, 0, 7, 0, 0, 0)
V1_7 = ("6H3Q7I4H2I5Q2I16Q9HQH", *SENSORS, 0, ENERGY, *[0] * 8, *LINK, *TRAFFIC, *[5] * 16)
V1_7 += (0xFFFF, 0, *[1] * 6, 0, 0, 2100)
ATTRIBUTES = [(0, "H", 61), (3, "H", 650), (4, "H", 97), (7, "Q", ENERGY), (16, "H", 16)]
ATTRIBUTES += [(17, "H", 320), (25, "Q", 7), (31, "H", 0xFFFF, 0, 1), (33, "H", 2100, 2100)]
TABLES = {
    5: table(
        5, 360, "6H36H2Q2I4H2I5Q2I16QQH", *SENSORS, *[0] * 36, ENERGY, 0, 0, 0, *LINK, *TRAFFIC,
        *[5] * 16, 0, 2100,
    ),
    6: table(
        6, 1664, "6H2Q7I4H2I5Q2I16QQH", *SENSORS, ENERGY, *[0] * 8, *LINK, *TRAFFIC, *[5] * 16, 0,
        2100,
    ),
    7: table(7, 2208, *V1_7),
    8: table(8, 3872, *V1_7),
    9: table(9, 8, "I", len(ATTRIBUTES)) + b"".join(attribute(*one) for one in ATTRIBUTES),
}  # fmt: skip


@pytest.mark.parametrize("version", TABLES)
def test_gpu_metrics_of_instinct(tree, version):
    tree.add_card(0, "0000:03:00.0", "amdgpu", MI300, {"gpu_metrics": TABLES[version]})
    found = values(gpus(tree)[0])
    wanted = {"hotspot_temperature_celsius": 61, "power_watts": 650, "utilization_percent": 97}
    wanted |= {"energy_joules": 1000, "pcie_width_lanes": 16, "pcie_speed_gts": 32}
    wanted |= {"pcie_replays": 7, "core_clock_mhz": 2100, "links_down": 1 if version > 6 else None}
    assert {name: found.get(name) for name in wanted} == pytest.approx(wanted, 1e-4)


def test_a_block_with_both_kinds_of_ras_file_counts_once(tree):
    text = "ue: 1\nce: 4\nde: 2"
    tree.add_amd(files={"ras/aca_umc": text, "ras/umc_err_count": text, "ras/aca_gfx": text})
    found = values(gpus(tree)[0])
    assert (found["ecc_corrected_errors"], found["ecc_uncorrected_errors"]) == (8, 6)


def test_virtual_functions_are_not_gpus(tree):
    tree.add_amd()
    for i in range(1, 8):
        link(
            tree.add_card(i, f"0000:03:00.{i}", "amdgpu", "1002:74B5") / "physfn", "../0000:03:00.0"
        )
        link(
            tree.add_pci(f"0000:03:01.{i}", "", "10DE:20B5", "30200") / "physfn", "../0000:03:00.0"
        )
    assert len(gpus(tree)) == 1


def test_a_rocm_process_shows_where_it_works_and_with_no_made_up_load(tree):
    kfd = tree.root / "sys/class/kfd/kfd"
    for node, (gpu_id, location) in enumerate([(0, 0), (11, 0x300), (12, 0x301), (13, 0x400)]):
        files = {"gpu_id": gpu_id, "properties": f"location_id {location}\ndomain 0"}
        write(kfd / f"topology/nodes/{node}", files)
    write(kfd / "proc/900", {"vram_11": 0, "vram_12": 1 << 30, "vram_13": 0})
    tree.add_amd(0, "0000:03:00.0")
    tree.add_amd(1, "0000:04:00.0")
    folder = tree.add_process(900, "rocm", {3: drm_client(1, engine_gfx="0 ns")})
    write(folder, {"fdinfo/4": drm_client(2, "0000:04:00.0", engine_gfx="0 ns")})
    link(folder / "fd/4", "/dev/dri/renderD129")
    busy, other = gpus(tree)
    (process,) = busy["processes"]
    assert (process["partition"], process.get("utilization_percent")) == ("1", None)
    assert [one["id"] for one in busy["partitions"]] == ["0", "1"]
    assert other["processes"] == []


def test_rdnas_current_clock_is_not_its_highest(tree):
    tree.add_amd(files={"pp_dpm_sclk": "0: 500Mhz\n1: 2810Mhz *\n2: 2660Mhz"})
    assert values(gpus(tree)[0])["core_clock_max_mhz"] == 2660


def test_an_apu_is_not_full_when_its_carve_out_is(tree):
    tree.add_amd(files={"hwmon/hwmon3/in1_label": "vddnb", "mem_info_vram_used": 16 << 30})
    (gpu,) = gpus(tree)
    assert gpu["unified_memory"] and "memory_free_bytes" not in values(gpu)


def test_the_link_is_the_slots_and_not_that_behind_the_cards_own_switch(tree):
    device = tree.add_amd(files={"current_link_width": 16})
    write(device.parent, {"vendor": "0x1022", "device": "0x1501"})
    write(device.parent.parent, {"vendor": "0x1022", "device": "0x1500", "current_link_width": 8})
    assert values(gpus(tree)[0])["pcie_width_lanes"] == 8


def test_fdinfo_of_linux_5_15(tree):
    tree.add_amd()
    text = "pos:\t0\npdev:\t0000:03:00.0\npasid:\t32770\nvram mem:\t2048 kB\ngtt mem:\t1024 kB"
    tree.add_process(900, "old", {3: text})
    assert gpus(tree)[0]["processes"][0]["memory_bytes"] == 2 << 20


@pytest.mark.parametrize(
    ("driver", "vendor", "files", "percent"),
    [
        ("gk20a", "nvidia", {"load": 425}, 42.5),
        ("mali", "arm", {"devfreq/gpu/load": "12@800000000Hz"}, 12),
        ("adreno", "qualcomm", {}, None),
    ],
)
def test_the_gpu_of_a_board(tree, driver, vendor, files, percent):
    files |= {"uevent": f"DRIVER={driver}", "devfreq/gpu/cur_freq": 800_000_000}
    write(tree.root / f"sys/bus/platform/drivers/{driver}/17000000.gpu", files)
    write(tree.root / "sys/class/thermal/thermal_zone0", {"type": "cpu-thermal", "temp": 70000})
    write(tree.root / "sys/class/thermal/thermal_zone1", {"type": "GPU-therm", "temp": 45500})
    (gpu,) = gpus(tree)
    found = values(gpu)
    assert (gpu["vendor"], found.get("utilization_percent")) == (vendor, percent)
    assert (found["core_clock_mhz"], found["temperature_celsius"]) == (800, 45.5)
