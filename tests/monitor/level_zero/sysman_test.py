"""The real binary against the fake Sysman and a made-up /sys: each family, and who wins."""

import json

import pytest

from tests.monitor.level_zero.machine import (
    DEVICE_LOST,
    FIRST,
    GIB,
    GPU,
    LOW_POWER,
    NO_PERMISSION,
    OTHER_GPU,
    SECOND,
    SYSMAN_VALUES,
    UNKNOWN,
    UNSUPPORTED,
    Machine,
    from_sysman,
)
from tests.monitor.vendor_library.rig import fresh, sensors
from tests.support.gpukit import PATIENT, values
from tests.support.tree import drm_client

FAMILIES = {
    "temperature_celsius": ("TemperatureSensors", "Temperature", "State"),
    "power_watts": ("PowerDomains", "Power", "EnergyCounter"),
    "memory_used_bytes": ("MemoryModules", "Memory", "State"),
    "utilization_percent": ("EngineGroups", "Engine", "Activity"),
    "core_clock_mhz": ("FrequencyDomains", "Frequency", "State"),
    "fan_rpm": ("Fans", "Fan", "State"),
}
CALLS = [
    (metric, call)
    for metric, (handles, kind, state) in FAMILIES.items()
    for call in (f"zesDeviceEnum{handles}", f"zes{kind}GetProperties", f"zes{kind}Get{state}")
]
SEEDED = {"state": "seeded", "source": "level_zero"}


@pytest.fixture
def machine(tmp_path):
    """Only Sysman knows its GPU."""
    return Machine(tmp_path)


@pytest.fixture
def linux(machine):
    """The kernel has sensors for its GPU too."""
    machine.add_card()
    return machine


def read(machine, **keys):
    return machine.install(GPU | keys).history(2)[1]


def series(machine, metric, count, **keys):
    return [gpu["metrics"][metric] for gpu in machine.install(GPU | keys).history(count)]


def engines(gpu):
    return {name: engine.get("value") for name, engine in gpu["engines"].items()}


def test_a_gpu_that_only_sysman_knows_has_its_identity(machine):
    gpu = read(machine, driver_version="1.6")
    assert (gpu["id"], gpu["vendor"], gpu["name"]) == (FIRST, "intel", GPU["name"])
    assert gpu["uuid"] == "00000000-0000-0000-0000-0000000000a1"
    assert gpu["properties"] == {"driver_version": "1.6", "pci_id": "8086:56a5"}


def test_a_name_that_fills_its_buffer_is_cut_there(machine):
    assert read(machine, name="x" * 300)["name"] == "x" * 256


def test_gpus_are_matched_by_address_and_an_npu_is_none(linux):
    linux.add_card(1, SECOND)
    npu = GPU | {"pci": "0000:00:0b.0", "type": 5}
    (snapshot,) = linux.install(npu, OTHER_GPU, GPU).samples(1)
    seen = {gpu["id"]: values(gpu)["temperature_celsius"] for gpu in snapshot["gpus"]}
    assert seen == {FIRST: 61, SECOND: 40}


@pytest.mark.parametrize("address", [None, "0000:00:00.0"])
def test_a_gpu_without_an_address_joins_the_only_card(linux, address):
    gpu = read(linux, pci=address)
    assert (gpu["id"], values(gpu)["temperature_celsius"]) == (FIRST, 61)


def test_one_command_waits_for_the_second_sample(machine):
    (gpu,) = json.loads(machine.install(GPU).run("--format", "json", *PATIENT))["gpus"]
    assert from_sysman(gpu) == SYSMAN_VALUES


def test_each_field_names_its_own_source(linux):
    gpu = read(linux, clock=[], power=[])
    assert {name: gpu["metrics"][name]["source"] for name in SYSMAN_VALUES} == {
        "temperature_celsius": "level_zero",
        "power_watts": "hwmon",
        "memory_used_bytes": "level_zero",
        "utilization_percent": "level_zero",
        "core_clock_mhz": "sysfs",
        "fan_rpm": "hwmon",
    }
    lines = linux.run("--verbose", *PATIENT).splitlines()
    assert any("61" in line and "level_zero" in line for line in lines)
    assert any("900" in line and "hwmon" in line for line in lines)


