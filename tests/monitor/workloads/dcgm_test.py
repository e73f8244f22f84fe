"""`--compat dcgm`, as a dashboard for dcgm-exporter sees it."""

import re
import socket

import pytest

from tests.monitor.nvml.machine import GPU, MIB, OTHER_GPU, Machine
from tests.support import gpukit
from tests.support.peers import wait_for
from tests.support.prometheus import parse, scraper, serve, value
from tests.support.schedulers import add_slurm_process, kubelet, pod
from tests.support.tree import Tree

PROFILED = GPU | {"gpm": 1, "gpm5": 33, "gpm10": 20, "gpm20": 2, "gpm21": 3}
COMPAT = ("--compat", "dcgm")
CHOSEN = '{instance=~"127.0.0.1:.*", gpu=~"0|1"}'


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def dcgm(machine, *flags, root=None):
    flags = ("--format", "prometheus", *COMPAT, *gpukit.PATIENT, *flags)
    text = gpukit.run(*flags, "--root", root or machine.tree.root, env=machine.env).stdout
    return text, {name: series for name, series in parse(text).items() if name.startswith("DCGM")}


def dashboard(folder, server):
    """The results of the eight panels of dcgm-exporter's dashboard, and of its two variables."""
    panels = {
        "temperature": f"DCGM_FI_DEV_GPU_TEMP{CHOSEN}",
        "mean temperature": f"avg(DCGM_FI_DEV_GPU_TEMP{CHOSEN})",
        "power": f"DCGM_FI_DEV_POWER_USAGE{CHOSEN}",
        "total power": f"sum(DCGM_FI_DEV_POWER_USAGE{CHOSEN})",
        "clock": f"DCGM_FI_DEV_SM_CLOCK{CHOSEN} * 1000000",
        "utilization": f"DCGM_FI_DEV_GPU_UTIL{CHOSEN}",
        "memory": f"DCGM_FI_DEV_FB_USED{CHOSEN}",
        "tensor": f"DCGM_FI_PROF_PIPE_TENSOR_ACTIVE{CHOSEN}",
    }
    with scraper(folder, server) as prometheus:
        wait_for(lambda: prometheus.query(panels["temperature"]))
        choices = {"match[]": "DCGM_FI_DEV_GPU_TEMP"}
        assert prometheus.ask("label/instance/values", choices) == ["{}:{}".format(*server.address)]
        found = {"gpus": prometheus.ask("label/gpu/values", choices)}
        for panel, text in panels.items():
            result = prometheus.ask("query", {"query": text})["result"]
            found[panel] = {one["metric"].get("gpu"): float(one["value"][1]) for one in result}
    return found


def test_the_dashboard_shows_nvidias_cards(machine, tmp_path):
    second = {"power": 60380, "util": 5, "used": 17 * MIB, "clock1": 210}
    machine.install(PROFILED, OTHER_GPU | second)
    with serve("--root", machine.tree.root, *COMPAT, env=machine.env) as server:
        assert dashboard(tmp_path, server) == {
            "gpus": ["0", "1"],
            "temperature": {"0": 57, "1": 40},
            "mean temperature": {None: 48.5},
            "power": {"0": 139.62, "1": 60.38},
            "total power": {None: pytest.approx(200)},
            "clock": {"0": 1940e6, "1": 210e6},
            "utilization": {"0": 65, "1": 5},
            "memory": {"0": 9000, "1": 17},
            "tensor": {"0": 0.33},
        }


