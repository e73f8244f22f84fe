"""The real binary against the fake NVML."""

import re

import pytest

from tests.monitor.nvml.machine import (
    DRIVER_NOT_LOADED,
    FIRST,
    GPU,
    GPU_IS_LOST,
    MIB,
    NEWER_SYMBOLS,
    NO_PERMISSION,
    NOT_SUPPORTED,
    OTHER_GPU,
    PROCESS_LISTS,
    SECOND,
    UNKNOWN,
    VERSION_MISMATCH,
    Machine,
)
from tests.monitor.vendor_library.rig import backend, first, fresh, sensors, skip_if_installed
from tests.support.gpukit import PATIENT, values
from tests.support.tree import write

STARTING = ["nvmlInit_v2", "nvmlDeviceGetCount_v2", "nvmlDeviceGetHandleByIndex_v2"]
ALL_SYMBOLS = sorted(
    {name.decode() for name in re.findall(rb"(?<=\0)nvml[A-Z]\w+(?=\0)", Machine.FAKE.read_bytes())}
)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def read(machine, keys, **options):
    return machine.install(GPU | keys, **options).history(1)[0]


def by_pid(gpu, key):
    return {process["pid"]: process.get(key) for process in gpu["processes"]}


def test_reads_every_metric_that_nvml_has(machine):
    machine.add_card()
    gpu = read(machine, {"xid": [31, 0], "ecc1": 1}, driver_version="590.48.01")
    assert values(gpu) == {
        "utilization_percent": 65,
        "activity_percent": 65,
        "memory_utilization_percent": 9,
        "encoder_utilization_percent": 12,
        "decoder_utilization_percent": 13,
        "memory_total_bytes": 24000 * MIB,
        "memory_reserved_bytes": 400 * MIB,
        "memory_used_bytes": 9000 * MIB,
        "memory_free_bytes": 14600 * MIB,
        "temperature_celsius": 57,
        "memory_temperature_celsius": 66,
        "power_watts": 139.62,
        "power_limit_watts": 450,
        "energy_joules": 5_000_000.5,
        "core_clock_mhz": 1950,
        "core_clock_max_mhz": 3105,
        "memory_clock_mhz": 10501,
        "fan_rpm": 3300,
        "fan_percent": 104,
        "pcie_speed_gts": 16,
        "pcie_width_lanes": 8,
        "ecc_corrected_errors": 5,
        "ecc_uncorrected_errors": 1,
        "xid_errors": 1,
        "last_xid": 31,
        "recent_xid_errors": 1,
    }
    assert {metric.get("source") for metric in gpu["metrics"].values()} == {"nvml", None}
    assert (gpu["id"], gpu["uuid"], gpu["name"]) == (FIRST, "GPU-1", "NVIDIA Test 1")
    assert gpu["properties"] == {"driver_version": "590.48.01", "pci_id": "10de:2684"}
    assert sensors(gpu) == {
        ("core_clock_mhz", "sm"): 1940,
        ("core_clock_mhz", "video"): 1710,
        ("fan_rpm", "fan1"): 1100,
        ("fan_rpm", "fan2"): 3300,
        ("fan_percent", "fan1"): 30,
        ("fan_percent", "fan2"): 104,
        ("recent_xid_errors", "31"): 1,
    }
    assert machine.stderr == ""


@pytest.mark.parametrize("in_sysfs", [[], [FIRST], [FIRST, SECOND]])
def test_each_gpu_is_listed_and_read_once_whichever_sysfs_shows(machine, in_sysfs):
    for address in in_sysfs:
        machine.add_card(address)
    for snapshot in machine.install(OTHER_GPU, GPU).samples(3):
        seen = [(gpu["id"], gpu["uuid"]) for gpu in snapshot["gpus"]]
        assert seen == [(FIRST, "GPU-1"), (SECOND, "GPU-2")]
    calls = machine.calls()
    assert (calls["nvmlInit_v2"], calls["nvmlDeviceGetName"]) == (1, 2)
    assert calls["nvmlDeviceGetPowerUsage"] == 6


def test_a_gpu_is_chosen_by_its_uuid(machine):
    output = machine.install(GPU, OTHER_GPU).run("--gpu", "GPU-2", "--format", "json", *PATIENT)
    assert SECOND in output
    assert FIRST not in output


