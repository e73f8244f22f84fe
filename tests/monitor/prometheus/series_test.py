"""The series of `gpukit serve` and of `--format prometheus`."""

import json
import subprocess

import pytest

from tests.support import gpukit
from tests.support.hung_driver import HUNG_DRIVER, hanging
from tests.support.prometheus import parse, promtool, serve, value
from tests.support.tree import Tree, drm_client, write

AFRESH = ("--max-age", "0")


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path / "root")


def checked(text):
    """Parses `text`, once promtool has found no fault in it."""
    promtool("check", "metrics", stdin=text)
    return parse(text)


def printed(*flags):
    return gpukit.run("--format", "prometheus", *gpukit.PATIENT, *flags).stdout


def test_every_series_is_well_formed_and_in_base_units():
    text = subprocess.check_output(["tests/monitor/prometheus/every_series"], text=True)
    series = checked(text)
    for name, labels, expected in [
        ("utilization_ratio", {"gpu": "2", "id": "0000:01:00.0"}, 7.9808),
        ("core_clock_hertz", {}, 798080000),
        ("pcie_speed_transfers_per_second", {}, 798080000000),
        ("power_watts", {}, 798.08),
        ("gpu_info", {"driver_version": "590.1"}, 1),
        ("source_info", {"metric": "gpukit_power_watts", "source": "nvml"}, 1),
        ("engine_utilization_ratio", {"engine": "compute"}, 0.4475),
        ("engine_utilization_ratio", {"engine": "copy"}, None),
        ("sensor_core_clock_hertz", {"sensor": "second"}, 2e6),
        ("throttled", {}, 1),
        ("throttle_info", {"reason": "thermal"}, 1),
        ("partition_info", {"partition": "3", "name": "1g.10gb", "uuid": "MIG-1"}, 1),
        ("partition_memory_total_bytes", {"partition": "3"}, 1000),
        ("partition_memory_used_bytes", {"partition": "3"}, 10),
        ("partition_memory_used_bytes", {"partition": "4"}, None),
        ("process_shared_memory_used_bytes", {"process": "two\nlines", "partition": "3"}, 6),
        ("process_engine_utilization_ratio", {"pid": "900", "engine": "compute"}, 0.07),
        ("backend_state", {"backend": "nvml", "state": "ok"}, 1),
        ("backend_state", {"backend": "nvml", "state": "failed"}, 0),
    ]:
        assert value(series, f"gpukit_{name}", **labels) == expected, name
    assert "# TYPE gpukit_energy_joules_total counter\n" in text


def test_real_card(tree):
    tree.add_capture("amdgpu-sysfs/rx580")
    series = checked(printed("--root", tree.root))
    for name, expected in {
        "gpus": 1,
        "utilization_ratio": 0.11,
        "memory_used_bytes": 536870912,
        "power_watts": 41.045,
        "core_clock_hertz": 798080000,
        "fan_rpm": 595,
        "hotspot_temperature_celsius": None,
        "demo": None,
    }.items():
        assert value(series, f"gpukit_{name}") == expected, name
    assert value(series, "gpukit_gpu_info", vendor="amd", driver="amdgpu") == 1


def test_no_gpu(tree):
    assert value(checked(printed("--root", tree.root)), "gpukit_gpus") == 0


def test_fields_choose_the_series():
    series = checked(printed("--demo", "--fields", "power_watts"))
    assert value(series, "gpukit_power_watts", gpu="0") > 70
    assert not {"gpukit_utilization_ratio", "gpukit_throttled", "gpukit_processes"} & set(series)


def test_printed_processes_need_asking_for():
    assert "gpukit_process_info" not in printed("--demo")
    assert "gpukit_process_info" in printed("--demo", "--verbose")
    assert "gpukit_process_info" in printed("--demo", "--fields", "processes")


def test_repeated_output_is_whole_pages_between_blank_lines():
    pages = printed("--demo", "--count", 2, "--interval", "10ms").split("\n\n")
    assert [value(parse(page), "gpukit_gpus") for page in pages] == [4, 4]


def test_first_scrape_has_rates_and_says_that_it_is_a_demo():
    with serve("--demo", "--max-age", "1h") as server:
        response = server.get("/metrics")
    assert response.getheader("Content-Type").startswith("text/plain; version=0.0.4")
    series = checked(response.text)
    assert value(series, "gpukit_demo") == 1
    assert value(series, "gpukit_power_watts", gpu="0") > 70
    assert value(series, "gpukit_gpu_state", gpu="3", state="suspended") == 1
    assert value(series, "gpukit_power_watts", gpu="3") is None
    assert value(series, "gpukit_exporter_requests_total") == 1


