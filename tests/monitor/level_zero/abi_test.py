"""Our declarations of Level Zero against its own headers."""

from pathlib import Path

from tests.monitor.vendor_library.abi import mismatches
from tests.monitor.vendor_library.rig import unpacked

ABI = Path("hal/level_zero/abi.h").read_text()
API = Path("hal/level_zero/api.h").read_text()


def compare(abi):
    folder = unpacked("HEADERS") / "usr/include"
    return mismatches(abi, API, "gpukit::level_zero", folder, ["#include <level_zero/zes_api.h>"])


def test_layouts_constants_and_signatures_match_the_headers():
    assert compare(ABI) == ""


def test_the_comparison_notices_a_wide_bool_and_a_wrong_stype():
    complaints = compare(ABI.replace("bool_t = uint8_t", "bool_t = int").replace("0x1e;", "0x1f;"))
    assert "onSubdevice" in complaints
    assert "ZES_STRUCTURE_TYPE_MEM_STATE" in complaints
