"""The module through DKMS. //guest/kernel's own targets build it with plain make."""

import subprocess

import pytest

from tools.vm import kit


def with_tools(*command):
    wrapper = [kit.FILES / "guest/kernel/with_tools", kit.FILES.parent / "kernel_tools/ROOT"]
    result = subprocess.run([*wrapper, *command], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("name", kit.KERNELS)
def test_dkms_builds_the_source_that_make_copies_out(name, tmp_path):
    kernel, sources, tree = kit.Kernel(name), tmp_path / "src", tmp_path / "dkms"
    with_tools("make", "-C", "guest/kernel", "source", f"DESTDIR={sources}/nvidia-shim-1")
    tree.mkdir()
    dkms = ["bash", kit.root("dkms") / "usr/sbin/dkms", "--sourcetree", sources, "--dkmstree", tree]
    dkms += ["--installtree", tmp_path / "modules", "nvidia-shim/1"]
    with_tools(*dkms, "add")
    with_tools(*dkms, "build", "-k", kernel.release, "--kernelsourcedir", kernel.headers)
    (module,) = tree.glob(f"nvidia-shim/1/{kernel.release}/*/module/nvidia-shim.ko")
    assert f"vermagic={kernel.release} ".encode() in module.read_bytes()
