"""nvidia-shim.ko in each of Debian's kernels, against the real broker on the simulated driver."""

import array
import json
import re
import tempfile
from pathlib import Path

import pytest

from tests.broker import wire
from tests.support.gpukit import BINARY
from tests.support.guest import CLIENT
from tests.vm.host import (
    GIB,
    PAGES,
    PROBE,
    RAM_MIB,
    STALLING,
    Broker,
    Relay,
    hold_one,
    kind_of,
    put,
    resize,
    tenant,
)
from tools.vm import kit
from tools.vm.machine import PATIENCE, Machine, until

LISTING = r"GPU 0: Mock RTX PRO 6000 \(UUID: GPU-[-0-9a-f]{36}\)\n"
THREE_GPUS = """
    gpu { name: "First" minor: 2 }
    gpu { name: "Second" minor: 0 }
    gpu { name: "Third" minor: 7 }
"""
LIMITS = 'memory: "4GiB" frame_size: "16MiB"'
NOTHING = {"memory": 0, "objects": 0, "descriptors": 0}
# Before the parameters of a control: two headers, and its argument between two buffers' headers.
CONTROL_START = 16 + 16 + 16 + 32 + 16
LARGEST = (16 << 20) - CONTROL_START


@pytest.fixture(scope="module", params=kit.KERNELS)
def machine(request):
    with Machine(
        request.param,
        programs=[BINARY, CLIENT, PAGES, PROBE],
        cpus=kit.CPUS[request.param],
        memory_mib=RAM_MIB,
    ) as machine:
        assert machine.run("uname -r").stdout.startswith(request.param.replace("_", ".") + ".")
        yield machine


@pytest.fixture
def vm(machine):
    """The module must unload after every test, and leave nothing behind."""
    machine.take_log()
    yield machine
    machine.run("killall -9 probe client", status=None)
    until(lambda: machine.run("! [ -e /dev/nvidiactl ] || rmmod nvidia_shim", None).status == 0)
    left = "ls -d /dev/nvidia* /proc/driver/nvidia; grep nvidia /proc/devices /proc/[0-9]*/comm"
    assert machine.run(left, status=None).stdout == ""
    machine.check_kernel()


@pytest.fixture
def folder(machine):
    return Path(tempfile.mkdtemp(dir=machine.folder))


def load(vm):
    vm.load()
    vm.run("until [ -e /dev/nvidia0 ]; do usleep 50000; done")


@pytest.fixture
def broker(vm, folder):
    with Broker(folder, tenant("vm", vm.socket, LIMITS), profile=STALLING) as broker:
        load(vm)
        yield broker


@pytest.fixture
def relay(vm, folder):
    path = folder / "behind_9999"
    with Broker(folder, tenant("vm", path, LIMITS)) as broker, Relay(vm.socket, path) as relay:
        relay.broker = broker
        load(vm)
        yield relay


def test_the_client_suite(vm, broker):
    assert re.fullmatch(LISTING, vm.run("env -i /bin/client list").stdout)
    for command in ["threads", "inherit", "signals", "pointers"]:
        assert vm.run(f"/bin/client {command}").stdout == "ok\n"
    for _ in range(2):
        assert vm.run("client fill").stdout == "4 GiB\n"
    broker.wait_until("vm", guests=1, **NOTHING)


def test_bad_pointers_and_descriptors(vm, broker):
    vm.run("probe pointers")


def test_without_a_window_pages_are_refused_with_the_cause(vm, broker):
    assert "control calls only: this VM has no window" in vm.take_log()
    vm.run("probe unserved")
    assert re.search(r"probe\[\d+\]: mmap of nvidiactl refused: .* 'gpukit vmm'", vm.take_log())
    assert "RM_MAP_MEMORY failed" in vm.run("pages map", status=1).stderr
    assert vm.run("pages pin 1").stdout == f"{0x56}\n"  # NV_ERR_NOT_SUPPORTED.
    assert "which stock Firecracker cannot have" in broker.log()


