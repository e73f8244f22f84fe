"""The table, JSON and CSV."""

import csv
import fcntl
import io
import json
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata
from contextlib import suppress

import pytest

from tests.support.gpukit import BINARY, PATIENT, run, snapshot, values
from tests.support.tree import Tree, drm_client


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def show(tree, *arguments):
    return run("--root", tree.root, *PATIENT, *arguments).stdout


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def on_terminal(*arguments, columns=80, **env):
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    output = b""
    with subprocess.Popen(
        [BINARY, *PATIENT, *arguments], stdout=writer, env={"TERM": "xterm"} | env
    ):
        os.close(writer)
        with suppress(OSError):
            while chunk := os.read(reader, 4096):
                output += chunk
    os.close(reader)
    return output.decode()


def test_json_has_the_public_shape(tree):
    tree.add_amd()
    document = snapshot("--root", tree.root)
    assert document["schema"] == 1
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", document["time"])
    (gpu,) = document["gpus"]
    identity = {key: gpu[key] for key in ("index", "id", "vendor", "driver", "state")}
    assert list(identity.values()) == [0, "0000:03:00.0", "amd", "amdgpu", "active"]
    metrics = gpu["metrics"]
    assert metrics["temperature_celsius"] == {"state": "fresh", "value": 56, "source": "hwmon"}
    assert metrics["voltage_volts"] == {"state": "unavailable", "reason": "no sensor"}
    assert repr(metrics["memory_total_bytes"]["value"]) == "17179869184"


def test_table_uses_human_units(tree):
    tree.add_amd()
    assert re.search(r"37%  1.0/16.0 GiB  56 C  36/289 W  500 MHz  900 rpm\n", show(tree))


def test_table_hides_neither_shared_memory_nor_a_stopped_fan(tree):
    fan = {"hwmon/hwmon3/fan1_input": 0, "hwmon/hwmon3/pwm1": 77}
    tree.add_amd(files=fan | {"mem_info_gtt_used": 4 << 30})
    tree.add_process(5, "app", {3: drm_client(1, resident_vram="10 MiB", resident_gtt="3 GiB")})
    text = show(tree)
    for expected in (" 0 rpm\n", "10 MiB + 3.0 GiB shared", "also uses 4.0 GiB"):
        assert expected in text


def test_unknown_is_never_printed_as_zero(tree):
    tree.add_card(0, "0000:03:00.0", "xe", "8086:F123", {"hwmon/hwmon0/energy1_input": 0})
    tree.add_process(77, "app", {3: drm_client(1, driver="xe", cycles_rcs=0, total_cycles_rcs=9)})
    (gpu,) = snapshot("--root", tree.root)["gpus"]
    assert values(gpu) == {}
    assert not {"memory_bytes", "utilization_percent"} & set(gpu["processes"][0])
    (row,) = rows(show(tree, "--format", "csv"))
    assert {row[name] for name in gpu["metrics"]} == {""}
    lines = show(tree).splitlines()
    assert lines[1].split() == ["0", "8086:f123", *"------"]
    assert lines[4].split()[3:5] == ["-", "-"]
    assert not re.search(r"\s0(%| [A-Zr])", show(tree, "--verbose").replace("reads 0", ""))


def test_verbose_gives_each_source_or_reason(tree):
    tree.add_amd(files={"mem_busy_percent": "junk"})
    text = show(tree, "--verbose")
    assert re.search(r"Temperature +56 C  hwmon\n", text)
    assert re.search(r"Memory busy +-  mem_busy_percent is garbled\n", text)
    (row,) = rows(show(tree, "--format", "csv", "--verbose"))
    assert (row["power_watts_source"], row["voltage_volts_source"]) == ("hwmon", "no sensor")


def test_no_gpu_says_so_and_points_to_the_demo(tree):
    assert re.fullmatch(r"No GPU found.*--demo.*\n", show(tree))
    assert snapshot("--root", tree.root)["gpus"] == []


def test_demo_is_labelled_and_goes_through_the_policy():
    assert "made up" in run("--demo", *PATIENT).stdout
    first = snapshot("--demo", "--window", 0)
    assert first["demo"] and all(gpu["name"].startswith("Demo") for gpu in first["gpus"])
    assert first["gpus"][0]["metrics"]["power_watts"] == {"state": "seeded", "source": "demo"}
    assert 70 < values(snapshot("--demo")["gpus"][0])["power_watts"] < 700