def test_max_age_bounds_the_samples_and_zero_reads_afresh(tree):
    device = tree.add_amd()
    root = ("--root", tree.root)
    with serve(*root, "--max-age", "1h") as cached, serve(*root, *AFRESH) as afresh:
        for busy in (50, 60, 70):
            write(device, {"gpu_busy_percent": busy})
            assert value(cached.scrape(), "gpukit_utilization_ratio") == 0.37
            assert value(afresh.scrape(), "gpukit_utilization_ratio") == busy / 100
        assert value(cached.scrape(), "gpukit_exporter_samples_total") == 1
        write(device, {"hwmon/hwmon3/temp1_input": ""})
        assert "gpukit_temperature_celsius" not in afresh.scrape()


def test_energy_does_not_jump_when_the_hardware_counter_resets(tree):
    energy = "hwmon/hwmon2/energy1_input"
    files = {"hwmon/hwmon2/name": "i915", energy: 1000_000000}
    device = tree.add_card(0, "0000:0b:00.0", "i915", "8086:56A5", files)
    seen = []
    with serve("--root", tree.root, *AFRESH) as server:
        for joules in (1000, 1002, 5, 8, 9_000_000, 9_000_001):
            write(device, {energy: joules * 1000000})
            seen.append(value(server.scrape(), "gpukit_energy_joules_total"))
    assert seen == [1000, 1002, 1002, 1005, 1005, 1006]


def test_processes_are_behind_a_flag_and_their_names_stay_text(tree):
    tree.add_amd()
    container, pod = "ab" * 32, "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0"
    cgroup = f"0::/kubepods.slice/kubepods-pod{pod.replace('-', '_')}.slice"
    cgroup += f"/cri-containerd-{container}.scope"
    client = drm_client(7, engine_gfx="5 ns", resident_vram="100 MiB")
    tree.add_process(900, b'a"} 1\\\x1b\xff', {3: client}, files={"cgroup": cgroup})

    with serve("--root", tree.root) as server:
        series = server.scrape()
        assert value(series, "gpukit_processes") == 1
        assert not any(name.startswith("gpukit_process_") for name in series)
        assert "--flag" not in server.get("/snapshot").text
    with serve("--root", tree.root, "--processes") as server:
        series = checked(server.get("/metrics").text)
        assert "--flag" not in server.get("/snapshot").text
    with serve("--root", tree.root, "--processes", "--command-lines") as server:
        assert "--flag" in server.get("/snapshot").text
    labels = {"pid": "900", "process": r'a"} 1\\x1b\xff', "container_id": container, "pod_id": pod}
    assert value(series, "gpukit_process_memory_used_bytes", **labels) == 100 << 20


def test_hung_gpu_loses_its_series_and_the_other_keeps_them(tree):
    busy = tree.add_amd(0, "0000:03:00.0") / "gpu_busy_percent"
    tree.add_amd(1, "0000:04:00.0")
    flags = ("--root", tree.root, "--timeout", "3s", *AFRESH)
    with serve(*flags, env=HUNG_DRIVER) as server, hanging(busy):
        series = server.scrape()
    assert value(series, "gpukit_temperature_celsius", gpu="0") is None
    assert value(series, "gpukit_temperature_celsius", gpu="1") == 56
    assert value(series, "gpukit_backend_state", backend="linux", state="failed") == 1


def test_recording_is_served_in_order_and_stays_at_its_end(tree, tmp_path):
    device = tree.add_amd()
    recording = tmp_path / "recording"
    for busy in (10, 20):
        write(device, {"gpu_busy_percent": busy})
        gpukit.run("record", recording, "--root", tree.root, "--count", 1, *gpukit.PATIENT)
    with serve("--replay", recording, *AFRESH) as server:
        scrapes = [server.scrape() for _ in range(3)]
        snapshot = json.loads(server.get("/snapshot").text)
    assert [value(series, "gpukit_utilization_ratio") for series in scrapes] == [0.1, 0.2, 0.2]
    assert value(scrapes[2], "gpukit_exporter_replay") == 1
    assert gpukit.values(snapshot["gpus"][0])["utilization_percent"] == 20