def test_what_no_source_has_is_unavailable_and_not_zero(machine):
    machine.add_card(files={})
    gpu = read(machine, temp=[], power=[], memory=[], engine=[], clock=[], fan=[])
    assert {metric["state"] for metric in gpu["metrics"].values()} == {"unavailable"}


def test_temperature_fresh_sysman_beats_hwmon(linux):
    assert series(linux, "temperature_celsius", 1) == [fresh(61, "level_zero")]


@pytest.mark.parametrize(
    "sensor",
    [
        {"type": 1, "celsius": 61, "zesTemperatureGetState": UNSUPPORTED},
        {"type": 1, "celsius": "nan"},
        {"type": 1, "celsius": 0},
        {"type": 1, "celsius": 511},
        {"type": 2, "celsius": 70},
        {"type": 4, "celsius": 30},
    ],
)
def test_temperature_hwmon_wins_when_sysman_has_no_sane_gpu_sensor(linux, sensor):
    assert series(linux, "temperature_celsius", 1, temp=[sensor]) == [fresh(55, "hwmon")]


def test_temperature_prefers_the_gpu_sensor_then_the_global_one(machine):
    temps = [
        {"type": 2, "celsius": 80},
        {"type": 0, "celsius": 81},
        {"type": 1, "celsius": [60, "inf"]},
    ]
    one, two = machine.install(GPU | {"temp": temps}).history(2)
    assert [values(gpu)["temperature_celsius"] for gpu in (one, two)] == [60, 81]
    assert values(one)["memory_temperature_celsius"] == 80
    assert sensors(one) == {("temperature_celsius", "global"): 81}


def test_temperature_is_the_hottest_tile_that_answers(machine):
    broken = {"type": 1, "celsius": 99, "zesTemperatureGetState": UNKNOWN}
    gpu = read(machine, temp=[broken, {"type": 1, "celsius": 50}, {"type": 1, "celsius": 58}])
    assert values(gpu)["temperature_celsius"] == 58
    assert list(sensors(gpu).values()) == [None, 50, 58]


def test_power_seeded_sysman_does_not_overwrite_hwmon_and_fresh_does(linux):
    assert series(linux, "power_watts", 2) == [fresh(33, "hwmon"), fresh(120, "level_zero")]


def test_power_uses_the_counters_own_clock_and_seeds_anew_after_a_fall(machine):
    domain = {
        "domain": 1,
        "energy": [10**9, 10**9 + 25 * 10**6, 5, 5 + 10**7, 5 + 10**7],
        "timestamp": [500_000 * step for step in range(1, 6)],
    }
    seen = series(machine, "power_watts", 5, power=[domain])
    assert seen == [SEEDED, fresh(50, "level_zero"), SEEDED, fresh(20, "level_zero"), SEEDED]


@pytest.mark.parametrize(
    ("domains", "watts"),
    [
        ([(2, None, 90), (4, None, 15), (1, None, 120), (5, None, 70)], 120),
        ([(1, None, 0), (2, None, 90)], 90),
        ([(3, 0, 100), (3, 1, 150), (2, None, 300)], 300),
        ([(3, 0, 100), (5, 0, 80), (3, 1, 150), (5, 1, 110), (3, 1, 150)], 250),
        ([(4, None, 15)], None),
    ],
    ids=["card", "dead_card", "package_over_tiles", "one_of_each_tile", "only_memory"],
)
def test_power_counts_no_overlapping_domain_twice(machine, domains, watts):
    power = [dict(zip(("domain", "tile", "watts"), domain, strict=True)) for domain in domains]
    got = values(read(machine, power=power))
    assert (got.get("power_watts"), got.get("energy_joules")) == (watts, watts and 2 * watts)


def test_power_of_a_driver_that_names_no_domain_is_the_first(machine):
    gpu = read(machine, no_extensions=1, power=[{"watts": 120}, {"watts": 90}])
    assert values(gpu)["power_watts"] == 120


def test_power_is_never_the_difference_between_two_domains(machine):
    card = {"domain": 1, "watts": 10, "zesPowerGetEnergyCounter": [0, 0, UNKNOWN]}
    package = {
        "domain": 2,
        "energy": [10**9 + 8 * 10**6 * step for step in range(3)],
        "timestamp": [10**6 * step for step in range(3, 6)],
    }
    seen = series(machine, "power_watts", 5, power=[card, package])
    assert [metric.get("value") for metric in seen] == [None, 10, None, None, 8]


