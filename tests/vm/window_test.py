"""Mapped and pinned memory and events, in each kernel, in an unpatched QEMU under `gpukit vmm`."""

import errno
import re
import signal
import socket
import struct
import tempfile
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY, SANITIZED
from tests.vm.host import (
    PAGES,
    PLANE,
    Broker,
    Relay,
    hold_one,
    kind_of,
    placed,
    put,
    resize,
    tenant,
)
from tools.vm import kit
from tools.vm.machine import PATIENCE, Machine, until

MIB = 1 << 20
MAP, PINNED, RUNS, EVENT, UNPIN = 10, 13, 24, 0x8001, 0x8002
LIMITS = 'memory: "64MiB" pinned_memory: "64MiB"'
NOTHING = {"memory": 0, "pinned": 0, "objects": 0, "descriptors": 0}
# The second has RAM on both sides of the PCI hole, and Linux gives out the upper part first.
RAM_MIB = {"6_1": 512, "6_12": 2304}


@pytest.fixture(scope="module", params=RAM_MIB)
def machine(request):
    options = {"memory_mib": RAM_MIB[request.param], "gpukit": BINARY, "window_mib": 128}
    with Machine(
        request.param, programs=[PLANE, PAGES], cpus=kit.CPUS[request.param], **options
    ) as machine:
        machine.ram_bytes = RAM_MIB[request.param] * MIB
        yield machine


def pinned_pages(vm):
    counts = dict(map(str.split, vm.run("grep nr_foll_pin /proc/vmstat").stdout.splitlines()))
    return int(counts["nr_foll_pin_acquired"]) - int(counts["nr_foll_pin_released"])


def wait_for_pins(vm, count):
    """The kernel's counters lag until they are refreshed."""

    def reached():
        vm.run("echo 1 >/proc/sys/vm/stat_refresh", status=None)
        return pinned_pages(vm) == count

    until(reached, f"{count} pinned pages")


@pytest.fixture
def vm(machine):
    machine.take_log()
    yield machine
    machine.run("killall -9 plane pages", status=None)
    until(lambda: machine.run("! [ -e /dev/nvidiactl ] || rmmod nvidia_shim", None).status == 0)
    machine.check_kernel()


def start_broker(vm, limits=LIMITS, path=None):
    folder = Path(tempfile.mkdtemp(dir=vm.folder))
    return Broker(folder, tenant("vm", path or vm.socket, limits, vmm=vm.vmm_socket))


def check_all_is_returned(vm, broker):
    broker.wait_until("vm", **NOTHING)
    wait_for_pins(vm, 0)
    assert placed(vm) == 0


@pytest.fixture
def broker(vm):
    with start_broker(vm) as broker:
        vm.load()
        yield broker


@pytest.fixture
def relay(vm):
    path = vm.folder / "behind_9999"
    with start_broker(vm, path=path) as broker, Relay(vm.socket, path) as relay:
        relay.broker = broker
        vm.load()
        yield relay


def test_the_plane_suite(vm, broker):
    for command in ["round_trip", "event", "quota", "fork", "pins", "fault"]:
        assert vm.run(f"plane {command}").stdout == "ok\n"
        check_all_is_returned(vm, broker)
    for command in ["pieces", "latch"]:
        vm.run(f"pages {command}")
        check_all_is_returned(vm, broker)


@pytest.mark.skipif(SANITIZED, reason="the sanitizer has taken the addresses that it maps")
def test_managed_memory(vm, broker):
    assert vm.run("plane managed").stdout == "ok\n"
    check_all_is_returned(vm, broker)


@pytest.mark.parametrize("machine", kit.KERNELS[:1], indirect=True)
def test_1500_mappings(vm):
    with start_broker(vm, "") as broker:
        vm.load()
        assert vm.run("plane mappings").stdout == "ok\n"
        check_all_is_returned(vm, broker)


