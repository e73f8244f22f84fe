"""What a kubelet, its runtime and Slurm leave on a node. A test needs `@grpcio//:ROOT` as data."""

import contextlib
import hashlib
import tempfile
import uuid
from pathlib import Path

from tests.support import grpc_peer
from tests.support.grpc_peer import field
from tests.support.tree import link, write


def container_id(pod):
    return hashlib.sha256(pod.encode()).hexdigest()


def pod_uid(pod):
    return str(uuid.UUID(container_id(pod)[:32]))


def add_pod_process(tree, pid, pod, log=True):
    """A process of the container `main` of a pod in the namespace `ml`."""
    parent = f"/kubepods.slice/kubepods-pod{pod_uid(pod).replace('-', '_')}.slice"
    cgroup = f"0::{parent}/cri-containerd-{container_id(pod)}.scope"
    tree.add_process(pid, "train", files={"cgroup": cgroup, "status": "Uid:\t4321\t0\t0\t0"})
    name = tree.root / f"var/log/containers/{pod}_ml_main-{container_id(pod)}.log"
    if log and not name.is_symlink():
        link(name, f"/var/log/pods/ml_{pod}_{pod_uid(pod)}/main/0.log")


def pod(name, resource=None, *ids, more=b""):
    """An entry of the kubelet's list, whose container `main` holds these devices."""
    devices = field(2, field(1, resource) + b"".join(field(2, id) for id in ids)) if ids else b""
    container = field(1, "main") + devices + more
    return field(1, field(1, name) + field(2, "ml") + field(3, container))


@contextlib.contextmanager
def kubelet(tree, *pods, answer=None):
    """Serves PodResources in the tree. Yields a path to the tree that is short enough for that."""
    (tree.root / "var/lib/kubelet/pod-resources").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        root = Path(folder, "root")
        root.symlink_to(tree.root)
        path = root / "var/lib/kubelet/pod-resources/kubelet.sock"
        with grpc_peer.serve(
            path, "v1.PodResourcesLister", List=answer or (lambda *_: b"".join(pods))
        ):
            yield root


def add_slurm_process(tree, pid, job, gpus, layout="v2"):
    """The process of a batch job of uid 4321, which was given the GPUs with these numbers."""
    cgroups = tree.root / "sys/fs/cgroup"
    if layout == "v1":
        step = f"/slurm/uid_4321/job_{job}/step_batch"
        service = "/system.slice/slurmd.service"
        text = f"9:pids:{service}\n7:freezer:{step}\n0::{service}"
        write(cgroups, {f"freezer{step}/cgroup.procs": pid})
    else:
        name = f"sEKNKTV3W{job:05}" if layout == "sluid" else f"job_{job}"
        step = f"system.slice/slurmstepd.scope/{name}/step_batch"
        text = f"0::/{step}/user/task_0"
        daemon = pid + 10_000
        write(cgroups / step, {"slurm/cgroup.procs": daemon, "user/task_0/cgroup.procs": pid})
        write(cgroups, {"system.slice/slurmstepd.scope/system/cgroup.procs": 2})
        write(tree.root, {f"proc/{daemon}/cmdline": f"slurmstepd: [{job}.batch]\0".encode()})
    environment = "TOKEN=secret\0" + (f"SLURM_JOB_GPUS={gpus}\0" if gpus else "")
    files = {"cgroup": text, "environ": environment.encode(), "status": "Uid:\t4321\t0\t0\t0"}
    return tree.add_process(pid, "train", files=files)
