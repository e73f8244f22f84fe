"""Several virtual machines on one broker, and a broker on native vsock."""

import json
import re
import shlex
import socket
import struct
import tempfile
from pathlib import Path

import pytest

from tests.broker import wire
from tests.support.gpukit import BINARY
from tests.support.guest import CLIENT
from tests.vm.host import DRIVER, GIB, PAGES, PLANE, PROBE, RAM_MIB, Broker, tenant
from tools.vm.machine import Machine, until

PROFILE = 'gpu { name: "Shared" } gpu { name: "Private" }'


def look(vm):
    """Each GPU's name, size, use and processes."""
    return [
        (
            gpu["name"],
            *(gpu["metrics"][f"memory_{part}_bytes"]["value"] // GIB for part in ["total", "used"]),
            [process["pid"] for process in gpu.get("processes", [])],
        )
        for gpu in json.loads(vm.run("gpukit --format json --timeout 60s").stdout)["gpus"]
    ]


def test_two_at_once_are_kept_apart_and_a_killed_one_returns_its_quota():
    options = {"programs": [BINARY, CLIENT, PAGES, PLANE], "gpukit": BINARY, "memory_mib": RAM_MIB}
    with Machine("6_1", **options) as alice, Machine("6_12", **options) as bob:
        tenants = [
            tenant("alice", alice.socket, 'memory: "2GiB"', alice.vmm_socket),
            tenant("bob", bob.socket, 'memory: "3GiB" gpu: "0"', bob.vmm_socket),
        ]
        with Broker(alice.folder, *tenants, profile=PROFILE) as broker:
            for vm in alice, bob:
                vm.load()
            holder = alice.start("client hold")
            holder.wait_for("ready")
            assert bob.run("client fill").stdout == "3 GiB\n"
            assert look(bob) == [("Shared", 3, 0, [])]
            assert look(alice) == [("Shared", 2, 1, [holder.pid]), ("Private", 2, 0, [])]
            assert bob.run("echo /dev/nvidia?").stdout == "/dev/nvidia0\n"

            alice.start("pages hold").wait_for("ready")
            assert bob.run("plane round_trip").stdout == "ok\n"

            other = bob.start("client keep")
            other.wait_for("ready")
            alice.check_kernel()
            assert broker.status("alice")["memory"] >= GIB
            alice.kill()
            broker.wait_until("alice", guests=0, memory=0, pinned=0, objects=0, descriptors=0)
            assert look(bob) == [("Shared", 3, 1, [other.pid])]


def test_a_guest_that_outlives_its_vmm_is_hung_up_on():
    attach, can_window, token = 14, 2, bytes(range(16))
    with tempfile.TemporaryDirectory(dir="/tmp") as name, tempfile.TemporaryFile() as ram:
        folder = Path(name)
        with Broker(folder, tenant("vm", folder / "v_9999", vmm=folder / "vmm")):
            vmm, guest = wire.Connection(folder / "vmm"), wire.Connection(folder / "v_9999")
            frame = wire.frame(attach, token + struct.pack("<QQ", GIB, GIB))
            socket.send_fds(vmm.socket, [frame], [ram.fileno()])
            assert vmm.receive()[0] == wire.REPLY
            guest.send(wire.frame(wire.HELLO, wire.hello(capabilities=can_window) + token))
            assert guest.receive()[2][0] == can_window
            vmm.close()
            with pytest.raises(wire.HungUp):
                guest.receive()


def test_native_vsock_names_tenants_by_cid():
    """The broker runs in the guest, whose loopback transport has the CID 1."""
    with Machine(
        programs=[BINARY, CLIENT, PROBE], drivers=["vsock_loopback"], memory_mib=RAM_MIB
    ) as vm:

        def configure(alice, bob, port=9999):
            text = f"""version: 1 vsock_port: {port}
                tenant {{ name: "alice" cid: {alice} memory: "1GiB" }}
                tenant {{ name: "bob" cid: {bob} memory: "2GiB" }}"""
            vm.run(f"echo {shlex.quote(text)} >/tmp/config")

        def reload(*arguments):
            before = broker.output().count("reloaded: 2")
            configure(*arguments)
            vm.run(f"kill -HUP {broker.pid}")
            until(lambda: broker.output().count("reloaded: 2") > before)
            vm.unload()

        configure(alice=1, bob=7)
        command = f"gpukit broker --sim-driver {DRIVER} --sim --config /tmp/config"
        broker = vm.start(command)
        broker.wait_for("serving 2 tenants")
        taken = vm.run(command, status=1).stderr
        assert re.search("config:1: cannot listen on vsock port 9999: Address .*in use", taken)
        vm.load("cid=1")
        assert vm.run("client fill").stdout == "1 GiB\n"
        assert vm.run("client threads").stdout == "ok\n"

        # 64 wait for a stopped worker, and a few more lie in its socket.
        workers = "$(pidof gpukit:alice)"
        vm.run(f"kill -STOP {workers}")
        assert 200 - 64 - 4 <= int(vm.run("probe crowd 200").stdout) <= 200 - 64
        vm.run(f"kill -CONT {workers}")

        reload(7, [8, 1])
        vm.load("cid=1")
        assert vm.run("client fill").stdout == "2 GiB\n"

        reload(7, 8, 1234)
        vm.load("cid=1 port=1234")
        assert "No such device" in vm.run("client list", status=1).stderr
        assert "the broker refuses: no tenant has the CID 1" in vm.take_log()
        assert broker.output().count("refused a VM: no tenant has the CID 1") == 1

        vm.run(f"kill {broker.pid}")
        assert broker.wait() == 0
