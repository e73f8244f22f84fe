"""`gpukit broker` on the simulated driver, with guests that speak the wire protocol themselves."""

import errno
import gc
import itertools
import os
import pwd
import re
import resource
import select
import signal
import socket
import stat
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from tests.broker import wire
from tests.broker.harness import (
    CRASHES,
    FLAGS,
    HARMLESS,
    MIB,
    NO_MEMORY,
    NOT_SUPPORTED,
    PROFILE,
    STALLS,
    UNKNOWN,
    UUID,
    A,
    B,
    C,
    configure,
    has_ended,
    process_status,
    status,
    tenant,
)
from tests.broker.wire import Guest, HungUp
from tests.support.gpukit import BINARY, run
from tests.support.peers import wait_for

pytest_plugins = ["tests.broker.harness"]
ROOT = Path.cwd()


def test_a_socket_alone_serves_one_tenant_with_everything(start):
    start(flags=("--sim=profile", "--socket", "gpu", "--status-socket", "status"))
    guest = Guest("gpu", capabilities=0xFF).attach()
    assert (guest.tenant, guest.memory, guest.capabilities) == ("default", wire.NO_LIMIT, 1)
    assert guest.gpus == {A: 2, B: 0, C: 1}
    assert guest.allocate(64 * MIB) == 0
    assert guest.control(HARMLESS) == 0
    expected = {"guests": 1, "memory": 64 * MIB, "objects": 3, "descriptors": 2, "calls": 6}
    assert status("default").items() >= (expected | {"gpus": [A, B, C], "refusals": 0}).items()
    assert [stat.S_IMODE(os.stat(path).st_mode) for path in ("gpu", "status")] == [0o600] * 2


@pytest.mark.parametrize("name", ["2", C.upper(), "c1:00.0", "00000000:C1:00.0", UUID.lower()])
def test_one_gpu_of_three_is_the_only_one_that_opens(start, name):
    start(tenant("alice", f'gpu: "{name}"'))
    guest = Guest("alice")
    assert (guest.tenant, guest.gpus) == ("alice", {C: 1})
    assert [guest.open(wire.GPU_NODE, minor) > 0 for minor in range(3)] == [False, True, False]


def test_a_wish_only_narrows_the_grant(start):
    start(tenant("alice", 'gpu: ["1", "2"] memory: "1GiB"'))
    assert Guest("alice", gpus=["1"]).gpus == {C: 1}
    modest = Guest("alice", memory=8 * MIB).attach(instance=1)
    assert [modest.allocate(8 * MIB), modest.allocate(8 * MIB)] == [0, NO_MEMORY]
    with pytest.raises(HungUp, match=f"^3: no GPU .* '{A}'; choose from 0 .{B}., 1 .{C}.$"):
        Guest("alice", gpus=[A])
    with pytest.raises(HungUp, match="^3: 2GiB is more memory than the 1GiB granted$"):
        Guest("alice", memory=2048 * MIB)


def test_a_worker_is_confined_and_dies_with_the_broker(start):
    broker = start(tenant("alice"), tenant("bob"))
    workers = broker.workers()
    assert workers.keys() == {"alice", "bob"}
    own_filters = int(process_status(broker.process.pid).get("Seccomp_filters", 0))
    for facts in map(process_status, workers.values()):
        assert {int(facts[name], 16) for name in ("CapEff", "CapPrm", "CapInh", "CapAmb")} == {0}
        assert (facts["NoNewPrivs"], facts["Seccomp"]) == ("1", "2")
        assert int(facts.get("Seccomp_filters", own_filters + 1)) == own_filters + 1
    guest = Guest("alice")
    broker.process.kill()
    wait_for(lambda: all(map(has_ended, workers.values())))
    with pytest.raises(HungUp):
        guest.open()


