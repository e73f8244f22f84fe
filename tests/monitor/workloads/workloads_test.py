"""Who uses a GPU, and who holds it: pods, containers, Slurm jobs and users."""

import json
import os
import threading

import pytest

from tests.monitor.nvml.machine import FIRST, GPU, MIB, OTHER_GPU, SECOND, Machine
from tests.support import gpukit
from tests.support.grpc_peer import field, grpc
from tests.support.pcp import pmcd_with_agent
from tests.support.peers import wait_for
from tests.support.prometheus import parse, promtool, serve, value
from tests.support.schedulers import (
    add_pod_process,
    add_slurm_process,
    container_id,
    kubelet,
    pod,
    pod_uid,
)
from tests.support.tree import write

NAMES = ("namespace", "pod", "container", "job_id")
ID = container_id("a")
RESTING = OTHER_GPU | {"util": 0, "encoder": 0, "decoder": 0, "compute": []}
# Pod a works with two processes, b only holds memory, and c has not opened its GPU.
SHARED = GPU | {
    "compute": [{"pid": pid, "memory": 100 * MIB} for pid in (900, 901, 902)],
    "sample": [{"pid": 900, "sm": 40}, {"pid": 901, "sm": 25}],
}
PODS = (
    pod("a", "gpukit.dev/gpu-memory", *(f"GPU-1::{n}" for n in range(2000))),
    pod("b", "nvidia.com/gpu.shared", "GPU-1::3"),
    pod("c", "nvidia.com/gpu", "GPU-2"),
    pod("web"),
)


@pytest.fixture
def machine(tmp_path):
    machine = Machine(tmp_path).install(GPU, RESTING)
    write(machine.tree.root, {"etc/passwd": "root:x:0:0::/root:/bin/sh"})
    return machine


@pytest.fixture
def cluster(machine):
    """The flags that read a node with PODS."""
    machine.install(SHARED, RESTING)
    for pid, name in [(900, "a"), (901, "a"), (902, "b")]:
        add_pod_process(machine.tree, pid, name)
    with kubelet(machine.tree, *PODS) as root:
        yield "--root", root


def read(machine, root=None, *flags):
    return gpukit.snapshot("--root", root or machine.tree.root, *flags, env=machine.env)


def names(machine):
    (process,) = read(machine)["gpus"][0]["processes"]
    return tuple(process.get(key) for key in NAMES)


def holders(snapshot):
    """For each GPU the pods or jobs, with their partitions; None where that is unknown."""
    return [
        None
        if "allocations" not in gpu
        else [
            each.get("pod", each.get("job_id")) + each.get("partition", "")
            for each in gpu["allocations"]
        ]
        for gpu in snapshot["gpus"]
    ]


IN_POD = ("ml", "a", "main", None)
ALONE = (None, None, "jupyter", None)
LABELS = {
    "io.kubernetes.pod.namespace": "ml",
    "io.kubernetes.pod.name": "a",
    "io.kubernetes.container.name": "main",
}
CRI = {
    "io.kubernetes.cri.sandbox-namespace": "ml",
    "io.kubernetes.cri.sandbox-name": "a",
    "io.kubernetes.cri.container-name": "main",
}
TASKS = "run/containerd/io.containerd.runtime.v2.task"
DOCKER = f"var/lib/docker/containers/{ID}/config.v2.json"
STORAGE = "containers/storage/overlay-containers"
PODMAN = [{"id": "0" * 64, "names": ["other"]}, {"id": ID, "names": ["jupyter"]}]
RUNTIMES = {
    "kubelet": (f"var/log/containers/a_ml_main-{ID}.log", "", IN_POD),
    "containerd": (f"{TASKS}/k8s.io/{ID}/config.json", {"annotations": CRI}, IN_POD),
    "nerdctl": (
        f"{TASKS}/default/{ID}/config.json",
        {"annotations": {"nerdctl/name": "jupyter"}},
        ALONE,
    ),
    "cri-o": (f"run/{STORAGE}/{ID}/userdata/config.json", {"annotations": LABELS}, IN_POD),
    "cri-dockerd": (DOCKER, {"Name": "/k8s_main_a", "Config": {"Labels": LABELS}}, IN_POD),
    "docker": (DOCKER, {"Name": "/jupyter", "Config": {"Labels": None}}, ALONE),
    "podman": (f"var/lib/{STORAGE}/containers.json", PODMAN, ALONE),
    "podman --rm": (f"var/lib/{STORAGE}/volatile-containers.json", PODMAN, ALONE),
    "wrong types": (DOCKER, {"Name": 5, "Config": []}, (None,) * 4),
}


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_names_come_from_the_runtimes_files(machine, runtime):
    path, content, expected = RUNTIMES[runtime]
    add_pod_process(machine.tree, 900, "a", log=False)
    write(machine.tree.root, {path: json.dumps(content)})
    assert names(machine) == expected


