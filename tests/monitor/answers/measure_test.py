"""`gpukit measure`, through the real binary."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.monitor.nvml.machine import GPU, MIB, Machine
from tests.support.gpukit import BINARY, PATIENT, run
from tests.support.tree import Tree, drm_client, write

DEMO = ("measure", "--demo", *PATIENT)


def measure(root, *arguments, **options):
    flags = ("--root", root, "--format", "json", *PATIENT)
    return json.loads(run("measure", *flags, *arguments, **options).stderr)


# Draws 250 W for 2.4 s, in uneven steps, of which the first is at once and the last at the end.
BURN = """
import os, sys, time
for step in range(1, 49):
    time.sleep(0.05 if step > 1 else 0)
    with open(sys.argv[1] + ".new", "w") as file:
        print(7_000_000_000 + 12_500_000 * step, file=file)
    os.rename(sys.argv[1] + ".new", sys.argv[1])
os._exit(0)
"""


@pytest.mark.parametrize("interval", ["100ms", "1s", "1h"])
def test_the_energy_is_that_from_the_first_instant_to_the_last(tmp_path, interval):
    tree = Tree(tmp_path)
    files = {"hwmon/hwmon2/name": "i915", "hwmon/hwmon2/energy1_input": 7_000_000_000}
    device = tree.add_card(0, "0000:03:00.0", "i915", "8086:56A0", files)
    program = (sys.executable, "-c", BURN, device / "hwmon/hwmon2/energy1_input")
    cost = measure(tree.root, "--interval", interval, "--", *program)
    (gpu,) = cost["gpus"]
    assert gpu["energy_joules"] == cost["energy_joules"] == pytest.approx(600, rel=1e-6)
    assert cost["seconds"] >= 2.35 and "energy_from_power" not in gpu
    assert "mean_utilization_percent" not in gpu and "ecc_corrected_errors" not in gpu


def test_without_a_counter_the_power_is_integrated(tmp_path):
    tree = Tree(tmp_path)
    tree.add_amd()
    cost = measure(tree.root, "--", "sleep", "0.3")
    (gpu,) = cost["gpus"]
    assert gpu["energy_joules"] == pytest.approx(36 * cost["seconds"]) and gpu["energy_from_power"]
    assert (gpu["mean_utilization_percent"], gpu["idle_seconds"]) == (37, 0)
    assert cost["seconds"] >= 0.3 and gpu["peak_memory_bytes"] == 1 << 30
    assert any("None of the program's processes" in note for note in cost["notes"])


def test_errors_and_throttling_of_the_run(tmp_path):
    machine = Machine(tmp_path).install(GPU | {"throttle": 0x4, "ecc0": [5, 5, 9], "util": 0})
    cost = measure(machine.tree.root, "--interval", "1h", "--", "true", env=machine.env)
    (gpu,) = cost["gpus"]
    assert (gpu["ecc_corrected_errors"], gpu["ecc_uncorrected_errors"]) == (4, 0)
    assert gpu["throttled_seconds"] == cost["seconds"] > 0
    # Pid 900 is not in this /proc, as in a container.
    assert gpu["program"] == {"processes": 0, "unattributed": True}


def test_descendants_count_even_as_orphans_and_others_do_not(tmp_path):
    """The made-up /proc has the real `stat` files, which say who descends from whom."""
    tree = Tree(tmp_path / "root")
    tree.add_amd()
    proc = tree.root / "proc"
    (proc / "self").symlink_to("/proc/self")

    def add_client(pid, mib):
        staged = Tree(tmp_path / str(pid))
        client = drm_client(pid, memory_vram=f"{mib} MiB")
        folder = staged.add_process(pid, "job", {5: client})
        write(folder, {"stat": Path(f"/proc/{pid}/stat").read_bytes()})
        folder.rename(proc / str(pid))

    add_client(os.getpid(), 700)
    script = "(cat <&3 >/dev/null & echo $!); echo $$; read -r line <&3"
    flags = ("--root", tree.root, "--format", "json", "--interval", "10ms", *PATIENT)
    command = [BINARY, "measure", *flags, "--", "sh", "-c", "exec 3<&0;" + script]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        orphan, shell = (int(process.stdout.readline()) for _ in range(2))
        add_client(orphan, 100)
        add_client(shell, 20)
        _, summary = process.communicate()
    program = json.loads(summary)["gpus"][0]["program"]
    assert program == {"processes": 2, "peak_memory_bytes": 120 * MIB, "shared": True}


def test_the_program_keeps_its_streams_arguments_and_status():
    script = 'cat; printf "%s|" "$@"; echo oops >&2; exit 7'
    result = run(*DEMO, "--", "sh", "-c", script, "sh", "a b", "--gpu", "", input="in", status=7)
    assert result.stdout == "ina b|--gpu||"
    assert result.stderr.startswith("oops\nDemo: these GPUs are made up.")
    assert "Energy: at least" in result.stderr and max(map(len, result.stderr.splitlines())) <= 80


def test_the_program_inherits_no_file_of_gpukit(tmp_path):
    tree = Tree(tmp_path / "root")
    tree.add_amd()
    listing = ("ls", "/proc/self/fd")
    flags = ("--root", tree.root, "--output", tmp_path / "out")
    assert run("measure", *flags, "--", *listing).stdout == run(listing[1], binary="ls").stdout


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1])
def test_a_signal_goes_to_the_program_and_the_summary_still_comes(stop):
    command = [BINARY, *DEMO, "--format", "json", "--", "sh", "-c", "echo; exec sleep 100"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    default = lambda: signal.signal(stop, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, preexec_fn=default, **pipes) as process:
        process.stdout.readline()
        process.send_signal(stop)
        assert json.loads(process.stderr.read())["exit_status"] == process.wait() == 128 + stop


def test_ctrl_c_on_a_terminal_ends_the_program_only(tmp_path):
    pid, terminal = pty.fork()
    if pid == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        flags = ("--output", tmp_path / "out", "--", "sh", "-c", "echo; exec sleep 100")
        os.execv(BINARY, [BINARY, *DEMO, *flags])
    os.read(terminal, 1)
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 130
    assert "Demo NVIDIA" in (tmp_path / "out").read_text()


def test_mistakes_are_found_before_the_program_runs(tmp_path):
    program = ("--", "touch", tmp_path / "ran")
    assert "No such file" in run(*DEMO, "--output", tmp_path / "a/b", *program, status=1).stderr
    assert "no GPU has" in run(*DEMO, "--gpu", "9", *program, status=2).stderr
    assert "at least 1ms" in run(*DEMO, "--interval", "0", *program, status=2).stderr
    assert "gpukit report" in run("measure", "--replay", "r", *program, status=2).stderr
    assert "missing PROGRAM" in run(*DEMO, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_program_that_cannot_run_leaves_the_last_summary(tmp_path):
    old = tmp_path / "old"
    old.write_text("kept")
    assert "cannot run no-such" in run(*DEMO, "--output", old, "--", "no-such", status=127).stderr
    assert "Permission denied" in run(*DEMO, "--output", old, "--", old, status=126).stderr
    assert old.read_text() == "kept"


def test_a_summary_that_cannot_be_written_is_shown():
    result = run(*DEMO, "--output", "/dev/full", "--", "true", status=1)
    assert "Demo NVIDIA" in result.stderr and "No space left" in result.stderr


def test_no_gpu_is_no_energy(tmp_path):
    cost = measure(Tree(tmp_path).root, "--", "true")
    assert cost["gpus"] == [] and "energy_joules" not in cost
    assert cost["notes"] == ["No GPU was found."]
