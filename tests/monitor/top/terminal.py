"""Runs `gpukit top` from a shell in a private tmux."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import termios
import time
from pathlib import Path

from tests.support.gpukit import BINARY

TMUX = Path(os.environ["TMUX_PROGRAM"]).absolute()


def eventually(check, explain=lambda: ""):
    deadline = time.monotonic() + 90
    while not (result := check()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.03)
    return result


class Terminal:
    def __init__(self, folder):
        self.folder = folder
        self.pid = None
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "/bin/sh", "-i")
        self.server = int(self.ask("pid"))
        self.tty = os.open(self.ask("pane_tty"), os.O_RDONLY | os.O_NOCTTY)

    def tmux(self, *arguments):
        # The socket's path is relative, since an absolute one may be too long.
        return subprocess.run(
            [TMUX, "-u", "-f", "/dev/null", "-S", "socket", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | {"LC_ALL": "C.UTF-8", "SHELL": "/bin/sh"},
            stdout=subprocess.PIPE,
            check=True,
            timeout=120,
        ).stdout.decode()

    def ask(self, variable):
        return self.tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def start(self, *arguments, env=(), setup=""):
        command = shlex.join(["env", *env, str(BINARY), "top", *map(str, arguments)])
        script = (
            f"unset NO_COLOR; ulimit -c 0; {setup}\nstty -g >before; echo $$ >pid\nexec {command}"
        )
        (self.folder / "start").write_text(script)
        self.press("sh start; echo $? >status", "Enter")
        self.pid = int(self.read("pid"))
        return self

    def read(self, name):
        path = self.folder / name
        return eventually(lambda: path.exists() and path.read_text(), self.screen)

    def press(self, *keys):
        self.tmux("send-keys", "--", *keys)

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def screen(self, *flags):
        return re.sub(" +\n", "\n", self.tmux("capture-pane", "-p", "-J", *flags))

    def until(self, check):
        """The first screen that passes `check`."""
        return eventually(lambda: check(screen := self.screen()) and screen, self.screen)

    def shows(self, *patterns, without=None):
        return self.until(
            lambda screen: (
                all(re.search(pattern, screen, re.MULTILINE) for pattern in patterns)
                and not (without and re.search(without, screen, re.MULTILINE))
            )
        )

    def status(self):
        return int(self.read("status"))

    def echoes(self):
        return bool(termios.tcgetattr(self.tty)[3] & termios.ECHO)

    def restored(self):
        modes = subprocess.run(["stty", "-g"], stdin=self.tty, capture_output=True, text=True)
        flags = [self.ask(name) for name in ("alternate_on", "cursor_flag", "wrap_flag")]
        return modes.stdout == self.read("before") and flags == ["0", "1", "1"]

    def quit(self):
        """Also catches what a sanitizer has to say."""
        self.press("q")
        assert self.status() == 0, self.screen()

    def running(self):
        try:
            return ") Z " not in Path(f"/proc/{self.pid}/stat").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return False

    def close(self):
        os.close(self.tty)
        for pid in [self.pid] * self.running() + [self.server]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
