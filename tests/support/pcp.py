"""Runs Debian's pmcd and PCP's tools without root. The test needs `@pcp//:ROOT` as data."""

import contextlib
import os
import pwd
import re
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.support import gpukit
from tests.support.peers import free_port, unpacked, wait_for

FOLDERS = ("run", "log", "tmp", "tmpfile", "var", "sysconf", "pmdas")
PMCD_NAMES = "root {\n\tpmcd\n}\npmcd {\n\tpid\t2:0:23\n\tsighups\t2:0:22\n}\n"


class Pcp:
    """A PCP installation of its own in `folder`, whose pmcd has only the agent `pmcd`."""

    def __init__(self, folder):
        self.packages = unpacked("pcp")
        self.folder = Path(folder)
        self.conf = self.folder / "pmcd.conf"
        self.pmns = self.folder / "var/pmns/root"
        self.socket = self.folder / "run/pmcd.socket"
        self.log = self.folder / "log/pmcd/pmcd.log"
        self.process = None
        own = {f"PCP_{name.upper()}_DIR": self.folder / name for name in FOLDERS}
        for path in (*own.values(), self.pmns.parent, self.log.parent):
            path.mkdir(exist_ok=True)
        own |= {
            "PCP_BIN_DIR": self.packages / "usr/bin",
            "PCP_BINADM_DIR": self.packages / "usr/lib/pcp/bin",
            "PCP_LIB_DIR": self.packages / "usr/lib",
            "PCP_PMCDCONF_PATH": self.conf,
            "PCP_USER": pwd.getpwuid(os.getuid()).pw_name,
        }
        lines = (self.packages / "etc/pcp.conf").read_text().splitlines()
        lines = [line for line in lines if line.split("=")[0] not in own]
        lines += [f"{name}={value}" for name, value in own.items()]
        (self.folder / "pcp.conf").write_text("\n".join(lines) + "\n")
        self.env = {
            "PCP_CONF": str(self.folder / "pcp.conf"),
            "PCP_DERIVED_CONFIG": "",
            "LD_LIBRARY_PATH": str(self.packages / "usr/lib"),
            "PMCD_PORT": str(free_port()),
            "PMCD_CONNECT_TIMEOUT": "60",
            "PMCD_REQUEST_TIMEOUT": "60",
            "PMLOGGER_LOCAL": "1",
            "PMLOGGER_PORT": str(free_port()),
        }
        library = self.packages / "usr/lib/pcp/pmdas/pmcd/pmda_pmcd.so"
        self.conf.write_text(f"pmcd\t2\tdso\tpmcd_init\t{library}\n")
        self.pmns.write_text(PMCD_NAMES)

    def start(self):
        # A busy test machine may need more than 3 s to start any program; an answer gets pmcd's
        # usual 5 s.
        command = [self.packages / "usr/lib/pcp/bin/pmcd", "-f", "-A", "-q", "60"]
        command += ["-i", "127.0.0.1", "-s", self.socket, "-l", self.log]
        self.process = subprocess.Popen(command, env=os.environ | self.env, cwd=self.log.parent)

        def answers():
            assert self.process.poll() is None, self.log.read_text()
            return self.socket.exists() and self.ask("pminfo", check=False)

        wait_for(answers)

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGTERM)
            self.process.wait(60)
            self.process = None

    def tool(self, name, *arguments, check=True):
        """Runs one of PCP's programs, and returns its output."""
        result = subprocess.run(
            [self.packages / "usr/bin" / name, *map(str, arguments)],
            env=os.environ | self.env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == 0 or not check, result.stdout + result.stderr
        return result.stdout

    def ask(self, name, *arguments, check=True):
        """Runs a client of this pmcd."""
        return self.tool(name, "-h", f"unix:{self.socket}", *arguments, check=check)

    def fetch(self, *names):
        """What `pminfo -f` shows: {metric: {instance: value}}, with None for a lone instance.

        Asks again for as long as the agent says so.
        """

        def answer():
            text = self.ask("pminfo", "-f", *names, check=False)
            return "Try again" not in text and text

        return parse_values(wait_for(answer))


def parse_values(text):
    metrics = {}
    for block in text.strip().split("\n\n"):
        name, *lines = block.splitlines()
        metrics[name] = {}
        for line in lines:
            if line == "No value(s) available!":
                continue
            match = re.fullmatch(r' +(?:inst \[\d+ or "(.*?)"\] )?value (.*)', line)
            assert match, block
            instance, value = match.groups()
            metrics[name][instance] = value[1:-1] if value[0] == '"' else float(value)
    return metrics


@contextlib.contextmanager
def installation():
    """A `Pcp` whose pmcd is not started yet."""
    # The path of a Unix socket has at most 107 bytes, which Bazel's own folders pass.
    with tempfile.TemporaryDirectory(prefix="pcp", dir="/tmp") as folder:
        pcp = Pcp(folder)
        try:
            yield pcp
        finally:
            pcp.stop()


@contextlib.contextmanager
def pmcd_with_agent(*flags, domain=450, pmns_flags=(), env=None):
    """A running `Pcp` with the agent `gpukit pmda FLAGS`."""
    with installation() as pcp:
        if domain != 450:
            flags, pmns_flags = (*flags, "--domain", domain), (*pmns_flags, "--domain", domain)
        if env and "LD_LIBRARY_PATH" in env:
            env = env | {
                "LD_LIBRARY_PATH": f"{env['LD_LIBRARY_PATH']}:{pcp.env['LD_LIBRARY_PATH']}"
            }
        setter = ["env", *(f"{name}={value}" for name, value in env.items())] if env else []
        command = " ".join(map(str, (*setter, gpukit.BINARY, "pmda", *gpukit.PATIENT, *flags)))
        pcp.conf.write_text(pcp.conf.read_text() + f"gpukit {domain} pipe binary {command}\n")
        pcp.pmns.write_text(gpukit.run("pmda", "pmns", *pmns_flags).stdout)
        pcp.start()
        yield pcp