def test_transfers_make_no_calls_and_a_killed_process_returns_everything(vm, broker):
    vm.run("rm -f /run/lines; mkfifo /run/lines")
    job = vm.start("plane steady <>/run/lines")
    job.wait_for("ready")
    before = broker.status("vm")
    assert before["calls"] > 0 and 0 < before["copied"] < MIB
    assert placed(vm) > 0
    wait_for_pins(vm, 8 * MIB // 4096)
    vm.run(r"printf '\n\n\n' >/run/lines")
    until(lambda: job.output().count("done") == 3)
    assert broker.status("vm") == before
    job.kill()
    check_all_is_returned(vm, broker)


def test_a_full_window_is_out_of_memory(vm, broker):
    assert vm.run("pages full").stdout == "112 MiB\n"  # Its first page is taken.
    assert "the VM's window is full" in broker.log()


def test_pages_have_the_caching_that_the_driver_chose(vm, broker):
    job = vm.start("taskset 1 pages caching")
    job.wait_for("ready")
    addresses = [int(word, 16) for word in job.output().split()[:3]]

    def entries():
        """The flags "cache disabled" and "write through", while the first CPU runs the job."""
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.settimeout(PATIENCE)
            monitor.connect(str(vm.folder / "monitor"))
            monitor.sendall(b"info tlb\n")
            text = b""
            while text.count(b"(qemu) ") < 2:
                text += monitor.recv(MIB)
        found = [re.search(rb"%016x: \w+ .{5}(..)UW" % address, text) for address in addresses]
        return all(found) and [match[1] for match in found]

    # By Linux's PAT: write-back, write-combining, uncached.
    assert until(entries) == [b"--", b"-T", b"C-"]


def test_pages_and_pins_end_with_the_broker_and_a_new_one_gets_the_window(vm, broker):
    job = vm.start("pages hold")
    job.wait_for("ready")
    vm.run(f"until grep -q '^State:.S' /proc/{job.pid}/status; do usleep 50000; done")
    wait_for_pins(vm, 256)
    broker.kill()
    assert (job.wait(), "lost" in job.output()) == (128 + signal.SIGBUS, True)
    wait_for_pins(vm, 0)
    until(lambda: placed(vm) == 0)
    with start_broker(vm):
        assert vm.run("plane fork").stdout == "ok\n"


def test_pages_end_with_the_windows_device(vm, broker):
    job = vm.start("pages hold")
    job.wait_for("ready")
    vm.run("cd /sys/bus/pci/drivers/nvidia-shim && echo 0000:* >unbind")
    assert job.wait() == 128 + signal.SIGBUS
    check_all_is_returned(vm, broker)
    vm.run("true </dev/nvidiactl")
    assert "this VM has no window" in vm.take_log()


def test_a_window_that_the_broker_does_not_know_is_named(vm):
    with Broker(Path(tempfile.mkdtemp(dir=vm.folder)), tenant("vm", vm.socket)) as broker:
        vm.load()
        vm.run("pages map", status=1)
        assert "control calls only: the broker does not know this VM's window" in vm.take_log()
        assert "its VMM is not attached to this tenant" in broker.log()


def test_pages_stay_pinned_until_the_broker_says_so(vm, relay):
    held = []
    relay.tamper = lambda _, frame: held.append(frame) or b"" if kind_of(frame) == UNPIN else frame
    assert vm.run("pages pin 1").stdout == "0\n"
    until(lambda: held)
    wait_for_pins(vm, 1)
    relay.send(held[0] * 2)
    wait_for_pins(vm, 0)


def test_runs_outside_the_guests_ram_are_refused(vm, relay):
    low = min(vm.ram_bytes, 2 << 30)
    end = (4 << 30) + vm.ram_bytes - low
    runs = [(low, 4096), (low - 4096, 8192), (end, 4096), (end - 4096, 8192), (2**64 - 4096, 8192)]
    for run in [*runs, (MIB + 1, 4096), (MIB, 0)]:
        change = put(32, "QQ", *run)
        relay.alter = lambda frame, change=change: (
            change(frame) if kind_of(frame) == PINNED else frame
        )
        assert vm.run("pages pin 1").stdout == f"{-errno.EFAULT}\n", run
    assert "a run is not whole pages of the guest's memory" in relay.broker.log()
    check_all_is_returned(vm, relay.broker)


def test_runs_that_do_not_fit_a_frame_go_ahead(vm):
    with start_broker(vm, 'frame_size: "8KiB"') as broker:
        vm.load()
        for count in 200, 335, 340, 600, 5000:
            assert vm.run(f"pages pin {count}").stdout == "0\n"
        check_all_is_returned(vm, broker)


@pytest.mark.parametrize("machine", kit.KERNELS[1:2], indirect=True)
def test_more_scattered_pages_than_the_worker_can_map_are_pinned(vm):
    with start_broker(vm, 'pinned_memory: "400MiB"') as broker:
        vm.load()
        runs, *_ = vm.run("pages scatter 320 check").stdout.split()
        assert int(runs) > 65530
        check_all_is_returned(vm, broker)
        assert broker.status("vm")["copied"] < 8 * MIB


def test_runs_that_went_ahead_of_a_killed_caller_are_taken_back(vm, relay):
    held = hold_one(relay, lambda request: kind_of(request) == RUNS)
    job = vm.start("pages pin 12000")
    until(lambda: held)
    assert job.kill() == 137
    relay.send(held[0])
    until(lambda: any(kind_of(frame) == RUNS and len(frame) == 32 for frame in relay.requests))
    check_all_is_returned(vm, relay.broker)


def test_processes_share_memory_over_a_datagram_socket(vm, broker):
    vm.run("rm -f /run/[ab] /tmp/b.sock; mkfifo /run/a /run/b")
    jobs = {name: vm.start(f"plane obey <>/run/{name}") for name in "ab"}

    def ask(name, line):
        before = jobs[name].output()
        vm.run(f"echo {line} >/run/{name}")
        return until(lambda: jobs[name].output().removeprefix(before))

    for name, line in ("b", "bind /tmp/b.sock"), ("a", "export /tmp/b.sock"), ("b", "import"):
        assert ask(name, line) == "0\n"
    ask("a", "put 7")
    jobs["a"].kill()
    assert ask("b", "get") == "7\n"
    assert broker.status("vm")["memory"] == 2 * MIB + 65536  # With its channel's ring.
    jobs["b"].kill()
    check_all_is_returned(vm, broker)


def test_a_user_reaches_only_what_another_has_shared_with_it(vm, broker):
    vm.run("pages users")
    check_all_is_returned(vm, broker)


def test_what_is_answered_after_its_caller_was_killed_is_undone(vm, relay):
    for kind, command in (MAP, "pages map"), (PINNED, "pages pin 1"):
        held = hold_one(relay, lambda request, kind=kind: kind_of(request) == kind)
        job = vm.start(command)
        until(lambda held=held: held)
        assert job.kill() == 137
        assert placed(vm) == (kind == MAP)
        relay.send(held[0])
        check_all_is_returned(vm, relay.broker)


def test_malformed_pages_and_events_are_errors(vm, relay):
    def is_mapping(request, _):
        return request and kind_of(request) == MAP

    def wants_pages(request, frame):
        return request and struct.unpack_from("<Q", frame, 24)[0] == 2

    def pushed(kind):
        return lambda _, frame: kind_of(frame) == kind

    for wanted, change, command, message in [
        (is_mapping, put(56, "Q", 128 * MIB), "map", "outside the window"),
        (is_mapping, put(56, "Q", 2**64 - 4096), "map", "outside the window"),
        (is_mapping, put(64, "I", 3), "map", "mapping is malformed"),
        (is_mapping, put(16, "i", 1), "map", "its result is out of range"),
        (is_mapping, put(24, "Q", 2), "map", "for a call that can have none"),
        (is_mapping, put(20, "I", 0), "map", "the wrong number of buffers"),
        (wants_pages, resize(4096), "pin 1", "it has the wrong size"),
        (wants_pages, put(40, "I", 8), "pin 1", "a buffer has the wrong size"),
        (pushed(UNPIN), resize(16), "pin 1", "UNPIN is malformed"),
        (pushed(EVENT), resize(0), "latch", "EVENT is malformed"),
    ]:
        relay.tamper = lambda request, frame, wanted=wanted, change=change: (
            change(frame) if wanted(request, frame) else frame
        )
        vm.run(f"pages {command}", status=None)
        until(lambda message=message: message in vm.take_log(), message)
    check_all_is_returned(vm, relay.broker)
