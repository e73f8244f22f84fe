"""Our declarations of NVML against NVIDIA's header and a real library's list of symbols."""

from pathlib import Path

from tests.monitor.vendor_library.abi import functions, mismatches
from tests.monitor.vendor_library.rig import unpacked
from tests.support.gpukit import capture

ABI = Path("hal/nvml/abi.h").read_text()
API = Path("hal/nvml/api.h").read_text()


def compare(abi, api):
    folder = unpacked("HEADERS") / "targets/x86_64-linux/include"
    lines = ["#define NVML_NO_UNVERSIONED_FUNC_DEFS", "#include <nvml.h>"]
    return mismatches(abi, api, "gpukit::nvml", folder, lines)


def test_layouts_constants_and_signatures_match_nvml_h():
    assert compare(ABI, API) == ""


def test_the_comparison_notices_a_wrong_constant_field_and_parameter():
    abi = ABI.replace("TEMP = 82", "TEMP = 83")
    abi = abi.replace(
        "uint64_t reserved;\n  uint64_t free;", "uint64_t free;\n  uint64_t reserved;"
    )
    api = API.replace(
        "Consumption, nvmlDevice_t, uint64_t*", "Consumption, nvmlDevice_t, uint32_t*"
    )
    complaints = compare(abi, api)
    for name in ("NVML_FI_DEV_MEMORY_TEMP", "reserved", "nvmlDeviceGetTotalEnergyConsumption"):
        assert name in complaints


def test_driver_590_exports_every_function():
    exports = capture("nvidia-smi/h100-mig/nvml-exports.txt").read_text().split()
    assert {name for name, _ in functions(API)} - set(exports) == set()
