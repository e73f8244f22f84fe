"""Which devices are GPUs, what they are called, and what their files give."""

import ctypes
import os
import shutil
import struct
import time

import pytest

from tests.support.gpukit import snapshot, values
from tests.support.stream import stream
from tests.support.tree import Tree, drm_client, link, write


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def gpus(tree):
    return snapshot("--root", tree.root)["gpus"]


def opened_files(tree):
    """The names of the files that one run opens, as the kernel's inotify saw it."""
    libc = ctypes.CDLL(None)
    watcher = libc.inotify_init1(os.O_NONBLOCK)
    in_open, in_isdir = 0x20, 0x40000000
    for folder, _, _ in os.walk(tree.root):
        assert libc.inotify_add_watch(watcher, os.fsencode(folder), in_open) > 0
    gpus(tree)
    events, names = os.read(watcher, 1 << 20), set()
    os.close(watcher)
    while events:
        _, mask, _, size = struct.unpack_from("iIII", events)
        if not mask & in_isdir:
            names.add(events[16 : 16 + size].rstrip(b"\0").decode())
        events = events[16 + size :]
    return names


@pytest.mark.parametrize(
    ("driver", "pci_id", "sensor"),
    [("amdgpu", "1002:73BF", "gpu_busy_percent"), ("xe", "8086:E20B", "tile0/gt0/freq0/act_freq")],
)
def test_no_sensor_of_a_suspended_gpu_is_opened(tree, driver, pci_id, sensor):
    files = {sensor: 5, "hwmon/hwmon0/temp1_input": 40000, "current_link_width": 16}
    device = tree.add_card(0, "0000:03:00.0", driver, pci_id, files | {"gpu_metrics": b""})
    tree.add_process(70, "game", {9: drm_client(1, driver=driver)})
    write(tree.root, {"dev/dri/renderD128": b""})
    assert opened_files(tree) >= {sensor.split("/")[-1], "temp1_input", "9"}

    write(device, {"power/runtime_status": "suspended"})
    assert opened_files(tree) == {"uevent", "runtime_status", "comm", "cmdline", "status"}
    (gpu,) = gpus(tree)
    assert (gpu["state"], values(gpu)) == ("suspended", {})
    assert [process["name"] for process in gpu["processes"]] == ["game"]


def test_gpus_appear_sleep_and_vanish_while_running(tree):
    tree.add_amd(0, "0000:03:00.0")
    second = tree.add_amd(1, "0000:04:00.0")
    with stream(tree.root) as watch:
        tree.remove_card(0, "0000:03:00.0")
        assert watch.until(lambda gpus: len(gpus) == 1)[0]["index"] == 1
        tree.add_amd(2, "0000:01:00.0")
        now = watch.until(lambda gpus: len(gpus) == 2 and "power_watts" in values(gpus[1]))
        assert (now[1]["index"], now[1]["id"]) == (2, "0000:01:00.0")
        write(second, {"power/runtime_status": "suspended"})
        assert values(watch.until(lambda gpus: gpus[0]["state"] == "suspended")[0]) == {}
        write(second, {"power/runtime_status": "active"})
        watch.until(lambda gpus: values(gpus[0]).get("power_watts") == 36)


def test_files_that_stay_open_follow_every_kind_of_change(tree):
    device = tree.add_amd()
    write(tree.root, {"elsewhere": 3})
    link(device / "mem_busy_percent", tree.root / "elsewhere")
    chip = device / "hwmon/hwmon3"

    def swap(folder, files):
        shutil.copytree(folder, tree.root / "new", symlinks=True)
        write(tree.root / "new", files)
        folder.rename(tree.root / f"old_{folder.name}")
        (tree.root / "new").rename(folder)

    changes = [
        ("utilization_percent", 1, lambda: (device / "gpu_busy_percent").write_text("1\n")),
        ("utilization_percent", 2, lambda: write(device, {"gpu_busy_percent": 2})),
        ("memory_utilization_percent", 4, lambda: write(tree.root, {"elsewhere": 4})),
        ("temperature_celsius", 41, lambda: write(chip, {"temp1_input": 41000})),
        ("temperature_celsius", 42, lambda: swap(chip, {"temp1_input": 42000})),
        ("temperature_celsius", 43, lambda: swap(device, {"hwmon/hwmon3/temp1_input": 43000})),
        ("temperature_celsius", None, (chip / "temp1_input").unlink),
        ("temperature_celsius", 44, lambda: write(device, {"hwmon/hwmon4/temp1_input": 44000})),
    ]
    with stream(tree.root) as watch:
        for metric, value, change in changes:
            for _ in range(5):  # Long enough for the folders to count as settled.
                watch.next()
            change()
            changed = time.time()
            while watch.seconds(-2) <= changed:
                watch.next()
            assert values(watch.seen[-1]["gpus"][0]).get(metric) == value


