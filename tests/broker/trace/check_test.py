"""`trace check` on what real programs were seen to call, and `trace capture --direct`."""

import json
import lzma
import re
import struct
import sys
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY, capture, run
from tests.support.guest import SIM, guest
from tools.abi.main import Library

HARDWARE = sorted(Path("tests/broker/trace/h100").glob("*.jsonl.xz"))
PLANE = Path("tests/broker/client/plane_dynamic").resolve()
NEWEST = "595.45.04"

GRAPHICS = {
    "class": {
        0xDA,  # NV_SEMAPHORE_SURFACE
        0xFE,  # NV_MEMORY_MAPPER
        0x902D,  # FERMI_TWOD_A
        0x9072,  # GF100_DISP_SW
        0x9096,  # GF100_ZBC_CLEAR
        0xCD40,  # BLACKWELL_INLINE_TO_MEMORY_A
        0xCE97,  # BLACKWELL_B
    },
    "control": {
        0x90010B,  # SET_LG_SECTOR_PROMOTION
        0xDA0002,  # SEMAPHORE_SURFACE: BIND_CHANNEL
        0xDA0006,  # SEMAPHORE_SURFACE: UNBIND_CHANNEL
        0x20801206,  # GR_GET_ZCULL_INFO
        0x20801208,  # GR_CTXSW_ZCULL_BIND
        0x2080220B,  # RC_ENABLE_WATCHDOG
        0x90960101,  # ZBC: SET_ZBC_COLOR_CLEAR
        0x90960106,  # ZBC: GET_ZBC_CLEAR_TABLE_SIZE
        0x90960107,  # ZBC: GET_ZBC_CLEAR_TABLE_ENTRY
    },
}
GREW_IN_610 = {0x20800102, 0x2080019F}


def ioctl(request, argument, fd=3):
    return {"op": "ioctl", "fd": fd, "cmd": request, "arg_hex": argument.hex(), "result": 0}


def control(number, size):
    return ioctl(0x2A, struct.pack("4IQ2I", 1, 1, number, 0, 0x1000 * bool(size), size, 0))


def check(folder, lines, *flags, status=0):
    (folder / "trace").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return run("trace", "check", *flags, folder / "trace", status=status).stdout.splitlines()


def recorded(path):
    """Each kind, number and size, which is None where the list does not give it."""
    for line in path.read_text().splitlines():
        kind, *words = line.partition("#")[0].split() or [""]
        kind = {"escapes": "escape", "classes": "class", "controls": "control"}.get(kind, kind)
        size = re.search(r" size=(\d+)", line)
        for word in words:
            if "=" not in word:
                yield kind, int(word, 0), size and int(size[1])


def test_no_call_of_cuda_nvml_or_video_is_refused(tmp_path):
    rows = Library(Path("hal/rm/table")).build().versions[NEWEST]
    sizes = {(row.kind, row.number): row.params.size for row in rows if row.params}
    lists = sorted(capture("nvidia-calls").glob("*.txt"))
    assert len(lists) == 6
    for path in lists:
        calls = list(recorded(path))
        lines = [{"op": "open", "fd": 4, "path": "/dev/nvidia-uvm", "result": 4}]
        for kind, number, size in calls:
            size = sizes.get((kind, number), 0) if size is None else size
            if kind == "control":
                lines.append(control(number, size))
            elif kind == "class":
                memory = struct.pack("5I36x", 1, 1, 2, number, 0)
                alloc = struct.pack("4I16x", 1, 1, 2, number)
                lines.append(ioctl(0x27, memory) if number == 0x71 else ioctl(0x2B, alloc))
            elif kind == "uvm":
                lines.append(ioctl(number, bytes(size), fd=4))
            else:  # With no argument, since the lists do not say what it held.
                lines.append(ioctl(0xC0004600 | size << 16 | number, b""))
        expected = {
            (kind, number)
            for kind, number, size in calls
            if (number in GREW_IN_610 and size and "610" in path.name)
            or (number in GRAPHICS.get(kind, ()) and "leandro" not in path.name)
        }
        *said, summary = check(tmp_path, lines, "--driver", NEWEST, status=int(bool(expected)))
        refused = {calls[int(line.partition(":")[0]) - 2][:2]: line for line in said}
        assert refused.keys() == expected, "\n".join(said)
        assert f"calls: {len(calls)}," in summary
        for (_, number), line in refused.items():
            assert ("bytes in this driver" if number in GREW_IN_610 else "graphics") in line


@pytest.mark.parametrize("path", HARDWARE, ids=lambda path: path.name)
def test_no_call_that_was_recorded_on_hardware_is_refused(path):
    text = lzma.decompress(path.read_bytes()).decode()
    summary = run("trace", "check", "/dev/stdin", input=text).stdout
    calls = sum(json.loads(line)["op"] == "ioctl" for line in text.splitlines())
    assert summary.startswith(f"table: 580.142, calls: {calls}, ") and calls > 0
    assert summary.endswith(", refused: 0\n")


