"""The macOS source, through the fake IOKit, on dumps of real Macs and on made-up ones."""

import json
from pathlib import Path

import pytest

from tests.support.gpukit import capture, run, values

FROM_IOREG = Path("tests/monitor/darwin/from_ioreg").absolute()
MIB = 1 << 20


def gpus_of(path, *arguments):
    return json.loads(run(path, *arguments, binary=FROM_IOREG).stdout)["gpus"]


@pytest.fixture
def read(tmp_path):
    def read_text(text, *arguments, encoding="utf-8"):
        path = tmp_path / "ioreg.txt"
        path.write_bytes(text.encode(encoding))
        return gpus_of(path, *arguments)

    return read_text


def busy(percent):
    return {"utilization_percent": percent, "activity_percent": percent}


def vram(total_mib, used, free=None):
    known = {"memory_total_bytes": total_mib * MIB, "memory_used_bytes": used}
    return known if free is None else known | {"memory_free_bytes": free}


def shared(used):
    return {"shared_memory_used_bytes": used}


INTEL_SHARE = {"shared_memory_total_bytes": 1536 * MIB}
IGPU = "0000:00:02.0"
DGPU = "0000:01:00.0"
SENSORS_560X = {
    "temperature_celsius": 72,
    "power_watts": 18,
    "core_clock_mhz": 214,
    "memory_clock_mhz": 300,
}
# Every fresh value of every GPU: what is not here must be unavailable.
CAPTURES = {
    "m4-pro": [("accelerator0", "apple", "accelerator0", busy(30) | shared(939048960))],
    "m1": [("accelerator0", "apple", "Apple M1", busy(62) | shared(649658368))],
    "macbookpro15-1": [
        (IGPU, "intel", "Intel UHD Graphics 630", busy(0) | INTEL_SHARE),
        (
            DGPU,
            "amd",
            "Radeon Pro 560X",
            busy(0) | vram(4096, 1124917248, 3046977472) | shared(96182272) | SENSORS_560X,
        ),
    ],
    "macbookpro15-2": [(IGPU, "intel", "Intel Iris Plus Graphics 655", busy(9) | INTEL_SHARE)],
    "macbookpro13-3": [
        (IGPU, "intel", "Intel HD Graphics 530", INTEL_SHARE),
        (DGPU, "amd", "AMD Radeon Pro 450", {}),
    ],
    "macpro6-1": [
        ("0000:02:00.0", "amd", "AMD FirePro D700", busy(0) | vram(6144, 0) | shared(0)),
        (
            "0000:06:00.0",
            "amd",
            "AMD FirePro D700",
            busy(7) | vram(6144, 2809171968, 3470704576) | shared(4190769152),
        ),
    ],
    "macbookpro9-1": [
        (IGPU, "intel", "Intel HD Graphics 4000", {}),
        (DGPU, "nvidia", "NVIDIA GeForce GT 650M", vram(512, 113377280, 423165952)),
    ],
}


def captured(name):
    return gpus_of(capture(f"ioreg/{name}/ioreg.txt"))


@pytest.mark.parametrize("name", CAPTURES)
def test_capture_gives_the_right_values(name):
    found = [(gpu["id"], gpu["vendor"], gpu["name"], values(gpu)) for gpu in captured(name)]
    assert found == CAPTURES[name]


def test_captured_apple_gpus_have_engines_cores_and_allocated_memory():
    [m4] = captured("m4-pro")
    assert {name: e["value"] for name, e in m4["engines"].items()} == {"renderer": 24, "tiler": 16}
    assert [(s["name"], s["value"]) for s in m4["sensors"]] == [("allocated", 3760259072)]
    [m1] = captured("m1")
    assert (m1["properties"]["core_count"], m1["engines"]["renderer"]["value"]) == ("8", 61)


def test_captured_gpu_that_is_switched_off_is_suspended():
    assert [gpu["state"] for gpu in captured("macbookpro13-3")] == ["active", "suspended"]