@pytest.mark.parametrize("failure", ["missing", NOT_SUPPORTED, NO_PERMISSION, UNKNOWN])
def test_any_call_may_fail_and_nothing_is_made_up(machine, failure):
    machine.add_card()
    others = [name for name in ALL_SYMBOLS if name not in STARTING and "GetHandleBy" not in name]
    if failure == "missing":
        gpu = read(machine, {}, without=others)
    else:
        gpu = read(machine, {}, **dict.fromkeys(others, failure))
    assert (gpu["state"], values(gpu), gpu["processes"]) == (
        "lost" if failure == UNKNOWN else "active",
        {},
        [],
    )
    assert "NVML" in gpu["metrics"]["power_watts"]["reason"]
    assert "NVML" in gpu["processes_reason"]
    assert "throttle_reasons" not in gpu
    assert machine.stderr == ""


def test_a_missing_symbol_costs_only_its_own_metric(machine):
    whole = values(read(machine, {}))
    del whole["power_watts"]
    assert values(read(machine, {}, without=["nvmlDeviceGetPowerUsage"])) == whole


def test_an_old_driver_is_read_through_the_older_calls(machine):
    two = [{"pid": 7, "memory": MIB}, {"pid": 8, "memory": 2 * MIB}]
    gpu = read(machine, {"compute": two, "throttle": 4}, without=NEWER_SYMBOLS)
    got = values(gpu)
    assert (got["temperature_celsius"], got["fan_percent"]) == (57, 30)
    assert got["memory_used_bytes"] == 9400 * MIB
    assert not {"memory_reserved_bytes", "xid_errors"} & set(got)
    assert gpu["throttle_reasons"] == ["power"]
    assert by_pid(gpu, "memory_bytes") == {7: MIB, 8: 2 * MIB}


def test_absurd_values_are_dropped(machine):
    keys = {"util": 9000, "power": 0xFFFFFFFF, "energy": -1, "pcie_generation": 99, "used": -1}
    got = values(read(machine, keys))
    assert got["temperature_celsius"] == 57
    dropped = {"utilization_percent", "power_watts", "energy_joules", "pcie_speed_gts"}
    assert not (dropped | {"memory_used_bytes"}) & set(got)


def test_the_count_of_fans_is_capped(machine):
    gpu = read(machine, {"fan_count": 0xFFFFFFFF})
    assert sum(metric == "fan_rpm" for metric, _ in sensors(gpu)) == 256


def test_unified_memory_has_no_total(machine):
    gpu = read(machine, {"total": None})
    assert gpu["unified_memory"]
    memory = {name: value for name, value in values(gpu).items() if name.endswith("_bytes")}
    assert memory == {"shared_memory_used_bytes": 100 * MIB}
    assert by_pid(gpu, "shared_memory_bytes") == {900: 100 * MIB}
    assert "shared_memory_used_bytes" not in values(read(machine, {"total": None, "compute": []}))


def test_throttle_reasons_are_named_and_idling_is_none(machine):
    machine.install(GPU | {"throttle": [0x1, 0x64, 0x88, 0x112, 0x10000]})
    assert [gpu["throttle_reasons"] for gpu in machine.history(5)] == [
        [],
        ["power", "thermal"],
        ["power_supply", "hardware"],
        ["clock_setting", "sync_boost", "display_clock"],
        ["other"],
    ]


def test_xid_errors_add_up_for_their_own_gpu(machine):
    machine.install(GPU | {"xid": [0, 13, 31, 0, 0, 48, 0]}, OTHER_GPU)
    history = [[values(gpu) for gpu in snapshot["gpus"]] for snapshot in machine.samples(4)]
    seen = [
        (one.get("xid_errors"), one.get("last_xid"), two.get("xid_errors")) for one, two in history
    ]
    assert seen == [(None, None, None), (2, 31, 0), (2, 31, 0), (3, 48, 0)]


def test_an_endless_storm_of_xid_errors_does_not_stop_the_sample(machine):
    assert values(read(machine, {"xid": 13}))["xid_errors"] == 1024


