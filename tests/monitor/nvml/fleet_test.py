"""NVML as data centres have it: slow, reloaded, split with MIG, and linked."""

import json
import os
import resource
import subprocess
import time

import pytest

from tests.monitor.nvml.machine import (
    DRIVER_NOT_LOADED,
    FIRST,
    GPU,
    MIB,
    OTHER_GPU,
    SECOND,
    Machine,
)
from tests.monitor.vendor_library.rig import first, sensors
from tests.support import gpukit
from tests.support.gpukit import values
from tests.support.peers import wait_for
from tests.support.prometheus import parse, serve, value
from tests.support.tree import link, write


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def eight(machine, **keys):
    gpus = [GPU | {"pci": f"00000000:1{i}:00.0", "uuid": f"GPU-{i}"} for i in range(8)]
    for i in range(8):
        machine.add_card(f"0000:1{i}:00.0")
    return machine.install(*gpus, **keys)


def gpus(machine, *flags):
    return json.loads(machine.run("--format", "json", *flags))["gpus"]


@pytest.mark.parametrize("keys", [{"start_ms": 2500}, {"call_ms": 5}], ids=str)
def test_a_snapshot_waits_for_a_slow_driver(machine, keys):
    eight(machine, **keys)
    assert [values(gpu)["temperature_celsius"] for gpu in gpus(machine)] == [57] * 8
    assert [gpu["uuid"] for gpu in gpus(machine, "--gpu", "GPU-6")] == ["GPU-6"]


def test_eight_gpus_behind_one_slow_lock_have_values_in_every_scrape(machine):
    eight(machine, call_ms=5)
    with serve("--root", machine.tree.root, env=machine.env, patient=False) as server:
        for _ in range(6):
            series = server.scrape()
            assert [celsius for _, celsius in series["gpukit_temperature_celsius"]] == [57] * 8
            time.sleep(0.7)


def test_only_what_is_asked_for_is_read(machine):
    gpus(eight(machine), "--gpu", "2", "--fields", "temperature_celsius", *gpukit.PATIENT)
    calls = machine.calls()
    assert calls["nvmlDeviceGetTemperatureV"] == 1
    assert calls["nvmlDeviceGetClockInfo"] == calls["nvmlDeviceGetFanSpeed_v2"] == 0


def test_constants_and_refusals_are_asked_once_and_fields_together(machine):
    machine.install(GPU | {"has_fields": 1, "encoder": None})
    assert values(machine.history(10)[-1])["power_watts"] == 139.62
    calls = machine.calls()
    assert calls["nvmlDeviceGetMaxClockInfo"] == calls["nvmlDeviceGetEncoderUtilization"] == 1
    assert calls["nvmlDeviceGetPowerUsage"] == calls["nvmlDeviceGetTotalEccErrors"] == 0


def test_a_failed_first_sample_loses_neither_the_uuid_nor_the_events(machine):
    machine.add_card()
    failing = dict.fromkeys(["nvmlDeviceGetUUID", "nvmlDeviceRegisterEvents"], [999, 0])
    with machine.install(GPU | failing | {"xid": [48, 0]}).stream() as (_, snapshots):
        (gpu,) = first(snapshots, lambda s: values(s["gpus"][0]).get("last_xid") == 48)["gpus"]
    assert gpu["uuid"] == "GPU-1"


def test_nvml_is_started_anew_after_a_reload_of_the_driver(machine):
    machine.add_card()
    fault = machine.folder / "fault"
    with machine.install(GPU, fault=fault).stream() as (_, snapshots):
        first(snapshots, lambda s: "power_watts" in values(s["gpus"][0]))
        write(machine.folder, {"fault": DRIVER_NOT_LOADED})
        first(snapshots, lambda s: "power_watts" not in values(s["gpus"][0]))
        fault.unlink()
        first(snapshots, lambda s: "power_watts" in values(s["gpus"][0]))
    assert machine.calls()["nvmlShutdown"] >= 1


def test_a_server_lets_go_of_nvml_while_a_gpu_waits_for_its_reset(machine):
    machine.add_card()
    write(machine.folder, {"fault": 16})
    machine.install(GPU | {"fault": machine.folder / "fault"})
    with serve("--root", machine.tree.root, env=machine.env) as server:
        assert value(server.scrape(), "gpukit_gpu_health", state="failed") == 1
        wait_for(lambda: machine.calls()["nvmlShutdown"])
        (machine.folder / "fault").unlink()
        wait_for(lambda: value(server.scrape(), "gpukit_power_watts"))


def test_letting_go_for_one_gpu_gives_its_neighbour_no_gap_and_no_false_zero(machine):
    machine.install(GPU | {"ecc1": 2}, OTHER_GPU | {"ecc1": 0, "gpm": 1, "gpm2": 50})
    with serve("--root", machine.tree.root, "--max-age", "0", env=machine.env) as server:
        server.scrape()
        wait_for(lambda: machine.calls()["nvmlShutdown"] == machine.calls()["nvmlInit_v2"])
        series = server.scrape()
    assert value(series, "gpukit_sm_activity_ratio", id=SECOND) == 0.5
    assert value(series, "gpukit_xid_errors_total", id=SECOND) is None


