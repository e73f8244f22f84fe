"""Which binary has Sysman, and how it finds and starts the loader."""

import re

import pytest

from tests.monitor.level_zero.machine import (
    FIRST,
    GPU,
    OTHER_GPU,
    SECOND,
    SYSMAN_VALUES,
    UNINITIALIZED,
    UNKNOWN,
    Machine,
    from_sysman,
)
from tests.monitor.vendor_library.rig import backend, first, fresh, skip_if_installed, unpacked
from tests.support import gpukit
from tests.support.gpukit import PATIENT, values
from tests.support.tree import write

# Whole identifiers only: protobuf has ...SizesToArray.
TRACES = re.compile(rb"(?<!\w)(?:zeInit(?!\w)|zes[A-Z]\w*|ZES_\w+|libze_loader|ze_loader\.dll)")
MODERN = ["zesInit", "zesDriverGet", "zesDeviceGet"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.delenv("ZES_ENABLE_SYSMAN", raising=False)
    return Machine(tmp_path)


def test_the_default_binary_has_no_trace_of_level_zero():
    assert TRACES.findall(gpukit.BINARY.read_bytes()) == []
    assert "Level Zero" not in gpukit.run("--version").stdout


def test_the_audit_finds_the_traces_in_the_level_zero_binary():
    found = set(TRACES.findall(Machine.BINARY.read_bytes()))
    assert {b"zeInit", b"zesInit", b"zesFanGetState", b"libze_loader"} <= found
    assert "Level Zero" in gpukit.run("--version", binary=Machine.BINARY).stdout


def test_the_default_binary_ignores_an_installed_loader(machine):
    machine.BINARY = gpukit.BINARY
    machine.add_card()
    (gpu,) = machine.install(GPU).history(1)
    assert gpu["metrics"]["temperature_celsius"] == fresh(55, "hwmon")
    assert machine.calls() == {}


def test_a_missing_loader_leaves_the_baseline_and_is_silent(machine):
    skip_if_installed(machine.LIBRARY)
    machine.add_card()
    (snapshot,) = machine.samples(1)
    assert (backend(snapshot, "level_zero")["state"], machine.stderr) == ("absent", "")
    machine.BINARY = gpukit.BINARY
    assert snapshot["gpus"] == machine.history(1)
    assert values(snapshot["gpus"][0])["temperature_celsius"] == 55


def test_the_loader_is_also_found_without_its_version(machine):
    skip_if_installed(machine.LIBRARY)
    machine.LIBRARY = "libze_loader.so"
    assert from_sysman(machine.install(GPU).history(2)[1]) == SYSMAN_VALUES


def test_zes_init_is_preferred_and_everything_is_enumerated_once(machine):
    machine.install(GPU).history(10)
    calls = machine.calls()
    assert (calls["zesInit"], calls["zesTemperatureGetState"]) == (1, 10)
    assert not {"zeInit", "zeDriverGet", "zeDeviceGet"} & set(calls)
    # Once for the count and once for the handles.
    assert {count for name, count in calls.items() if "Enum" in name or name in MODERN[1:]} == {2}
    assert {count for name, count in calls.items() if "Properties" in name} == {1}


def test_a_loader_without_zes_init_is_started_the_old_way(machine):
    assert from_sysman(machine.install(GPU, without=MODERN).history(2)[1]) == SYSMAN_VALUES
    assert machine.calls()["zeInit"] == 1


def test_an_old_driver_behind_a_new_loader_gets_only_core_handles(machine):
    assert from_sysman(machine.install(GPU, zesInit=UNINITIALIZED).history(2)[1]) == SYSMAN_VALUES
    assert not set(MODERN[1:]) & set(machine.calls())


def test_the_old_way_is_not_tried_if_the_user_has_turned_it_off(machine):
    machine.env["ZES_ENABLE_SYSMAN"] = "0"
    machine.add_card()
    (snapshot,) = machine.install(GPU, without=MODERN).samples(1)
    assert snapshot["gpus"][0]["metrics"]["temperature_celsius"] == fresh(55, "hwmon")
    assert "ZES_ENABLE_SYSMAN" in backend(snapshot, "level_zero")["message"]
    assert (machine.calls(), machine.stderr) == ({}, "")


@pytest.mark.parametrize("call", MODERN)
def test_a_failed_start_leaves_the_baseline_and_is_logged_once(machine, call):
    machine.add_card()
    gpu = machine.install(GPU, **{call: UNKNOWN}).history(5)[-1]
    assert gpu["metrics"]["temperature_celsius"] == fresh(55, "hwmon")
    assert machine.stderr.count("\n") == machine.stderr.count("0x7ffffffe") == 1
    assert (machine.calls()[call], machine.calls()["zeInit"]) == (1, 0)


def behind_real_loader(machine, folder, *gpus, **keys):
    machine.install(*gpus, **keys)
    driver = (machine.folder / "lib" / machine.LIBRARY).rename(machine.folder / "driver.so")
    machine.env |= {"LD_LIBRARY_PATH": str(folder), "ZE_ENABLE_ALT_DRIVERS": str(driver)}
    return machine


# With the intercept, as with several drivers, the loader wraps each handle in one of its own.
@pytest.mark.parametrize("intercept", ["0", "1"])
def test_real_loader_with_zes_init(machine, intercept):
    machine.env |= {"ZE_ENABLE_LOADER_INTERCEPT": intercept}
    behind_real_loader(machine, unpacked("LOADER") / "lib", GPU, OTHER_GPU)
    one, two = machine.samples(2)[1]["gpus"]
    assert from_sysman(one) == SYSMAN_VALUES
    assert (two["id"], values(two)["temperature_celsius"]) == (SECOND, 40)
    assert "zesDeviceGet" in machine.calls()
    assert "zeDeviceGet" not in machine.calls()


def test_real_loader_with_a_driver_from_before_zes_init(machine):
    behind_real_loader(machine, unpacked("LOADER") / "lib", GPU, zesInit=UNINITIALIZED)
    assert from_sysman(machine.history(2)[1]) == SYSMAN_VALUES
    assert "zesDeviceGet" not in machine.calls()


@pytest.mark.parametrize("intercept", ["0", "1"])
def test_real_loader_from_before_zes_init(machine, intercept):
    machine.env["ZE_ENABLE_LOADER_INTERCEPT"] = intercept
    behind_real_loader(machine, unpacked("OLD_LOADER") / "usr/lib/x86_64-linux-gnu", GPU)
    assert from_sysman(machine.history(2)[1]) == SYSMAN_VALUES
    assert "zeDeviceGet" in machine.calls()
    assert not set(MODERN) & set(machine.calls())


@pytest.mark.parametrize(
    ("package", "folder"), [("LOADER", "lib"), ("OLD_LOADER", "usr/lib/x86_64-linux-gnu")]
)
def test_real_loader_without_a_driver_is_silent(machine, package, folder):
    behind_real_loader(machine, unpacked(package) / folder)
    (machine.folder / "driver.so").unlink()
    machine.env["ASAN_OPTIONS"] = "detect_leaks=0"  # Loader 1.33 itself leaks on this path.
    (snapshot,) = machine.samples(1)
    assert backend(snapshot, "level_zero") == {
        "name": "level_zero",
        "state": "absent",
        "message": "Level Zero has no driver with Sysman",
    }
    assert machine.stderr == ""


def test_sysman_is_not_started_until_a_card_wakes(machine):
    card = machine.add_card(status="suspended", files={})
    with machine.install(GPU).stream(*PATIENT) as (_, snapshots):
        for _ in range(3):
            assert next(snapshots)["gpus"][0]["state"] == "suspended"
        assert machine.calls() == {}
        write(card, {"power/runtime_status": "active"})
        first(snapshots, lambda snapshot: from_sysman(snapshot["gpus"][0]) == SYSMAN_VALUES)


def test_a_sleeping_card_among_awake_ones_is_asked_only_for_its_address(machine):
    machine.add_card(0, FIRST, files={})
    card = machine.add_card(1, SECOND, status="suspended")
    with machine.install(GPU, OTHER_GPU).stream(*PATIENT) as (_, snapshots):
        snapshot = first(snapshots, lambda it: from_sysman(it["gpus"][0]) == SYSMAN_VALUES)
        assert snapshot["gpus"][1]["state"] == "suspended"
        assert machine.calls("gpu1") == {"zesDevicePciGetProperties": 1}

        write(card, {"power/runtime_status": "active"})
        assert "uuid" in first(snapshots, lambda it: from_sysman(it["gpus"][1]))["gpus"][1]

        write(card, {"power/runtime_status": "suspended"})
        first(snapshots, lambda snapshot: snapshot["gpus"][1]["state"] == "suspended")
        next(snapshots)
        calls = machine.calls("gpu1")
        for _ in range(5):
            next(snapshots)
        assert machine.calls("gpu1") == calls
