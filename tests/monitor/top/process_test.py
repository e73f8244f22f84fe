"""`gpukit top` on the machine's own processes: their load, and signals."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.monitor.top.servers import OK, fake
from tests.support.gpukit import PATIENT, run, snapshot
from tests.support.tree import Tree, drm_client, write

TICKS = os.sysconf("SC_CLK_TCK")
PAGE = os.sysconf("SC_PAGE_SIZE")
CLIENT = {5: drm_client(1, memory_vram="102400 KiB")}


def stat(pid, start, cpu_seconds=0, resident=0):
    """`start` is in ticks."""
    times = f"{cpu_seconds * TICKS // 2} " * 2
    return f"{pid} (a) b) S {'0 ' * 10}{times}0 0 20 0 1 0 {start} 0 {resident // PAGE} 0"


@pytest.fixture
def tree(terminal):
    made = Tree(terminal.folder / "root")
    made.add_amd()
    write(made.root / "proc", {"uptime": "99999999.00 0.00"})
    return made


@pytest.fixture
def child():
    with subprocess.Popen(["sleep", "600"]) as process:
        yield process
        process.kill()


def start_of(child):
    return int(Path(f"/proc/{child.pid}/stat").read_text().split()[21])


def untouched(child):
    """A signal that was sent before would have ended it, or would be delivered first."""
    child.send_signal(signal.SIGVTALRM)
    return child.wait() == -signal.SIGVTALRM


def ask(terminal, tree, child, start):
    """Opens the question about the tree's copy of `child`, and returns its folder."""
    folder = tree.add_process(child.pid, "sleep", CLIENT, files={"stat": stat(child.pid, start)})
    terminal.start("--root", tree.root, *PATIENT, "--interval", "1h").shows("AGE", "sleep")
    terminal.press("x")
    terminal.shows("Choose a process first")
    terminal.press("Tab", "x")
    terminal.shows(rf"Send SIGTERM to {child.pid} sleep of \w+\? +y yes")
    return folder


def make_real(folder):
    shutil.rmtree(folder)
    folder.symlink_to(f"/proc/{folder.name}")


def test_the_load_of_the_host_and_of_its_processes(terminal, tree):
    def at(seconds, busy, idle, cpu_seconds):
        write(proc / "900", {"stat": stat(900, 100 * TICKS, cpu_seconds, 3 << 30)})
        write(proc, {"stat": f"cpu  {busy} 0 0 {idle} {idle} 0 0 0 77 0"})
        write(proc, {"uptime": f"{seconds} 0"})

    proc = tree.root / "proc"
    tree.add_process(900, "llama", CLIENT)
    tree.add_process(901, "newborn", {5: drm_client(2)}, files={"stat": stat(901, 10**6 * TICKS)})
    write(proc, {"meminfo": f"MemTotal: {64 << 20} kB\nMemFree: 1 kB\nMemAvailable: {48 << 20} kB"})
    at(11_000, 1000, 1000, 50)
    terminal.start("--root", tree.root, *PATIENT, "--interval", "20ms")
    terminal.shows(r"CPU -  RAM 16\.0/64\.0 GiB", r"900 .* - +3\.0 GiB +3h +llama")
    # No sample may see some files from before and some from after.
    terminal.press(*"-" * 10)
    terminal.shows("every 1m")
    at(11_010, 1100, 1150, 65)
    terminal.press(*"+" * 10)
    terminal.shows("CPU 25%", r"900 .* 150% +3\.0 GiB +3h +llama", "901 .* - +- +- +newborn")
    terminal.press(*"s" * 6)
    terminal.shows("CPU▼")
    terminal.quit()


@pytest.mark.parametrize(("tabs", "sent"), [(0, signal.SIGTERM), (1, signal.SIGKILL)])
def test_a_signal_is_sent_after_a_yes(terminal, tree, child, tabs, sent):
    make_real(ask(terminal, tree, child, start_of(child)))
    terminal.press(*["Tab"] * tabs, "y")
    terminal.shows(f"Sent {sent.name} to {child.pid} sleep")
    assert child.wait() == -sent
    terminal.press("x", "y")
    terminal.shows(r"Not sent \(it has ended\)")
    terminal.quit()


def test_no_other_key_is_a_yes(terminal, tree, child):
    make_real(ask(terminal, tree, child, start_of(child)))
    terminal.press("n", "y", "x", "Enter", "y", "x", "x", "y", "?")
    terminal.shows("this help", without="Sen[dt] SIG")
    terminal.quit()
    assert untouched(child)


def test_a_process_that_has_inherited_the_pid_gets_no_signal(terminal, tree, child):
    make_real(ask(terminal, tree, child, start_of(child) - 1))
    terminal.press("y")
    terminal.shows(r"Not sent \(it has ended\)")
    assert untouched(child)


def test_a_capture_sends_no_signal(terminal, tree, child):
    ask(terminal, tree, child, start_of(child))
    terminal.press("y")
    terminal.shows(r"Not sent \(this /proc is a copy\)")
    assert untouched(child)


@pytest.mark.parametrize("why", ["a recording", "on another host", "made up"])
def test_only_this_machines_processes_can_be_signalled(terminal, tree, child, why):
    tree.add_process(child.pid, "sleep", CLIENT, files={"stat": stat(child.pid, start_of(child))})
    with contextlib.ExitStack() as stack:
        if why == "a recording":
            run("record", terminal.folder / "r", "--root", tree.root, "--count", "1")
            flags = ("--replay", "r")
        elif why == "on another host":
            reply = OK + json.dumps(snapshot("--root", tree.root)).encode()
            flags = ("--host", stack.enter_context(fake(lambda _: [reply])))
        else:
            flags = ("--demo", *PATIENT)
        terminal.start(*flags).shows("sleep|ffmpeg", without="AGE")
        terminal.press("p", "x")
        terminal.shows(f"No signal: .* {why}")
        terminal.quit()
    assert untouched(child)


def test_the_choice_stays_with_its_process(terminal, tree):
    for pid, kib in ((900, 300), (901, 200), (902, 100)):
        client = {5: drm_client(pid, memory_vram=f"{kib} KiB")}
        tree.add_process(pid, f"job{pid}", client, files={"stat": stat(pid, 5)})
    terminal.start("--root", tree.root, *PATIENT, "--interval", "20ms").shows("job902")
    terminal.press("p", "Down")
    terminal.shows("x signal")
    write(tree.root / "proc/902", {"fdinfo/5": drm_client(902, memory_vram="900 KiB")})
    terminal.until(lambda screen: re.findall(r"job(\d+)", screen) == ["902", "900", "901"])
    terminal.press("x")
    terminal.shows("Send SIGTERM to 901 job901")


def test_a_neighbour_that_has_taken_the_chosen_row_is_not_offered_at_once(terminal, tree):
    for pid in 900, 901:
        tree.add_process(pid, f"job{pid}", {5: drm_client(pid)}, files={"stat": stat(pid, 5)})
    terminal.start("--root", tree.root, *PATIENT, "--interval", "20ms").shows("job901")
    terminal.press("p", "x")
    terminal.shows("Send SIGTERM to 900")
    terminal.press("n")
    shutil.rmtree(tree.root / "proc/900")
    terminal.shows("job901", without="job900")
    terminal.press("x")
    terminal.shows("has left the list", without="Send SIG")
    terminal.quit()
