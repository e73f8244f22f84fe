"""gpukit trace, on the simulator."""

import json
import re
import struct
from pathlib import Path

import pytest

from tests.support.gpukit import run
from tests.support.guest import CLIENT, SIM, guest

FORMAT1 = Path("tests/broker/trace/reader_fuzz_corpus/format1.jsonl")
FIVE_KEYS = ("op", "fd", "cmd", "arg_hex", "result")
MODES = pytest.mark.parametrize("mode", [(), ("--direct",)], ids=["broker", "direct"])
ALLOC, CONTROL, FREE, UNMAP = 0x2B, 0x2A, 0x29, 0x4F
DEVICE, SUBDEVICE = 0xA0000000, 0xB0000000  # As the client names them.
WILD = 0x10  # Following it would crash the simulator.


def trace(*arguments, **options):
    return run("trace", *arguments, **options)


def parse(text):
    return [json.loads(line) for line in text.splitlines()]


def save(folder, lines, name="trace.jsonl"):
    (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder / name


def capture(command, *flags):
    return parse(trace("capture", *SIM, *flags, "--", CLIENT, command).stdout)


def word(hex_text, offset):
    return struct.unpack_from("<I", bytes.fromhex(hex_text), offset)[0]


def client_of(lines):
    return word(next(line for line in lines if line.get("cmd") == ALLOC)["arg_after_hex"], 8)


def ioctl(fd, cmd, before, after=None, params=None):
    line = {"op": "ioctl", "fd": fd, "cmd": cmd, "arg_hex": before.hex(), "result": 0}
    line["arg_after_hex"] = (after or before).hex()
    if params:
        line["buffers"] = [
            {"parent": 0, "offset": 16, "before_hex": params[0].hex(), "after_hex": params[1].hex()}
        ]
    return line


def described():
    """The stored trace without NV_ESC_NUMA_INFO, whose recorded reply is a refusal."""
    return [line for line in parse(FORMAT1.read_text()) if line.get("cmd") != 215]


@pytest.fixture
def session():
    """The stored trace, up to where the client has a subdevice; its control file; its client."""
    lines = described()
    end = next(i for i, line in enumerate(lines) if line.get("cmd") == FREE)
    return lines[:end], lines[1]["fd"], client_of(lines)


def control(session, target, number, before, after=None):
    _, fd, client = session
    argument = struct.pack("<4IQ2I", client, target or client, number, 0, WILD, len(before), 0)
    return ioctl(fd, CONTROL, argument, params=(before, after or before))


def replayed(folder, lines, *flags, status=0):
    output = folder / "replayed.jsonl"
    trace("replay", *flags, "--output", output, "--force", save(folder, lines), status=status)
    return [line for line in parse(output.read_text()) if line["op"] == "ioctl"]


@MODES
def test_capture_holds_every_call_with_its_buffers(mode):
    result = trace("capture", *SIM, *mode, "--", CLIENT, "list")
    assert guest(CLIENT, "list").stdout in result.stderr
    header, first, *lines = parse(result.stdout)
    assert header == {"op": "trace", "format": 1, "driver": "535.261.03"}
    assert (first["op"], first["path"]) == ("open", "/dev/nvidiactl")
    calls = [line for line in lines if line["op"] == "ioctl"]
    assert all(set(FIVE_KEYS) <= set(call) for call in calls)
    assert [call["cmd"] for call in calls[:6]] == [210, 214, 200, ALLOC, 0x30000001, 75]
    assert [word(call["arg_hex"], 0) for call in calls if call["cmd"] == 201] == [first["fd"]]
    (name,) = [c for c in calls if c["cmd"] == CONTROL and word(c["arg_hex"], 8) == 0x20800110]
    (params,) = name["buffers"]
    assert (params["parent"], params["offset"], params["before_hex"]) == (0, 16, "00" * 132)
    assert b"Mock RTX PRO 6000" in bytes.fromhex(params["after_hex"])


@pytest.mark.parametrize("command", ["list", "threads", "inherit", "pointers"])
def test_a_capture_replays_on_the_other_side_and_shows_no_difference(tmp_path, command):
    brokered = capture(command, "--memory", "128GiB")
    direct = capture(command, "--direct")
    assert client_of(brokered) != client_of(direct)
    trace("replay", "--sim", "--direct", save(tmp_path, brokered))
    trace("replay", "--sim", save(tmp_path, direct))
    made = int(
        re.search(r"made: (\d+)", trace("diff", "--sim", tmp_path / "trace.jsonl").stdout)[1]
    )
    assert len(direct) - 5 <= made < len(direct)


def test_capture_passes_on_the_exit_status_and_keeps_an_existing_file(tmp_path):
    path = tmp_path / "out.jsonl"
    trace("capture", *SIM, "--output", path, "--", "sh", "-c", "exit 7", status=7)
    assert path.stat().st_mode & 0o077 == 0
    path.write_text("precious")
    refused = trace("capture", *SIM, "--output", path, "--", CLIENT, "list", status=1)
    assert "--force" in refused.stderr and refused.stdout == ""
    for mistake in ("--bind", "/no/such", "--", CLIENT), ("--", "no-such-program"):
        trace("capture", *SIM, "--output", path, "--force", *mistake, status=2)
    assert path.read_text() == "precious"
    assert (
        "GPU 0" in trace("capture", *SIM, "--output", path, "--force", "--", CLIENT, "list").stdout
    )
    assert parse(path.read_text())[0]["op"] == "trace"


def test_a_trace_that_cannot_be_written_is_a_failure():
    result = trace("capture", *SIM, "--output", "/dev/full", "--", CLIENT, "list", status=1)
    assert "No space left" in result.stderr


def test_wrong_usage():
    assert "capture" in trace(status=2).stderr
    result = trace("capture", *SIM, "--direct", "--memory", "1GiB", "--", "true", status=2)
    assert "--direct" in result.stderr


def test_show_names_calls_fields_and_failures(tmp_path):
    text = trace("show", "--verbose", FORMAT1).stdout
    assert "open /dev/nvidiactl: ok" in text
    assert "NV_ESC_RM_ALLOC NV20_SUBDEVICE_0: ok" in text
    assert "UVM_INITIALIZE: ok" in text
    assert 'params.gpuNameString.ascii = "" -> "Mock RTX PRO 6000"' in text
    full = save(tmp_path, capture("fill", "--memory", "2GiB"))
    assert trace("show", full).stdout.count("NV01_MEMORY_LOCAL_USER: NV_ERR_NO_MEMORY") == 1


def test_show_prints_no_control_character(tmp_path, session):
    line = control(session, 0, 0x20800110, bytes(132), (bytes(4) + b"\x1b[2J").ljust(132, b"\0"))
    assert "hex 1b5b324a" in trace("show", "--verbose", save(tmp_path, [line])).stdout


def test_diff_and_replay_find_a_changed_outcome(tmp_path):
    path = save(tmp_path, capture("fill", "--memory", "4GiB"))
    found = trace("diff", "--sim", "--memory", "4GiB", path, status=1).stdout
    assert "LOCAL_USER: outcome is ok directly, NV_ERR_NO_MEMORY through the broker" in found
    trace("replay", "--sim", "--memory", "4GiB", path)
    found = trace("replay", "--sim", path, status=1).stdout
    assert "ok, but NV_ERR_NO_MEMORY in the trace" in found


def test_diff_names_the_field_that_differs(tmp_path, session):
    total_memory = struct.pack("<2I", 1, 8).ljust(436, b"\0")
    lines = [*session[0], control(session, SUBDEVICE, 0x20801303, total_memory)]
    path = save(tmp_path, lines)
    trace("diff", "--sim", path)
    assert trace("diff", "--sim", "--memory", "8GiB", path, status=1).stdout.splitlines() == [
        f"{len(lines)}: NV_ESC_RM_CONTROL NV2080_CTRL_CMD_FB_GET_INFO_V2: "
        "params.fbInfoList[0].data is 0x8000000 directly, 0x800000 through the broker",
        f"calls made: {len(lines) - 1}, different: 1",
    ]


@MODES
def test_replay_maps_descriptors_and_handles_that_the_driver_chose(tmp_path, session, mode):
    lines, fd, client = session
    for line in lines[1:]:
        line["fd"] += 40
        if line.get("cmd") in (201, 75):
            moved = struct.pack("<I", word(line["arg_hex"], 0) + 40).hex()
            line["arg_hex"] = moved + line["arg_hex"][8:]
    chosen, params = 0x7E57, struct.pack("<I60xQ48x", 1, 2 << 20)
    before, after = (
        struct.pack("<4IQ2I", client, DEVICE, h, 0x40, WILD, 0, 0) for h in (0, chosen)
    )
    lines.append(ioctl(fd + 40, ALLOC, before, after, (params, params)))
    lines.append(ioctl(fd + 40, FREE, struct.pack("<4I", client, DEVICE, chosen, 0)))
    *_, alloc, free = replayed(tmp_path, lines, "--sim", *mode)
    assert word(free["arg_hex"], 8) == word(alloc["arg_after_hex"], 8) != chosen
    trace("diff", "--sim", tmp_path / "trace.jsonl")


@MODES
def test_replay_follows_pointers_within_buffers(tmp_path, session, mode):
    line = control(session, 0, 0x101, struct.pack("<I4x3Q8x", 64, WILD, WILD, WILD))
    empty = {"parent": 1, "before_hex": "00" * 64, "after_hex": "00" * 64}
    line["buffers"] += [empty | {"offset": offset} for offset in (8, 16, 24)]
    reply = replayed(tmp_path, [*session[0], line], "--sim", *mode)[-1]
    assert bytes.fromhex(reply["buffers"][1]["after_hex"]).startswith(b"535.261.03\0")


@MODES
def test_a_call_that_needs_a_recorded_pointer_is_not_made(tmp_path, session, mode):
    lines, fd, client = session
    stray = control(session, 0, 0x214, bytes(256))
    stray["buffers"].append({"parent": 1, "offset": 0, "before_hex": "00"})
    uvm = next(line["fd"] for line in lines if line.get("path") == "/dev/nvidia-uvm")
    cases = {
        "names a range": ioctl(uvm, 72, struct.pack("<3Q", WILD, 4096, 0)),
        "does not come with its 64 bytes": control(
            session, 0, 0x101, struct.pack("<I4x3Q8x", 64, WILD, WILD, WILD)
        ),
        "is not an allowed control": control(session, 0, 0x7777, struct.pack("<Q", WILD)),
        "have 256 bytes in this driver": control(session, 0, 0x214, bytes(8)),
        "buffers are not those that": stray,
        "pLinearAddress is an address": ioctl(
            fd, UNMAP, struct.pack("<3I4xQ2I", client, DEVICE, 1, WILD, 0, 0)
        ),
    }
    path = save(tmp_path, [*lines, *cases.values()])
    found = trace("replay", "--sim", *mode, path, status=1).stdout.splitlines()
    assert [line for why, line in zip(cases, found[:-1], strict=True) if why not in line] == []
    assert found[-1] == f"calls made: {len(lines) - 1}, not made: 6, different: 6"


@MODES
def test_lines_with_only_five_keys_replay(tmp_path, mode):
    calls = [line for line in described() if line["op"] == "ioctl"]
    lines = [{key: call[key] for key in FIVE_KEYS} for call in calls]
    lines[0]["cmd"] = calls[0]["request"]
    assert "NV_ESC_CHECK_VERSION_STR: result 0" in trace("show", save(tmp_path, lines)).stdout
    replies = replayed(tmp_path, lines, "--sim", *mode)
    assert len(replies) == len(lines)
    assert "Mock RTX PRO 6000" in trace("show", "--verbose", tmp_path / "replayed.jsonl").stdout


def test_files_as_editors_save_them_read_the_same(tmp_path):
    lines = [line | {"note": [1]} for line in parse(FORMAT1.read_text())]
    text = "\r\n \r\n".join(map(json.dumps, lines))
    text = re.sub(r'(?<=_hex": ")\w+', lambda match: match[0].upper(), text)
    (tmp_path / "edited").write_bytes(b"\xef\xbb\xbf" + text.encode())
    shown = [trace("show", "--verbose", path).stdout for path in (FORMAT1, tmp_path / "edited")]
    assert len({re.sub(r"(?m)^\d+", "", text) for text in shown}) == 1


GOOD = {"op": "ioctl", "fd": 3, "cmd": 214, "arg_hex": "00" * 8, "result": 0}
NESTED = {"parent": 0, "offset": 0, "before_hex": ""}
BROKEN = {
    "not a JSON object": '{"op": "ioc',
    "longer than 8 MiB": "[" * (9 << 20),
    "only be the first line": {"op": "trace", "format": 1, "driver": "535.261.03"},
    '"op" must be': GOOD | {"op": "ioclt"},
    '"cmd" is missing': {"op": "ioctl", "fd": 3},
    '"fd" must be a whole number': GOOD | {"fd": 2**64 - 1},
    '"arg_hex" must be pairs': GOOD | {"arg_hex": "0g"},
    '"arg_after_hex" must be as long': GOOD | {"arg_after_hex": "00"},
    '"cmd" must be the number': GOOD | {"request": 1},
    '"parent" must be': GOOD | {"buffers": [NESTED | {"parent": 1}]},
    '"offset" must be': GOOD | {"buffers": [NESTED | {"offset": 1}]},
    '"path" must be': {"op": "open", "fd": 3, "path": "/etc/passwd", "result": 3},
}


@pytest.mark.parametrize("why", BROKEN)
def test_a_broken_line_is_named_by_number(tmp_path, why):
    line = BROKEN[why] if isinstance(BROKEN[why], str) else json.dumps(BROKEN[why])
    path = tmp_path / "broken"
    path.write_text(f"{json.dumps(GOOD)}\n\n{line}\n")
    shown = trace("show", path, status=1)
    assert f"{path}:3: " in shown.stderr and why in shown.stderr
    assert "NV_ESC_SYS_PARAMS" in shown.stdout
    assert trace("replay", "--sim", path, status=1).stdout == ""


def test_an_empty_trace_a_later_format_and_another_driver_are_refused(tmp_path):
    assert "is empty" in trace("diff", "--sim", save(tmp_path, []), status=1).stderr
    later = save(tmp_path, [{"op": "trace", "format": 2}])
    assert "later gpukit" in trace("show", later, status=1).stderr
    error = trace("replay", "--sim", "--sim-driver", "550.163.01", FORMAT1, status=1).stderr
    assert "535.261.03" in error and "550.163.01" in error


def test_a_profile_takes_replies_from_a_trace(tmp_path, session):
    reply = struct.pack("<2I", 0x03FC007F, 0)
    lines = [*session[0], control(session, SUBDEVICE, 0x208090F1, bytes(8), reply)]
    assert word(replayed(tmp_path, lines, "--sim", status=1)[-1]["arg_after_hex"], 28) == 0x56
    save(tmp_path, lines, "hardware.jsonl")
    profile = tmp_path / "profile"
    profile.write_text('trace: "hardware.jsonl"\n')  # Which names the driver's version, too.
    answered = replayed(tmp_path, lines, f"--sim={profile}")[-1]
    assert answered["buffers"][0]["after_hex"] == reply.hex()
    (tmp_path / "hardware.jsonl").write_text("\n?")
    assert "hardware.jsonl:2" in guest("true", flags=[f"--sim={profile}"], status=2).stderr
