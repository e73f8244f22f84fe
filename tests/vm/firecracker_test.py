"""As near to Firecracker as can be had without it: stand-ins for it and its jailer, its kind of
window in QEMU, and the stand-in on real KVM, nested in an emulated guest."""

import contextlib
import json
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.broker import wire
from tests.support.gpukit import BINARY
from tests.support.guest import CLIENT
from tests.vm import placements
from tests.vm.host import PAGES, PLANE, RAM_MIB, Broker, children, placed, tenant
from tests.vm.placements import GIB, MIB, PMEM, Guest, check, connect
from tools.vm import kit
from tools.vm.machine import PATIENCE, Machine, bound_to_us, until

FIRECRACKER = Path("tests/vm/fake_firecracker").absolute()
JAILER = Path("tests/vm/fake_jailer").absolute()
RELEASES = ["v1.14", "v1.17"]
NOBODY = 65534
VSOCK = {"guest_cid": 3, "uds_path": "v.sock"}
CONFIG = ["--no-api", "--config-file", "vm.json"]
API = ["--api-sock", "api.sock"]


def configuration(mib=256, machine=None, **more):
    return {
        "boot-source": {"kernel_image_path": "vmlinux"},
        "drives": [],
        "machine-config": {"vcpu_count": 1, "mem_size_mib": mib, **(machine or {})},
        "vsock": VSOCK,
    } | more


def put(path, resource, body):
    text = json.dumps(body)
    with connect(path) as api:
        api.sendall(
            f"PUT /{resource} HTTP/1.1\r\nContent-Length: {len(text)}\r\n\r\n{text}".encode()
        )
        with contextlib.suppress(ConnectionResetError):
            return api.recv(1000)[9:12]


def start_by_api(path, config):
    for resource, body in config.items():
        if isinstance(body, dict):
            assert put(path, resource.replace("memory-hotplug", "hotplug/memory"), body) == b"204"
    return put(path, "actions", {"action_type": "InstanceStart"})


def is_gone(pid):
    with contextlib.suppress(OSError):
        return "\nState:\tZ" in Path(f"/proc/{pid}/status").read_text()
    return True


class Host:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        self.broker = placements.Broker(folder / "tenant.sock")
        for release in "v1.13", *RELEASES:
            shutil.copy(FIRECRACKER, folder / f"firecracker-{release}")
        shutil.copy(JAILER, folder / "jailer")

    def start(self, *command, config=None, flags=(), socket="tenant.sock"):
        if config:
            text = config if isinstance(config, bytes) else json.dumps(config).encode()
            (self.folder / "vm.json").write_bytes(text)
        words = bound_to_us([BINARY, "vmm", "--broker", socket, *flags, "--", *command])
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        launcher = self._stack.enter_context(subprocess.Popen(words, cwd=self.folder, **pipes))
        self._stack.callback(launcher.kill)
        return launcher

    def script(self, name, body):
        (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / name).chmod(0o755)

    def boot(self):
        """The launcher, the VMM's and the placer's ids, and the guest."""
        launcher = self.start("./firecracker-v1.17", *CONFIG, config=configuration())
        self.broker.accept()
        (vmm,) = children(launcher.pid)
        guest = Guest(self.folder / "v.sock")
        assert guest.read(PMEM) == placements.MAGIC
        return launcher, vmm, *children(vmm), guest


def outcome(launcher):
    errors = launcher.communicate(timeout=PATIENCE)[1]
    return launcher.returncode, errors


