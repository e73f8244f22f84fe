"""The wheel, around the development binaries, in a fresh virtual environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tests.monitor.nvml.machine import GPU, MIB, Machine
from tests.support import gpukit
from tests.support.tree import Tree


class Environment:
    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "venv/bin"

    def run(self, *command, env=None):
        """With nothing of the checkout in sight."""
        env = {"PATH": f"{self.bin}:/usr/bin:/bin", "HOME": str(self.folder)} | (env or {})
        result = subprocess.run(
            command, cwd=self.folder, env=env, capture_output=True, text=True, timeout=200
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def python(self, code, *arguments, env=None):
        """What the code prints, as JSON."""
        code = (
            "import gpukit, json, os, sys\nshow = lambda *all: print(json.dumps(all))\n"
            + textwrap.dedent(code)
        )
        return json.loads(self.run("python", "-c", code, *arguments, env=env))


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copy(gpukit.BINARY, folder / "gpukit-linux-x86_64")
    shutil.copy("app/python/libgpukit.so", folder / "libgpukit-linux-x86_64.so")
    flags = ["--binaries", folder, "--output", folder / "dist", "--external", ".."]
    gpukit.run("-m", "tools.dist.main", *flags, "wheel-x86_64", binary=sys.executable)
    (wheel,) = folder.glob("dist/*.whl")
    fresh = Environment(folder)
    fresh.run(sys.executable, "-m", "wheel", "unpack", "--dest", "checked", wheel)  # Each hash.
    fresh.run(sys.executable, "-m", "venv", "--without-pip", "venv")
    fresh.run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        fresh.bin / "python",
        "install",
        "--no-index",
        wheel,
    )
    return fresh


@pytest.fixture
def machine(tmp_path):
    idle = GPU | {
        "pci": "00000000:02:00.0",
        "uuid": "GPU-2",
        "util": 0,
        "used": MIB,
        "compute": None,
    }
    return Machine(tmp_path).install(GPU, idle)


def test_the_command_is_installed(venv):
    assert "Demo Radeon 24GB" in venv.run("gpukit", "--demo", *gpukit.PATIENT)


def test_a_snapshot_is_the_commands(venv, machine):
    code = """
        root = sys.argv[1]
        show(gpukit.snapshot(root=root), gpukit.snapshot(root=root, gpu=[1], fields="power_watts"))
    """
    whole, part = venv.python(code, machine.tree.root, env=machine.env)
    assert whole["gpus"] == gpukit.snapshot("--root", machine.tree.root, env=machine.env)["gpus"]
    (gpu,) = part["gpus"]
    assert gpu["uuid"] == "GPU-2" and gpukit.values(gpu) == {"power_watts": 139.62}


def test_pick(venv, machine):
    code = """
        root = sys.argv[1]
        try:
            gpukit.pick(2, root=root)
        except gpukit.TooFewGpus as error:
            show(gpukit.pick(root=root), gpukit.pick(2, free="1GiB", root=root), str(error))
    """
    one, two, message = venv.python(code, machine.tree.root, env=machine.env)
    assert (one, two) == (["GPU-2"], ["GPU-2", "GPU-1"]) and "GPU 0 has 1 process" in message


def test_blocks_are_measured_exactly_even_if_nested_or_failing(venv, tmp_path):
    tree = Tree(tmp_path)
    files = {"hwmon/hwmon2/name": "i915", "hwmon/hwmon2/energy1_input": 1_000_000}
    device = tree.add_card(0, "0000:03:00.0", "i915", "8086:56A0", files)
    code = """
        def count(joules):
            with open(sys.argv[2], "r+") as file:
                print(joules * 1_000_000, file=file)
        try:
            with gpukit.measure(root=sys.argv[1], interval=60) as outer:
                count(11)
                with gpukit.measure(root=sys.argv[1], interval=60) as inner:
                    count(41)
                count(101)
                outer.cost
        except gpukit.Error:
            show(outer.cost["energy_joules"], inner.cost["energy_joules"], str(outer))
    """
    outer, inner, table = venv.python(code, tree.root, device / "hwmon/hwmon2/energy1_input")
    assert (outer, inner) == (100, 30) and "Energy: 100 J" in table


def test_the_own_process_is_the_interpreter(venv, machine):
    (machine.tree.root / "proc").rmdir()
    (machine.tree.root / "proc").symlink_to("/proc")
    machine.install(
        GPU | {"compute": [{"pid": "SELF", "memory": 5}, {"pid": os.getpid(), "memory": 9}]}
    )
    code = """
        with open(os.environ["GPUKIT_FAKE_NVML"], "r+") as file:
            text = file.read().replace("SELF", str(os.getpid()))
            file.seek(0), file.truncate(), file.write(text)
        with gpukit.measure(root=sys.argv[1]) as run:
            pass
        show(run.cost["gpus"][0]["program"])
    """
    (program,) = venv.python(code, machine.tree.root, env=machine.env)
    assert program == {"processes": 1, "peak_memory_bytes": 5, "shared": True}


def test_threads_forks_and_closing(venv):
    code = """
        from concurrent.futures import ThreadPoolExecutor
        count = lambda _=None: len(gpukit.snapshot(demo=True)["gpus"])
        with gpukit.measure(demo=True, interval=0.001):
            with ThreadPoolExecutor(4) as pool:
                counts = set(pool.map(count, range(20)))
            gpukit.close()
            child = os.fork()
        if child == 0:
            sys.exit(count())
        show(list(counts), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), count())
    """
    assert venv.python(code) == [[4], 4, 4]


def test_wrong_arguments_are_value_errors(venv):
    code = """
        def message(call, **arguments):
            try:
                call(**{"demo": True} | arguments).__enter__()
            except ValueError as error:
                return str(error)
        show(message(gpukit.snapshot, gpu=9), message(gpukit.snapshot, fields=["powr"]),
             message(gpukit.snapshot, root="/"), message(gpukit.snapshot, gpu=[]),
             message(gpukit.snapshot, gpu="0\\0"), message(gpukit.pick, n=0),
             message(gpukit.pick, free=-1), message(gpukit.measure, interval=float("nan")))
    """
    parts = ("no GPU has", "powr", "not both", "empty", "null", "at least 1", "size", "interval")
    for part, message in zip(parts, venv.python(code), strict=True):
        assert part in message


def test_the_types_name_every_key(venv, machine):
    code = """
        from typing import get_args, get_origin, get_type_hints, is_typeddict
        def strange(value, kind):
            if is_typeddict(kind):
                hints = get_type_hints(kind)
                yield from set(value) - set(hints) | kind.__required_keys__ - set(value)
                pairs = [(value[key], hints[key]) for key in value if key in hints]
            elif get_origin(kind) in (list, dict):
                items = value.values() if isinstance(value, dict) else value
                pairs = [(item, get_args(kind)[-1]) for item in items]
            else:
                pairs = []
            for pair in pairs:
                yield from strange(*pair)
        found = []
        for where in ({"root": sys.argv[1]}, {"demo": True}):
            with gpukit.measure(**where) as run:
                found += strange(gpukit.snapshot(**where), gpukit.types.Snapshot)
            found += strange(run.cost, gpukit.types.Cost)
        show(*found, *strange({"odd": 1}, gpukit.types.Value))
    """
    assert venv.python(code, machine.tree.root, env=machine.env) == ["odd"]


def test_the_guides_example_runs_and_passes_mypy(venv):
    blocks = re.findall(
        r"^```python\n(.*?)^```", Path("docs/guide/python.md").read_text(), re.S | re.M
    )
    (venv.folder / "example.py").write_text("".join(blocks))
    assert "Demo NVIDIA 80GB" in venv.run("python", "example.py")
    flags = ("--strict", "--python-executable", venv.bin / "python")
    assert "Success" in venv.run(sys.executable, "-m", "mypy", *flags, "example.py")
