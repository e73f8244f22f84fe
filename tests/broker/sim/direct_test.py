"""gpukit without NVML reads the simulated driver, through the device files of `gpukit run`."""

import json
import shutil

from tests.support.gpukit import BINARY, PATIENT, run, values


def snapshot_inside(folder, *arguments):
    profile = folder / "profile.txtpb"
    profile.write_text("gpu { pci_address: '7e57:01:00.0' minor: 3 temperature_celsius: 61 }")
    inner = [shutil.copy(BINARY, folder), "--format", "json", *PATIENT, *arguments]
    outer = ["run", f"--sim={profile}", "--memory", "8GiB", "--bind", folder]
    # An empty file that the loader finds first stands for a missing NVML.
    (folder / "libnvidia-ml.so.1").touch()
    result = run(*outer, "--", *inner, env={"LD_LIBRARY_PATH": str(folder)})
    return {gpu["id"]: gpu for gpu in json.loads(result.stdout)["gpus"]}


def test_reads_the_driver_where_nvml_is_missing(tmp_path):
    gpu = snapshot_inside(tmp_path)["7e57:01:00.0"]
    assert gpu["name"] == "Mock RTX PRO 6000"
    assert gpu["metrics"]["temperature_celsius"] == {"state": "fresh", "value": 61, "source": "rm"}
    assert values(gpu)["memory_total_bytes"] == 8 << 30
    assert gpu["metrics"]["power_watts"]["reason"] == "only NVML can read this"


def test_leaves_the_driver_alone_under_another_root(tmp_path):
    (tmp_path / "capture/sys").mkdir(parents=True)
    assert snapshot_inside(tmp_path, "--root", tmp_path / "capture") == {}