@pytest.fixture
def host():
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp"))
        yield Host(Path(folder), stack)


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("mib", [256, 3072, 5000])
@pytest.mark.parametrize("way", [CONFIG, [*API, *CONFIG[1:]], API])
def test_pages_are_placed_and_ram_is_shared(host, release, mib, way):
    launcher = host.start(f"./firecracker-{release}", *way, config=configuration(mib))
    if way == API:
        assert start_by_api(host.folder / "api.sock", configuration(mib)) == b"204"
    guest = Guest(host.folder / "v.sock")
    check(host.broker, guest, mib * MIB)
    assert host.broker.window_bytes == 16 * GIB
    guest.say("exit", 7)
    assert outcome(launcher) == (7, "")
    assert json.loads((host.folder / "vm.json").read_text()) == configuration(mib)


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("drives", [[], [{"drive_id": "a", "socket": "vhost.sock"}]])
def test_the_users_own_pmem_and_vhost_user_devices_stay_as_they_are(host, release, drives):
    (host.folder / "disk").write_bytes(struct.pack("<Q", 42))
    config = configuration(4096, pmem=[{"id": "own", "path_on_host": "disk"}], drives=drives)
    saved = b"\xef\xbb\xbf" + json.dumps(config, indent=1).replace("\n", "\r\n").encode()
    host.start("env", f"./firecracker-{release}", *CONFIG, config=saved, flags=["--window", "2MiB"])
    guest = Guest(host.folder / "v.sock")
    check(host.broker, guest, 4 * GIB, PMEM + 2 * MIB)
    assert [guest.read(PMEM), guest.read(PMEM + MIB)] == [42, 0]


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("mib", [1024, 3072])
def test_a_second_start_by_the_api_keeps_the_order_of_pmem_devices(host, release, mib):
    (host.folder / "disk").write_bytes(struct.pack("<Q", 42))
    host.start(f"./firecracker-{release}", *API)
    api, own = host.folder / "api.sock", {"id": "own", "path_on_host": "disk"}
    config = configuration(mib, pmem=own, **{"boot-source": {"kernel_image_path": "missing"}})
    assert start_by_api(api, config) == b"400"
    assert start_by_api(api, {"boot-source": {"kernel_image_path": "vmlinux"}}) == b"204"
    guest = Guest(host.folder / "v.sock")
    check(host.broker, guest, mib * MIB, PMEM + 2 * MIB)
    assert guest.read(PMEM) == 42


@pytest.mark.parametrize(
    "command",
    [
        ["./firecracker.sh"],
        ["sh", "-c", "cat vm.json >own.json; ./firecracker-v1.17 --no-api --config-file own.json"],
        ["flock", "firecracker.lock", "./firecracker-v1.17", *CONFIG],
    ],
)
def test_behind_a_wrapper(host, command):
    host.script("firecracker.sh", f"./firecracker-v1.17 {' '.join(CONFIG)}; exit $?")
    launcher = host.start(*command, config=configuration())
    guest = Guest(host.folder / "v.sock")
    check(host.broker, guest, 256 * MIB)
    guest.say("exit", 3)
    assert outcome(launcher) == (3, "")


def test_a_terminal_that_hangs_up_ends_the_vm(host):
    (host.folder / "vm.json").write_text(json.dumps(configuration()))
    terminal, other_end = os.openpty()
    command = [
        "setsid",
        "--ctty",
        BINARY,
        "vmm",
        "--broker",
        "tenant.sock",
        "--",
        "./firecracker-v1.17",
        *CONFIG,
    ]
    launcher = subprocess.Popen(bound_to_us(command), stdin=other_end, cwd=host.folder)
    host.broker.accept()
    os.close(terminal)
    assert launcher.wait(PATIENCE) == 128 + signal.SIGHUP


def test_the_real_broker_knows_the_window_by_its_token(host):
    host.start("./firecracker-v1.17", *CONFIG, config=configuration(), socket="real.sock")
    guest = Guest(host.folder / "v.sock")
    token = struct.pack("<QQ", guest.read(PMEM + 8), guest.read(PMEM + 16))
    path = host.folder / "v.sock_9999"
    with Broker(host.folder, tenant("vm", path, vmm=host.folder / "real.sock")):
        connection = wire.Connection(path)
        connection.send(wire.frame(wire.HELLO, wire.hello(capabilities=2) + token))
        assert connection.receive()[2][0] == 2