def test_each_open_is_one_open_on_the_host(vm, broker):
    opens = "3</dev/nvidiactl 4</dev/nvidiactl 5</dev/nvidia0 6</dev/nvidia-uvm 7<&3"
    job = vm.start(f"sleep 3600 {opens}")
    broker.wait_until("vm", descriptors=4)
    assert vm.run("rmmod nvidia_shim", status=None).status != 0
    job.kill()
    broker.wait_until("vm", descriptors=0)


def test_gpukit_lists_the_gpu_with_the_guests_own_processes(vm, broker):
    job = vm.start("client keep")
    job.wait_for("ready")
    (gpu,) = json.loads(vm.run("gpukit --format json --timeout 60s").stdout)["gpus"]
    assert (gpu["name"], gpu["id"]) == ("Mock RTX PRO 6000", "0000:01:00.0")
    assert gpu["metrics"]["memory_total_bytes"]["value"] == 4 * GIB
    processes = [(one["pid"], one["name"], one["memory_bytes"]) for one in gpu["processes"]]
    assert processes == [(job.pid, "client", GIB)]


def test_the_files_follow_the_grant(vm, folder):
    with Broker(folder, tenant("vm", vm.socket), profile=THREE_GPUS) as broker:
        load(vm)
        assert len(vm.run("client list").stdout.splitlines()) == 3
        broker.reload(tenant("vm", vm.socket, 'gpu: "2"'))
        until(lambda: vm.run("probe call && ! [ -e /dev/nvidia0 ]", None).status == 0)
        assert re.fullmatch(r"GPU 0: Third .*\n", vm.run("client list").stdout)

        majors = vm.run("grep nvidia /proc/devices").stdout.split()
        assert majors[:4] + majors[5:] == ["195", "nvidia", "195", "nvidiactl", "nvidia-uvm"]
        assert vm.run("stat -c '%n %A %t:%T' /dev/nvidia*").stdout.splitlines() == [
            f"/dev/nvidia-uvm crw-rw-rw- {int(majors[4]):x}:0",
            "/dev/nvidia7 crw-rw-rw- c3:7",
            "/dev/nvidiactl crw-rw-rw- c3:ff",
        ]
        vm.run("rm -f /run/other; mknod /run/other c 195 0")
        assert "No such device" in vm.run("probe open /run/other", status=1).stderr
        assert "it is not a GPU of this tenant" in broker.log()

        files = vm.run("cd /proc/driver/nvidia; cat params version; grep -H . gpus/*/*").stdout
        assert "ModifyDeviceFiles: 0\n" in files and "  535.261.03  " in files
        assert re.findall(r"gpus/(.*)/information:Model:\s*(.*)", files) == [
            ("0000:03:00.0", "Third")
        ]


def test_parameters(vm, folder):
    assert vm.run("insmod /nvidia-shim.ko mode=01777", status=None).status != 0
    assert "is not a mode" in vm.take_log()
    with Broker(folder, tenant("vm", vm.folder / "v.sock_77")):
        vm.load("port=77 mode=0640")
        assert re.fullmatch(LISTING, vm.run("client list").stdout)
        assert vm.run("stat -c %a /dev/nvidia*").stdout.split() == ["640"] * 3


def test_it_loads_before_the_broker_starts(vm, folder):
    vm.load()
    assert "No such device" in vm.run("probe open /dev/nvidiactl", status=1).stderr
    assert "no broker at vsock 2:9999: nobody listens" in vm.take_log()
    with Broker(folder, tenant("vm", vm.socket)):
        vm.run("until [ -e /dev/nvidia0 ]; do usleep 50000; done")
        assert re.fullmatch(LISTING, vm.run("client list").stdout)


def test_100_loads_and_unloads(vm, broker):
    vm.unload()
    vm.run("""
        for n in $(seq 100); do
          insmod /nvidia-shim.ko && true </dev/nvidiactl && rmmod nvidia_shim || exit 1
        done""")
    broker.wait_until("vm", guests=0, calls=200, **NOTHING)


def test_it_unloads_while_the_broker_keeps_silent(vm, relay):
    relay.tamper = lambda request, answer: b""
    before = len(relay.requests)
    relay.hang_up()
    until(lambda: len(relay.requests) > before)
    assert vm.start("probe open /dev/nvidiactl").kill() == 137
    vm.unload()


