"""Containers through real runc, behind gpukit-runc."""

import hashlib
import json
import os
import pty
import random
import shutil
import signal
import socket
import struct
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.broker.harness import has_ended, status, tenant
from tests.containers.bundle import Runtime, bind, process
from tests.support.gpukit import SANITIZED, run
from tests.support.guest import CLIENT, SIM
from tests.support.peers import unpacked, wait_for

pytest_plugins = ["tests.broker.harness"]
PLANE = Path("tests/broker/client/plane_dynamic").resolve()
TINYGRAD = Path("../tinygrad/ROOT").read_text()
PROGRAM = Path("tests/broker/tinygrad/program.py").read_text()
TOOLS = [bind(CLIENT, "/client"), bind(PLANE, "/plane"), bind(TINYGRAD)]
FLAGS = (*SIM, "--config", "conf", "--control-socket", "control")
GIB = 1 << 30


@pytest.fixture(scope="module")
def tree():
    return unpacked("runc")


@pytest.fixture
def runc(tree):
    os.chmod(".", 0o711)
    runtime = Runtime(".", tree)
    yield runtime
    runtime.close()


def python(code, **options):
    return process(sys.executable, "-BISc", textwrap.dedent(code), **options)


def run_in(runc, spec, flags=SIM, mounts=(), annotations=None, **options):
    words = runc.bundle("once", spec, [*TOOLS, *mounts], annotations)
    return runc.call(*flags, "run", *words, **options)


def start_in(runc, name, spec, flags=SIM, mounts=(), annotations=None):
    """As engines do it. Returns the id of its first process."""
    with open(f"{name}.out", "w") as out:
        words = runc.bundle(name, spec, [*TOOLS, *mounts], annotations)
        runc.call(*flags, "create", *words, stdout=out, stderr=out, stdin=subprocess.DEVNULL)
    runc.call("start", name)
    return json.loads(runc.call("state", name).stdout)["pid"]


def await_output(name, text):
    wait_for(lambda: text in Path(f"{name}.out").read_text())


