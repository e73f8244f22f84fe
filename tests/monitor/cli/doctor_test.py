"""`gpukit doctor`, and the bundle that turns a bug report into a test case."""

import os
import re

import pytest

from tests.support.gpukit import PATIENT, capture, run, snapshot
from tests.support.hung_driver import HUNG_DRIVER, hanging
from tests.support.tree import Tree, drm_client, write


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path / "machine")


def doctor(tree, *arguments, **options):
    return run("doctor", "--root", tree.root, *PATIENT, *arguments, **options)


def readable(root):
    """What a bundle must reproduce: all but processes and serial numbers."""
    private = ("processes", "processes_reason", "uuid")
    gpus = snapshot("--root", root, "--window", 0)["gpus"]
    return [{key: value for key, value in gpu.items() if key not in private} for gpu in gpus]


def test_says_what_is_found_and_how_to_mend_the_rest(tree):
    tree.add_amd()
    tree.add_pci("0000:04:00.0", "", "1002:73BF")
    tree.add_card(1, "0000:05:00.0", "i915", "8086:56A5", {"hwmon/hwmon1/name": "i915"})
    text = doctor(tree).stdout
    assert re.search(r"found +hwmon +0000:03:00.0", text)
    assert re.search(r"problem +sysfs +0000:04:00.0: no driver is bound\n.*modprobe amdgpu", text)
    assert re.search(r"problem +drm_query +0000:05:00.0: cannot open /dev/dri/renderD129", text)
    assert re.search(r"absent +nvml", text)


def test_names_sensors_that_give_nonsense(tree):
    tree.add_amd(files={"gpu_busy_percent": 9000, "hwmon/hwmon3/temp1_input": "junk"})
    text = " ".join(doctor(tree).stdout.split())
    assert "utilization_percent has the implausible value 9000" in text
    assert "temp1_input is garbled" in text


def test_hung_sensor_is_reported_and_the_rest_is_bundled(tree, tmp_path):
    with hanging(tree.add_amd() / "hwmon/hwmon3/temp1_input"):
        flags = ("--root", tree.root, "--timeout", "3s", "--bundle", tmp_path / "bundle")
        assert "did not answer" in run("doctor", *flags, env=HUNG_DRIVER).stdout
    assert "temp1_input: may hang" in (tmp_path / "bundle/doctor.txt").read_text()
    assert readable(tmp_path / "bundle")[0]["metrics"]["utilization_percent"]["value"] == 37


def test_flags_may_precede_the_command():
    assert "made-up" in run("--demo", "doctor", *PATIENT).stdout


def test_bundle_reads_back_and_holds_nothing_private(tree, tmp_path):
    secrets = {"unique_id": "5ec2e75ec2e75ec2", "serial_number": "SECRET1"}
    tree.add_amd(files=secrets | {"ras/umc_err_count": "ue: 0\nce: 3"})
    tree.add_amd(1, "0000:04:00.0", {"power/runtime_status": "suspended"})
    tree.add_pci("0000:05:00.0", "vfio-pci", "10DE:2330")
    tree.add_process(900, "SECRET2", {3: drm_client(1)})
    bundle = tmp_path / "new/bundle"
    doctor(tree, "--bundle", bundle)

    expected = readable(tree.root)
    tree.root.rename(tmp_path / "elsewhere")
    assert len(expected) == 3 and readable(bundle) == expected
    for folder, _, names in os.walk(bundle):
        for name in names:
            with open(os.path.join(folder, name), "rb") as file:
                assert not re.search(b"SECRET|5ec2e7", file.read())
    assert not (bundle / "sys/devices/pci0000:00/0000:04:00.0/gpu_busy_percent").exists()
    assert "vfio-pci" in (bundle / "doctor.txt").read_text()


def test_bundle_of_every_capture_reads_back(tmp_path):
    for source in [*capture("amdgpu-sysfs").iterdir(), *capture("intel-sysfs").iterdir()]:
        tree = Tree(tmp_path / source.name)
        tree.add_capture(f"{source.parent.name}/{source.name}")
        doctor(tree, "--bundle", tree.root / "bundle")
        assert readable(tree.root / "bundle") == readable(tree.root), source.name


def test_bundle_follows_no_link_out_of_itself(tree, tmp_path):
    device = tree.add_amd()
    write(tmp_path, {"outside/busy": 12})
    (device / "gpu_busy_percent").unlink()
    (device / "gpu_busy_percent").symlink_to(tmp_path / "outside/busy")
    doctor(tree, "--bundle", tmp_path / "bundle")
    expected = readable(tree.root)
    write(tmp_path, {"outside/busy": 99})
    assert readable(tmp_path / "bundle") == expected


def test_bundle_overwrites_nothing(tree, tmp_path):
    write(tmp_path, {"mine/notes": "keep"})
    assert "is not empty" in doctor(tree, "--bundle", tmp_path / "mine", status=2).stderr
    assert os.listdir(tmp_path / "mine") == ["notes"]
    assert "cannot create" in doctor(tree, "--bundle", tmp_path / "mine/notes", status=1).stderr