def test_an_event_set_that_cannot_listen_is_freed(machine):
    gpu = read(machine, {"nvmlDeviceRegisterEvents": NOT_SUPPORTED})
    assert gpu["metrics"]["xid_errors"]["state"] == "unavailable"
    assert machine.calls()["nvmlEventSetFree"] == 1


def test_a_process_in_several_lists_counts_once(machine):
    machine.tree.add_process(900, "trainer")
    keys = {"graphics": [*GPU["compute"], {"pid": 5}], "mps": [{"pid": 6, "memory": MIB}]}
    gpu = read(machine, keys)
    assert by_pid(gpu, "memory_bytes") == {5: None, 6: MIB, 900: 100 * MIB}
    assert by_pid(gpu, "name")[900] == "trainer"
    assert "processes_reason" not in gpu


def test_a_process_that_proc_lacks_is_kept(machine):
    (process,) = read(machine, {})["processes"]
    assert (process["pid"], process["name"], process["memory_bytes"]) == (900, "", 100 * MIB)


@pytest.mark.parametrize("record_size", [24, 32])
@pytest.mark.parametrize("count", [2, 128, 700])
def test_long_lists_and_the_oversized_records_of_driver_535(machine, count, record_size):
    processes = [{"pid": pid, "memory": pid * 4096} for pid in range(1, count + 1)]
    gpu = read(machine, {"compute": processes, "record_size": record_size})
    assert by_pid(gpu, "memory_bytes") == {entry["pid"]: entry["memory"] for entry in processes}


def test_a_list_that_never_fits_is_given_up_and_said_to_be_missing(machine):
    gpu = read(machine, {PROCESS_LISTS[1] + "_v3": 7})
    assert list(by_pid(gpu, "name")) == [900]
    assert "error 7" in gpu["processes_reason"]


@pytest.mark.parametrize(("count", "listed"), [(65_536, 1), (65_537, 0), (200_000, 0)])
def test_the_longest_list(machine, count, listed):
    gpu = read(machine, {"compute": [{"pid": 900}] * count})
    assert (len(gpu["processes"]), "processes_reason" in gpu) == (listed, not listed)


def test_a_process_gets_its_newest_sample_of_the_last_second(machine):
    samples = [
        {"pid": 1, "sm": 40, "encoder": 70},
        {"pid": 1, "sm": 99, "age_ms": 500},
        {"pid": 2, "sm": 80, "age_ms": 60_000},
    ]
    gpu = read(machine, {"compute": [{"pid": 1}, {"pid": 2}], "sample": samples})
    assert by_pid(gpu, "utilization_percent") == {1: 70, 2: 0}
    assert by_pid(gpu, "engines")[1] == {"sm": 40, "encoder": 70, "decoder": 0}


def test_without_any_sample_a_process_is_idle_only_if_the_gpu_is(machine):
    history = machine.install(GPU | {"util": [0, 65]}).history(2)
    assert [by_pid(gpu, "utilization_percent")[900] for gpu in history] == [0, None]


def test_mig_instances_have_their_own_memory_and_processes(machine):
    instance = {"name": "NVIDIA A30 MIG 1g.6gb", "total": 6000 * MIB, "used": 100 * MIB}
    keys = {
        "mig": 1,
        "util": None,
        "mig0": instance | {"uuid": "MIG-a"},
        "mig3": instance | {"uuid": "MIG-b", "compute": GPU["compute"]},
    }
    gpu = read(machine, keys)
    sizes = {"memory_total_bytes": 6000 * MIB, "memory_used_bytes": 100 * MIB}
    assert gpu["partitions"] == [
        {"id": "0", "name": "MIG 1g.6gb", "uuid": "MIG-a"} | sizes,
        {"id": "3", "name": "MIG 1g.6gb", "uuid": "MIG-b"} | sizes,
    ]
    assert (by_pid(gpu, "partition"), by_pid(gpu, "memory_bytes")) == ({900: "3"}, {900: 100 * MIB})
    assert "MIG" in gpu["metrics"]["utilization_percent"]["reason"]


