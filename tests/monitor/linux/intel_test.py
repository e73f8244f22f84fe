"""i915 and xe: the values that need two samples, an ioctl or perf."""

import time
from pathlib import Path

import pytest

from tests.support.gpukit import snapshot, values
from tests.support.stream import stream
from tests.support.tree import Tree, drm_client, write

FAKE_KERNEL = {"LD_PRELOAD": str(Path("tests/monitor/linux/fake_intel_kernel.so").absolute())}
ENERGY = "hwmon/hwmon1/energy1_input"
IDLE = "tile0/gt0/gtidle/idle_residency_ms"
PMUS = {
    "i915": {
        "type": 4,
        "events/rcs0-busy": "config=0x0",
        "events/rcs0-busy.unit": "ns",
        "events/rcs0-wait": "config=0x1",
        "events/vcs0-busy": "config=0x2000",
        "events/vcs2-busy": "config=0x2020",
    },
    "xe": {
        "type": 5,
        "events/engine-active-ticks": "event=0x02",
        "events/engine-total-ticks": "event=0x03",
    },
}


def add_arc(tree, driver, memory="0 0", pmu=False):
    write(tree.root, {"dev/dri/renderD128": memory})
    if pmu:
        folder = tree.root / f"sys/bus/event_source/devices/{driver}_0000_03_00.0"
        write(folder, PMUS[driver] | {"cpumask": "1"})
    return tree.add_card(0, "0000:03:00.0", driver, "8086:56A5", {ENERGY: 22_000_000_000_000})


def xe_client(cycles, total):
    return drm_client(3, driver="xe", cycles_rcs=cycles, total_cycles_rcs=total)


def utilization(gpus):
    metric = gpus[0]["metrics"]["utilization_percent"]
    return metric.get("value"), metric.get("source")


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def test_energy_falling_from_22_mj_to_200_j_gives_no_power_then_a_right_one(tree):
    device = add_arc(tree, "i915")
    with stream(tree.root) as watch:
        fall_began = time.time()
        write(device, {ENERGY: 200_000_000})
        fall_ended = time.time()
        watch.until(lambda _: watch.seconds(-2) > fall_ended)
        fall_seen = watch.seconds(-1)
        watch.until(lambda _: watch.seconds(-1) > fall_seen + 0.3)
        assert not any("power_watts" in values(seen["gpus"][0]) for seen in watch.seen)

        rise_began = time.time()
        write(device, {ENERGY: 220_000_000})
        got = values(watch.until(lambda gpus: "power_watts" in values(gpus[0]))[0])
        interval = 20 / got["power_watts"]
        assert rise_began - fall_seen - 0.002 < interval < time.time() - fall_began
        assert got["energy_joules"] == 22_000_020


def test_500_of_1000_xe_cycles_is_50_percent(tree):
    add_arc(tree, "xe")
    process = tree.add_process(900, "app", {3: xe_client(100, 7000)})
    with stream(tree.root) as watch:
        write(process, {"fdinfo/3": xe_client(600, 8000)})
        gpus = watch.until(lambda gpus: utilization(gpus)[0] is not None)
    assert utilization(gpus) == (50, "fdinfo")
    assert gpus[0]["processes"][0]["engines"] == {"rcs": 50}


def test_idle_residency_is_the_last_resort(tree):
    device = add_arc(tree, "xe")
    write(device, {IDLE: 1000})
    with stream(tree.root) as watch:
        watch.until(lambda _: watch.seconds(-1) - watch.seconds(0) > 0.5)
        assert utilization(watch.seen[-1]["gpus"]) == (None, "idle_residency")
        write(device, {IDLE: 1100})
        awake, source = utilization(watch.until(lambda gpus: utilization(gpus)[0] is not None))
    assert source == "idle_residency"
    assert 100 * (1 - 0.1 / 0.49) < awake < 100


@pytest.mark.parametrize(
    ("driver", "render", "video"), [("i915", "render", "video"), ("xe", "rcs", "vcs")]
)
def test_perf_pmu_beats_fdinfo_and_averages_each_class(tree, driver, render, video):
    add_arc(tree, driver, pmu=True)
    tree.add_process(900, "app", {3: drm_client(1, driver=driver, engine_render="5 ns")})
    gpus = snapshot("--root", tree.root, env=FAKE_KERNEL)["gpus"]
    assert utilization(gpus) == (35, "perf_pmu")
    assert {name: e["value"] for name, e in gpus[0]["engines"].items()} == {render: 10, video: 35}


def test_without_cap_perfmon_fdinfo_stands_in_or_the_reason_is_given(tree):
    add_arc(tree, "i915", pmu=True)
    env = FAKE_KERNEL | {"FAKE_PERF": "denied"}
    (gpu,) = snapshot("--root", tree.root, env=env)["gpus"]
    assert "CAP_PERFMON" in gpu["metrics"]["utilization_percent"]["reason"]
    tree.add_process(900, "app", {3: drm_client(1, driver="i915", engine_render="5 ns")})
    assert utilization(snapshot("--root", tree.root, env=env)["gpus"]) == (0, "fdinfo")


def test_xe_counters_are_let_go_while_idle_so_that_the_card_can_sleep(tree):
    device = add_arc(tree, "xe", pmu=True)
    with stream(tree.root, FAKE_KERNEL | {"FAKE_PERF": "idle"}) as watch:
        assert utilization(watch.next()["gpus"]) == (0, "perf_pmu")
        assert utilization(watch.next()["gpus"]) == (None, None)
        write(device, {"tile0/gt0/freq0/act_freq": 1200})
        watch.until(lambda gpus: utilization(gpus) == (0, "perf_pmu"))


@pytest.mark.parametrize("driver", ["i915", "xe"])
@pytest.mark.parametrize(
    ("memory", "total", "used"),
    [
        ("6442450944 1048576", 6 << 30, 1 << 20),
        ("6442450944 0", 6 << 30, None),
        ("0 0", None, None),
    ],
    ids=["privileged", "used is hidden", "integrated"],
)
def test_memory_from_the_drm_query(tree, driver, memory, total, used):
    add_arc(tree, driver, memory)
    (gpu,) = snapshot("--root", tree.root, "--window", 0, env=FAKE_KERNEL)["gpus"]
    got = values(gpu)
    assert (got.get("memory_total_bytes"), got.get("memory_used_bytes")) == (total, used)
    assert gpu.get("unified_memory", False) == (total is None)


def test_old_i915_layout_and_throttling(tree):
    files = {"gt_act_freq_mhz": 900, "gt_max_freq_mhz": 1300, "throttle_reason_status": 1}
    write(add_arc(tree, "i915") / "drm/card0", files | {"throttle_reason_pl1": 1})
    (gpu,) = snapshot("--root", tree.root, "--window", 0)["gpus"]
    assert (values(gpu)["core_clock_mhz"], gpu["throttle_reasons"]) == (900, ["power"])
