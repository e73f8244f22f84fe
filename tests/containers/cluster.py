"""A real kubelet, containerd and control plane, in an emulated guest with no network."""

import json
import shlex
import subprocess
import sys
import time
from pathlib import Path

from tests.support.gpukit import BINARY
from tests.support.guest import CLIENT
from tests.support.peers import unpacked
from tools.dist import image as oci
from tools.vm import image, kit
from tools.vm.machine import Machine

TOOLS = Path(Path("../kubernetes/ROOT").read_text())
WORKLOAD = "localhost/workload:1"
PATIENCE = 400

# runc cannot pivot out of the first root file system, so a bind mount takes its place.
INIT = b"""#!/bin/busybox sh
/bin/busybox mkdir /.root && /bin/busybox mount --bind / /.root && cd /.root &&
/bin/busybox mount --move . / && exec /bin/busybox chroot . /init.second
"""
CONTAINERD = f"""
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{WORKLOAD}"
[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
"""
KUBELET = {
    "kind": "KubeletConfiguration",
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "cgroupDriver": "cgroupfs",
    "makeIPTablesUtilChains": False,
    "failSwapOn": False,
    "resolvConf": "",
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "evictionHard": {"memory.available": "1Mi"},
    "nodeStatusUpdateFrequency": "2s",
}
ACCESS = {
    "kind": "Config",
    "apiVersion": "v1",
    "clusters": [
        {
            "name": "test",
            "cluster": {"server": "https://127.0.0.1:6443", "insecure-skip-tls-verify": True},
        }
    ],
    "users": [{"name": "test", "user": {"token": "test"}}],
    "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
    "current-context": "test",
}
# With a network's file the node is ready. No pod uses it.
NETWORK = {"cniVersion": "0.4.0", "name": "none", "plugins": [{"type": "loopback"}]}


def write_images(folder, name):
    def read(files):
        return {path.lstrip("/"): source.read_bytes() for path, source in files.items()}

    files = read(image.with_libraries([BINARY]))
    (folder / "gpukit.tar").write_bytes(oci.pack(name, files, ["/bin/gpukit"], 0))
    files = read({"/usr/bin/sleep": kit.root("qemu") / "bin/busybox", "/usr/bin/client": CLIENT})
    (folder / "workload.tar").write_bytes(oci.pack(WORKLOAD, files, ["sleep", "1d"], 0))


def machine(folder, handler):
    """`handler` is added to containerd's configuration. The guest sees `folder`."""
    debian = unpacked("containerd")
    key = subprocess.run(
        ["openssl", "ecparam", "-genkey", "-noout", "-name", "prime256v1"],
        env={"PATH": f"{Path(sys.prefix)}/bin"},
        capture_output=True,
        check=True,
    )
    files = {
        "/init": INIT,
        "/init.second": kit.FILES / "tools/vm/init",
        "/bin/cluster": Path("tests/containers/cluster.sh"),
        "/sbin/mount": debian / "bin/mount",
        "/sbin/umount": debian / "bin/umount",
        "/etc/passwd": b"root:x:0:0::/root:/bin/sh\n",
        "/etc/group": b"root:x:0:\n",
        "/etc/hosts": b"127.0.0.1 localhost\n10.0.0.1 node\n",
        "/etc/resolv.conf": b"",
        "/etc/machine-id": b"0123456789abcdef0123456789abcdef\n",
        "/etc/containerd/config.toml": (CONTAINERD + handler).encode(),
        "/etc/cni/net.d/none.conflist": json.dumps(NETWORK).encode(),
        "/etc/kubernetes/config": json.dumps(ACCESS).encode(),
        "/etc/kubernetes/kubelet.json": json.dumps(KUBELET).encode(),
        "/etc/kubernetes/tokens": b"test,test,1,system:masters\n",
        "/etc/kubernetes/key": key.stdout,
    }
    files |= {
        f"/usr/lib/{path.name}": path for path in debian.glob("**/x86_64-linux-gnu/lib*.so.?")
    }
    own = image.with_libraries([BINARY])
    resolver = kit.libraries_of(TOOLS / "bin/kubelet")
    files |= {f"/usr/lib/{Path(path).name}": Path(path) for path in resolver if "resolv" in path}
    files |= own
    env = {
        "PATH": f"/sbin:/bin:{TOOLS}/bin:{debian}/usr/bin:{debian}/usr/sbin",
        "KUBECONFIG": "/etc/kubernetes/config",
    }
    return Machine(
        files=files,
        shares=[folder, TOOLS, debian],
        drivers=["overlay"],
        env=env,
        memory_mib=3072,
        cpu="max",
        checked=False,
    )


class Cluster:
    def __init__(self, vm, folder):
        self.vm = vm
        vm.run("cluster node")
        for name in "gpukit", "workload":
            self.until(f"ctr -n k8s.io images import {folder}/{name}.tar")
        self.until("netstat -ltn | grep -q :6443 && kubectl get --raw /readyz")
        vm.run("cluster controllers && cluster kubelet")
        self.wait(lambda: self.get("nodes/node"), "the node")

    def logs(self):
        return self.vm.run(
            "tail -n 15 /var/log/*.log /var/log/pods/*/*/*.log | cut -c-400", None
        ).stdout

    def wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"waited in vain for {what}\n{self.logs()}"
            time.sleep(0.5)
        return result

    def until(self, command):
        self.wait(lambda: self.vm.run(command, None).status == 0, command)

    def fetch(self, url):
        return self.vm.run(f"wget -qO- {shlex.quote(url)}", None).stdout

    def get(self, path, group="api/v1"):
        """None if there is no such object."""
        return json.loads(self.fetch(f"http://127.0.0.1:8001/{group}/{path}") or "null")

    def create(self, path, document, group="api/v1"):
        self.vm.run(
            f"wget -qO- --header Content-Type:application/json "
            f"--post-data {shlex.quote(json.dumps(document))} http://127.0.0.1:8001/{group}/{path}"
        )