def test_ids_stand_in_until_the_names_appear(machine):
    add_pod_process(machine.tree, 900, "a", log=False)
    with serve("--root", machine.tree.root, "--max-age", "0", env=machine.env) as server:
        ids = {"pod": pod_uid("a"), "container": ID[:12], "user": "4321"}
        assert value(server.scrape(), "gpukit_workload_processes", **ids) == 1
        add_pod_process(machine.tree, 901, "a")
        wait_for(lambda: value(server.scrape(), "gpukit_workload_processes", pod="a"))


@pytest.mark.parametrize("layout", ["v1", "v2", "sluid"])
def test_slurm_jobs_use_and_hold_gpus(machine, layout):
    write(machine.tree.root, {"etc/passwd": "ada:x:4321:100::/:/bin/sh"})
    add_slurm_process(machine.tree, 900, 71, "0", layout)
    add_slurm_process(machine.tree, 910, 72, "1", layout)
    add_slurm_process(machine.tree, 920, 73, None, layout)
    assert names(machine) == (None, None, None, "71")
    snapshot = read(machine)
    assert holders(snapshot) == [["71"], ["72"]]
    assert snapshot["gpus"][1]["allocations"] == [
        {"job_id": "72", "uid": 4321, "user": "ada", "resource": "gres/gpu", "units": 1}
    ]
    assert "secret" not in json.dumps(snapshot)
    page = parse(machine.run("--format", "prometheus", *gpukit.PATIENT))
    assert value(page, "gpukit_workload_memory_used_bytes", job_id="71", user="ada") == 100 * MIB
    assert [value(page, "gpukit_allocation_idle", job_id=job) for job in ("71", "72")] == [0, 1]


@pytest.mark.parametrize(
    "cgroup, job",
    [
        ("4:devices:/slurm_node1/uid_5/job_8/step_0/task_0", "8"),
        ("0::/../../node1_slurmstepd.scope/job_8/step_0/user/task_0", "8"),
        ("0::/system.slice/slurmstepd.scope/sEKNKTV3WPV500/step_0/user/task_0", "sEKNKTV3WPV500"),
        ("0::/system.slice/slurmstepd.scope/system", None),
        ("0::/system.slice/job_8", None),
        ("0::/user.slice/user-5.slice/user@5.service/slurmstepd.scope/job_8", None),
    ],
)
def test_only_slurms_cgroups_are_jobs(machine, cgroup, job):
    machine.tree.add_process(900, "train", files={"cgroup": cgroup})
    assert names(machine)[3] == job


def test_slurms_numbers_are_not_guessed_at_under_mig(machine):
    machine.install(GPU | {"mig": 1, "mig0": {"uuid": "MIG-a"}, "mig1": {"uuid": "MIG-b"}}, RESTING)
    add_slurm_process(machine.tree, 900, 71, "1")
    assert holders(read(machine)) == [None, None]


def test_without_root_allocations_are_unknown_and_the_job_is_still_named(machine):
    (add_slurm_process(machine.tree, 900, 71, "0") / "environ").chmod(0)
    folder = machine.tree.root / "var/lib/kubelet/pod-resources"
    folder.mkdir(mode=0, parents=True)
    drop = ["--inh-caps=-all", "--bounding-set=-all"] if os.geteuid() == 0 else []
    flags = ("--format", "json", *gpukit.PATIENT, "--root", machine.tree.root)
    result = gpukit.run(*drop, gpukit.BINARY, *flags, binary="setpriv", env=machine.env)
    folder.rmdir()
    snapshot = json.loads(result.stdout)
    assert (holders(snapshot), result.stderr) == ([None, None], "")
    assert snapshot["gpus"][0]["processes"][0]["job_id"] == "71"
    assert [backend["message"] for backend in snapshot["backends"][2:]] == [
        f"cannot open {folder}: Permission denied",
        "only root can see which GPUs Slurm has given to job 71",
    ]