def test_a_killed_guest_gives_everything_back(start):
    start(tenant("alice", 'memory: "64MiB"'))
    script = """if True:
        import sys
        from tests.broker.wire import Guest
        guest = Guest("alice").attach()
        print(guest.allocate(64 << 20), flush=True)
        sys.stdin.read()"""
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=env, **pipes) as process:
        assert process.stdout.readline() == b"0\n"
        assert status("alice")["memory"] == 64 * MIB
        process.kill()
    held = ("guests", "memory", "objects", "descriptors")
    wait_for(lambda: not any(map(status("alice").get, held)))
    assert Guest("alice").attach().allocate(64 * MIB) == 0


def test_a_stalled_call_holds_up_neither_its_guest_nor_another_tenant(start):
    start(tenant("alice", "calls_in_flight: 3"), tenant("bob"))
    alice = Guest("alice").attach()
    stall = wire.frame(wire.IOCTL, alice.control_payload(STALLS), ident=9)
    alice.send(stall * 2)
    # Four calls to attach, two that stall, and those that are answered meanwhile.
    answered = itertools.count(1)
    wait_for(
        lambda: alice.control(HARMLESS) == 0 and status("alice")["calls"] == 6 + next(answered)
    )
    assert Guest("bob").attach().allocate(MIB * 2) == 0


def test_a_stopped_worker_holds_up_no_other_tenant_no_reload_and_no_shutdown(start):
    broker = start(tenant("alice"), tenant("bob"))
    worker = broker.workers()["alice"]
    os.kill(worker, signal.SIGSTOP)
    waiting = [wire.Connection("alice") for _ in range(40)]
    assert Guest("bob").attach().allocate(2 * MIB) == 0
    configure(tenant("alice", 'memory: "3GiB"'), tenant("bob"))
    assert broker.reload() == "reloaded: 2 tenants"
    assert status("alice")["memory_limit"] == 3072 * MIB

    os.kill(worker, signal.SIGCONT)
    for connection in waiting:
        connection.send(wire.frame(wire.HELLO, wire.hello()))
        assert connection.receive()[0] == wire.WELCOME
    assert Guest("alice").memory == 3072 * MIB

    os.kill(worker, signal.SIGSTOP)
    broker.process.terminate()
    assert broker.process.wait(wire.PATIENCE) == 0
    assert has_ended(worker)


def test_a_guest_that_reads_no_replies_holds_up_nobody_and_has_few_threads(start):
    broker = start(tenant("alice", "calls_in_flight: 4"))
    deaf = Guest("alice").attach()
    worker = broker.workers()["alice"]
    before = int(process_status(worker)["Threads"])
    stream = wire.frame(wire.IOCTL, deaf.control_payload(HARMLESS)) * 100_000
    deaf.socket.setblocking(False)
    sent = 0
    while select.select([], [deaf.socket], [], 1)[1]:
        sent += deaf.socket.send(stream[sent : sent + 65536])
        assert sent < len(stream)
    assert int(process_status(worker)["Threads"]) <= before + 4
    assert Guest("alice").attach().allocate(2 * MIB) == 0
    deaf.close()
    wait_for(lambda: status("alice")["guests"] == 0)


def test_a_crashed_worker_is_replaced_and_its_counters_go_on(start):
    broker = start(tenant("alice"), tenant("bob"))
    bob = Guest("bob").attach()
    for crashes in (1, 2):
        alice = Guest("alice").attach()
        assert [alice.allocate(8 * MIB), alice.control(UNKNOWN)] == [0, NOT_SUPPORTED]
        with pytest.raises(HungUp):
            alice.control(CRASHES)
        broker.wait_for("tenant alice: its worker died of signal .*; starting another", crashes)
        expected = {"calls": 6 * crashes, "refusals": crashes, "memory": 0, "guests": 0}
        assert status("alice").items() >= expected.items()
        assert bob.allocate(2 * MIB) == 0