def test_a_lost_gpu_says_so_and_comes_back_with_its_xid_count(machine):
    machine.add_card()
    machine.install(GPU | {"nvmlDeviceGetPowerUsage": [0, GPU_IS_LOST, 0], "xid": [0, 79, 0]})
    before, lost, after = machine.history(3)
    assert [gpu["state"] for gpu in (before, lost, after)] == ["active", "lost", "active"]
    assert values(lost) == {}
    assert lost["metrics"]["power_watts"]["reason"] == "the GPU is lost (last Xid 79)"
    assert (values(after)["power_watts"], values(after)["xid_errors"]) == (139.62, 1)


def test_a_card_that_a_container_was_not_given_says_so(machine):
    machine.add_card(FIRST)
    machine.add_card(SECOND)
    given, other = machine.install(GPU).samples(5)[-1]["gpus"]
    assert values(given)["power_watts"] == 139.62
    assert "does not list this GPU" in other["metrics"]["power_watts"]["reason"]
    assert machine.calls()["nvmlDeviceGetHandleByPciBusId_v2"] == 2


def test_a_gpu_that_cannot_be_opened_is_still_listed(machine):
    machine.install(GPU, OTHER_GPU | {"nvmlDeviceGetHandleByIndex_v2": NO_PERMISSION})
    good, refused = machine.samples(1)[0]["gpus"]
    assert (good["id"], refused["id"]) == (FIRST, "nvml:1")
    assert "denies" in refused["metrics"]["power_watts"]["reason"]


def test_without_the_library_the_card_is_listed_with_the_reason(machine):
    skip_if_installed(machine.LIBRARY)
    machine.add_card()
    (snapshot,) = machine.samples(1)
    (gpu,) = snapshot["gpus"]
    assert (gpu["id"], gpu["vendor"], values(gpu)) == (FIRST, "nvidia", {})
    assert "NVML is missing: libnvidia-ml.so.1" in gpu["metrics"]["power_watts"]["reason"]
    assert (backend(snapshot, "nvml")["state"], machine.stderr) == ("absent", "")


@pytest.mark.parametrize(
    ("result", "words"),
    [(DRIVER_NOT_LOADED, "not loaded"), (VERSION_MISMATCH, "differ in version")],
)
def test_a_failed_start_is_explained_once_and_not_repeated_for_each_sample(machine, result, words):
    machine.add_card()
    gpu = machine.install(GPU, nvmlInit_v2=result).history(5)[-1]
    assert words in gpu["metrics"]["power_watts"]["reason"]
    assert machine.stderr.count("\n") == machine.stderr.count(words) == 1
    assert machine.calls() == {"nvmlInit_v2": 1}


def test_a_library_without_a_driver_or_a_card_is_no_failure(machine):
    (snapshot,) = machine.install(nvmlInit_v2=DRIVER_NOT_LOADED).samples(1)
    assert (backend(snapshot, "nvml")["state"], machine.stderr) == ("absent", "")


def test_nvml_is_not_started_until_a_card_wakes(machine):
    card = machine.add_card(status="suspended")
    machine.add_card(SECOND, driver="vfio-pci")
    with machine.install(GPU).stream(*PATIENT) as (_, snapshots):
        for _ in range(3):
            assert next(snapshots)["gpus"][0]["state"] == "suspended"
        assert machine.calls() == {}
        write(card, {"power/runtime_status": "active"})
        first(snapshots, lambda snapshot: "power_watts" in values(snapshot["gpus"][0]))
    assert machine.stderr == ""


def test_a_sleeping_card_among_awake_ones_is_not_touched(machine):
    machine.add_card(FIRST)
    card = machine.add_card(SECOND, status="suspended")
    with machine.install(GPU, OTHER_GPU).stream(*PATIENT) as (_, snapshots):
        for _ in range(3):
            awake, asleep = next(snapshots)["gpus"]
            assert awake["metrics"]["temperature_celsius"] == fresh(57, "nvml")
            assert asleep["state"] == "suspended"
        assert machine.calls("gpu1") == {}

        write(card, {"power/runtime_status": "active"})
        first(snapshots, lambda snapshot: values(snapshot["gpus"][1]).get("temperature_celsius"))

        write(card, {"power/runtime_status": "suspended"})
        first(snapshots, lambda snapshot: snapshot["gpus"][1]["state"] == "suspended")
        calls = machine.calls("gpu1")
        for _ in range(5):
            assert next(snapshots)["gpus"][1]["uuid"] == "GPU-2"
        assert machine.calls("gpu1") == calls
