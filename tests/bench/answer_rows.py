"""What it costs to pick, to measure and to report, through the command and through Python."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.bench.measure import bound, in_turns, peer, row, wall_seconds
from tests.bench.monitor_rows import SAME_VALUES
from tests.monitor.nvml.machine import GPU, Machine
from tests.support.gpukit import BINARY
from tests.support.tree import Tree

BUSY = "tests/support/busy_recording/busy_recording"
WEEK = 7 * 24 * 3600


def pick_and_measure(folder):
    def machine(cards):
        tree = Tree(folder / str(cards))
        for n in range(cards):
            tree.add_amd(n, f"0000:{n + 1:02x}:00.0")
        return tree.root

    many, few = machine(80), machine(8)

    def pick(root):
        return lambda: wall_seconds([BINARY, "pick", "--free", "1G", "--root", root], b"0000:", 1)

    def measure(root, cards):
        flags = ("--root", root, "--format", "json", "--output", "/dev/stdout", "--", "/bin/true")
        return lambda: wall_seconds([BINARY, "measure", *flags], b"mean_power_watts", cards)

    for work, large, usual in (
        ("`pick`", pick(many), pick(few)),
        ("`measure -- true`", measure(many, 80), measure(few, 8)),
    ):
        large, usual = in_turns(15, large, usual)
        row(f"{work}, 80 AMD cards", large, "8 cards", usual, "ms", 10)


def peak_bytes(path, name):
    """The peak memory of a report, which waits at its end until it is read."""
    command = [BINARY, "report", path, "--format", name]
    with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=4096) as process:
        process.stdout.read(1)
        status = Path(f"/proc/{process.pid}/status").read_text()
        process.stdout.read()
    assert process.returncode == 0
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def report(folder, seconds=WEEK):
    week, tenth = folder / "week", folder / "tenth"
    for path, count in ((week, seconds), (tenth, seconds // 10)):
        wall_seconds([BUSY, path, 8, count, 3600])
    size = week.stat().st_size / seconds
    bound("A recorded snapshot of 8 busy GPUs", [size], "bytes", 500)

    def timed(path, name, *flags):
        command = [BINARY, "report", path, "--format", name, *flags]
        return lambda: wall_seconds(command, b"NVIDIA H100", 16 if name == "html" else 8)

    for name in ("json", "html"):
        long, short = in_turns(3, timed(week, name), timed(tenth, name))
        bound(f"`report` on a week of 8 GPUs, as {name}", long, "s", 10)
        row("The same", long, "a tenth of it", short, "s", 10)
    long, short = ([peak_bytes(path, "html")] for path in (week, tenth))
    row("The same, peak memory", long, "a tenth", short, "MB", 1.2)
    long, short = in_turns(7, *(timed(path, "json", "--from", "-1m") for path in (week, tenth)))
    row("`report` on the last minute of a week", long, "of a tenth", short, "ms", 2)


# Prints the seconds of one call, from 20 after a first one.
TIMED = """
import sys, time
{start}
def work():
    {work}
work()
start = time.perf_counter()
for _ in range(20):
    work()
print((time.perf_counter() - start) / 20)
"""
OURS = "import gpukit; root, count = sys.argv[1], int(sys.argv[2])"
WORK = {
    "snapshot": 'assert len(gpukit.snapshot(root=root)["gpus"]) == count',
    "pick": 'assert len(gpukit.pick(count, free="1G", root=root)) == count',
    "measure": """with gpukit.measure(root=root) as run: pass
    assert len(run.cost["gpus"]) == count""",
}
# The same 14 values from each.
SAME = f"""gpus = gpukit.snapshot(root=root, fields={list(SAME_VALUES)})["gpus"]
    assert sum("value" in each for gpu in gpus for each in gpu["metrics"].values()) == 8 * 14"""
NVITOP = {
    "start": "import nvitop; devices = nvitop.Device.all()",
    "work": f"""found = []
    for device in devices:
        with device.oneshot():
            found += [getattr(device, name)() for name in {list(SAME_VALUES.values())}]
    assert len(found) == 8 * 14 and nvitop.NA not in found""",
}


def python(folder):
    shutil.copytree("app/python/gpukit", folder / "gpukit")
    shutil.copy("app/python/libgpukit.so", folder / "gpukit")
    paths = f"{folder}:{peer('nvitop')[0]}/usr/lib/python3/dist-packages"

    def timer(count):
        (folder / str(count)).mkdir()
        machine = Machine(folder / str(count))
        machine.FAKE = Path("tests/bench/libmore_nvml.so")
        cards = [f"0000:{n + 1:02x}:00.0" for n in range(count)]
        for card in cards:
            machine.add_card(card)
        more = {"has_fields": 1, "max_clock1": 1, "max_clock2": 1, "max_clock3": 1}
        gpus = (GPU | more | {"pci": "0000" + card, "uuid": f"GPU-{card}"} for card in cards)
        machine.install(*gpus, log=None)
        env = os.environ | machine.env | {"PYTHONPATH": paths}

        def timed(**parts):
            code = TIMED.format(**parts)
            command = ["../gpustat/python", "-c", code, machine.tree.root, str(count)]
            return lambda: float(subprocess.check_output(command, env=env))

        return timed

    few, many = timer(8), timer(80)
    ours, theirs = in_turns(7, few(start=OURS, work=SAME), few(**NVITOP))
    row("Python, 14 values of 8 cards of the test NVML", ours, "nvitop", theirs, "ms", 1 / 5)
    for name, work in WORK.items():
        large, usual = in_turns(3, *(timed(start=OURS, work=work) for timed in (many, few)))
        row(f"Python `{name}`, 80 cards", large, "8 cards", usual, "ms", 10)