def launcher_of(runc, name):
    log = f"{runc.root}-gpukit/bundles/{name}/launcher"
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as connection:
        connection.connect(log)
        return struct.unpack(
            "3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        )[0]


def test_a_variable_sets_the_quota_and_the_engines_bundle_is_left_alone(runc):
    words = runc.bundle("a", process("/client", "fill", env=["GPUKIT_MEMORY=3GiB"]), TOOLS)
    before = (words[1] / "config.json").read_text()
    for _ in range(2):
        assert runc.call(*SIM, "run", *words).stdout == "3 GiB\n"
    assert (words[1] / "config.json").read_text() == before


@pytest.mark.parametrize(
    "program",
    [("/client", name) for name in ("threads", "inherit", "signals")]
    + [("/plane", name) for name in ("round_trip", "event", "pins", "fork", "detours")],
    ids=lambda program: program[1],
)
def test_our_clients_work(runc, program):
    assert run_in(runc, process(*program)).stdout.endswith("ok\n")


@pytest.mark.skipif(SANITIZED, reason="the sanitizer has taken the addresses that it maps")
def test_managed_memory(runc):
    assert run_in(runc, process("/plane", "managed", env=["GPUKIT_MEMORY=64MiB"])).stdout == "ok\n"


def test_tinygrad_works_within_its_quota_and_fails_past_it(runc):
    spec = process(sys.executable, "-BISc", PROGRAM, TINYGRAD, env=["GPUKIT_MEMORY=256MiB"])
    orders = "round_trip seed 16\nallocate a 128\nallocate b 128\nfree a\nallocate b 128\n"
    noise = hashlib.sha256(random.Random("seed").randbytes(16 << 20)).hexdigest()
    answers = run_in(runc, spec, ["--sim"], input=orders).stdout.splitlines()
    assert answers == [noise, "ok", "out of memory", "ok", "ok"]


def test_an_exec_shares_the_containers_quota(runc):
    start_in(runc, "a", process("/client", "keep", env=["GPUKIT_MEMORY=3GiB"]))
    await_output("a", "ready")
    assert runc.call("exec", "-e", "GPUKIT_MEMORY=9GiB", "a", "/client", "fill").stdout == "2 GiB\n"
    Path("process.json").write_text(json.dumps(process("/plane", "pins")))
    assert runc.call("exec", "--process", "process.json", "a").stdout == "ok\n"
    spec = process(sys.executable, "-BISc", PROGRAM, TINYGRAD)
    start_in(runc, "b", process("sleep", "600", env=["GPUKIT_MEMORY=256MiB"]), ["--sim"])
    orders = "allocate a 128\nallocate b 128\n"
    assert runc.call("exec", "b", *spec["args"], input=orders).stdout == "ok\nout of memory\n"


def test_a_program_whose_variables_are_cleared_can_pin(runc):
    assert (
        run_in(runc, process("env", "-i", "/plane", "pins", env=["GPUKIT_GPU=all"])).stdout
        == "ok\n"
    )


def test_a_container_that_podman_restarts_without_the_flags_keeps_its_tenant(runc, start):
    start(tenant("alice", 'memory: "2GiB"'), flags=FLAGS)
    podman = {"io.container.manager": "libpod"}
    for flags in ["--broker", "alice"], SIM:
        assert (
            run_in(runc, process("/client", "fill"), flags, annotations=podman).stdout == "2 GiB\n"
        )
        wait_for(lambda: status("alice")["guests"] == 0)


def test_the_copy_of_the_configuration_goes_with_the_container(runc):
    start_in(runc, "a", process("sleep", "600"))
    copy = Path(f"{runc.root}-gpukit/bundles/a/config.json")
    runc.call("delete", "a", status=1)
    assert copy.exists()
    runc.call("delete", "--force", "a")
    assert not copy.exists()


def test_a_terminal_works(runc):
    ours, theirs = pty.openpty()
    run_in(
        runc,
        process("sh", "-c", "tty; /client list") | {"terminal": True},
        stdin=theirs,
        stdout=theirs,
    )
    seen = os.read(ours, 4096).decode()
    assert seen.startswith("/dev/pts/0")


def test_a_tenants_container_is_listed_narrowed_evicted_and_its_launcher_ends(runc, start):
    start(tenant("alice", 'memory: "2GiB"'), flags=FLAGS)
    flags = ["--broker", "alice"]
    refused = run_in(
        runc,
        process("true", env=["GPUKIT_MEMORY=3GiB"]),
        ["--log=log", "--log-format=json", *flags],
        status=2,
    )
    assert "3GiB is more memory than the 2GiB granted" in refused.stderr
    assert "2GiB granted" in json.loads(Path("log").read_text())["msg"]

    first = start_in(runc, "a", process("/client", "keep"), flags)
    await_output("a", "ready")
    launcher = launcher_of(runc, "a")
    listing = run("tenant", "list", "--control-socket", "control", "--format", "json")
    (job,) = json.loads(listing.stdout)["tenants"][0]["jobs"]
    assert (job["name"], job["processes"][0]["pid"]) == ("client", first)
    run("tenant", "evict", "--control-socket", "control", "alice")
    wait_for(lambda: has_ended(first) and has_ended(launcher))


def test_the_container_gains_no_descriptor_socket_capability_or_exception(runc):
    spec = python("""
        import os, re, stat
        print(re.findall(r"(?:Cap\\w+|NoNewPrivs):\\s*(\\w+)", open("/proc/self/status").read()))
        print(os.listdir("/proc/self/fd"))
        for top in "/dev", "/usr/local":
            for folder, _, names in os.walk(top):
                modes = {name: os.lstat(f"{folder}/{name}").st_mode for name in names}
                print(*(name for name in modes if stat.S_ISSOCK(modes[name])), end="")
    """) | {"noNewPrivileges": os.getuid() != 0}
    assert run_in(runc, spec).stdout == run_in(runc, spec, [], wrapped=False).stdout

    words = runc.bundle("a", process("sh", "-c", "/client list && uname"), TOOLS)
    config = json.loads((words[1] / "config.json").read_text())
    rule = {"names": ["uname"], "action": "SCMP_ACT_ERRNO"}
    config["linux"]["seccomp"] = {"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [rule]}
    (words[1] / "config.json").write_text(json.dumps(config))
    result = runc.call(*SIM, "run", *words, status=1)
    assert "GPU 0" in result.stdout
    assert "Operation not permitted" in result.stderr


def test_the_libraries_of_a_cdi_file_are_mounted_and_its_socket_is_not(runc):
    Path("lib").mkdir()
    shutil.copy(f"{sys.prefix}/lib/libz.so.1", "lib/libcuda.so.535.261.03")
    Path("lib/libcuda.so.1").symlink_to("libcuda.so.535.261.03")
    shutil.copy(CLIENT, "lib/nvidia-smi")
    with socket.socket(socket.AF_UNIX) as persistenced:
        persistenced.bind("lib/nv.socket")
    Path("cdi.yaml").write_text(
        "".join(f"- hostPath: {p.absolute()}\n" for p in Path("lib").glob("*[3it]"))
    )
    spec = python("""
        import ctypes, os
        ctypes.CDLL("libcuda.so.1").zlibVersion
        print(*sorted(os.listdir("/usr/local/nvidia/lib64")), flush=True)
        os.execvp("nvidia-smi", ["nvidia-smi", "list"])
    """)
    lines = run_in(runc, spec, [*SIM, "--cdi", "cdi.yaml"]).stdout.splitlines()
    assert lines[0] == "gpukit-preload.so libcuda.so.1 libcuda.so.535.261.03"
    assert lines[1].startswith("GPU 0")


def test_a_container_that_is_started_or_entered_round_the_wrapper_has_no_driver(runc):
    words = runc.bundle("a", process("sh", "-c", "ls /dev; /client list"), TOOLS)
    assert "nvidiactl" in runc.call(*SIM, "run", *words).stdout
    assert "nvidia" not in runc.call("run", *words, wrapped=False, status=1).stdout

    start_in(runc, "b", process("/plane", "steady"))
    assert "does not exist" in runc.call("exec", "b", "true", wrapped=False, status=255).stderr
    assert "does not work" in runc.call("restore", "b", status=2).stderr


# It takes a file of the driver's own as the preloaded library does for a mapping: through UVM.
HOLDER = """
    import ctypes, errno, fcntl, os, socket, sys, time
    def attempt(action):
        try:
            action()
            return "ok"
        except OSError as error:
            return errno.errorcode[error.errno]
    libc = ctypes.CDLL(None)
    uvm = os.open("/dev/nvidia-uvm", os.O_RDWR)
    fcntl.ioctl(uvm, 0x30000001, bytes(16))
    place = ctypes.c_long(1 << 40)
    libc.syscall(9, place, 2 << 20, 3, 0x11, uvm, place)
    assert "socket" not in os.readlink(f"/proc/self/fd/{uvm}")
"""


def test_the_drivers_file_cannot_be_sent_out_and_others_can(runc):
    Path("volume").mkdir(0o777)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as outside:
        outside.bind("volume/peer")
        spec = python(
            HOLDER
            + """
    peer = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    peer.connect("/volume/peer")
    for fd in uvm, os.open(f"/proc/self/fd/{uvm}", os.O_RDONLY), os.pipe()[0]:
        print(attempt(lambda: socket.send_fds(peer, [b"x"], [fd])))
"""
        )
        result = run_in(runc, spec, mounts=[bind(Path("volume").absolute(), "/volume")])
        assert result.stdout.split() == ["EPERM", "EPERM", "ok"]
        assert os.readlink(f"/proc/self/fd/{socket.recv_fds(outside, 1, 1)[1][0]}").startswith(
            "pipe"
        )


def test_a_message_is_sent_with_the_senders_own_rights(runc):
    uid = 1234 if os.getuid() == 0 else 0
    Path("volume").mkdir()
    with (
        socket.socket(type=socket.SOCK_DGRAM, family=socket.AF_UNIX) as open_one,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as closed,
    ):
        for name, server, mode in ("open", open_one, 0o666), ("closed", closed, 0):
            server.bind(f"volume/{name}")
            os.chmod(f"volume/{name}", mode)
        open_one.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        code = """
            import socket
            peer = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
            for name in "open", "closed":
                peer.sendmsg([b"x"], [], 0, f"/volume/{name}")
        """
        volume = bind(Path("volume").absolute(), "/volume")
        assert (
            "PermissionError"
            in run_in(runc, python(code, uid=uid), mounts=[volume], status=1).stderr
        )
        assert struct.unpack("3i", open_one.recvmsg(1, 64)[1][0][2])[1] == (uid or os.getuid())


def test_once_the_launcher_has_died_no_call_reaches_the_driver(runc):
    spec = python(
        HOLDER
        + """
    print("ready", flush=True)
    while attempt(lambda: fcntl.ioctl(uvm, 0x30000001, bytes(16))) != "ENOSYS":
        time.sleep(0.01)
    one, _ = socket.socketpair()
    print(attempt(lambda: socket.send_fds(one, [b"x"], [uvm])), end=" ")
    print(libc.syscall(317, 1, 8, 0), "end", flush=True)  # seccomp, for a listener of its own.
    time.sleep(600)
"""
    )
    start_in(runc, "a", spec)
    await_output("a", "ready")
    os.kill(launcher_of(runc, "a"), signal.SIGKILL)
    await_output("a", "ENOSYS -1 end")
    assert (
        "cannot reach the container's launcher" in runc.call("exec", "a", "true", status=1).stderr
    )


def test_a_pod_gets_its_own_tenant_or_nothing(runc, start):
    start(tenant("pod_team_a", 'memory: "3GiB"', "pod_team_a.sock"), flags=FLAGS)
    flags = ["--pods", Path.cwd(), "--sim"]
    pod = {
        "io.kubernetes.cri.container-type": "container",
        "io.kubernetes.cri.sandbox-namespace": "team",
        "io.kubernetes.cri.sandbox-name": "a",
    }
    greedy = process("/client", "fill", env=["GPUKIT_MEMORY=3GiB"])
    granted = pod | {"gpukit.dev/memory": str(2 * GIB)}
    assert run_in(runc, greedy, flags, annotations=granted).stdout == "2 GiB\n"
    wait_for(lambda: status("pod_team_a")["guests"] == 0)

    # A container beside it could otherwise copy a descriptor from its processes.
    spec = python("""
        import ctypes, os
        libc = ctypes.CDLL(None)
        taken = libc.syscall(438, libc.syscall(434, 1, 0), 1, 0)  # pidfd_getfd, pidfd_open.
        print([name for name in os.listdir("/dev") if "nvidia" in name], taken)
    """)
    assert run_in(runc, spec, flags, annotations=pod).stdout == "[] -1\n"


@pytest.mark.parametrize(
    ("variable", "error"),
    [
        ("GPUKIT_MEMORY=lots", "GPUKIT_MEMORY: 'lots'"),
        ("GPUKIT_MEMORY=8", "a bare number is bytes"),
        ("GPUKIT_COMPUTE_LIMIT=0.4", "not a whole percentage"),
        ("GPUKIT_GPU=7", "no GPU has the index"),
    ],
)
def test_a_wrong_variable_is_named(runc, variable, error):
    assert error in run_in(runc, process("true", env=[variable]), status=2).stderr
