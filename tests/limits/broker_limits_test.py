"""The limits of a running broker, each reached and then passed."""

import contextlib
import ctypes
import errno
import itertools
import json
import os
import resource
import signal
import socket
import struct
from pathlib import Path

import pytest

from tests.broker import wire
from tests.broker.wire import Guest, HungUp
from tests.limits.capped import GIB, MIB, await_line, refusal, run, started
from tests.support.gpukit import PATIENT, SANITIZED
from tests.support.peers import wait_for

FLAGS = ("broker", "--sim=profile", "--config", "conf")
HARD = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
INSUFFICIENT_RESOURCES, NO_MEMORY = 0x1A, 0x51
HARMLESS = 0x214
IOCTL_PINNED, REGISTER_FD, ALLOC_MEMORY, OS_DESCRIPTOR = 13, 201, 0x27, 0x71


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    resource.setrlimit(resource.RLIMIT_NOFILE, (HARD, HARD))
    Path("profile").write_text("")


def configure(names, more=""):
    lines = [f'tenant {{ name: "{name}" socket {{ path: "{name}" }} {more} }}' for name in names]
    Path("conf").write_text("\n".join(["version: 1", 'status_socket { path: "status" }', *lines]))


@contextlib.contextmanager
def one_tenant(more="", **limits):
    configure(["a"], more)
    with started(*FLAGS, says="serving", **limits) as (broker, _):
        yield broker


def test_the_most_tenants_with_the_most_gpus_under_a_soft_limit_of_1024_descriptors():
    # A sanitizer's process takes some 30 MB.
    names = [f"t{number}" for number in range(300 if SANITIZED else 1024)]
    Path("profile").write_text("gpu {}\n" * 32)
    configure(names)
    with started(*FLAGS, says="serving", descriptors=(1024, HARD)) as (broker, _):
        # The answer is several times a socket's buffer, and these read none of it.
        idle = [wire.Connection("status") for _ in range(100)]
        assert list(wire.tenants("status")) == names
        assert len(os.listdir(f"/proc/{broker.pid}/fd")) <= 3 * len(names) + 32
        with pytest.raises(HungUp):
            idle[0].receive()
        assert idle[-1].receive()[0] == wire.TENANTS

        guests = [Guest(name).attach() for name in names[::100] + names[-1:]]
        assert {guest.allocate(2 * MIB) for guest in guests} == {0}
        configure(reversed(names), 'memory: "2MiB"')
        broker.send_signal(signal.SIGHUP)
        assert f"gpukit: reloaded: {len(names)} tenants" in await_line(broker, "reloaded")
        wait_for(lambda: Guest(names[-1]).memory == 2 * MIB)
        assert guests[-1].allocate(2 * MIB) == NO_MEMORY

        shown = run("--demo", *PATIENT, "--tenants", "status", "--format", "json").stdout
        tenants = json.loads(shown)["tenants"]
        assert [len(tenant["gpus"]) for tenant in tenants] == [32] * len(names)
        assert sum(tenant["memory_used_bytes"] for tenant in tenants) == len(guests) * 2 * MIB
    assert sorted(os.listdir()) == ["conf", "profile"]


def test_a_hard_limit_on_descriptors_is_named_and_what_it_names_is_enough():
    configure(f"t{number}" for number in range(20))
    error = refusal(*FLAGS, status=1, descriptors=(64, 91))
    assert "the tenants need 92 descriptors, and the hard limit is 91; raise it" in error
    with started(*FLAGS, says="serving", descriptors=(64, 92)):
        assert Guest("t19").open() > 0
        assert len(wire.tenants("status")) == 20


def test_guests():
    # Each has up to two threads, whose stacks count.
    with one_tenant(memory=GIB):
        guests = [Guest("a") for _ in range(64)]
        for _ in range(500):
            with pytest.raises(HungUp, match="^4: the tenant has its limit of 64 guests$"):
                Guest("a")
        assert all(guest.open() > 0 for guest in guests)


def test_descriptors():
    with one_tenant():
        guest = Guest("a")
        files = [guest.open() for _ in range(2000)]
        assert min(files[:512]) > 0 and set(files[512:]) == {-errno.EMFILE}


def test_objects():
    with one_tenant("objects: 500"):
        guest = Guest("a").attach()
        results = [guest.alloc(0, 0, 0x41)[0] for _ in range(2000)]
        assert results == [0] * 498 + [INSUFFICIENT_RESOURCES] * 1502


@pytest.mark.parametrize(
    ("field", "number", "attributes"), [("memory", 0x40, 0), ("pinned_memory", 0x3E, 1 << 25)]
)
def test_memory(field, number, attributes):
    with one_tenant(f'{field}: "64MiB"'):
        guest = Guest("a").attach()

        def allocate(size):
            params = struct.pack("<I20xI36xQ", 1, attributes, size)
            return guest.alloc(guest.client, guest.device, number, params)[0]

        assert 0 not in [allocate(size) for size in (64 * MIB + 1, 1 << 50, 1 << 63, 2**64 - 1)]
        assert [allocate(64 * MIB), allocate(4096)] == [0, NO_MEMORY]


