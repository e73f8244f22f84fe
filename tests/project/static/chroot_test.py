"""The static binary needs nothing but itself."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.gpukit import BINARY, PATIENT, values
from tests.support.tree import Tree, drm_client


def in_chroot(root, *arguments):
    shutil.copyfile(BINARY, root / "gpukit")
    (root / "gpukit").chmod(0o755)

    def enter():
        if os.getuid() != 0:
            os.unshare(os.CLONE_NEWUSER)
        os.chroot(root)

    try:
        return subprocess.check_output(["/gpukit", *arguments], preexec_fn=enter, env={}, text=True)
    except subprocess.CalledProcessError:
        raise
    except subprocess.SubprocessError:
        pytest.skip("this user may not chroot")


def test_runs_in_an_empty_chroot(tmp_path):
    assert in_chroot(tmp_path).startswith("No GPU found")
    assert "Demo Radeon" in in_chroot(tmp_path, "--demo", *PATIENT)
    assert "static: no NVML" in in_chroot(tmp_path, "--version")


def test_reads_cards_and_says_why_nvidia_has_no_readings(tmp_path):
    tree = Tree(tmp_path)
    tree.add_amd()
    tree.add_pci("0000:04:00.0", "nvidia", "10DE:2330")
    tree.add_process(900, "app", {3: drm_client(1)})
    nvidia, amd = json.loads(in_chroot(tmp_path, "--format", "json", *PATIENT))["gpus"]
    assert (values(amd)["power_watts"], amd["processes"][0]["name"]) == (36, "app")
    assert "static build" in nvidia["metrics"]["power_watts"]["reason"]
