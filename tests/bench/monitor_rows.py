"""What it costs to watch GPUs."""

import contextlib
import fcntl
import gzip
import http.client
import itertools
import os
import pty
import re
import stat
import struct
import subprocess
import sys
import termios
import threading
import time
from pathlib import Path

from tests.bench.machines import add_client, amd_machine, busy_machine
from tests.bench.measure import (
    bound,
    cpu_seconds,
    in_turns,
    memory_bytes,
    peer,
    row,
    running,
    wall_seconds,
    with_mounts,
)
from tests.monitor.nvml.machine import GPU, Machine
from tests.monitor.top.servers import fake
from tests.support import prometheus
from tests.support.gpukit import BINARY, run
from tests.support.peers import free_port, wait_for


class Scraper:
    """Each call gives the server's CPU time for a scrape, and checks that it reads afresh."""

    degrees = itertools.cycle(range(30, 50))

    def __init__(self, pid, address, chips, family, compressed=False):
        self.pid, self.chips, self.family = pid, chips, family
        self.headers = {"Accept-Encoding": "gzip"} if compressed else {}
        self.connection = http.client.HTTPConnection(*address)

    def __call__(self, scrapes=40):
        start = cpu_seconds(self.pid)
        for _ in range(scrapes):
            degrees = next(self.degrees)
            (self.chips[-1] / "temp1_input").write_text(f"{degrees}000\n")
            self.connection.request("GET", "/metrics", headers=self.headers)
            body = self.connection.getresponse().read()
            page = (gzip.decompress(body) if self.headers else body).decode()
            assert re.search(rf"\n{self.family}{{.*}} {degrees}\n", page), page
        spent = cpu_seconds(self.pid) - start
        self.connection.close()  # The server may drop it before the next turn.
        return spent / scrapes


@contextlib.contextmanager
def gpukit_scraper(tree, chips):
    with prometheus.serve("--root", tree.root, "--max-age", "0") as server:
        yield Scraper(server.process.pid, server.address, chips, "gpukit_temperature_celsius")


def scrape(folder):
    tree, chips = amd_machine(folder, 8)
    root, _ = peer("node_exporter")
    address = ("127.0.0.1", free_port())
    command = [root / "usr/bin/prometheus-node-exporter", f"--path.sysfs={tree.root}/sys"]
    command += ["--collector.disable-defaults", "--collector.drm", "--collector.hwmon"]
    command += ["--web.disable-exporter-metrics", "--web.listen-address={}:{}".format(*address)]
    with gpukit_scraper(tree, chips) as ours, running(command, stderr=subprocess.PIPE) as other:
        wait_for(lambda: b"Listening on" in other.stderr.readline())
        theirs = Scraper(other.pid, address, chips, "node_hwmon_temp_celsius")
        our_cpu, their_cpu = in_turns(15, ours, theirs)
        row("Fresh scrape of 8 AMD cards, CPU", our_cpu, "node_exporter", their_cpu, "ms", 1 / 10)
        sizes = [memory_bytes(ours.pid)], [memory_bytes(other.pid)]
        row("The same, resident memory", sizes[0], "node_exporter", sizes[1], "MB", 1 / 3)


def snapshot(folder):
    tree, _ = amd_machine(folder / "amd", 8)
    root, libraries = peer("rocm_smi")
    program = next(root.glob("usr/**/rocm_smi.py"))
    rocm_smi = with_mounts({"/sys": tree.root / "sys"}, sys.executable, "-W", "ignore", program)
    ours, floor, start, theirs, mounting = in_turns(
        25,
        lambda: wall_seconds([BINARY, "--root", tree.root], b"56 C  36/289 W", 8),
        lambda: wall_seconds(["/bin/true"]),
        lambda: wall_seconds([BINARY, "--version"]),
        lambda: wall_seconds(rocm_smi, b"56.0c", 8, libraries),
        lambda: wall_seconds(with_mounts({"/sys": tree.root / "sys"}, "true")),
    )
    theirs = [whole - part for whole, part in zip(theirs, mounting, strict=True)]
    row("Snapshot of 8 AMD cards, exec to exit", ours, "rocm-smi", theirs, "ms", 1 / 100)
    row("The same", ours, "`true`", floor, "ms")
    row("The same", ours, "`gpukit --version`", start, "ms")
    bound("The same", ours, "ms", 5)

    (folder / "nvidia").mkdir()
    machine = Machine(folder / "nvidia")
    machine.FAKE = Path("tests/bench/libmore_nvml.so")
    cards = [f"0000:{n + 1:02x}:00.0" for n in range(8)]
    for card in cards:
        machine.add_card(card)
    machine.install(
        *(GPU | {"pci": "0000" + card, "uuid": f"GPU-{card}"} for card in cards), log=None
    )
    ours, theirs = in_turns(
        15,
        lambda: wall_seconds([BINARY, "--root", machine.tree.root], b" 57 C ", 8, machine.env),
        lambda: wall_seconds(
            [Path("../gpustat/gpustat").absolute()], " 57°C".encode(), 8, machine.env
        ),
    )
    row("Snapshot of 8 cards of the test NVML", ours, "gpustat", theirs, "ms", 1 / 100)