def test_a_single_snapshot_does_not_claim_that_there_was_no_xid(machine):
    (gpu,) = gpus(machine.install(GPU), *gpukit.PATIENT)
    assert gpu["metrics"]["xid_errors"]["state"] == "unavailable"


def test_gpm_nvlink_and_time_throttled(machine):
    keys = {"gpm": 1, "gpm2": 81.5, "gpm3": 40, "gpm5": 33, "gpm10": 20, "gpm20": 2, "gpm21": 3}
    keys |= {"field91": 2, "field139_0": list(range(0, 9000, 1000)), "field139_1": 7, "field94": 4}
    machine.install(GPU | keys | {"field74": 3 * 10**9, "field75": 10**9})
    (gpu,) = gpus(machine, *gpukit.PATIENT)
    assert {
        "sm_activity_percent": 81.5,
        "sm_occupancy_percent": 40,
        "tensor_activity_percent": 33,
        "memory_bandwidth_percent": 20,
        "pcie_transmit_bytes_per_second": 2 * MIB,
        "pcie_receive_bytes_per_second": 3 * MIB,
        "pcie_replays": 4,
        "throttled_seconds": 3,
    }.items() <= values(gpu).items()
    series = parse(machine.run("--format", "prometheus", *gpukit.PATIENT))
    assert value(series, "gpukit_link_receive_bytes_per_second_by_link", link="0") > 0
    assert value(series, "gpukit_link_receive_bytes_per_second_by_link", link="1") == 0


def test_compute_instances_share_their_memory_and_activity(machine):
    instances = [
        {"uuid": f"MIG-{i}", "name": "MIG 1c.3g.40gb", "total": 40 * MIB, "used": MIB, "gi": gi}
        for i, gi in enumerate([1, 1, 2])
    ]
    keys = {"mig": 1, "gpm": 1, "gi1.gpm2": 70, "gi2.gpm2": 10}
    machine.install(GPU | keys | {f"mig{i}": one for i, one in enumerate(instances)})
    (gpu,) = gpus(machine, *gpukit.PATIENT)
    assert sum(one.get("memory_total_bytes", 0) for one in gpu["partitions"]) == 80 * MIB
    assert [sensors(gpu).get(("sm_activity_percent", name)) for name in "012"] == [70, None, 10]
    assert machine.run(*gpukit.PATIENT).count("MIG 1c.3g.40gb") == 3


def test_nvidias_cards_come_first(machine):
    machine.tree.add_amd(address="0000:00:07.0")
    machine.add_card(FIRST)
    machine.add_card(SECOND)
    listed = gpus(machine.install(GPU, OTHER_GPU), *gpukit.PATIENT)
    assert [gpu["id"] for gpu in listed] == [FIRST, SECOND, "0000:00:07.0"]


@pytest.mark.parametrize(("target", "name"), [("/dev/zero", ""), ("/dev/nvidia0", "local")])
def test_in_a_container_a_hosts_pid_does_not_name_a_local_process(machine, target, name):
    link(machine.tree.root / "proc/1/ns/pid", "pid:[4026532999]")
    link(machine.tree.add_process(900, "local") / "fd/5", target)
    (gpu,) = gpus(machine.install(GPU), *gpukit.PATIENT)
    assert [process.get("name") for process in gpu["processes"]] == [name]


def test_an_idle_laptop_card_is_left_alone_so_that_it_can_sleep(machine):
    write(machine.add_card(), {"power/control": "auto", "power/runtime_suspended_time": 5})
    with machine.install(GPU | {"util": 0}).stream(interval="100ms") as (_, snapshots):
        first(snapshots, lambda s: s["gpus"][0].get("age_seconds"))
        calls = machine.calls()
        for _ in range(5):
            assert values(next(snapshots)["gpus"][0])["temperature_celsius"] == 57
        assert machine.calls() == calls


def limited(machine, kind, most):
    return subprocess.run(
        [gpukit.BINARY, "--format", "json", "--root", machine.tree.root, *gpukit.PATIENT],
        env=os.environ | machine.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(kind, (most, most)),
    )


def test_running_out_of_descriptors_is_not_a_machine_without_gpus(machine):
    machine.tree.add_amd()
    for most in range(4, 16):
        result = limited(machine, resource.RLIMIT_NOFILE, most)
        assert result.returncode >= 0
        if result.returncode == 0:
            snapshot = json.loads(result.stdout)
            failed = any(backend["state"] == "failed" for backend in snapshot["backends"])
            assert failed or len(snapshot["gpus"]) == 1


def test_running_out_of_threads_still_gives_the_values(machine):
    machine.add_card()
    # No thread's stack fits in the address space. A sanitizer needs the usual layout.
    size = 8 << 20 if gpukit.SANITIZED else 1 << 47
    result = limited(machine.install(GPU), resource.RLIMIT_STACK, size)
    assert values(json.loads(result.stdout)["gpus"][0])["power_watts"] == 139.62