def test_no_seeded_value_means_no_wait(tree):
    tree.add_amd()
    assert "56 C" in show(tree, "--window", "1h")
    run("--demo", "--window", "1h", "--fields", "temperature_celsius")


@pytest.mark.parametrize("flags", [[], ["--verbose"], ["--fields", "ALL"]], ids=str)
def test_table_fits_80_columns(tree, flags):
    big = {
        "mem_info_vram_total": 288 << 30,
        "mem_info_vram_used": 200 << 30,
        "gpu_busy_percent": 100,
    }
    big |= {"hwmon/hwmon3/power1_average": 1400e6, "hwmon/hwmon3/fan1_input": 12000}
    big |= {"hwmon/hwmon3/power1_cap": 1400e6, "hwmon/hwmon3/freq1_input": 2400e6}
    tree.add_amd(files={name: int(number) for name, number in big.items()})
    client = drm_client(1, resident_gtt="900 MiB", engine_gfx="1 ns")
    tree.add_process(4194303, "模型" * 40, {3: client}, files={"cgroup": "0::/docker/" + "a" * 64})
    every_field = ",".join(rows(show(tree, "--format", "csv"))[0])
    text = show(tree, *[flag.replace("ALL", every_field) for flag in flags])
    assert max(map(width, text.splitlines())) <= 80
    assert "1400" in text and "模型" in text


@pytest.mark.parametrize(
    "name",
    [b"\x1b[2J\x1b]0;x\x07", b'a"b,c\\d', b"\xff\xc0\x80\xed\xa0\x80", b"=1+1", b" @x", b"a\nb\r"]
    + ["\u009b2J\u202e".encode()],
    ids=repr,
)
def test_process_names_stay_text(tree, name):
    tree.add_amd()
    tree.add_process(5, name, {3: drm_client(1)})
    for flags in ([], ["--verbose"], ["--format", "csv"], ["--format", "json"]):
        text = show(tree, *flags)
        assert all(c == "\n" or unicodedata.category(c)[0] != "C" for c in text)
    assert len(show(tree).splitlines()) == 5
    shown = snapshot("--root", tree.root)["gpus"][0]["processes"][0]["name"]
    assert shown == name.decode(errors="replace")
    (row,) = rows(show(tree, "--format", "csv"))
    assert row["processes"].endswith(" (5)") and row["processes"].lstrip()[0] not in "=+-@"
    assert row["power_watts"] == "36"


def test_fields_choose_and_order(tree):
    tree.add_amd()
    assert show(tree, "--format", "csv", "--fields", "Power_Watts, id") == (
        "power_watts,id\n36,0000:03:00.0\n"
    )
    header = show(tree, "--format", "csv", "--fields", "fan_rpm").splitlines()[0]
    assert header == "time,index,id,name,fan_rpm"
    (gpu,) = snapshot("--root", tree.root, "--fields", "fan_rpm", "--fields", "power_watts")["gpus"]
    assert list(gpu["metrics"]) == ["fan_rpm", "power_watts"]


@pytest.mark.parametrize("selector", ["1", "0000:0A:00.0", "0a:00.0", "gpu-0123456789ABCDEF"])
def test_gpu_by_index_id_or_uuid(tree, selector):
    tree.add_amd()
    tree.add_amd(1, "0000:0a:00.0", {"unique_id": "0123456789abcdef"})
    assert [gpu["index"] for gpu in snapshot("--root", tree.root, "--gpu", selector)["gpus"]] == [1]


def test_streams_have_one_object_a_line_and_one_header(tree):
    tree.add_amd()
    repeat = ("--interval", "10ms", "--count", 3)
    lines = show(tree, "--format", "json", *repeat).splitlines()
    assert [json.loads(line)["schema"] for line in lines] == [1, 1, 1]
    assert [row["index"] for row in rows(show(tree, "--format", "csv", *repeat))] == ["0"] * 3


def test_colour_only_on_a_terminal_and_never_with_no_color():
    assert "\x1b[" in on_terminal("--demo")
    assert "\x1b" not in on_terminal("--demo", NO_COLOR="1")
    assert "\x1b" not in run("--demo").stdout


def test_table_follows_a_narrow_terminal():
    assert max(map(len, on_terminal("--demo", columns=60, NO_COLOR="1").splitlines())) <= 60


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        result = subprocess.run([BINARY, "--demo"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "No space left" in result.stderr