# Each of gpukit's fields, and the method of nvitop's Device that gives the same value.
SAME_VALUES = {
    "utilization_percent": "gpu_utilization",
    "memory_utilization_percent": "memory_utilization",
    "encoder_utilization_percent": "encoder_utilization",
    "decoder_utilization_percent": "decoder_utilization",
    "memory_used_bytes": "memory_used",
    "memory_free_bytes": "memory_free",
    "temperature_celsius": "temperature",
    "power_watts": "power_usage",
    "power_limit_watts": "power_limit",
    "core_clock_mhz": "graphics_clock",
    "memory_clock_mhz": "memory_clock",
    "core_clock_max_mhz": "max_graphics_clock",
    "fan_percent": "fan_speed",
    "ecc_uncorrected_errors": "total_volatile_uncorrected_ecc_errors",
}
NVITOP = """
import sys, nvitop
device = nvitop.Device(0)
for _ in range(int(sys.argv[1])):
    with device.oneshot():
        found = [getattr(device, name)() for name in sys.argv[2:]]
    assert nvitop.NA not in found, found
"""


def nvml_calls(folder):
    machine = Machine(folder)
    machine.FAKE = Path("tests/bench/libmore_nvml.so")
    env = machine.env | {"PYTHONPATH": str(peer("nvitop")[0] / "usr/lib/python3/dist-packages")}

    def ours(count):
        flags = ("--format", "csv", "--interval", "1ms", "--fields", ",".join(SAME_VALUES))
        assert "" not in machine.run(*flags, "--count", count).splitlines()[-1].split(",")

    def theirs(count):
        command = ["../gpustat/python", "-c", NVITOP, str(count), *SAME_VALUES.values()]
        subprocess.run(command, env=os.environ | env, check=True)

    def calls(sample):
        totals = []
        for count in (5, 15):
            machine.install(GPU | {"has_fields": 1, "fan": [{"percent": 30}], "max_clock1": 1,
                                   "max_clock2": 1, "max_clock3": 1})  # fmt: skip
            sample(count)
            totals.append(machine.calls().total())
        return [(totals[1] - totals[0]) / 10]

    row("NVML calls for a GPU and sample", calls(ours), "nvitop", calls(theirs), "calls", 1 / 2)


class Screen:
    """A program on a terminal of 200x100."""

    def __init__(self, stack, command, env=None, notice=None, ready=b"job1100"):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 100, 200, 0, 0))
        env = os.environ | {"TERM": "xterm", "LANG": "C.UTF-8"} | (env or {})
        self.process = stack.enter_context(running(command, stdin=theirs, stdout=theirs, env=env))
        os.close(theirs)
        self.shown = b""
        threading.Thread(target=self.read, args=[ours], daemon=True).start()
        if notice:
            wait_for(lambda: notice in self.shown)
            os.write(ours, b"\n")
        wait_for(lambda: ready in self.shown)

    def read(self, terminal):
        with contextlib.suppress(OSError):
            while more := os.read(terminal, 1 << 16):
                self.shown += more


def cpu_per_second(*screens):
    """Five samples of each, over the same four seconds."""
    time.sleep(1.5)
    totals = []
    for step in range(6):
        time.sleep(4 if step else 0)
        totals.append([cpu_seconds(screen.process.pid) for screen in screens])
    each = zip(*totals, strict=True)
    return [[(b - a) / 4 for a, b in itertools.pairwise(series)] for series in each]