def test_without_a_scheduler_nothing_is_said_of_allocations(machine):
    snapshot = read(machine)
    assert holders(snapshot) == [None, None]
    assert [backend["name"] for backend in snapshot["backends"]] == ["linux", "nvml"]
    assert "allocat" not in machine.run("--format", "prometheus", *gpukit.PATIENT)


@pytest.mark.parametrize(
    "resource, id, expected",
    [
        ("nvidia.com/gpu", "GPU-2", [[], ["a"], []]),
        ("gpukit.dev/gpu-share", "GPU-1::17", [["a"], [], []]),
        ("nvidia.com/gpu", "1", [[], ["a"], []]),
        ("nvidia.com/gpu", "nvidia0/vgpu1", [[], ["a"], []]),
        ("amd.com/gpu", "0000:03:00.0", [[], [], ["a"]]),
        ("gpu.intel.com/i915", "card4-2", [[], [], ["a"]]),
        ("nvidia.com/hostdev", "0000:99:00.0", [[], [], []]),
        ("rdma/shared", "0", [[], [], []]),
        ("amd.com/gpu", "amdgpu_xcp_3", [None] * 3),
        ("nvidia.com/gpu", "GPU-unseen", [None] * 3),
    ],
)
def test_each_device_plugins_ids(machine, resource, id, expected):
    machine.tree.add_amd(4)
    for address, minor in [(FIRST, 1), (SECOND, 0)]:
        information = f"Model: \t\t NVIDIA Test\nDevice Minor: \t {minor}"
        write(machine.tree.root, {f"proc/driver/nvidia/gpus/{address}/information": information})
    with kubelet(machine.tree, pod("a", resource, id)) as root:
        assert holders(read(machine, root)) == expected


def test_a_gpu_from_dynamic_resource_allocation_could_be_any(machine):
    claimed = pod("a", more=field(5, field(4, field(2, "gpu.nvidia.com") + field(4, "gpu-0"))))
    with kubelet(machine.tree, claimed, pod("c", "nvidia.com/gpu", "GPU-2")) as root:
        assert holders(read(machine, root)) == [None, ["c"]]


def test_mig_instances_are_held_and_idle_each_by_itself(machine):
    running = {"compute": GPU["compute"]}
    keys = {"mig": 1, "util": None, "gpm": 1, "gi7.gpm2": 70, "gi8.gpm2": 0}
    keys |= {"mig0": {"uuid": "MIG-a", "gi": 7} | running, "mig1": {"uuid": "MIG-b", "gi": 8}}
    machine.install(GPU | keys)
    add_pod_process(machine.tree, 900, "a")
    write(machine.tree.root, {f"proc/driver/nvidia/gpus/{FIRST}/information": "Device Minor: 0"})
    pods = pod("a", "nvidia.com/mig-1g.10gb", "MIG-a::1"), pod("b", "nvidia.com/gpu", "nvidia0/gi8")
    with kubelet(machine.tree, *pods) as root, serve("--root", root, env=machine.env) as server:
        page = server.scrape()
    assert value(page, "gpukit_allocation_idle", pod="a", partition="0") == 0
    assert value(page, "gpukit_allocation_idle", pod="b", partition="1") == 1


def test_each_pod_of_a_shared_gpu_has_its_own_series_by_default(machine, cluster):
    with serve(*cluster, env=machine.env) as server:
        text = server.get("/metrics").text
    assert "pid=" not in text and "train" not in text
    page = parse(text)
    for name, processes, busy in [("a", 2, 0.65), ("b", 1, 0)]:
        labels = {"gpu": "0", "namespace": "ml", "pod": name, "container": "main", "user": "4321"}
        assert value(page, "gpukit_workload_processes", **labels) == processes
        assert value(page, "gpukit_workload_memory_used_bytes", **labels) == processes * 100 * MIB
        assert value(page, "gpukit_workload_utilization_ratio", **labels) == busy
    assert [value(page, "gpukit_allocation_idle", pod=name) for name in "abc"] == [0, 1, 1]
    assert value(page, "gpukit_allocation_units", resource="gpukit.dev/gpu-memory") == 2000
    assert value(page, "gpukit_gpu_allocated", gpu="1") == 1
    promtool("check", "metrics", stdin=text)