def test_refusals_are_all_counted_and_the_log_is_rate_limited(start):
    broker = start(tenant("alice"), tenant("bob"))
    alice, bob = Guest("alice").attach(), Guest("bob").attach()
    alice.send(wire.frame(wire.IOCTL, alice.control_payload(UNKNOWN)) * 300)
    for _ in range(300):
        alice.reply()
    assert bob.call(wire.IOCTL, wire.ioctl(bob.file, 211, bytes(16)))[0] == -errno.EINVAL
    assert "tenant bob: refused NV_ESC_IOCTL_XFER_CMD (0xd3, 16 bytes): " in broker.log()
    assert status("alice")["refusals"] == 300

    def logged():
        return broker.log().count("tenant alice: refused an unknown call (0x12345, 0 bytes): ")

    def counted():
        return sum(map(int, re.findall(r"alice: (\d+) more refusals", broker.log())))

    wait_for(lambda: logged() + counted() == 300)
    assert 20 <= logged() < 300


def test_bad_frames_are_answered_and_the_connection_goes_on(start):
    broker = start(tenant("alice", 'frame_size: "4KiB"'))
    guest = Guest("alice").attach()
    good = guest.control_payload(HARMLESS)
    for kind, payload, error in [
        (99, bytes(4096 - 16), errno.ENOSYS),
        (99, bytes(4096 - 15), errno.EMSGSIZE),
        (wire.IOCTL, bytes(16 * MIB - 16), errno.EMSGSIZE),
        (wire.HELLO, wire.hello(), errno.ENOSYS),
        (wire.OPEN, struct.pack("<II", 3, 0), errno.EINVAL),
        (wire.CLOSE, b"", errno.EINVAL),
        (wire.IOCTL, good[:-8], errno.EINVAL),
        (wire.IOCTL, good + bytes(8), errno.EINVAL),
    ]:
        assert guest.call(kind, payload)[0] == -error
    for byte in wire.frame(wire.IOCTL, good, ident=77):
        guest.send(bytes([byte]))
    assert guest.reply()[:2] == (77, 0)
    assert "tenant alice: refused a frame of 4097 bytes: frame_size is 4096" in broker.log()
    assert status("alice")["refusals"] == 8


@pytest.mark.parametrize(
    ("first", "answer"),
    [
        (
            wire.frame(wire.HELLO, version=7),
            "1: the guest speaks protocol version 7, and the broker version 1",
        ),
        (b"GET / HTTP/1.1\r\n\r\n", "2: the guest does not speak gpukit's protocol"),
        (b"GPUK" + struct.pack("<HHII", 1, 2, 2**32 - 1, 1), "2: .* frame of 4294967311 bytes"),
        (wire.frame(wire.OPEN, bytes(8)), "2: the first frame is not a HELLO"),
        (wire.frame(wire.STATUS), "3: this is a tenant's socket, not the status socket"),
    ],
    ids=range(5),
)
def test_a_wrong_first_frame_is_told_why(start, first, answer):
    start(tenant("alice"))
    connection = wire.Connection("alice")
    connection.send(first)
    with pytest.raises(HungUp, match=answer):
        connection.receive()
    assert Guest("alice").open() > 0


def test_guests_past_the_limit_are_turned_away(start):
    start(tenant("alice", "guests: 2"), tenant("bob"))
    guests = [Guest("alice"), Guest("alice")]
    with pytest.raises(HungUp, match="^4: the tenant has its limit of 2 guests$"):
        Guest("alice")
    assert Guest("bob").open() > 0
    guests.pop().close()
    wait_for(lambda: status("alice")["guests"] == 1)
    assert Guest("alice").open() > 0


