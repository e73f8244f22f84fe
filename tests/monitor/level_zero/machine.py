"""A machine with the fake Sysman in the loader's place."""

from pathlib import Path

from tests.monitor.vendor_library.rig import Rig

GIB = 1 << 30
FIRST = "0000:03:00.0"
SECOND = "0000:0b:00.0"

DEVICE_LOST = 0x70000001
LOW_POWER = 0x70000007
NO_PERMISSION = 0x70010000
UNINITIALIZED = 0x78000001
UNSUPPORTED = 0x78000003
UNKNOWN = 0x7FFFFFFE

GPU = {
    "pci": FIRST,
    "name": "Intel(R) Arc(TM) Test",
    "device_id": 0x56A5,
    "uuid": 0xA1,
    "temp": [{"type": 1, "celsius": 61}],
    "power": [{"domain": 1, "watts": 120}],
    "memory": [{"location": 1, "size": 12 * GIB, "free": 9 * GIB}],
    "engine": [{"type": 5, "percent": 75}],
    "clock": [{"type": 0, "mhz": 2400}],
    "fan": [{"rpm": 1500}],
}
OTHER_GPU = GPU | {"pci": SECOND, "uuid": 0xA2, "temp": [{"type": 1, "celsius": 40}]}

# What GPU gives from the second sample on, one metric for each family.
SYSMAN_VALUES = {
    "temperature_celsius": 61,
    "power_watts": 120,
    "memory_used_bytes": 3 * GIB,
    "utilization_percent": 75,
    "core_clock_mhz": 2400,
    "fan_rpm": 1500,
}

KERNEL_FILES = {
    "hwmon/hwmon2/name": "i915",
    "hwmon/hwmon2/temp1_input": 55000,
    "hwmon/hwmon2/power1_input": 33000000,
    "hwmon/hwmon2/fan1_input": 900,
    "drm/card0/gt/gt0/rps_act_freq_mhz": 600,
}


class Machine(Rig):
    BINARY = Path("app/gpukit_level_zero").absolute()
    FAKE = Path("tests/monitor/level_zero/libfake_sysman.so")
    LIBRARY = "libze_loader.so.1"
    VARIABLE = "GPUKIT_FAKE_SYSMAN"

    def add_card(self, number=0, address=FIRST, status="active", files=KERNEL_FILES):
        files = {name.replace("card0", f"card{number}"): value for name, value in files.items()}
        files["power/runtime_status"] = status
        return self.tree.add_card(number, address, "i915", "8086:56A5", files)


def from_sysman(gpu):
    """Those of SYSMAN_VALUES's metrics that are fresh from Sysman."""
    metrics = {name: gpu["metrics"][name] for name in SYSMAN_VALUES}
    return {
        name: metric["value"]
        for name, metric in metrics.items()
        if (metric["state"], metric.get("source")) == ("fresh", "level_zero")
    }