def test_the_table_names_workloads_and_idle_holders(machine, cluster):
    text = gpukit.run(*cluster, *gpukit.PATIENT, env=machine.env).stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["0", "900", "4321", "40%", "100", "MiB", "ml/a", "train", "--flag"] in rows
    assert text.endswith(
        "GPU 0 is allocated to ml/b, which is idle.\nGPU 1 is allocated to ml/c, which is idle.\n"
    )
    text = gpukit.run(*cluster, *gpukit.PATIENT, "--verbose", env=machine.env).stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["Allocated", "to", "ml/c", "(idle)"] in rows
    assert ["Namespace", "ml"] in rows


def test_one_gpu_keeps_its_allocations(machine, cluster):
    assert holders(read(machine, cluster[1], "--gpu", "1")) == [["c"]]


def test_a_recording_keeps_them(machine, cluster, tmp_path):
    file = tmp_path / "recording"
    gpukit.run("record", file, "--count", 1, *cluster, *gpukit.PATIENT, env=machine.env)
    snapshot = gpukit.snapshot("--replay", file)
    assert holders(snapshot) == [["a", "b"], ["c"]]
    assert [process["pod"] for process in snapshot["gpus"][0]["processes"]] == ["a", "a", "b"]


def test_pcp_has_them(machine, cluster):
    with pmcd_with_agent(*cluster, env=machine.env) as pcp:
        found = pcp.fetch("gpukit.proc", "gpukit.workload", "gpukit.allocation")
    keys = ("namespace", "pod_name", "container_name", "user")
    assert [found[f"gpukit.proc.{key}"]["gpu0::902"] for key in keys] == ["ml", "b", "main", "4321"]
    assert found["gpukit.workload.util"] == {
        "gpu0::ml::a::main::4321": 65,
        "gpu0::ml::b::main::4321": 0,
    }
    assert found["gpukit.allocation.idle"]["gpu1::ml::c::main::nvidia.com/gpu"] == 1


def test_a_name_stays_text(machine):
    name = 'x"} 1\n\x1b[2J'
    add_pod_process(machine.tree, 900, "a", log=False)
    write(
        machine.tree.root,
        {DOCKER: json.dumps({"Config": {"Labels": LABELS | {"io.kubernetes.pod.name": name}}})},
    )
    with kubelet(machine.tree, pod(name, "nvidia.com/gpu", "GPU-2")) as root:
        flags = ("--root", root, *gpukit.PATIENT)
        for more in [(), ("--verbose",), ("--format", "json"), ("--format", "prometheus")]:
            text = gpukit.run(*flags, *more, env=machine.env).stdout
            assert "\x1b" not in text and "[2J" in text
    for family in ("gpukit_workload_processes", "gpukit_allocation_idle"):
        assert value(parse(text), family, pod='x"} 1\n\\x1b[2J') == 1


def test_allocations_follow_the_kubelet_and_are_unknown_while_it_is_away(machine):
    pods = []

    def allocated():
        return value(server.scrape(), "gpukit_gpu_allocated", gpu="1")

    def answer(_, context):
        return b"".join(pods) if pods != [None] else context.abort(grpc.StatusCode.UNAVAILABLE, "")

    with (
        kubelet(machine.tree, answer=answer) as root,
        serve("--root", root, "--max-age", "0", env=machine.env) as server,
    ):
        assert allocated() == 0
        for pods[:], expected in [([PODS[2]], 1), ([None], None), ([], 0)]:
            wait_for(lambda expected=expected: allocated() == expected)


@pytest.mark.parametrize("trouble", ["hangs", "babbles"])
def test_a_sick_kubelet_costs_no_reading_and_no_health(machine, trouble):
    released = threading.Event()

    def answer(*_):
        released.wait(60 if trouble == "hangs" else 0)
        return b"\xff"

    with kubelet(machine.tree, answer=answer) as root:
        flags = ("--root", root, *gpukit.PATIENT)
        snapshot = read(machine, root)
        verdict = gpukit.run("check", *flags, env=machine.env).stdout
        advice = gpukit.run("doctor", *flags, env=machine.env).stdout
        released.set()
    assert gpukit.values(snapshot["gpus"][0])["utilization_percent"] == 65
    assert holders(snapshot) == [None, None]
    status = snapshot["backends"][-1]
    assert (status["name"], status["state"]) == ("kubelet", "absent")
    assert ("did not answer" if trouble == "hangs" else "malformed") in status["message"]
    assert verdict.startswith("OK")
    assert "systemctl status kubelet" in advice