def test_the_dashboard_shows_a_captured_radeon(tmp_path):
    tree = Tree(tmp_path / "root")
    tree.add_capture("amdgpu-sysfs/rx6900xt")
    with serve("--root", tree.root, *COMPAT) as server:
        assert dashboard(tmp_path, server) == {
            "gpus": ["0"],
            "temperature": {"0": 56},
            "mean temperature": {None: 56},
            "power": {"0": 36},
            "total power": {None: 36},
            "clock": {"0": 500e6},
            "utilization": {"0": 3},
            "memory": {"0": 668274688 // MIB},
            "tensor": {},
        }


def test_names_units_types_and_labels(machine):
    errors = {"field94": 4, "field142": 2, "field143": 1, "field145": 0}
    machine.install(PROFILED | errors | {"pci": "0000000F:0A:00.0"}, driver_version="580.1")
    text, page = dcgm(machine)
    assert {name.removeprefix("DCGM_FI_"): value(page, name) for name in page} == {
        "DEV_SM_CLOCK": 1940,
        "DEV_MEM_CLOCK": 10501,
        "DEV_MEMORY_TEMP": 66,
        "DEV_GPU_TEMP": 57,
        "DEV_POWER_USAGE": 139.62,
        "DEV_TOTAL_ENERGY_CONSUMPTION": 5_000_000_500,
        "DEV_PCIE_REPLAY_COUNTER": 4,
        "DEV_GPU_UTIL": 65,
        "DEV_MEM_COPY_UTIL": 9,
        "DEV_ENC_UTIL": 12,
        "DEV_DEC_UTIL": 13,
        "DEV_FB_FREE": 14600,
        "DEV_FB_USED": 9000,
        "DEV_FB_RESERVED": 400,
        "DEV_UNCORRECTABLE_REMAPPED_ROWS": 1,
        "DEV_CORRECTABLE_REMAPPED_ROWS": 2,
        "DEV_ROW_REMAP_FAILURE": 0,
        "PROF_GR_ENGINE_ACTIVE": 0.65,
        "PROF_PIPE_TENSOR_ACTIVE": 0.33,
        "PROF_DRAM_ACTIVE": 0.2,
        "PROF_PCIE_TX_BYTES": 2 * MIB,
        "PROF_PCIE_RX_BYTES": 3 * MIB,
    }
    assert re.findall(r"# TYPE DCGM_FI_DEV_(\w+) counter", text) == [
        "TOTAL_ENERGY_CONSUMPTION",
        "PCIE_REPLAY_COUNTER",
        "UNCORRECTABLE_REMAPPED_ROWS",
        "CORRECTABLE_REMAPPED_ROWS",
    ]
    assert page["DCGM_FI_DEV_GPU_TEMP"][0][0] == {
        "gpu": "0",
        "UUID": "GPU-1",
        "pci_bus_id": "0000000F:0A:00.0",
        "device": "nvidia0",
        "modelName": "NVIDIA Test 1",
        "Hostname": socket.gethostname(),
        "hostname": socket.gethostname(),
        "DCGM_FI_DRIVER_VERSION": "580.1",
    }
    assert "gpukit_power_watts{" in text
    assert list(dcgm(machine, "--fields", "power_watts")[1]) == ["DCGM_FI_DEV_POWER_USAGE"]


@pytest.mark.parametrize("xid", [0, 31])
def test_the_last_xid(machine, xid):
    machine.install(GPU | {"xid": [xid, 0]})
    with serve("--root", machine.tree.root, *COMPAT, "--max-age", "0", env=machine.env) as server:
        wait_for(lambda: value(server.scrape(), "DCGM_FI_DEV_XID_ERRORS", err_code=str(xid)) == xid)


def test_another_vendors_card_has_only_what_it_can_read(machine):
    machine.tree.add_amd()
    machine.tree.add_amd(1, "0000:04:00.0", {"power/runtime_status": "suspended"})
    _, page = dcgm(machine)
    labels = {"UUID": "0000:03:00.0", "pci_bus_id": "00000000:03:00.0", "device": "amd0"}
    assert {name.removeprefix("DCGM_FI_"): value(page, name, **labels) for name in page} == {
        "DEV_SM_CLOCK": 500,
        "DEV_GPU_TEMP": 56,
        "DEV_POWER_USAGE": 36,
        "DEV_GPU_UTIL": 37,
        "DEV_FB_FREE": 15 << 10,
        "DEV_FB_USED": 1 << 10,
        "PROF_GR_ENGINE_ACTIVE": 0.37,
    }
    assert all(len(series) == 1 for series in page.values())


def test_only_a_sole_holder_labels_a_gpu(machine):
    third = OTHER_GPU | {"pci": "0000000F:0B:00.0", "uuid": "GPU-3"}
    machine.install(GPU, OTHER_GPU, third)
    add_slurm_process(machine.tree, 900, 71, "2")
    pods = [
        pod(name, "nvidia.com/gpu", id)
        for name, id in [("a", "GPU-1"), ("b", "GPU-2::0"), ("c", "GPU-2::1")]
    ]
    with kubelet(machine.tree, *pods) as root:
        _, page = dcgm(machine, root=root)
    keys = ("namespace", "pod", "container", "hpc_job")
    assert [[labels.get(key) for key in keys] for labels, _ in page["DCGM_FI_DEV_GPU_UTIL"]] == [
        ["ml", "a", "main", None],
        [None] * 4,
        [None, None, None, "71"],
    ]


def test_mig_instances_have_their_own_series_and_nothing_counts_twice(machine):
    keys = {"mig": 1, "util": None, "gpm": 1, "gi7.gpm5": 70, "gi8.gpm5": 10}
    for slot, (gi, profile) in enumerate([(7, "1c.3g.40gb"), (7, "1c.3g.40gb"), (8, "1g.10gb")]):
        name = f"NVIDIA A100 MIG {profile}"
        keys[f"mig{slot}"] = {
            "uuid": f"MIG-{slot}",
            "name": name,
            "gi": gi,
            "total": 40 * MIB,
            "used": gi * MIB,
        }
    machine.install(GPU | keys)
    with kubelet(machine.tree, pod("a", "nvidia.com/mig-1g.10gb", "MIG-2")) as root:
        _, page = dcgm(machine, root=root)
    assert [
        (labels["GPU_I_ID"], labels["GPU_I_PROFILE"], labels.get("pod"), used)
        for labels, used in page["DCGM_FI_DEV_FB_USED"]
    ] == [("7", "3g.40gb", None, 7), ("8", "1g.10gb", "a", 8)]
    assert value(page, "DCGM_FI_PROF_PIPE_TENSOR_ACTIVE", GPU_I_ID="7") == 0.7
    assert value(page, "DCGM_FI_DEV_POWER_USAGE") == 139.62
    assert "DCGM_FI_DEV_GPU_UTIL" not in page


def test_they_come_only_when_asked_for():
    assert "DCGM" not in gpukit.run("--demo", "--format", "prometheus").stdout
    assert "only with --format prometheus" in gpukit.run("--demo", *COMPAT, status=2).stderr
    assert "dcgm" in gpukit.run("serve", "--demo", "--compat", "rocm", status=2).stderr
