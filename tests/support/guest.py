"""Runs programs as guests, through `gpukit run`."""

import subprocess
import sys
import textwrap
from pathlib import Path

from tests.support.gpukit import BINARY

CLIENT = Path("tests/broker/client/client").resolve()
SIM = ("--sim", "--sim-driver", "535.261.03")


def guest_command(*program, flags=SIM):
    return [BINARY, "run", *map(str, flags), "--", *map(str, program)]


def guest(*program, flags=SIM, status=0, **options):
    result = subprocess.run(
        guest_command(*program, flags=flags), capture_output=True, text=True, timeout=120, **options
    )
    assert result.returncode == status, result.stderr
    return result


def python_guest(code, *arguments, flags=SIM, **options):
    """Returns what `code` prints. `attempt(f)` there gives "ok", or the name of f's errno."""
    prelude = """
        import errno, os, socket, sys
        def attempt(action):
            try:
                action()
                return "ok"
            except OSError as error:
                return errno.errorcode[error.errno]
    """
    script = textwrap.dedent(prelude) + textwrap.dedent(code)
    return guest(sys.executable, "-ISc", script, *arguments, flags=flags, **options).stdout.split()