def test_32_threads_are_in_flight_at_once_and_answered_in_any_order(vm, relay):
    held = []

    def hold_32(request, answer):
        allocates_memory = request[20:22] == b"\x2bF" and request[60:64] == b"\x40\0\0\0"
        if len(held) == 32 or not allocates_memory:
            return answer
        held.append(answer)
        return b"".join(reversed(held)) if len(held) == 32 else b""

    relay.tamper = hold_32
    assert vm.run("client threads").stdout == "ok\n"
    assert len(held) == 32


def start_stalled(vm, command):
    job = vm.start(command)
    job.wait_for("ready")
    vm.run(f"until grep -q '^State:.D' /proc/{job.pid}/status; do usleep 50000; done")
    return job


def test_a_slow_call_blocks_no_other_and_its_caller_can_be_killed(vm, broker):
    job = start_stalled(vm, "probe stall")
    assert vm.run("client fill").stdout == "3 GiB\n"
    assert job.kill() == 137
    assert re.fullmatch(LISTING, vm.run("client list").stdout)


def test_the_broker_is_killed_mid_call_and_restarted(vm, broker, folder):
    vm.run("rm -f /tmp/restarted")
    job = start_stalled(vm, "probe outlive")
    broker.kill()
    job.wait_for("lost")
    with Broker(folder, tenant("vm", vm.socket)):
        vm.run("touch /tmp/restarted")
        assert job.wait() == 0, job.output()


def is_control(request):
    return kind_of(request) == wire.IOCTL and request[20:22] == b"\x2aF"


def test_a_process_that_is_killed_mid_call_frees_what_it_held(vm, relay):
    held = hold_one(relay, is_control)
    job = vm.start("probe stall")
    until(lambda: held)
    assert relay.broker.status("vm")["memory"] == GIB
    assert job.kill() == 137
    relay.broker.wait_until("vm", **NOTHING)
    relay.send(held[0])
    vm.run("probe call")
    assert vm.take_log().count("connected as") == 1


def test_a_file_that_opens_after_its_caller_was_killed_is_closed(vm, relay):
    held = hold_one(relay, lambda request: kind_of(request) == wire.OPEN)
    job = vm.start("probe open /dev/nvidiactl")
    until(lambda: held)
    assert job.kill() == 137
    assert relay.broker.status("vm")["descriptors"] == 1
    relay.send(held[0])
    relay.broker.wait_until("vm", guests=1, calls=2, descriptors=0)


def test_a_signal_neither_ends_a_call_nor_repeats_it(vm, relay):
    held = hold_one(relay, is_control)
    job = vm.start("probe call")
    until(lambda: held)
    vm.run(f"kill -STOP {job.pid}; usleep 100000; kill -CONT {job.pid}")
    relay.send(held[0])
    assert job.wait() == 0
    assert sum(map(is_control, relay.requests)) == 1


def test_processes_that_are_killed_mid_frame_leave_the_stream_whole(vm, relay):
    def stop_reading(request, answer):
        if kind_of(request) == wire.IOCTL:
            relay.tamper = lambda request, answer: answer
            relay.reading.clear()
        return answer

    relay.tamper = stop_reading
    sending = vm.start(f"probe big {4 << 20}")
    assert relay.stuck.wait(PATIENCE)
    queued = vm.start("probe open /dev/nvidia-uvm")
    vm.run(f"until grep -q '^State:.D' /proc/{queued.pid}/status; do usleep 50000; done")
    assert (queued.kill(), sending.kill()) == (137, 137)
    relay.reading.set()
    relay.broker.wait_until("vm", **NOTHING)
    kinds = [wire.HELLO, wire.OPEN, wire.IOCTL, wire.IOCTL, wire.CLOSE]
    assert list(map(kind_of, relay.requests)) == kinds
    vm.run("probe call")


