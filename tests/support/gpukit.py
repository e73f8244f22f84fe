"""Runs the real binary and reads its answers."""

import json
import os
import subprocess
from pathlib import Path

import pytest

BINARY = Path("app/gpukit").absolute()
SANITIZED = "GPUKIT_SANITIZER" in os.environ
# Keeps a busy test machine from looking like a hung driver.
PATIENT = ("--timeout", "30s")


def run(*arguments, status=0, env=None, binary=BINARY, input=None):
    result = subprocess.run(
        [binary, *map(str, arguments)],
        input=input,
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | (env or {}),
    )
    assert result.returncode == status, result.stderr
    return result


def snapshot(*arguments, **options):
    return json.loads(run("--format", "json", *PATIENT, *arguments, **options).stdout)


def values(gpu):
    """The fresh metrics of a GPU by name. Checks that no other has a value."""
    for metric in gpu["metrics"].values():
        assert ("value" in metric) == (metric["state"] == "fresh")
    return {name: m["value"] for name, m in gpu["metrics"].items() if "value" in m}


def capture(name):
    """A path below the captures from real GPUs. Skips the test where there are none."""
    if not os.environ.get("GPUKIT_CAPTURES"):
        pytest.skip("GPUKIT_CAPTURES is not set")
    path = Path(os.environ["GPUKIT_CAPTURES"]) / name
    assert path.exists()
    return path
