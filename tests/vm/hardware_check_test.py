"""The hardware check's VM, from its pack, with the simulator in place of a GPU."""

import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY
from tests.support.guest import CLIENT
from tests.vm.host import DRIVER
from tools.vm.pack import pack

# In the guest it lists the GPUs by calls. On the host it prints what that must give.
SMI = f"""#!/bin/sh
if [ -e /dev/nvidiactl ]; then exec $2/client list; fi
case $1 in
  --query*) echo A, 1 ;;
  *) exec {BINARY} run --sim --sim-driver {DRIVER} --ro-bind $2 -- $2/client list ;;
esac"""

# Firecracker's command becomes QEMU's, with the same kernel, disks and serial line.
GPUKIT = f"""#!{sys.executable}
import json, os, subprocess, sys
from pathlib import Path
sys.path.insert(0, {os.getcwd()!r})
from tools.vm import kit, machine
words = sys.argv[1:]
if words[0] == "broker":
    words += ["--sim", "--sim-driver", {DRIVER!r}]
if "--config-file" in words:
    config = json.loads(Path(words[-1]).read_text())
    boot, vsock, tree = config["boot-source"], config["vsock"]["uds_path"], kit.root("qemu")
    command = kit.program("vhost_device_vsock", "usr/bin/vhost-device-vsock")
    command += ["--vm", f"guest-cid=3,socket={{vsock}}.vhost,uds-path={{vsock}}"]
    subprocess.Popen(machine.bound_to_us(command), stdout=2)
    machine.until(Path(vsock + ".vhost").exists)
    ram = "%dMiB" % config["machine-config"]["mem_size_mib"]
    words[words.index("--"):] = ["--pmem", "--ram", ram]
    words += ["--", "env", f"QEMU_MODULE_DIR={{tree}}/usr/lib/{{kit.MULTIARCH}}/qemu"]
    words += kit.program("qemu", "usr/bin/qemu-system-x86_64")
    words += f"-L {{tree}}/usr/share/qemu -L {{tree}}/usr/share/seabios -accel tcg -cpu max".split()
    words += "-M q35 -nic none -display none -nodefaults -no-reboot -serial stdio".split()
    words += ["-kernel", boot["kernel_image_path"], "-initrd", boot["initrd_path"]]
    words += ["-append", boot["boot_args"], "-chardev", f"socket,id=v,path={{vsock}}.vhost"]
    words += ["-device", "vhost-user-vsock-pci,chardev=v"]
    for drive in config["drives"]:
        words += ["-drive", f"file={{drive['path_on_host']}},format=raw,if=virtio,readonly=on"]
os.execv({str(BINARY)!r}, ["gpukit", *words])
"""


@pytest.fixture(scope="module")
def folder():
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        pack(folder / "pack")
        shutil.copytree("tools/hardware", folder / "pack/tools/hardware")
        shutil.copy("tools/hardware-check", folder / "pack/tools")
        shared = folder / "shared"
        shared.mkdir()
        shutil.copy(CLIENT, shared)
        for path, text in {
            folder / "nvidia-smi": SMI.replace("$2", str(shared)),
            folder / "gpukit": GPUKIT,
            folder / "python": f"#!/bin/sh\ncase $2 in *42*) echo 42 ;; *) echo {shared} ;; esac",
        }.items():
            path.write_text(text)
            path.chmod(0o755)
        yield folder


def test_the_pack_leaves_room_for_the_binaries(folder):
    with tarfile.open(folder / "pack.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(folder / "pack")
    assert (folder / "pack.tar.gz").stat().st_size < 48 << 20


@pytest.mark.parametrize("flags", [[], ["--firecracker", "true"]])
def test_a_milestone_runs_in_the_vm(folder, flags, tmp_path):
    command = [sys.executable, folder / "pack/tools/hardware-check", tmp_path / "results", *flags]
    command += ["--gpukit", "gpukit", "--python", "python", "--only", "vm-milestone-1"]
    env = {"PATH": f"{folder}:{os.environ['PATH']}"}
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert "PASS vm-milestone-1" in result.stdout, result.stdout + result.stderr
    assert ("Firecracker" if flags else "QEMU's emulation") in result.stdout
    assert "Mock RTX" in (tmp_path / "results/vm-milestone-1-broker.out").read_text()