def test_memory_of_a_discrete_gpu_is_its_local_modules(linux):
    local = {"location": 1, "size": 8 * GIB, "free": 7 * GIB}
    no_size = {"location": 1, "physical_size": 8 * GIB, "free": 6 * GIB}
    system = {"location": 0, "size": 64 * GIB, "free": GIB}
    metrics = read(linux, memory=[system, local, no_size])["metrics"]
    assert [metrics[f"memory_{part}_bytes"] for part in ("total", "used", "free")] == [
        fresh(size * GIB, "level_zero") for size in (16, 3, 13)
    ]


@pytest.mark.parametrize(
    ("keys", "location"),
    [
        ({"integrated": 1}, 0),
        ({"integrated": 1}, 1),
        ({"integrated": 1, "no_extensions": 1}, 1),
        ({}, 0),
    ],
)
def test_memory_of_an_integrated_gpu_gets_no_invented_total(machine, keys, location):
    gpu = read(machine, memory=[{"location": location, "size": 64 * GIB, "free": GIB}], **keys)
    assert [name for name in values(gpu) if name.endswith("_bytes")] == []
    assert gpu.get("unified_memory", False) == ("integrated" in keys)


@pytest.mark.parametrize("free", [12 * GIB, 13 * GIB])
def test_memory_use_that_is_hidden_or_negative_is_unavailable(machine, free):
    got = values(read(machine, memory=[{"location": 1, "size": 12 * GIB, "free": free}]))
    assert [name for name in got if name.endswith("_bytes")] == ["memory_total_bytes"]


def test_memory_with_a_failing_module_is_not_added_up_short(machine):
    modules = [*GPU["memory"], GPU["memory"][0] | {"zesMemoryGetState": UNKNOWN}]
    assert "memory_total_bytes" not in values(read(machine, memory=modules))


def test_utilization_seeded_sysman_does_not_overwrite_the_kernel_and_fresh_does(linux):
    linux.tree.add_process(900, "game", {3: drm_client(1, FIRST, "i915", engine_render="5 ns")})
    # The first failure gives the kernel's counter its head start.
    seen = series(linux, "utilization_percent", 3, zesEngineGetActivity=[UNKNOWN, 0])
    assert seen[1:] == [fresh(0, "fdinfo"), fresh(75, "level_zero")]


def test_utilization_of_zero_is_a_real_value(linux):
    gpu = read(linux, engine=[{"type": 5, "percent": 0}])
    assert gpu["metrics"]["utilization_percent"] == fresh(0, "level_zero")


@pytest.mark.parametrize(
    ("groups", "expected"),
    [
        (
            [(0, 99), (1, 98), (11, 97), (4, 25), (4, 50), (5, 12.5), (8, 0), (99, 96)],
            {"compute_0": 25, "compute_1": 50, "render": 12.5, "copy": 0},
        ),
        ([(0, 99), (11, 97), (1, 50), (2, 25)], {"compute": 50, "media": 25}),
        ([(0, 50)], {"all": 50}),
    ],
    ids=["singles", "classes", "all"],
)
def test_utilization_counts_no_aggregate_engine_twice(machine, groups, expected):
    gpu = read(machine, engine=[{"type": kind, "percent": percent} for kind, percent in groups])
    assert (engines(gpu), values(gpu)["utilization_percent"]) == (expected, 50)


def test_utilization_overshoot_is_clamped_and_an_absurd_engine_is_dropped(machine):
    gpu = read(machine, engine=[{"type": 5, "percent": 103}, {"type": 4, "percent": 9000}])
    assert engines(gpu) == {"render": 100, "compute": None}


def test_frequency_is_sysman_then_sysfs(linux):
    seen = series(linux, "core_clock_mhz", 4, clock=[{"type": 0, "mhz": [2400, 0, -1, 1e9]}])
    assert seen == [fresh(2400, "level_zero"), fresh(0, "level_zero"), *[fresh(600, "sysfs")] * 2]


