"""Builds the /sys and /proc trees that --root reads."""

import shutil
from pathlib import Path

from tests.support.gpukit import capture

AMD_FILES = {
    "gpu_busy_percent": 37,
    "mem_info_vram_total": 16 << 30,
    "mem_info_vram_used": 1 << 30,
    "power/runtime_status": "active",
    "hwmon/hwmon3/name": "amdgpu",
    "hwmon/hwmon3/temp1_label": "edge",
    "hwmon/hwmon3/temp1_input": 56000,
    "hwmon/hwmon3/power1_label": "PPT",
    "hwmon/hwmon3/power1_average": 36000000,
    "hwmon/hwmon3/power1_cap": 289000000,
    "hwmon/hwmon3/freq1_label": "sclk",
    "hwmon/hwmon3/freq1_input": 500000000,
    "hwmon/hwmon3/fan1_input": 900,
}


def write(folder, files):
    """Writes each value as the kernel does, with a line feed; bytes go as they are."""
    for name, value in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(".draft")
        draft.write_bytes(value if isinstance(value, bytes) else f"{value}\n".encode())
        draft.replace(path)


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)


class Tree:
    def __init__(self, root):
        self.root = Path(root)
        (self.root / "sys/class/drm").mkdir(parents=True)
        (self.root / "proc").mkdir()

    def add_pci(self, address, driver, pci_id, pci_class="30000", files=None):
        """Adds a device to the PCI bus, and returns its folder."""
        device = self.root / "sys/devices/pci0000:00" / address
        uevent = f"PCI_CLASS={pci_class}\nPCI_ID={pci_id}\nPCI_SLOT_NAME={address}"
        write(device, {"uevent": f"DRIVER={driver}\n{uevent}" if driver else uevent})
        write(device, {"class": f"0x{int(pci_class, 16):06x}"} | (files or {}))
        link(self.root / "sys/bus/pci/devices" / address, f"../../../devices/pci0000:00/{address}")
        return device

    def add_card(self, number, address, driver, pci_id, files=None):
        """Adds a DRM card with the kernel's links, and returns its device folder."""
        device = self.add_pci(address, driver, pci_id, files=files)
        for node in (f"card{number}", f"renderD{128 + number}"):
            link(device / "drm" / node / "device", f"../../../{address}")
            target = f"../../devices/pci0000:00/{address}/drm/{node}"
            link(self.root / "sys/class/drm" / node, target)
        return device

    def add_amd(self, number=0, address="0000:03:00.0", files=None):
        return self.add_card(number, address, "amdgpu", "1002:73BF", AMD_FILES | (files or {}))

    def remove_card(self, number, address):
        (self.root / f"sys/class/drm/card{number}").unlink()
        (self.root / f"sys/class/drm/renderD{128 + number}").unlink()
        (self.root / "sys/bus/pci/devices" / address).unlink()
        shutil.rmtree(self.root / "sys/devices/pci0000:00" / address)

    def add_capture(self, name):
        """Copies in a capture that stands for /sys/class/drm, and returns its device folder."""
        (source,) = capture(name).iterdir()
        card = self.root / "sys/class/drm" / source.name
        for file in source.rglob("*"):
            if file.is_file():
                write(card, {file.relative_to(source): file.read_bytes()})
        return card / "device"

    def add_process(self, pid, name, fdinfo=None, node="renderD128", parent=1, files=None):
        """Adds a process with a DRM descriptor for each entry of `fdinfo`; returns its folder."""
        folder = self.root / "proc" / str(pid)
        name = name if isinstance(name, bytes) else name.encode()
        write(folder, {"comm": name + b"\n", "cmdline": name + b"\0--flag\0"})
        write(folder, {"status": f"PPid:\t{parent}\nUid:\t0\t0\t0\t0"} | (files or {}))
        link(folder / "fd/0", "/dev/null")
        for fd, text in (fdinfo or {}).items():
            write(folder, {f"fdinfo/{fd}": text})
            link(folder / f"fd/{fd}", f"/dev/dri/{node}")
        return folder


def drm_client(client_id, address="0000:03:00.0", driver="amdgpu", **keys):
    """The text of an fdinfo file; `engine_gfx="5 ns"` stands for `drm-engine-gfx: 5 ns`."""
    keys = {"driver": driver, "client_id": client_id, "pdev": address} | keys
    lines = [f"drm-{key.replace('_', '-')}:\t{value}" for key, value in keys.items() if value != ""]
    return "\n".join(["pos:\t0", *lines])
