"""Runs the guide's `sh` blocks as a reader would: each page in one shell, on a terminal.

A block is left out only if the line above it says what it needs, as in `<!-- needs: root -->`.
"""

import contextlib
import os
import pty
import re
import select
import signal
import socket
import subprocess
import tempfile
import termios
import time
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY

PAGES = sorted(Path("docs/guide").glob("*.md"))
BLOCK = re.compile(r"^(?:<!-- needs: ([^\n]*) -->\n)?```sh\n(.*?)^```", re.DOTALL | re.MULTILINE)
NEEDS = {"GPU", "root", "network", "a guest image"}
ALTERNATE_SCREEN = b"\x1b[?1049h"
# What a page's commands must show, beside succeeding.
EXPECTED = {
    "health": "(made-up GPUs): 4 GPUs",
    "install": "Demo Radeon 24GB",
    "measure": "energy_joules",
    "record": "time,host,index",
    "sandbox": "nvidiactl",
    "share-a-gpu": "16.0 GiB",
    "troubleshoot": "/dev/nvidiactl",
    "watch": "power_watts",
}


def commands(page):
    return "".join(text for needs, text in BLOCK.findall(page.read_text()) if not needs)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def run_on_terminal(script, seconds=120):
    """Returns the exit status and the output. Quits each `top` once it shows a made-up GPU."""
    terminal, other_end = pty.openpty()
    termios.tcsetwinsize(terminal, (40, 120))
    screen, quits, deadline = b"", 0, time.monotonic() + seconds
    # The test's own folder may be too deep for the path of a socket.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        subprocess.Popen(
            ["bash", "-euxo", "pipefail", "-c", script],
            stdin=other_end,
            stdout=other_end,
            stderr=other_end,
            cwd=folder,
            env=os.environ | {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "TERM": "xterm"},
            start_new_session=True,
        ) as shell,
    ):
        try:
            while True:
                assert time.monotonic() < deadline, screen.decode(errors="replace")
                ended = shell.poll() is not None
                if select.select([terminal], [], [], 0.1)[0]:
                    screen += os.read(terminal, 65536)
                elif ended:
                    return shell.returncode, screen.decode(errors="replace")
                elif b"Demo NVIDIA" in b"".join(screen.split(ALTERNATE_SCREEN)[quits + 1 :]):
                    os.write(terminal, b"q")
                    quits += 1
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            os.close(terminal)
            os.close(other_end)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.stem)
def test_the_commands_succeed(page):
    # The usual port may belong to a real server.
    script = commands(page).replace(":9835", f":{free_port()}")
    status, screen = run_on_terminal(script)
    assert status == 0, screen
    output = re.sub(r"^\+ .*", "", screen, flags=re.MULTILINE)
    assert EXPECTED.get(page.stem, "") in output


def test_no_block_escapes():
    assert {page.stem for page in PAGES if commands(page)} >= set(EXPECTED)
    for page in PAGES:
        languages = set(re.findall(r"^```(\w+)", page.read_text(), re.MULTILINE))
        assert languages <= {"sh", "json", "python", "textproto", "yaml"}, page
        for needs, _ in BLOCK.findall(page.read_text()):
            assert not needs or set(needs.split(", ")) <= NEEDS, page


def test_a_failing_command_is_noticed():
    assert run_on_terminal("gpukit --no-such-flag\ntrue")[0] == 2