def test_a_reload_adds_removes_moves_and_limits_without_disturbing_guests(start):
    broker = start(tenant("alice", 'memory: "8MiB"'), tenant("bob"), tenant("carol"))
    alice, bob, carol = (Guest(name).attach() for name in ("alice", "bob", "carol"))
    assert [alice.allocate(8 * MIB), alice.allocate(8 * MIB)] == [0, NO_MEMORY]
    workers = broker.workers()

    configure(
        tenant("dave"),
        tenant("alice", 'memory: "16MiB"', access='mode: "0660"'),
        tenant("bob", path="moved"),
    )
    assert broker.reload() == "reloaded: 3 tenants"
    assert [Guest(path).tenant for path in ("alice", "moved", "dave")] == ["alice", "bob", "dave"]
    assert [alice.allocate(8 * MIB), alice.allocate(8 * MIB)] == [0, NO_MEMORY]
    assert bob.allocate(2 * MIB) == 0
    with pytest.raises(HungUp):
        wait_for(lambda: carol.open() == 0)
    assert not os.path.lexists("bob")
    assert not os.path.lexists("carol")
    assert stat.S_IMODE(os.stat("alice").st_mode) == 0o660
    assert list(wire.tenants("status")) == ["dave", "alice", "bob"]
    wait_for(lambda: broker.workers().keys() == {"alice", "bob", "dave"})
    assert broker.workers()["alice"] == workers["alice"]


def test_a_reload_swaps_sockets_and_makes_a_deleted_one_again(start):
    broker = start(tenant("alice"), tenant("bob"))
    os.unlink("status")
    configure(tenant("alice", path="bob"), tenant("bob", path="alice"))
    assert broker.reload() == "reloaded: 2 tenants"
    assert [Guest("alice").tenant, Guest("bob").tenant] == ["bob", "alice"]
    assert list(wire.tenants("status")) == ["alice", "bob"]


def test_a_withdrawn_gpu_disconnects_only_its_tenant(start):
    broker = start(tenant("alice"), tenant("bob"))
    alice, bob = Guest("alice").attach(), Guest("bob").attach()
    configure(tenant("alice", 'gpu: "1"'), tenant("bob"))
    assert broker.reload() == "reloaded: 2 tenants"
    assert Guest("alice").gpus == {B: 0}
    with pytest.raises(HungUp):
        alice.open()
    assert bob.allocate(2 * MIB) == 0
    assert status("alice")["calls"] == 4
    assert "starting another" not in broker.log()


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("tenant { nmae: 1 }", "nmae"),
        (tenant("erin", 'gpu: "7"'), "there is no GPU 7"),
        (tenant("carol", path="nowhere/carol"), "cannot listen on nowhere/carol: No such file"),
        (tenant("carol", path="profile"), "it exists and is not a socket"),
        (tenant("carol", path="./alice"), "there is already a socket"),
    ],
    ids=range(5),
)
def test_a_bad_reload_names_its_line_and_changes_nothing(start, line, problem):
    broker = start(tenant("alice", 'memory: "8MiB"'), tenant("erin"))
    alice = Guest("alice").attach()
    before = wire.tenants("status"), broker.workers(), os.stat("alice").st_mode, os.listdir()
    configure(tenant("alice", 'memory: "1GiB"', access='mode: "666"'), tenant("bob"), line)
    assert re.match(f"not reloaded: conf:5: .*{problem}", broker.reload())
    wait_for(lambda: wire.tenants("status") == before[0])
    assert (broker.workers(), os.stat("alice").st_mode, os.listdir()) == before[1:]
    assert alice.allocate(16 * MIB) == NO_MEMORY


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ('name: "alice"', "there is already a tenant 'alice'"),
        ('name: "a\\nb"', r"the name 'a\x0ab' is not 1 to 63 letters"),
        ('gpu: "3"', f"no GPU has the index, PCI address or UUID '3'; choose from 0 ({A}), 1"),
        ('gpu: ""', "no GPU has"),
        ('memory: "8 gigs"', "memory: '8 gigs' is not a size such as 8GiB"),
        ('pinned_memory: "-1"', "pinned_memory: '-1' is not a size"),
        ('frame_size: "17MiB"', "frame_size: 17MiB is not from 4KiB to 16MiB"),
        ("calls_in_flight: 0", "calls_in_flight: 0 is not from 1 to 1024"),
        ('socket { path: "status" }', "there is already a socket at status"),
        ("socket { }", "the socket has no path"),
        (f'socket {{ path: "{"x" * 108}" }}', "x" * 108 + " is too long for a socket"),
        ('socket { path: "b" mode: "0999" }', "'0999' is not a mode such as 0660"),
        ('socket { path: "b" owner: "no one" }', "there is no user 'no one'"),
        ('socket { path: "b" group: "no one" }', "there is no group 'no one'"),
        ('vm_socket { path: "v.sock" }', "a VM's socket is named after its vsock's path and the"),
        ('vm_socket { path: "v_1" mode: "9" }', "'9' is not a mode"),
        ("cid: 2", "cid: 2 is reserved"),
        ("cid: 3 cid: 3", "cid: 3 is already a tenant's"),
    ],
    ids=range(18),
)
def test_a_wrong_value_is_named_with_its_line(lines, problem):
    needed = [line for line in ('name: "b"', 'socket { path: "b" }') if line[:4] != lines[:4]]
    configure(tenant("alice"), 'tenant { gpu: "0"', lines, *needed, "}")
    # What may only be missing for now does not keep the broker from starting.
    is_lack = lines == 'gpu: "3"' or "no one" in lines
    for check in [["--check"]] if is_lack else [[], ["--check"]]:
        error = run("broker", *FLAGS, *check, status=2).stderr
        assert error.startswith(f"gpukit: conf:5: {problem}")
        assert error.count("\n") == 1
    assert sorted(os.listdir()) == ["conf", "profile"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "the line 'version: 1' is missing"),
        ("version: 2", "conf:1: the file has version 2, and this gpukit reads version 1"),
        ("version: 2\nnew_field: 1", "the file has version 2"),
        ('version: 1\ntenant { name: "a" }', "conf:2: the tenant has no socket"),
    ],
    ids=range(4),
)
def test_a_wrong_file(text, problem):
    Path("conf").write_text(text)
    assert problem in run("broker", *FLAGS, "--check", status=2).stderr