@pytest.mark.parametrize("way", [CONFIG, API])
@pytest.mark.parametrize(
    "flags", [[], ["--daemonize"], ["--new-pid-ns"], ["--daemonize", "--new-pid-ns"]]
)
def test_behind_the_jailer(host, flags, way):
    jail = host.folder / "firecracker-v1.17.d/firecracker-v1.17/a/root"
    jail.mkdir(parents=True)
    (jail / "vm.json").write_text(json.dumps(configuration()))
    flags = [*flags, "--id", "a", "--exec-file", "firecracker-v1.17", "--uid", NOBODY]
    flags += ["--gid", NOBODY, "--chroot-base-dir", "firecracker-v1.17.d"]
    launcher = host.start("./jailer", *flags, "--", *way)
    if os.geteuid() != 0:
        assert outcome(launcher) == (1, "gpukit: the jailer needs root, so gpukit vmm does too\n")
        return
    if "--daemonize" in flags:
        assert outcome(launcher) == (0, "")
    elif "--new-pid-ns" in flags:
        assert launcher.wait(PATIENCE) == 0
    if way == API:
        assert start_by_api(jail / "api.sock", configuration()) == b"204"
    guest = Guest(jail / "v.sock")
    try:
        check(host.broker, guest, 256 * MIB)
        vmm = int(until((jail / "firecracker-v1.17.pid").read_text))
        (placer,) = children(vmm)
        status = Path(f"/proc/{placer}/status").read_text()
        assert f"Uid:\t{NOBODY}" in status and os.readlink(f"/proc/{placer}/root") == str(jail)
    finally:
        guest.say("exit", 0)
    tracer = re.search(r"TracerPid:\t(\d+)", status)[1]
    until(lambda: all(map(is_gone, [vmm, placer, tracer])))


def test_a_daemon_that_cannot_boot_says_why(host):
    flags = ["--id", "a", "--exec-file", "firecracker-v1.17", "--uid", NOBODY, "--gid", NOBODY]
    launcher = host.start(
        "./jailer", *flags, "--chroot-base-dir", "d", "--daemonize", "--", *CONFIG
    )
    expected = (1, "needs root") if os.geteuid() else (2, "vm.json: No such file")
    status, errors = outcome(launcher)
    assert (status, expected[1] in errors) == (expected[0], True), errors


def test_the_filters_stay_on_and_the_placer_holds_nothing(host):
    launcher, vmm, placer, guest = host.boot()
    tasks = [*Path(f"/proc/{vmm}/task").iterdir(), Path(f"/proc/{placer}")]
    until(lambda: all("\nSeccomp:\t2" in (task / "status").read_text() for task in tasks))
    traced = [task for task in tasks if "TracerPid:\t0" not in (task / "status").read_text()]
    assert [int(task.name) for task in traced] == [vmm, placer]
    assert os.listdir(f"/proc/{placer}/fd") == ["0"]
    assert "CapEff:\t0000000000000000" in Path(f"/proc/{placer}/status").read_text()
    guest.say("misbehave", 0)
    assert outcome(launcher)[0] == 128 + signal.SIGSYS


@pytest.mark.parametrize("victim", ["launcher", "vmm", "placer"])
def test_if_one_dies_all_do(host, victim):
    launcher, vmm, placer, _ = host.boot()
    os.kill({"launcher": launcher.pid, "vmm": vmm, "placer": placer}[victim], signal.SIGKILL)
    status, errors = outcome(launcher)
    assert status == (-9 if victim == "launcher" else 137)
    assert ("the placer has died" in errors) == (victim == "placer")
    until(lambda: is_gone(vmm) and is_gone(placer))


def test_signals_reach_the_vmm(host):
    launcher, vmm, _, guest = host.boot()
    os.kill(vmm, signal.SIGSTOP)
    states = list(Path(f"/proc/{vmm}/task").glob("*/status"))
    until(lambda: all(re.search("State:\t[tT]", state.read_text()) for state in states))
    os.kill(vmm, signal.SIGCONT)
    assert guest.read(PMEM) == placements.MAGIC
    launcher.terminate()
    assert outcome(launcher) == (128 + signal.SIGTERM, "")


