"""The device plugin, before a kubelet that is played with gRPC's own library."""

import contextlib
import json
import os
import queue
import subprocess
from pathlib import Path

import pytest

from tests.broker.harness import A, B, C, tenant
from tests.broker.wire import Guest
from tests.monitor.nvml.machine import GPU, Machine
from tests.support import grpc_peer, schedulers
from tests.support.gpukit import BINARY, run
from tests.support.grpc_peer import field, grpc
from tests.support.peers import wait_for

pytest_plugins = ["tests.broker.harness"]
MEMORY, SHARE = "gpukit.dev/gpu-memory", "gpukit.dev/gpu-share"
FOLDER = Path("root/var/lib/kubelet/device-plugins")
FAKE = Machine.FAKE.absolute()
SLICE = 25 << 30  # Five to a simulated GPU.


def values(message, number):
    """Of one field, in a message whose fields all have a length."""
    found = []
    while message:
        size = shift = 0
        key, message = message[0], message[1:]
        while True:
            byte, message = message[0], message[1:]
            size, shift = size | (byte & 127) << shift, shift + 7
            if byte < 128:
                break
        if key >> 3 == number:
            found.append(message[:size])
        message = message[size:]
    return found


def ids(gpu, *numbers):
    return [f"{gpu}::{number}" for number in numbers]


class Node:
    def __init__(self, stack):
        self.stack = stack
        self.machine = Machine(Path.cwd())
        self.machine.FAKE = FAKE
        self.pods = []
        self.lists = 0
        self.registered = queue.Queue()
        FOLDER.mkdir(parents=True)
        stack.enter_context(schedulers.kubelet(self.machine.tree, answer=self.list_pods))
        register = {"Register": lambda request, _: self.registered.put(request) or b""}
        stack.enter_context(
            grpc_peer.serve(FOLDER / "kubelet.sock", "v1beta1.Registration", **register)
        )

    def list_pods(self, *_):
        self.lists += 1
        return b"".join(self.pods)

    def set_pods(self, *pods):
        """Returns once the plugin has acted on them."""
        self.pods, before = pods, self.lists
        wait_for(lambda: self.lists > before + 2)

    def start_plugin(self):
        flags = [
            "--sim=profile",
            "--root",
            "root",
            "--control-socket",
            "control",
            "--slice",
            "25GiB",
        ]
        plugin = subprocess.Popen(
            [BINARY, "device-plugin", *flags], env=os.environ | self.machine.env
        )
        self.stack.enter_context(plugin)
        self.stack.callback(plugin.terminate)
        self.await_registrations()
        return plugin

    def await_registrations(self):
        self.channels = {}
        while len(self.channels) < 2:
            request = self.registered.get(timeout=60)
            assert values(request, 1) == [b"v1beta1"]
            channel = grpc.insecure_channel(f"unix:{FOLDER / values(request, 2)[0].decode()}")
            self.channels[values(request, 3)[0].decode()] = self.stack.enter_context(channel)

    def watch(self, resource):
        for listing in self.channels[resource].unary_stream("/v1beta1.DevicePlugin/ListAndWatch")(
            b"", timeout=120
        ):
            yield {
                values(one, 1)[0].decode(): values(one, 2)[0].decode() for one in values(listing, 1)
            }

    def call(self, method, container):
        answer = self.channels[MEMORY].unary_unary(f"/v1beta1.DevicePlugin/{method}")(
            field(1, container), timeout=60
        )
        return values(answer, 1)[0]

    def allocate(self, chosen):
        answer = self.call("Allocate", b"".join(field(1, one) for one in chosen))
        return {
            values(entry, 1)[0].decode(): values(entry, 2)[0].decode()
            for entry in values(answer, 4)
        }


@pytest.fixture
def node(start):
    with contextlib.ExitStack() as stack:
        node = Node(stack)
        node.broker = start('control_socket { path: "control" }', tenant("alice"))
        yield node


def tenants():
    listed = run("tenant", "list", "--control-socket", "control", "--format", "json").stdout
    return {
        one["name"]: (one["gpus"], one.get("memory_limit_bytes"), one.get("compute_share"))
        for one in json.loads(listed)["tenants"]
        if one["name"] != "alice"
    }


def test_slices_are_packed_onto_one_gpu_and_a_scattered_choice_is_refused(node):
    node.start_plugin()
    assert next(node.watch(MEMORY)) == {
        one: "Healthy" for gpu in (A, B, C) for one in ids(gpu, *range(5))
    }
    assert len(next(node.watch(SHARE))) == 300
    free = ids(A, 0, 1, 2, 3, 4) + ids(B, 1) + ids(C, 2, 3, 4)
    preferred = node.call(
        "GetPreferredAllocation", b"".join(field(1, one) for one in free) + bytes([3 << 3, 2])
    )
    chosen = [one.decode() for one in values(preferred, 1)]
    assert chosen == ids(C, 2, 3)
    assert node.allocate(chosen) == {"gpukit.dev/memory": str(2 * SLICE), "gpukit.dev/gpus": C}
    for wrong in ids(A, 0) + ids(B, 1), ids("0000:ff:00.0", 0), []:
        with pytest.raises(grpc.RpcError, match="no GPU of this node has"):
            node.allocate(wrong)

    for socket in FOLDER.glob("gpukit*"):
        socket.unlink()
    node.await_registrations()
    assert len(next(node.watch(MEMORY))) == 15


def test_tenants_follow_the_pods_and_outlast_a_kubelet_that_lists_none_yet(node):
    plugin = node.start_plugin()
    share = field(2, field(1, SHARE) + b"".join(field(2, one) for one in ids("share", *range(70))))
    one = schedulers.pod("one", MEMORY, *ids(B, 0, 1))
    node.set_pods(one, schedulers.pod("other", "nvidia.com/gpu", "GPU-1"))
    assert tenants() == {"pod_ml_one": ([B], 2 * SLICE, None)}
    node.set_pods(one, schedulers.pod("two", MEMORY, *ids(B, 2), more=share))
    assert tenants() == {"pod_ml_one": ([B], 2 * SLICE, 40), "pod_ml_two": ([B], SLICE, 70)}

    with contextlib.closing(Guest("pod_ml_one.sock")):
        plugin.kill()
        plugin.wait()
        node.start_plugin()
        node.set_pods()
        assert list(tenants()) == ["pod_ml_one"]
    wait_for(lambda: not tenants())
    assert "alice" in Path("conf").read_text()
    assert "pod_" not in Path("conf").read_text()


def test_a_card_that_fails_the_check_is_withdrawn(node):
    node.machine.add_card()
    node.machine.install(GPU | {"xid": [79, 0]})
    node.start_plugin()
    listing = next(
        one for one in node.watch(MEMORY) if ids(A, 0)[0] not in one or "Unhealthy" in one.values()
    )
    assert [one for one in listing if listing[one] == "Healthy"] == ids(B, *range(5)) + ids(
        C, *range(5)
    )


def test_prepare_installs_the_wrapper_and_keeps_a_configuration():
    here = Path.cwd()
    flags = "device-plugin", "prepare", "--programs", here, "--sockets", here
    run(*flags)
    run("broker", "--sim", "--check", "--config", here / "broker.txtpb")
    assert "does not work" in run("restore", binary=here / "gpukit-runc", status=2).stderr
    (here / "broker.txtpb").write_text("changed")
    run(*flags)
    assert (here / "broker.txtpb").read_text() == "changed"