def test_the_largest_frame_in_odd_pieces_to_a_slow_reader(vm, relay):
    def invert(request, answer):
        if not is_control(request):
            return answer
        # The broker takes the frame, but refuses a buffer over 1 MiB and sends it back as it was.
        inverted = answer[CONTROL_START:].translate(bytes(reversed(range(256))))
        return put(16, "i", 0)(answer[:CONTROL_START]) + inverted

    relay.slow, relay.tamper = True, invert
    assert vm.run(f"probe big {LARGEST}").stdout == f"{LARGEST} bytes inverted\n"
    (frame,) = filter(is_control, relay.requests)
    assert len(frame) == 16 << 20
    assert frame[CONTROL_START:] == array.array("I", range(LARGEST // 4)).tobytes()


def test_a_frame_past_the_tenants_limit_fails_alone(vm, folder):
    with Broker(folder, tenant("vm", vm.socket, 'frame_size: "4KiB"')):
        load(vm)
        assert "Message too" in vm.run("probe big 8192", status=1).stderr
        vm.run("probe call")
        assert vm.take_log().count("connected as") == 1


def test_pushed_frames_that_it_does_not_know_are_skipped(vm, relay):
    pushed = wire.frame(0x8000, ident=0) + wire.frame(0xFFFF, bytes(1001), ident=0)
    relay.tamper = lambda request, answer: pushed + answer
    vm.unload()
    load(vm)
    assert re.fullmatch(LISTING, vm.run("client list").stdout)


def check_refused(vm, relay, wanted, change, message, command="probe call"):
    """The call fails, the log says why, and the next one works."""
    relay.tamper = lambda request, answer: change(answer) if wanted(request) else answer
    assert "No such device" in vm.run(command, status=1).stderr, message
    assert message in vm.take_log()
    relay.tamper = lambda request, answer: answer
    vm.run("probe call")


def test_a_malformed_reply_is_an_error(vm, relay):
    for change, message in [
        (put(0, "I", 7), "does not speak gpukit's protocol"),
        (put(6, "H", wire.OPEN), "unexpected frame of type 4"),
        (put(6, "H", wire.WELCOME), "unexpected frame of type 3"),
        (put(8, "I", 2**32 - 1), "oversized frame"),
        (put(12, "I", 0), "it answers no request"),
        (resize(8), "it is cut short"),
        (resize(24), "it has the wrong size"),
        (resize(4096), "it has the wrong size"),
        (put(16, "i", -512), "its result is out of range"),
        (put(20, "I", 2**31), "the wrong number of buffers"),
        (lambda frame: resize(16)(put(20, "I", 0)(frame)), "the wrong number of buffers"),
        (put(40, "I", 2**32 - 8), "a buffer has the wrong size"),
        (lambda _: wire.frame(wire.ERROR, bytes(8) + b"%s\n" * 999), "refuses: %s?%s?"),
        (lambda _: wire.frame(wire.ERROR), "it gives no reason"),
    ]:
        check_refused(vm, relay, is_control, change, message)
    opens = lambda request: kind_of(request) == wire.OPEN  # noqa: E731
    check_refused(vm, relay, opens, put(16, "i", 0), "its result is out of range")


def test_a_malformed_handshake_is_an_error(vm, relay):
    gpu, call = 16 + 136, 16 + 136 + 224

    def two_gpus(frame):
        frame[gpu:gpu] = frame[gpu:call]
        return put(40, "I", 2)(put(8, "I", len(frame) - 16)(frame))

    for change, message in [
        (put(4, "H", 9), "the broker speaks protocol version 9, and this module version 1"),
        (put(6, "H", wire.TENANTS), "this is the broker's status socket"),
        (resize(0), "it is cut short"),
        (put(40, "I", 33), "too many GPUs"),
        (put(44, "I", 2**32 - 1), "it is cut short"),
        (put(gpu, "I", 255), "minor is out of range"),
        (put(gpu + 8, "24s", b"../version"), "no PCI address"),
        (two_gpus, "lists a GPU twice"),
        (put(call + 4, "I", 2**31), "out of order"),
        (put(call + 16, "HH", 65535, 65535), "does not fit"),
        (lambda frame: put(len(frame) - 36, "I", 2**32 - 4)(frame), "does not fit"),
    ]:
        command = "rmmod nvidia_shim && insmod /nvidia-shim.ko && probe call"
        check_refused(vm, relay, lambda one: kind_of(one) == wire.HELLO, change, message, command)