@pytest.mark.parametrize("way", [CONFIG, API])
@pytest.mark.parametrize(
    ("release", "config", "cause"),
    [
        *((r, configuration(machine={"huge_pages": "2M"}), "huge pages") for r in RELEASES),
        *(
            (r, configuration(mib, **{"memory-hotplug": {"total_size_mib": 1024}}), "hotplug")
            for r in RELEASES
            for mib in (256, 3072)
        ),
        ("v1.17", configuration(256 << 10), "at most 255 GiB"),
        ("v1.17", configuration(vsock=None), "no vsock device"),
    ],
)
def test_what_cannot_work_is_refused_before_boot(host, way, release, config, cause):
    launcher = host.start(f"./firecracker-{release}", *way, config=config)
    if way == API:
        assert not start_by_api(host.folder / "api.sock", config)
    status, errors = outcome(launcher)
    assert status in (1, 2) and cause in errors and errors.count("\n") == 1, errors


def test_other_refusals(host):
    host.script("start", "./firecracker-v1.17 --no-api --config-file vm.json")
    host.script("forgets", "./qemu-system-x86_64")
    shutil.copy("/bin/true", host.folder / "qemu-system-x86_64")
    for command, config, flags, cause in [
        (["./firecracker-v1.13", *CONFIG], configuration(), [], "must be 1.14 or later"),
        (["./start"], None, [], "'./start' was taken for QEMU, but starts Firecracker"),
        (["./forgets"], None, [], "'./forgets' must pass its arguments on to QEMU"),
        (["./firecracker-v1.17", *CONFIG], b'{\n"vsock": }', [], "vm.json: line 2 is not JSON"),
        (["./firecracker-v1.17", *CONFIG], b"[]", [], "not a JSON object"),
        (["./firecracker-v1.17", *CONFIG], configuration(pmem=1), [], "is not a list"),
        (["./firecracker-v1.17", "--config-file", "/dev/zero", "--no-api"], None, [], "16 MiB"),
        (["./firecracker-v1.17"], None, ["--ram", "1GiB"], "--ram is for QEMU"),
        (["./firecracker-v1.17"], None, ["--window", "512GiB"], "at most 256GiB"),
        (["./firecracker-v0"], None, [], "cannot run './firecracker-v0'"),
    ]:
        status, errors = outcome(host.start(*command, config=config, flags=flags))
        assert status in (1, 2) and cause in errors, errors
        for stale in "api.sock", "v.sock":
            (host.folder / stale).unlink(missing_ok=True)

    launcher = host.start("./firecracker-v1.13", "--api-sock", "old.sock")
    start_by_api(host.folder / "old.sock", configuration())
    assert "must be 1.14 or later: Invalid path" in outcome(launcher)[1]
    launcher = host.start("./firecracker-v1.17", *API)
    put(host.folder / "api.sock", "snapshot/load", {"snapshot_path": "a"})
    assert "cannot start from a snapshot" in outcome(launcher)[1]
    assert outcome(host.start("./firecracker-v1.17", "--version")) == (0, "")