def test_check_reads_a_file_from_windows_and_puts_sockets_beside_it():
    os.mkdir("etc")
    text = "\ufeffversion: 1\r\n\r\n" + tenant("a", 'memory: "1.5 gib" gpu: "1"') + "\r\n"
    Path("etc/conf").write_bytes(text.encode())
    result = run("broker", "--sim=profile", "--config", "etc/conf", "--check")
    assert result.stdout == f"a: etc/a, 1536MiB of {B}\n"
    assert os.listdir("etc") == ["conf"]


def test_check_lists_the_ways_in_for_virtual_machines():
    configure(
        "vsock_port: 77", 'tenant { name: "a" vm_socket { path: "v_9" } cid: [3, 4] gpu: "0" }'
    )
    listing = run("broker", *FLAGS, "--check").stdout
    assert listing == f"a: a VM at v_9, CID 3 4 on port 77, all of {A}\n"


def test_the_worker_knows_which_socket_is_a_vms(start):
    broker = start(flags=("--sim", "--socket", "gpu", "--vm-socket", "v_9999"))
    for path, who in [("v_9999", "a VM"), ("gpu", "a guest")]:
        assert Guest(path).tenant == "default"
        wire.Connection(path).send(wire.frame(wire.HELLO, wire.hello(), version=2))
        broker.wait_for(f"refused {who}: the guest speaks protocol version 2")
    assert broker.log().count("refused") == 2


def test_the_example_configuration_is_valid():
    example = ROOT / "packaging/systemd/broker.txtpb"
    output = run("broker", "--sim", "--config", example, "--check").stdout
    assert output.startswith("alice: /run/gpukit/alice.sock, 8GiB of ")