def test_gpus_that_only_the_pci_bus_shows(tree):
    tree.add_pci("0000:01:00.0", "vfio-pci", "10DE:2330", "30200")
    tree.add_pci("0000:02:00.0", "", "1002:74A1", "120000")
    tree.add_pci("000f:01:00.0", "other", "1ED5:0301", files={"hwmon/hwmon1/temp1_input": 47000})
    vfio, unbound, other = gpus(tree)
    assert (vfio["vendor"], vfio["driver"], values(vfio)) == ("nvidia", "vfio-pci", {})
    assert "vfio-pci" in vfio["metrics"]["power_watts"]["reason"]
    assert unbound["metrics"]["power_watts"]["reason"] == "no driver is bound"
    assert (other["id"], values(other)) == ("000f:01:00.0", {"temperature_celsius": 47})


def add_platform_card(tree, number, name, driver, renders):
    device = tree.root / "sys/devices/platform" / name
    write(device, {"uevent": f"DRIVER={driver}"})
    link(device / f"drm/card{number}/device", f"../../../{name}")
    link(tree.root / f"sys/class/drm/card{number}", device / f"drm/card{number}")
    if renders:
        (device / "drm/renderD128").mkdir()


def test_displays_connectors_and_other_devices_are_no_gpus(tree):
    tree.add_card(0, "0000:05:00.0", "ast", "1A03:2000")
    tree.add_pci("0000:06:00.0", "", "102B:0536")
    tree.add_pci("0000:07:00.0", "snd_hda_intel", "1002:AB28", "40300")
    tree.add_pci("0000:00:0b.0", "intel_vpu", "8086:7D1D", "120000")
    add_platform_card(tree, 1, "simple-framebuffer.0", "simple-framebuffer", False)
    add_platform_card(tree, 3, "amdgpu_xcp_0", "", True)
    tree.add_pci("1a2b:00:00.0", "dxgkrnl", "1414:008E", "30200")
    tree.add_pci("0000:00:02.1", "", "8086:2A43", "38000")
    add_platform_card(tree, 2, "display-subsystem", "rockchip-drm", False)
    link(
        tree.root / "sys/class/drm/card7-DP-1/device", tree.add_pci("0000:08:00.0", "x", "1:1", "0")
    )
    assert gpus(tree) == []


def test_gpu_without_pci_is_listed_with_what_fdinfo_gives(tree):
    add_platform_card(tree, 0, "fb000000.gpu", "panthor", True)
    tree.add_process(5, "app", {4: drm_client(1, "", "panthor", resident_memory="2 MiB")})
    (gpu,) = gpus(tree)
    assert (gpu["id"], gpu["vendor"]) == ("fb000000.gpu", "arm")
    assert gpu["processes"][0]["shared_memory_bytes"] == 2 << 20


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_names_come_from_the_id_files_else_the_numeric_id(tree, line_end):
    pci_ids = (
        "# c\n1002  AMD\n\tf001  Chip [Radeon A/B]\n8086  Intel\n\tf002  Plain Name\n\t\tf003 1  S"
    )
    pci_ids += "\n9999  Other\n\tf003  Wrong\n"
    amdgpu_ids = "1.0.0\nF001,\tC0,\tAMD Radeon A\n"
    files = {"misc/pci.ids": pci_ids, "libdrm/amdgpu.ids": amdgpu_ids}
    write(tree.root / "usr/share", {k: v.replace("\n", line_end) for k, v in files.items()})
    tree.add_card(0, "0000:01:00.0", "amdgpu", "1002:F001", {"revision": "0xc0"})
    tree.add_card(1, "0000:02:00.0", "amdgpu", "1002:F001", {"revision": "0xc1"})
    tree.add_card(2, "0000:03:00.0", "xe", "8086:F002")
    tree.add_card(3, "0000:04:00.0", "xe", "8086:F003")
    names = [gpu["name"] for gpu in gpus(tree)]
    assert names == ["Radeon A", "Radeon A/B", "Plain Name", "8086:f003"]