@pytest.mark.parametrize("kernel", kit.KERNELS)
def test_the_client_suite_on_a_pmem_window(kernel):
    """The first kernel's stock driver binds before the module is loaded, the others' after."""
    other = "memory-backend-ram,id=other,size=128M"
    options = {
        "gpukit": BINARY,
        "window_mib": 1024,
        "pmem": True,
        "programs": [CLIENT, PLANE, PAGES],
    }
    options["arguments"] = ["-object", other, "-device", "virtio-pmem-pci,memdev=other"]
    with Machine(kernel, spare_drivers=["virtio_pmem", "nd_pmem"], **options) as vm:

        def disks():
            return vm.run("cat /sys/block/pmem*/size", status=None).stdout.split()

        limits = 'memory: "64MiB" pinned_memory: "64MiB"'
        with Broker(vm.folder, tenant("vm", vm.socket, limits, vmm=vm.vmm_socket)) as broker:
            if kernel == kit.KERNELS[0]:
                vm.run("sh /spare")
                until(lambda: len(disks()) == 2)
                vm.load()
            else:
                vm.load()
                vm.run("sh /spare")
            until(lambda: disks() == [str(128 * MIB // 512)], "only the user's own pmem disk")
            for command in ["round_trip", "event", "quota", "fork", "pins", "managed", "fault"]:
                assert vm.run(f"plane {command}").stdout == "ok\n"
            for command in "pages pieces", "pages latch", "client list", "client threads":
                vm.run(command)
            broker.reload(tenant("vm", vm.socket, vmm=vm.vmm_socket))
            vm.unload()
            vm.load()
            for command in (
                "plane mappings",
                "/bin/client inherit",
                "client signals",
                "client pointers",
            ):
                vm.run(command)
            broker.wait_until("vm", memory=0, pinned=0, objects=0, descriptors=0)
            assert placed(vm) == 0


def test_a_pmem_window_is_found_over_mmio():
    """QEMU maps no memory for such a device, so it names a part of RAM, and nothing is placed."""
    arguments = ["-M", "microvm,pcie=on,rtc=on", "-global", "virtio-mmio.force-legacy=false"]
    arguments += ["-object", "memory-backend-ram,id=window,size=16M"]
    arguments += ["-device", f"virtio-pmem,memdev=window,memaddr={128 * MIB}"]
    arguments += ["-device", f"loader,addr={128 * MIB},data={placements.MAGIC},data-len=8"]
    # This machine has no timer against which a guest on a busy host can measure its clock.
    boot = "memmap=16M$128M tsc_early_khz=2500000"
    options = {"drivers": ["virtio_mmio"], "arguments": arguments, "boot": boot}
    with Machine(**options) as vm, Broker(vm.folder, tenant("vm", vm.socket)):
        vm.load()
        assert "the broker does not know this VM's window" in vm.take_log()
        vm.run("grep '08000000-08ffffff : nvidia-shim' /proc/iomem")


def nested(cpu, **options):
    config = configuration(64, **{"boot-source": {"kernel_image_path": "kvm"}})
    files = {
        "/bin/gpukit": BINARY,
        "/bin/firecracker": FIRECRACKER,
        "/placements.py": Path(placements.__file__),
        "/tmp/vm.json": json.dumps(config).encode(),
        "/etc/passwd": b"user:x:1000:1000::/:/bin/sh\n",
    }
    return Machine(programs=[BINARY], files=files, memory_mib=RAM_MIB, cpu=cpu, **options)


LAUNCH = "cd /tmp; gpukit vmm --broker b.sock -- firecracker --no-api --config-file vm.json"


def test_a_real_vcpu_sees_each_placement_and_yama_is_named():
    with nested("max", drivers=["kvm_amd"], shares=[Path(sys.prefix)]) as vm:
        vm.run("chmod 666 /dev/kvm; echo 2 >/proc/sys/kernel/yama/ptrace_scope")
        refused = vm.run(f"su user -c '{LAUNCH}'", status=1)
        assert "kernel.yama.ptrace_scope is 2" in refused.stderr
        vm.run("echo 1 >/proc/sys/kernel/yama/ptrace_scope")
        job = vm.start(f"su user -c '{LAUNCH}'")
        script = f"cd /tmp; umask 0; {sys.executable} -ISB /placements.py b.sock v.sock 64"
        result = vm.run(script, status=None)
        assert result.stdout == "ok\n", result.stderr + job.output()


def test_too_few_address_bits_are_named():
    with nested(
        "qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt,phys-bits=39,level=13,xlevel=0x80000008"
    ) as vm:
        vm.run("grep -q '39 bits physical' /proc/cpuinfo")
        assert "this CPU has 39 physical address bits" in vm.run(LAUNCH, status=1).stderr