@contextlib.contextmanager
def sleepers(count):
    """Processes of 8 descriptors each, which end when their input does."""
    script = (
        f"exec 3<&0 4<&0 5<&0 6<&0 7<&0; for _ in $(seq {count}); do cat <&3 & done; echo; wait"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", script], **pipes) as shell:
        shell.stdout.readline()
        yield


def top(folder):
    tree, small = busy_machine(folder / "large", 5000), busy_machine(folder / "small", 500)
    (folder / "dev/dri").mkdir(parents=True)
    # nvtop knows a GPU's descriptor by its device number. Making the nodes takes root.
    os.mknod(folder / "dev/dri/renderD128", stat.S_IFCHR, os.makedev(226, 128))
    os.mknod(folder / "dev/null", stat.S_IFCHR | 0o666, os.makedev(1, 3))
    mounts = {f"/{name}": tree.root / name for name in ("sys", "run")}
    mounts |= {"/dev": folder / "dev", "/proc": tree.root / "proc"}
    nvtop = peer("nvtop")[0] / "usr/bin/nvtop"
    libraries = peer("nvtop_libraries")[1] | {
        "SYSTEMD_DEVICE_VERIFY_SYSFS": "0",
        "HOME": str(folder),
    }
    with contextlib.ExitStack() as stack:
        ours = Screen(stack, [BINARY, "top", "--root", tree.root])
        fewer = Screen(stack, [BINARY, "top", "--root", small.root])
        theirs = Screen(stack, with_mounts(mounts, nvtop), libraries, b"<Ok>")
        our_cpu, fewer_cpu, their_cpu = cpu_per_second(ours, fewer, theirs)
        row("`top`, 5,000 processes, CPU a second", our_cpu, "nvtop", their_cpu, "ms", 1 / 5)
        row("The same", our_cpu, "500 processes", fewer_cpu, "ms", 10)
        start = time.monotonic()
        pids = range(1001, 6000, 500)
        for pid in pids:
            add_client(tree.root / f"proc/{pid}", pid)
        wait_for(lambda: all(b"job%d" % pid in ours.shown for pid in pids))
        taken = time.monotonic() - start
        bound("Until `top` shows ten processes that begin to use the GPU", [taken], "s", 5)

    del mounts["/proc"]
    (small.root / "proc").rename(small.root / "unused")
    (small.root / "proc").symlink_to("/proc")
    with contextlib.ExitStack() as stack:
        stack.enter_context(sleepers(5000))
        ours = Screen(stack, [BINARY, "top", "--root", small.root], ready=b"MHz")
        theirs = Screen(
            stack, with_mounts(mounts, nvtop, as_self=True), libraries, b"<Ok>", ready=b"MHz"
        )
        our_cpu, their_cpu = cpu_per_second(ours, theirs)
        row("`top`, 5,000 real sleeping processes", our_cpu, "nvtop", their_cpu, "ms", 1 / 5)


def fleet(folder):
    """One server plays all hosts, each with 8 cards, and compresses as `serve` does."""
    tree, _ = amd_machine(folder / "node", 8)
    body = gzip.compress(
        run("--root", tree.root, "--format", "json", "--count", "1").stdout.encode()
    )
    head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n" % len(body)
    asked = []

    def watch(count):
        (folder / "hosts").write_text("".join(f"{server}/{i}\n" for i in range(count)))
        with contextlib.ExitStack() as stack:
            screen = Screen(
                stack, [BINARY, "top", "--hosts", folder / "hosts"], ready=b"%d GPUs" % (8 * count)
            )
            asked.clear()
            start = time.monotonic()
            (cpu,) = cpu_per_second(screen)
            return cpu, [(time.monotonic() - start) * count / len(asked)]

    with fake(lambda _: asked.append(1) or [head + body]) as server:
        (few_cpu, _), (many_cpu, interval) = watch(100), watch(1000)
    row("`top` on 1,000 hosts of 8 cards, CPU a second", many_cpu, "100 hosts", few_cpu, "ms", 10)
    bound("The same, against one core", many_cpu, "ms", 1000)
    bound("Time between two readings of each of those hosts", interval, "s", 1.1)


def gpus(folder):
    with (
        gpukit_scraper(*amd_machine(folder / "many", 64)) as many,
        gpukit_scraper(*amd_machine(folder / "few", 6)) as few,
    ):
        many_cpu, few_cpu = in_turns(11, many, few)
    row("Fresh scrape of 64 cards, CPU", many_cpu, "6 cards", few_cpu, "ms", 64 / 6)


def compat(folder):
    """As Prometheus asks a stand-in for dcgm-exporter."""

    @contextlib.contextmanager
    def scraper(cards):
        tree, chips = amd_machine(folder / str(cards), cards)
        with prometheus.serve("--root", tree.root, "--max-age", "0", "--compat", "dcgm") as server:
            yield Scraper(server.process.pid, server.address, chips, "DCGM_FI_DEV_GPU_TEMP", True)

    with (
        gpukit_scraper(*amd_machine(folder / "plain", 8)) as plain,
        scraper(8) as few,
        scraper(80) as many,
    ):
        plain_cpu, few_cpu, many_cpu = in_turns(11, plain, few, many)
    row(
        "Fresh scrape of 8 cards with `--compat dcgm` and gzip, CPU",
        few_cpu,
        "Neither",
        plain_cpu,
        "ms",
    )
    row("The same of 80 cards", many_cpu, "8 cards", few_cpu, "ms", 10)


def recording(folder):
    def replay(count):
        path = folder / str(count)
        wall_seconds([BINARY, "record", path, "--demo", "--interval", "1us", "--count", count])
        command = [BINARY, "--replay", path, "--count", "0", "--format", "csv"]
        return lambda: wall_seconds(command, b"Demo Arc", count)

    long, short = in_turns(7, replay(10_000), replay(1000))
    row("Replay of 10,000 snapshots", long, "1,000", short, "ms", 10)