def test_frequency_of_the_gpu_domain_leads_and_the_others_are_detail(machine):
    core = {"type": 0, "mhz": 2400, "max": 2850, "volts": 0.9, "throttle": 0xE}
    gpu = read(
        machine, clock=[{"type": 2, "mhz": 2600, "throttle": 0x20}, {"type": 1, "mhz": 2375}, core]
    )
    expected = {
        "core_clock_mhz": 2400,
        "core_clock_max_mhz": 2850,
        "memory_clock_mhz": 2375,
        "voltage_volts": 0.9,
    }
    assert expected.items() <= values(gpu).items()
    assert sensors(gpu) == {("core_clock_mhz", "media"): 2600}
    assert gpu["throttle_reasons"] == ["power", "thermal", "current"]


def test_fan_hwmon_beats_sysman_on_linux(linux):
    assert series(linux, "fan_rpm", 1) == [fresh(900, "hwmon")]


def test_fan_sysman_serves_where_hwmon_has_none(machine):
    machine.add_card(files={"hwmon/hwmon2/name": "i915", "hwmon/hwmon2/temp1_input": 55000})
    gpu = read(machine, fan=[{"rpm": 0}, {"rpm": 1500, "percent": 40}, {"rpm": -1}])
    assert gpu["metrics"]["fan_rpm"] == fresh(1500, "level_zero")
    assert gpu["metrics"]["fan_percent"] == fresh(40, "level_zero")
    assert [sensors(gpu)["fan_rpm", f"fan{number}"] for number in (1, 2, 3)] == [0, 1500, None]


@pytest.mark.parametrize(("metric", "call"), CALLS)
def test_a_missing_symbol_or_a_failing_call_costs_one_family(machine, metric, call):
    rest = {name: value for name, value in SYSMAN_VALUES.items() if name != metric}
    assert from_sysman(machine.install(GPU, without=[call]).history(2)[1]) == rest
    gpu = read(machine, **{call: NO_PERMISSION})
    assert from_sysman(gpu) == rest
    assert gpu["metrics"][metric]["reason"] == "Level Zero denies this user access"
    assert machine.stderr == ""


def test_every_count_of_sensors_is_capped(machine):
    kinds = ("temp", "power", "memory", "engine", "clock", "fan")
    gpu = read(machine, **{f"{kind}_count": 0xFFFFFFFF for kind in kinds})
    assert (len(gpu["engines"]), len(gpu["sensors"])) == (256, 3 * 256)
    assert values(gpu)["memory_total_bytes"] == 256 * 12 * GIB


def test_the_counts_of_drivers_and_devices_are_capped(machine):
    (gpu,) = machine.install(GPU, driver_count=0xFFFFFFFF, gpu_count=0xFFFFFFFF).history(1)
    assert values(gpu)["temperature_celsius"] == 61


def test_a_lost_device_is_enumerated_again_and_the_other_is_not(linux):
    linux.install(GPU | {"zesTemperatureGetState": [0, DEVICE_LOST, 0]}, OTHER_GPU)
    history = [snapshot["gpus"] for snapshot in linux.samples(5)]
    assert all(values(one)["temperature_celsius"] == 61 for one, _ in history[2:])
    assert all(values(two)["power_watts"] == 120 for _, two in history[1:])
    assert linux.calls("gpu0")["zesDeviceEnumTemperatureSensors"] == 4
    assert linux.calls("gpu1")["zesDeviceEnumTemperatureSensors"] == 2
    assert linux.calls()["zesInit"] == 1


def test_a_device_that_stays_lost_leaves_the_baseline_and_is_left_alone(linux):
    gpu = linux.install(GPU | {"zesTemperatureGetState": DEVICE_LOST}).history(20)[-1]
    assert gpu["metrics"]["temperature_celsius"] == fresh(55, "hwmon")
    assert gpu["metrics"]["memory_clock_mhz"]["reason"] == "Level Zero has lost the GPU"
    assert linux.calls()["zesDeviceGet"] < 10


@pytest.mark.parametrize("call", ["zesDeviceGetProperties", "zesDeviceEnumTemperatureSensors"])
def test_what_a_gpu_in_low_power_would_not_tell_is_asked_again(machine, call):
    history = machine.install(GPU | {call: [LOW_POWER, LOW_POWER, 0]}).history(4)
    assert "low power" in history[0]["metrics"]["temperature_celsius"]["reason"]
    assert from_sysman(history[-1]) == SYSMAN_VALUES