def test_frames():
    with one_tenant('frame_size: "16MiB"'):
        guest = Guest("a")
        assert guest.call(99, bytes(16 * MIB - 16))[0] == -errno.ENOSYS
        guest.send(wire.frame(99, bytes(16 * MIB - 15)))
        with pytest.raises(HungUp, match="^2: .*16777217 bytes"):
            guest.receive()


def test_hello():
    with one_tenant():
        for size, fits in (4096, True), (4097, False), (8 * MIB, False):
            connection = wire.Connection("a")
            connection.send(wire.frame(wire.HELLO, wire.hello().ljust(size, b"\0")))
            with contextlib.nullcontext() if fits else pytest.raises(HungUp, match="^2: "):
                assert connection.receive()[0] == wire.WELCOME


def test_buffers_of_a_call():
    with one_tenant('frame_size: "16MiB"'):
        guest = Guest("a").attach()
        argument = struct.pack("<IIIIQII", guest.client, guest.client, HARMLESS, 0, 1, 8, 0)

        def call(*nested):
            """Whether the driver's status says ok, and whether the frame was read."""
            payload = wire.ioctl(guest.file, wire.RM_CONTROL, argument, *nested)
            result, reply = guest.call(wire.IOCTL, payload)
            return result == 0 and reply[28:32] == bytes(4), reply != b""

        assert call(*[(16, bytes(8))] * 255) == (False, True)
        assert call(*[(16, bytes(8))] * 256) == (False, False)
        assert call(*[(16, bytes(8))] * 20_000) == (False, False)
        assert call((16, bytes(15 * MIB))) == (False, True)
        assert guest.control(HARMLESS) == 0


def test_pinned_pieces():
    with (
        one_tenant('frame_size: "16MiB"') as broker,
        open(ctypes.CDLL(None).memfd_create(b"page", 0), "wb") as page,
    ):
        page.truncate(4096)
        guest = Guest("a", capabilities=1).attach()
        gpu = guest.open(wire.GPU_NODE)
        register = wire.ioctl(gpu, REGISTER_FD, struct.pack("<I", guest.file))
        assert guest.call(wire.IOCTL, register)[0] == 0

        def pin_frame(pieces):
            """Each piece is the same page."""
            guest.handle += 1
            names = guest.client, guest.device, guest.handle, OS_DESCRIPTOR, 0x40001010
            argument = struct.pack("<5I4xQQI4xi4x", *names, GIB, pieces * 4096 - 1, 0, -1)
            runs = struct.pack("<QII", 0, pieces, 0) + struct.pack("<QQII", 0, 4096, 0, 0) * pieces
            return wire.frame(IOCTL_PINNED, runs + wire.ioctl(gpu, ALLOC_MEMORY, argument))

        def send(frame, first=16):
            socket.send_fds(guest.socket, [frame[:first]], [page.fileno()])
            guest.send(frame[first:])

        def pin(pieces):
            send(pin_frame(pieces))
            _, result, reply = guest.reply()
            return result == 0 and reply[40:44] == bytes(4)

        # The broker reads ahead. Wherever a read ends, the page belongs to the pin.
        (worker,) = Path(f"/proc/{broker.pid}/task/{broker.pid}/children").read_text().split()
        control = wire.frame(wire.IOCTL, guest.control_payload(HARMLESS), ident=2)
        for earlier, first in itertools.product([0, 1, 12, 13, 40], [1, 16, 1000]):
            os.kill(int(worker), signal.SIGSTOP)
            guest.send(control * earlier)
            send(pin_frame(1) + control, first)
            os.kill(int(worker), signal.SIGCONT)
            replies = [guest.reply() for _ in range(earlier + 2)]
            assert {result for _, result, _ in replies} == {0}
            assert [reply[40:44] for ident, _, reply in replies if ident == 1] == [bytes(4)]

        assert [pin(600_000), pin(50_001), pin(49_984), pin(1), pin(1)] == [0, 0, 1, 1, 0]
        assert wire.tenants("status")["a"]["pinned"] == 50_000 * 4096


def test_a_guest_that_never_greets_is_hung_up_on():
    with one_tenant():
        silent, halting = wire.Connection("a"), wire.Connection("a")
        halting.send(wire.frame(wire.HELLO, wire.hello())[:20])
        greeted = Guest("a")
        for connection in silent, halting:
            with pytest.raises(HungUp):
                connection.receive()
        assert greeted.attach().control(HARMLESS) == 0
