"""A machine with the fake NVML."""

from pathlib import Path

from tests.monitor.vendor_library.rig import Rig
from tests.support import gpukit

MIB = 1 << 20
FIRST = "0000:01:00.0"
SECOND = "000f:0a:00.0"

NOT_SUPPORTED = 3
NO_PERMISSION = 4
DRIVER_NOT_LOADED = 9
GPU_IS_LOST = 15
VERSION_MISMATCH = 18
UNKNOWN = 999

PROCESS_LISTS = [
    f"nvmlDeviceGet{kind}RunningProcesses" for kind in ("Compute", "Graphics", "MPSCompute")
]
# What driver 418 lacks.
NEWER_SYMBOLS = [
    *(name + version for name in PROCESS_LISTS for version in ("_v2", "_v3")),
    "nvmlDeviceGetMPSComputeRunningProcesses",
    "nvmlDeviceGetMemoryInfo_v2",
    "nvmlDeviceGetTemperatureV",
    "nvmlDeviceGetCurrentClocksEventReasons",
    "nvmlDeviceGetNumFans",
    "nvmlDeviceGetFanSpeedRPM",
    "nvmlDeviceGetMigMode",
    "nvmlEventSetWait_v2",
]

GPU = {
    "pci": "00000000:01:00.0",
    "pci_id": 0x268410DE,
    "name": "NVIDIA Test 1",
    "uuid": "GPU-1",
    "util": 65,
    "memory_util": 9,
    "encoder": 12,
    "decoder": 13,
    "total": 24000 * MIB,
    "reserved": 400 * MIB,
    "used": 9000 * MIB,
    "free": 14600 * MIB,
    "temperature": 57,
    "memory_temperature": 66,
    "power": 139620,
    "power_limit": 450000,
    "energy": 5_000_000_500,
    "clock0": 1950,
    "clock1": 1940,
    "clock2": 10501,
    "clock3": 1710,
    "max_clock0": 3105,
    "throttle": 0,
    "fan": [{"percent": 30, "rpm": 1100}, {"percent": 104, "rpm": 3300}],
    "pcie_generation": 4,
    "pcie_width": 8,
    "ecc0": 5,
    "ecc1": 0,
    "compute": [{"pid": 900, "memory": 100 * MIB}],
}
OTHER_GPU = GPU | {
    "pci": "0000000F:0A:00.0",
    "name": "NVIDIA Test 2",
    "uuid": "GPU-2",
    "temperature": 40,
}


class Machine(Rig):
    BINARY = gpukit.BINARY
    FAKE = Path("tests/monitor/nvml/libfake_nvml.so")
    LIBRARY = "libnvidia-ml.so.1"
    VARIABLE = "GPUKIT_FAKE_NVML"

    def add_card(self, address=FIRST, status="active", driver="nvidia"):
        files = {"power/runtime_status": status}
        return self.tree.add_pci(address, driver, "10DE:2684", files=files)
