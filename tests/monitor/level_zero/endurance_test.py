"""Calls that hang, and long runs."""

import json

import pytest

from tests.monitor.level_zero.machine import DEVICE_LOST, FIRST, GPU, OTHER_GPU, SECOND, Machine
from tests.monitor.vendor_library.rig import first, fresh, soak
from tests.support.gpukit import values


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def temperatures(snapshot):
    return {gpu["id"]: values(gpu).get("temperature_celsius") for gpu in snapshot["gpus"]}


# The hang takes 10 s and then succeeds, so a snapshot that lacks the value did not wait for it.


@pytest.mark.parametrize(
    "call", ["zesDevicePciGetProperties", "zesDeviceEnumFans", "zesPowerGetEnergyCounter"]
)
def test_a_hung_call_holds_up_neither_another_gpu_nor_hwmon(machine, call):
    machine.add_card()
    with machine.install(GPU | {call: "hang"}, OTHER_GPU).stream() as (_, snapshots):
        first(snapshots, lambda snapshot: temperatures(snapshot) == {FIRST: 55, SECOND: 40})
    assert machine.calls("gpu0")["zesFanGetState"] == 0
    assert machine.stderr.count("level_zero did not answer") == 1


def test_a_hung_start_holds_up_neither_hwmon_nor_the_exit(machine):
    machine.add_card()
    output = machine.install(GPU, zesInit="hang").run("--format", "json", "--timeout", "2s")
    assert json.loads(output)["gpus"][0]["metrics"]["temperature_celsius"] == fresh(55, "hwmon")
    assert machine.calls()["zesDriverGet"] == 0


def test_old_and_late_values_of_a_hung_gpu_are_not_passed_off_as_fresh(machine):
    machine.add_card()
    # The temperature is read before the fan, so 62 is 10 s old when the call returns.
    keys = {
        "temp": [{"type": 1, "celsius": [61] * 20 + [62, 63]}],
        "zesFanGetState": [0] * 20 + ["hang", 0],
    }
    history = []

    def recovered(snapshot):
        history.append(temperatures(snapshot))
        return history[-1].get(FIRST) == 63

    with machine.install(GPU | keys, OTHER_GPU).stream() as (_, snapshots):
        first(snapshots, recovered)
    hung = [seen.get(FIRST) for seen in history]
    assert 62 not in hung
    assert 1 <= hung.count(61) <= 20
    # Were each snapshot held up for a second, there would be ten.
    assert history.count({FIRST: 55, SECOND: 40}) > 20


def test_ten_thousand_samples_leak_nothing_and_log_nothing_twice(machine):
    machine.add_card(files={})
    machine.install(GPU, OTHER_GPU | {"zesTemperatureGetState": DEVICE_LOST})
    assert temperatures(soak(machine)) == {FIRST: 61, SECOND: None}
    assert machine.calls()["zesInit"] == 1
    assert machine.calls("gpu0")["zesDeviceEnumTemperatureSensors"] == 2
