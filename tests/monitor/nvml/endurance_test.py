"""Calls that hang, and long runs."""

import json
import time

import pytest

from tests.monitor.nvml.machine import (
    FIRST,
    GPU,
    GPU_IS_LOST,
    OTHER_GPU,
    SECOND,
    VERSION_MISMATCH,
    Machine,
)
from tests.monitor.vendor_library.rig import backend, first, soak
from tests.support.gpukit import values


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def temperatures(snapshot):
    return {gpu["id"]: values(gpu).get("temperature_celsius") for gpu in snapshot["gpus"]}


# The hang takes 10 s and then succeeds, so a snapshot that lacks the value did not wait for it.


@pytest.mark.parametrize("in_sysfs", [True, False])
@pytest.mark.parametrize("call", ["nvmlDeviceGetPciInfo_v3", "nvmlDeviceGetPowerUsage"])
def test_a_hung_call_holds_up_no_other_gpu(machine, call, in_sysfs):
    for address in (FIRST, SECOND) if in_sysfs else ():
        machine.add_card(address)
    with machine.install(GPU | {call: "hang"}, OTHER_GPU).stream() as (_, snapshots):
        snapshot = first(snapshots, lambda snapshot: temperatures(snapshot).get(SECOND))
        assert temperatures(snapshot).get(FIRST) is None
    assert machine.calls("gpu0")["nvmlDeviceGetCurrPcieLinkWidth"] == 0
    assert machine.stderr.count("nvml did not answer") == 1


def test_a_hung_start_holds_up_neither_another_vendor_nor_the_exit(machine):
    machine.add_card()
    machine.tree.add_amd()
    output = machine.install(GPU, nvmlInit_v2="hang").run("--format", "json", "--timeout", "700ms")
    snapshot = json.loads(output)
    assert temperatures(snapshot) == {FIRST: None, "0000:03:00.0": 56}
    assert "did not answer" in snapshot["gpus"][0]["metrics"]["power_watts"]["reason"]
    assert machine.calls()["nvmlDeviceGetCount_v2"] == 0


def test_old_and_late_values_of_a_hung_gpu_are_not_passed_off_as_fresh(machine):
    # The temperature is read before the power, so 51 is 10 s old when the call returns.
    keys = {"temperature": [50] * 20 + [51, 52], "nvmlDeviceGetPowerUsage": [0] * 20 + ["hang", 0]}
    machine.add_card(FIRST)
    machine.add_card(SECOND)
    seen = []
    with machine.install(GPU | keys, OTHER_GPU).stream() as (_, snapshots):
        deadline = time.monotonic() + 60
        while not seen or temperatures(seen[-1]).get(FIRST) != 52:
            assert time.monotonic() < deadline
            seen.append(next(snapshots))
    # The late answer may stand in until the next one comes, and then says how old it is.
    late = [snapshot for snapshot in seen if temperatures(snapshot).get(FIRST) == 51]
    assert all(snapshot["gpus"][0]["age_seconds"] >= 10 for snapshot in late)
    seen = [snapshot for snapshot in seen if snapshot not in late]
    history = [temperatures(snapshot).get(FIRST) for snapshot in seen]
    assert 1 <= history.count(50) <= 20
    during = seen[len(history) - history[::-1].index(50) : -1]
    # Were each snapshot held up for a second, there would be ten.
    assert sum(temperatures(snapshot)[SECOND] == 40 for snapshot in during) > 20
    for snapshot in during:
        assert values(snapshot["gpus"][0]) == {}
        assert backend(snapshot, "nvml")["state"] == "failed"


def test_ten_thousand_samples_leak_nothing_and_log_nothing_twice(machine):
    machine.add_card(FIRST)
    machine.tree.add_process(900, "trainer")
    keys = {"sample": [{"pid": 900, "sm": 5}], "xid": [13, 0]}
    machine.install(GPU | keys, OTHER_GPU | {"nvmlDeviceGetUtilizationRates": GPU_IS_LOST})
    assert temperatures(soak(machine, "xid_errors")) == {FIRST: 57, SECOND: None}
    calls = machine.calls()
    assert calls["nvmlInit_v2"] == 1
    assert calls["nvmlEventSetCreate"] - calls["nvmlEventSetFree"] in (1, 2)


def test_ten_thousand_samples_without_a_start_log_one_line(machine):
    machine.install(GPU, nvmlInit_v2=VERSION_MISMATCH)
    assert backend(soak(machine), "nvml")["state"] == "failed"
    assert machine.stderr.count("\n") == 1