def test_a_socket_gets_its_mode_and_owner(start):
    user, group = os.getuid(), os.getgid()
    names = {entry.pw_uid: entry.pw_name for entry in pwd.getpwall()}
    start(tenant("a", access=f'mode: "0666" owner: "{names.get(user, user)}" group: "{group}"'))
    facts = os.stat("a")
    assert (stat.S_IMODE(facts.st_mode), facts.st_uid, facts.st_gid) == (0o666, user, group)


def test_an_owner_is_set_or_else_the_broker_does_not_start(start):
    line = tenant("a", access='owner: "4321" group: "4322"')
    try:
        os.chown("profile", 4321, 4322)
    except OSError:
        configure(line)
        assert "conf:3: cannot set the owner of a: " in run("broker", *FLAGS, status=1).stderr
        assert not os.path.lexists("a")
    else:
        start(line)
        assert (os.stat("a").st_uid, os.stat("a").st_gid) == (4321, 4322)


def test_only_a_dead_socket_is_replaced(start):
    first = start(tenant("alice"))
    error = run("broker", "--sim", "--socket", "alice", status=1).stderr
    assert error == "gpukit: cannot listen on alice: it is in use\n"
    assert Guest("alice").open() > 0

    os.symlink("alice", "link")
    for path in ("profile", "link", "."):
        assert "is not a socket" in run("broker", "--sim", "--socket", path, status=1).stderr
    assert Path("profile").read_text() == PROFILE

    first.process.kill()
    first.process.wait()
    assert os.path.lexists("alice")
    start(tenant("alice"))
    assert Guest("alice").open() > 0


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_stopping_removes_the_sockets_that_are_still_its_own(start, stop):
    broker = start(tenant("alice"), tenant("bob"))
    workers = broker.workers().values()
    guest = Guest("alice").attach()
    guest.send(wire.frame(wire.IOCTL, guest.control_payload(STALLS)))
    os.unlink("bob")
    Path("bob").write_text("not the broker's")
    broker.process.send_signal(stop)
    assert broker.process.wait(wire.PATIENCE) == 0
    assert [os.path.lexists(path) for path in ("alice", "status", "bob")] == [False, False, True]
    assert all(map(has_ended, workers))


def test_a_low_limit_on_open_files_does_not_limit_the_tenants(start):
    gc.collect()  # The sockets of earlier tests.
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
    try:
        start(*(tenant(f"t{number}") for number in range(24)))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert len(wire.tenants("status")) == 24
    assert Guest("t23").open() > 0


def test_a_private_broker_names_a_wrong_wish_once():
    error = run("run", "--sim", "--gpu", "9", "--", "true", status=2).stderr
    assert re.fullmatch("gpukit: no GPU has .* '9'; choose from 0 .*\n", error)


def test_systemd_hears_when_the_sockets_listen(start):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind("notify")
        manager.settimeout(wire.PATIENCE)
        start(tenant("alice"), env={"NOTIFY_SOCKET": "notify"})
        assert manager.recv(100) == b"READY=1"


def test_an_unknown_driver_version_is_refused_at_start():
    arguments = ["broker", "--sim", "--sim-driver", "999.1", "--socket", "gpu"]
    result = subprocess.run([BINARY, *arguments], capture_output=True, text=True, timeout=120)
    assert result.returncode in (1, 2)
    assert re.search(r"999\.1.*tools/abi/generate", result.stderr)
    assert not os.path.lexists("gpu")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--sim", "give either --config FILE or --socket PATH"),
        ("--sim --config conf --socket gpu", "give either"),
        ("--sim --vm-socket v.sock", "such as v.sock_9999"),
        ("--sim --socket gpu --check", "--check needs --config"),
        ("--sim profile --socket gpu", "'profile'; --sim takes a value only as --sim=PROFILE"),
        ("--sim-driver 1 --socket gpu", "--sim-driver needs --sim"),
    ],
)
def test_wrong_usage(arguments, problem):
    assert problem in run("broker", *arguments.split(), status=2).stderr