WHOLE = """\
+-o Root  <class IORegistryEntry, id 0x100000100, retain 15>
  | {
  |   "IOKitDiagnostics" = {"Classes"={"IOAccelerator"=1,"PerformanceStatistics"=2}}
  |   "image-type" =\x20
  |   "quoted" = "say "hi", then} stop"
  | }
  |\x20
  +-o Mac  <class IOPlatformExpertDevice, id 0x100000110, registered, retain 40>
    | {
    |   "model" = <"MacPro7,1">
    | }
    +-o GFX0@0  <class IOPCIDevice, id 0x100000283, registered, matched, retain 32>
    | | {
    | |   "compatible" = <"pci106b,179","pci1002,67ef">
    | |   "VRAM,totalMB" = 16384
    | |   "pcidebug" = "243:0:0"
    | |   "model" = <"Radeon Pro">
    | |   "vendor-id" = <02100000>
    | |   "device-id" = <ef670000>
    | | }
    | +-o Framebuffer  <class AMDFramebuffer, id 0x100000300, registered, retain 9>
    | | +-o display0  <class IODisplayConnect, id 0x100000301, registered, retain 6>
    | |     {
    | |       "vendor-id" = <10060000>
    | |     }
    | +-o AMDAccelerator  <class AMDAccelerator, id 0x100000611, registered, retain 88>
    |     {
    |       "IOMatchCategory" = "IOAccelerator"
    |       "PerformanceStatistics" = {"Device Utilization %"=12,"inUseVidMemoryBytes"=123456789,\
"list"=({"a"="},"},<>),"Fan Speed(RPM)"=900,"GPU Activity(%)"=15}
    |       "PerformanceStatisticsAccum" = {"Device Utilization %"=99}
    |     }
    +-o Scaler  <class AppleScaler, id 0x100000700, registered, retain 7>
        {
          "IOMatchCategory" = "IODefaultMatchCategory"
          "PerformanceStatistics" = {"Device Utilization %"=77}
        }
"""
WHOLE_VALUES = vram(16384, 123456789, 16384 * MIB - 123456789) | {
    "utilization_percent": 12,
    "activity_percent": 15,
    "fan_rpm": 900,
}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WHOLE, "utf-8"),
        (WHOLE.replace("\n", "\r\n"), "utf-8-sig"),
        (WHOLE.replace("\n", "\r\n\r\n"), "utf-16"),
        (WHOLE.replace("= 16384", "= 0x4000").replace("=12,", "=0xc,"), "utf-8"),
        (WHOLE + WHOLE, "utf-8"),
    ],
    ids=["plain", "crlf_bom", "utf16_blank_lines", "hexadecimal", "entry_printed_twice"],
)
def test_whole_dump_gives_only_the_accelerator(read, text, encoding):
    [gpu] = read(text, encoding=encoding)
    assert (gpu["id"], gpu["name"], gpu["driver"]) == (
        "0000:f3:00.0",
        "Radeon Pro",
        "AMDAccelerator",
    )
    assert gpu["properties"] == {"pci_id": "1002:67ef"}
    assert values(gpu) == WHOLE_VALUES


@pytest.mark.parametrize("width", [29, 30, 50, 63, 64, 80, 92, 100, 112, 132])
def test_cut_lines_lose_values_but_give_no_wrong_one(tmp_path, width):
    path = tmp_path / "cut.txt"
    path.write_text("".join(line[:width] + "\n" for line in WHOLE.splitlines()))
    result = run(path, binary=FROM_IOREG)
    gpus = json.loads(result.stdout)["gpus"]
    assert "use `ioreg -l -w0`" in result.stderr
    found = values(gpus[0]) if gpus else {}
    found.pop("activity_percent", None)  # It falls back to the utilization.
    assert found.items() <= WHOLE_VALUES.items()
    assert ("utilization_percent" in found) == (width > 65)


def accelerator(statistics, class_name="AGXAccelerator", more=""):
    return (
        f"+-o {class_name}  <class {class_name}>\n"
        f'  "PerformanceStatistics" = {statistics}\n  {more}\n'
    )


def test_apple_silicon_shares_the_machines_memory_and_has_none_of_its_own(read):
    [gpu] = read(accelerator('{"In use system memory"=4096}'), 16 << 30)
    assert gpu["unified_memory"]
    assert values(gpu) == shared(4096) | {"shared_memory_total_bytes": 16 << 30}
    assert gpu["metrics"]["memory_total_bytes"]["reason"] == "the GPU has no dedicated memory"


@pytest.mark.parametrize(
    ("statistics", "percent"),
    [
        ('{"GPU Activity(%)"=5}', 5),
        ('{"Device Utilization %"=103}', 100),
        ('{"Device Utilization %"=9000,"GPU Activity(%)"=5}', 5),
        ('{"Device Utilization %"=18446744073709551615}', None),
        ('{"Device Utilization %"="5"}', None),
        ('{"Device Utilization %"=Yes}', None),
        ('{"Device Utilization %"={"a"=5}}', None),
        ('{"Device Utilization %"=<>}', None),
        ('{"Device Utilization % at cur p-state"=22}', None),
        ("(5)", None),
        ('"text"', None),
        ('{"a"=' * 100_000, None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_utilization_takes_only_a_plausible_number(read, statistics, percent):
    [gpu] = read(accelerator(statistics))
    assert values(gpu).get("utilization_percent") == percent


@pytest.mark.parametrize("model", ["7", "()", "<>", '"' + "x" * 5000 + '"'], ids=len)
def test_mistyped_or_endless_model_is_unknown(read, model):
    [gpu] = read(accelerator("{}", more=f'"model" = {model}'))
    assert gpu["name"] == gpu["id"]


def test_dump_without_parents_tells_vendors_by_class(read):
    statistics = '{"In use system memory"=1,"vramUsedBytes"=2}'
    gpus = read(accelerator(statistics, "IntelAccelerator") + accelerator(statistics, "AMDRadeon"))
    assert [(g["id"], g["vendor"], values(g).get("memory_used_bytes")) for g in gpus] == [
        ("accelerator0", "intel", None),
        ("accelerator1", "amd", 2),
    ]


def test_mac_without_an_accelerator_has_no_gpu(read):
    assert read(WHOLE[: WHOLE.index("    +-o GFX0")]) == []


def test_bad_input_gets_one_line(tmp_path):
    (tmp_path / "plist").write_text('<?xml version="1.0"?>\n<plist/>\n')
    for path, cause in [
        (tmp_path / "plist", "not the text that `ioreg -l -w0` prints"),
        (tmp_path / "missing", "No such file"),
        (tmp_path, "Is a directory"),
    ]:
        result = run(path, binary=FROM_IOREG, status=1)
        assert result.stdout == ""
        [line] = result.stderr.splitlines()
        assert cause in line
    assert "usage" in run(binary=FROM_IOREG, status=2).stderr