def test_sensors_are_picked_by_label_not_by_number(tree):
    labels = {"temp1_label": "mem", "temp2_label": "Junction", "temp7_label": "edge"}
    inputs = {"temp1_input": 70000, "temp2_input": 60000, "temp7_input": 50000}
    write(tree.add_amd() / "hwmon/hwmon3", labels | inputs)
    got = values(gpus(tree)[0])
    assert [got[f"{kind}temperature_celsius"] for kind in ("", "hotspot_", "memory_")] == [
        50,
        60,
        70,
    ]


def test_sensor_with_a_blank_label_stands_in_for_no_other(tree):
    tree.add_amd(files={"hwmon/hwmon3/temp1_label": ""})
    assert "temperature_celsius" not in values(gpus(tree)[0])


def test_ras_errors_add_up_over_blocks(tree):
    device = tree.add_amd(files={"ras/umc_err_count": "ue: 1\nce: 5", "ras/features": "0x1"})
    write(device, {"ras/gfx_err_count": "ue: 0\nce: 2\nde: 0"})
    got = values(gpus(tree)[0])
    assert (got["ecc_corrected_errors"], got["ecc_uncorrected_errors"]) == (7, 1)
    write(device, {"ras/gfx_err_count": "nonsense"})
    assert "ecc_corrected_errors" not in values(gpus(tree)[0])


def test_link_is_the_slots_where_the_card_has_a_switch(tree):
    upper = tree.root / "sys/devices/pci0000:00/0000:01:00.0"
    link_files = ("vendor", "current_link_speed", "current_link_width")
    write(upper, dict(zip(link_files, ("0x8086", "16.0 GT/s PCIe", 8), strict=True)))
    write(upper / "0000:02:01.0", {"vendor": "0x8086"})
    device = upper / "0000:02:01.0/0000:03:00.0"
    write(device, dict(zip(link_files, ("0x8086", "2.5 GT/s PCIe", 1), strict=True)))
    write(device, {"uevent": "DRIVER=xe\nPCI_ID=8086:E20B\nPCI_SLOT_NAME=0000:03:00.0"})
    link(tree.root / "sys/class/drm/card0/device", device)
    assert values(gpus(tree)[0]) == {"pcie_speed_gts": 16, "pcie_width_lanes": 8}


def replace_with(path, kind):
    path.unlink()
    if kind == "folder":
        path.mkdir()
    elif kind == "pipe":
        os.mkfifo(path)
    elif kind in ("/dev/zero", path.name):
        path.symlink_to(kind)
    elif kind != "missing":
        path.write_bytes(kind)


@pytest.mark.parametrize(
    "kind",
    ["missing", "folder", "pipe", "/dev/zero", "temp1_input", b"", b"\0" * 4096, b"N/A\n", b"56x"]
    + [b"5\x006", b"\xff\xfe", b"nan", b"1e4", b"9" * 40, b"5" * 9_000_000, b"511000", b"0"],
    ids=lambda kind: repr(kind[:9]),
)
def test_bad_file_costs_only_its_own_value(tree, kind):
    device = tree.add_amd()
    expected = values(gpus(tree)[0])
    del expected["temperature_celsius"]
    replace_with(device / "hwmon/hwmon3/temp1_input", kind)
    (gpu,) = gpus(tree)
    assert values(gpu) == expected
    assert gpu["metrics"]["temperature_celsius"]["reason"]


@pytest.mark.parametrize("text", [b"56000", b"56000\r\n", b"\n 56000 \n\n\0\0\0"])
def test_padded_file_reads_like_a_clean_one(tree, text):
    tree.add_amd(files={"hwmon/hwmon3/temp1_input": text})
    assert values(gpus(tree)[0])["temperature_celsius"] == 56


def test_garbled_uevent_or_gpu_metrics_costs_no_reading(tree):
    device = tree.add_amd(files={"vendor": "0x1002", "device": "0x73bf"})
    link(device / "driver", "../../../bus/pci/drivers/amdgpu")
    (before,) = gpus(tree)
    write(device, {"uevent": b"\xff\xff", "gpu_metrics": b"\x78\x00\x01\x03short"})
    (after,) = gpus(tree)
    assert (after["id"], after["driver"], values(after)) == (before["id"], "amdgpu", values(before))