def test_no_field_that_the_driver_writes_is_taken_for_an_input():
    rows = Library(Path("hal/rm/table")).build().versions["580.142"]
    layouts = {row.number: row.params for row in rows if row.kind == "control" and row.params}
    compared = 0
    for path in HARDWARE:
        for line in map(json.loads, lzma.decompress(path.read_bytes()).splitlines()):
            if line.get("request") != 0xC020462A or not line.get("buffers"):
                continue
            layout = layouts.get(struct.unpack_from("I", bytes.fromhex(line["arg_hex"]), 8)[0])
            params = line["buffers"][0]
            for field in layout.special if layout and "after_hex" in params else ():
                where = slice(2 * field.offset, 2 * (field.offset + field.size))
                if field.direction == "in" and field.when_offset is None:
                    compared += 1
                    assert params["before_hex"][where] == params["after_hex"][where], field.name
    assert compared > 500


def test_each_distinct_refusal_is_listed_once_with_its_reason(tmp_path):
    thermal = control(0x20800513, 1432)
    count = struct.pack("20xI", 33).ljust(1432, b"\0")
    thermal["buffers"] = [{"parent": 0, "offset": 16, "before_hex": count.hex()}]
    graphics = ioctl(0x2B, struct.pack("4I16x", 1, 1, 2, 0x902D))
    lines = [control(0x20800110, 132), graphics, control(0x20800110, 7), graphics, thermal]
    assert check(tmp_path, lines, "--driver", "575.57.08", status=1) == [
        "2: NV_ESC_RM_ALLOC FERMI_TWOD_A (0x902d, 0 bytes): graphics is not supported (2 times)",
        "3: NV_ESC_RM_CONTROL NV2080_CTRL_CMD_GPU_GET_NAME_STRING (0x20800110, 7 bytes): "
        "its parameters have 132 bytes in this driver",
        "5: NV_ESC_RM_CONTROL NV2080_CTRL_CMD_THERMAL_SYSTEM_EXECUTE_V2 (0x20800513, 1432 bytes): "
        "instructionListSize is above 32, the end of its array",
        "table: 575.57.08, calls: 5, without all their buffers: 1, refused: 4",
    ]


def test_a_trace_that_is_cut_off_or_compressed_says_so(tmp_path):
    text = json.dumps(control(0x20800110, 7)) + '\n{"op":'
    (tmp_path / "cut").write_text(text)
    result = run("trace", "check", tmp_path / "cut", status=1)
    assert "GET_NAME_STRING" in result.stdout and "cut:2" in result.stderr
    (tmp_path / "xz").write_bytes(lzma.compress(text.encode()))
    assert "unpack it first" in run("trace", "check", tmp_path / "xz", status=1).stderr


def test_a_trace_that_names_no_driver_gets_the_table_that_fits(tmp_path):
    old, new = control(0x20801303, 436), control(0x20801303, 1028)
    terminal = ioctl(0x5401, bytes(36), fd=1)
    assert "the best fit" in check(tmp_path, [terminal, old])[0]
    assert check(tmp_path, [new])[0].startswith("table: 595")
    claim = ioctl(210, struct.pack("8x64s", b"535.261.03"))
    assert check(tmp_path, [claim, new], status=1)[-1].startswith("table: 535")
    (tmp_path / "trace").write_text('{"op":"trace","format":1,"driver":"610.57.04"}\n')
    assert "tools/abi/generate" in run("trace", "check", tmp_path / "trace", status=1).stderr
    run("trace", "check", "--driver", "7", tmp_path / "trace", status=2)


def capture_directly(*program, status=0):
    """The sandbox stands in for a machine with the real driver."""
    command = BINARY, "trace", "capture", "--direct", "--", *program
    binds = [word for path in (PLANE.parent, sys.prefix) for word in ("--ro-bind", path)]
    return guest(*command, flags=(*SIM, *binds), status=status).stdout


@pytest.mark.parametrize("command", ["round_trip", "event", "fork"])
def test_a_direct_capture_has_the_calls_of_one_through_the_broker(command):
    def calls(trace):
        shown = run("trace", "show", "/dev/stdin", input=trace).stdout.splitlines()
        return [line.split(" ", 3)[3] for line in shown[1:] if "close" not in line]

    # The sandbox's library makes each pin twice.
    direct = [call for call in calls(capture_directly(PLANE, command)) if "error 67" not in call]
    assert direct == calls(run("trace", "capture", *SIM, "--", PLANE, command).stdout)


UNLISTED = """
import ctypes, fcntl, os, struct, threading
file, call = os.open("/dev/nvidiactl", os.O_RDWR), bytearray(32)
fcntl.ioctl(file, 0xC020462B, call)
client, params = struct.unpack_from("I", call, 8)[0], ctypes.create_string_buffer(b"secret", 6)
call = struct.pack("4IQ2I", client, client, 0x20800122, 0, ctypes.addressof(params), 6, 0)
if os.fork() == 0:
    threading.Thread(target=fcntl.ioctl, args=(os.dup(file), 0xC020462A, bytearray(call))).start()
else:
    os.wait()
    raise SystemExit(7)
"""


def test_a_direct_capture_shows_a_call_that_the_table_lacks():
    program = sys.executable, "-ISc", UNLISTED
    simulated = run("trace", "capture", "--direct", *SIM, "--", *program, status=7)
    for trace in capture_directly(*program, status=7), simulated.stdout:
        (call,) = (line for line in map(json.loads, trace.splitlines()) if line.get("cmd") == 0x2A)
        assert bytes.fromhex(call["buffers"][0]["before_hex"]) == b"secret"
        assert trace.count('"op":"open"') == 1
        said = run("trace", "check", "/dev/stdin", input=trace, status=1).stdout
        assert "NV2080_CTRL_CMD_GPU_EXEC_REG_OPS" in said
