"""gpukit.exe against Wine's own WMI, device list and registry. tools/cross-check runs this.

Wine without a display has one adapter, with ids of 0 and an AdapterRAM of 512 MiB. The tests add
others to its registry, from which its device list is drawn.
"""

import contextlib
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.gpukit import PATIENT, values

BUILD = Path(os.environ["GPUKIT_WINDOWS_BUILD"])
GIB = 1 << 30
CONTROL_SET = r"HKEY_LOCAL_MACHINE\SYSTEM\CurrentControlSet"
DISPLAY_CLASS = "{4D36E968-E325-11CE-BFC1-08002BE10318}"
ARC = r"PCI\VEN_8086&DEV_E20B&SUBSYS_11008086&REV_00\6&2A&0&00080008"
GEFORCE = r"PCI\VEN_10DE&DEV_2504&SUBSYS_250410DE&REV_A1\4&2B&0&0008"


class Wine:
    def __init__(self, folder):
        self.folder = folder
        # With a display, Wine would report this machine's own GPU.
        kept = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        self.env = kept | {"WINEPREFIX": str(folder / "prefix"), "WINEDEBUG": "-all"}

    def run(self, *arguments, status=0, overrides="", env=None):
        # Files rather than pipes, which Wine's background programs would hold open.
        with open(self.folder / "out", "w+b") as out, open(self.folder / "err", "w+b") as err:
            result = subprocess.run(
                ["wine", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                timeout=300,
                env=self.env | {"WINEDLLOVERRIDES": f"mscoree=;mshtml=;{overrides}"} | (env or {}),
            )
        result.stdout = (self.folder / "out").read_bytes().decode(errors="replace")
        result.stderr = (self.folder / "err").read_bytes().decode(errors="replace")
        result.log = re.findall(r"^gpukit: (.*?)\r?$", result.stderr, re.MULTILINE)
        assert result.returncode == status, result.stderr
        return result

    def snapshot(self, program, *arguments, **options):
        result = self.run(program, "--format", "json", *PATIENT, *arguments, **options)
        assert result.log == []
        return json.loads(result.stdout)

    def edit_registry(self, text):
        path = self.folder / "edit.reg"
        path.write_text("Windows Registry Editor Version 5.00\n\n" + text, encoding="utf-16")
        self.run("reg", "import", "Z:" + str(path).replace("/", "\\"))

    @contextlib.contextmanager
    def card(self, bus, pnp_id=ARC):
        """A card of 12 GiB; without a location if `bus` is None."""
        location = (
            rf"@System32\\drivers\\pci.sys,#65536;PCI bus %1, device %2, function %3;({bus},0,0)"
        )
        driver_key = rf"{CONTROL_SET}\Control\Class\{DISPLAY_CLASS}\0007"
        lines = [
            rf"[{CONTROL_SET}\Enum\{pnp_id}]",
            f'"ClassGUID"="{DISPLAY_CLASS}"',
            '"DeviceDesc"="@oem9.inf,%arc%;Arc\u2122 B580"',
            rf'"Driver"="{DISPLAY_CLASS}\\0007"',
            '"Service"="igfxnd"',
            "" if bus is None else f'"LocationInformation"="{location}"',
            f"[{driver_key}]",
            '"DriverVersion"="32.0.101.6449"',
            '"HardwareInformation.MemorySize"=dword:7ffff000',
            '"HardwareInformation.qwMemorySize"=hex(b):00,00,00,00,03,00,00,00',
        ]
        self.edit_registry("\n".join(lines) + "\n")
        try:
            yield
        finally:
            model = pnp_id.rpartition("\\")[0]
            self.edit_registry(f"[-{CONTROL_SET}\\Enum\\{model}]\n[-{driver_key}]\n")


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    wine = Wine(tmp_path_factory.mktemp("wine"))
    try:
        wine.run("wineboot", "--init")
        yield wine
    finally:
        subprocess.run(["wineserver", "-k"], env=wine.env, check=False)
        subprocess.run(["wineserver", "-w"], env=wine.env, check=False)
        shutil.rmtree(wine.folder)


@pytest.fixture
def install(tmp_path):
    """Copies a program and its libraries into an empty folder."""

    def copy(program, *libraries):
        for name in (program, *libraries):
            [path] = BUILD.glob(f"*/{name}")
            shutil.copy(path, tmp_path)
        return tmp_path / program

    return copy


def states(snapshot):
    return {backend["name"]: backend["state"] for backend in snapshot["backends"]}


def intel_gpus(snapshot):
    return [gpu for gpu in snapshot["gpus"] if gpu["vendor"] == "intel"]


def test_a_server_logs_to_a_file_while_it_runs(wine, install, tmp_path):
    log = tmp_path / "log"
    command = ["wine", install("gpukit.exe"), "serve", "--demo", "--listen", "127.0.0.1:0"]
    with log.open("wb") as file, subprocess.Popen(command, stderr=file, env=wine.env) as server:
        try:
            deadline = time.monotonic() + 60
            while b"listening on" not in log.read_bytes():
                assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
                time.sleep(0.1)
        finally:
            server.kill()


def test_wines_own_wmi_gives_the_baseline(wine, install):
    snapshot = wine.snapshot(install("gpukit.exe"))
    [gpu] = snapshot["gpus"]
    total = {"state": "fresh", "value": 512 << 20, "source": "wmi"}
    assert gpu["metrics"]["memory_total_bytes"] == total
    assert values(gpu).keys() == {"memory_total_bytes"}
    assert gpu["name"] and gpu["properties"]["processor"] and gpu["properties"]["driver_version"]
    assert gpu["properties"]["pnp_id"].startswith(r"PCI\VEN_0000&DEV_0000")
    assert states(snapshot) == {
        "registry": "ok",
        "wmi": "ok",
        "perf_counters": "absent",
        "nvml": "absent",
    }


def test_registry_gives_the_location_and_the_64_bit_size(wine, install):
    with wine.card(bus=102):
        [gpu] = intel_gpus(wine.snapshot(install("gpukit.exe")))
    assert (gpu["id"], gpu["name"], gpu["driver"]) == ("0000:66:00.0", "Arc\u2122 B580", "igfxnd")
    assert gpu["properties"]["driver_version"] == "32.0.101.6449"
    assert values(gpu) == {"memory_total_bytes": 12 * GIB}


@pytest.mark.parametrize("bus", [3, None], ids=["by_location", "by_order"])
def test_sysman_adds_to_the_baseline(wine, install, bus):
    with wine.card(bus):
        [gpu] = intel_gpus(wine.snapshot(install("gpukit_level_zero.exe", "ze_loader.dll")))
    assert (gpu["id"], gpu["name"]) == ("0000:03:00.0", "Arc\u2122 B580")
    assert gpu["properties"]["pnp_id"] == ARC
    expected = {
        "utilization_percent": 75,
        "temperature_celsius": 61,
        "power_watts": 120,
        "memory_total_bytes": 12 * GIB,
        "memory_used_bytes": 3 * GIB,
        "core_clock_mhz": 2400,
        "fan_rpm": 1500,
    }
    assert expected.items() <= values(gpu).items()
    assert {gpu["metrics"][name]["source"] for name in expected} == {"level_zero"}


def test_sysman_of_another_location_is_another_gpu(wine, install):
    with wine.card(bus=9):
        gpus = intel_gpus(wine.snapshot(install("gpukit_level_zero.exe", "ze_loader.dll")))
    assert {gpu["id"]: values(gpu).get("temperature_celsius") for gpu in gpus} == {
        "0000:03:00.0": 61,
        "0000:09:00.0": None,
    }


def test_without_the_loader_the_baseline_stays_and_the_working_folder_is_not_searched(
    wine, install, monkeypatch
):
    monkeypatch.chdir(BUILD / "tests")
    with wine.card(bus=3):
        snapshot = wine.snapshot(install("gpukit_level_zero.exe"))
    assert states(snapshot)["level_zero"] == "absent"
    assert values(intel_gpus(snapshot)[0]) == {"memory_total_bytes": 12 * GIB}


def test_nvml_adds_to_the_baseline(wine, install, tmp_path):
    scenario = tmp_path / "scenario"
    scenario.write_text("gpu0.pci = 00000000:01:00.0\ngpu0.name = RTX\ngpu0.temperature = 44\n")
    env = {"GPUKIT_FAKE_NVML": f"Z:{scenario}"}
    with wine.card(1, GEFORCE):
        snapshot = wine.snapshot(install("gpukit.exe", "nvml.dll"), env=env)
    [gpu] = [gpu for gpu in snapshot["gpus"] if gpu["vendor"] == "nvidia"]
    assert (gpu["id"], gpu["name"], gpu["properties"]["pnp_id"]) == ("0000:01:00.0", "RTX", GEFORCE)
    assert (
        values(gpu).items() >= {"temperature_celsius": 44, "memory_total_bytes": 12 * GIB}.items()
    )


def test_doctor_asks_for_nvml_only_where_there_is_an_nvidia_card(wine, install):
    remedy = "puts nvml.dll into System32"
    assert remedy not in wine.run(install("gpukit.exe"), "doctor", *PATIENT).stdout
    with wine.card(1, GEFORCE):
        assert remedy in wine.run(install("gpukit.exe"), "doctor", *PATIENT).stdout


def test_default_binary_does_not_know_level_zero():
    names = re.compile(rb"\b(zeInit|zes[A-Z]\w*|libze_loader|ze_loader\.dll)\b")
    assert names.findall((BUILD / "app/gpukit.exe").read_bytes()) == []
    assert b"zesInit" in names.findall((BUILD / "app/gpukit_level_zero.exe").read_bytes())


def test_adapters_are_listed_without_wmi_and_its_failure_is_logged_once(wine, install):
    arguments = ("--format", "json", *PATIENT, "--count", 3, "--interval", "10ms")
    with wine.card(bus=3):
        result = wine.run(install("gpukit.exe"), *arguments, overrides="wbemprox=")
    assert "\r" not in result.stdout
    snapshots = [json.loads(line) for line in result.stdout.splitlines()]
    assert [len(intel_gpus(snapshot)) for snapshot in snapshots] == [1, 1, 1]
    [message] = result.log
    assert message.startswith("loading WMI failed with 0x")


def test_table_is_utf8(wine, install):
    with wine.card(bus=3):
        assert "Arc\u2122 B580" in wine.run(install("gpukit.exe"), *PATIENT).stdout


def test_root_is_wrong_usage(wine, install):
    [message] = wine.run(install("gpukit.exe"), "--root", "C:\\", status=2).log
    assert "reads Linux trees" in message


def test_native_layer_reads_raw_counters_and_process_names(wine, install):
    paths = (r"\GPU Adapter Memory(*)\Shared Usage", r"\GPU Engine(*)\Utilization Percentage")
    result = wine.run(install("dump_system.exe", "pdh.dll"), *paths, overrides="pdh=n")
    process, luid, *counters = result.stdout.splitlines()
    assert process == "process dump_system.exe"
    assert luid != "luid OK"

    def engine(pid, sample):
        name = f"pid_{pid}_luid_0x00000000_0x0000C3CB_phys_0_eng_0_engtype_3D"
        return f"1 {name} {pid << 32} {sample << 40}"

    first, second = ["collect OK", engine(1, 1)], ["collect OK", engine(1, 2), engine(2, 2)]
    assert counters == ["open OK", *first, *second]
