"""The limits on files, flags and requests, each reached and then passed."""

import json
import re
import socket
from pathlib import Path

import pytest

from tests.limits.capped import KIB, MIB, huge_file, refusal, run, started
from tests.monitor.recording.format import HEADER, frame
from tests.support.gpukit import PATIENT
from tests.support.tree import Tree, drm_client, write

CONFIG = ("broker", "--sim", "--check", "--config", "file")
PROFILE = ("broker", "--sim=file", "--check", "--config", "empty")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("empty").write_text("version: 1")


def tenant(more="", name="a", path="a"):
    return f'version: 1 tenant {{ name: "{name}" socket {{ path: "{path}" }} {more} }}'


def tenants(count):
    return "version: 1\n" + "".join(f'tenant{{name:"{n}" cid:{n + 3}}}\n' for n in range(count))


def processes(count):
    return "gpu {" + "".join(f"process {{ pid: {n + 1} }}" for n in range(count)) + "}"


def number(field):
    return lambda n: tenant(f"{field}: {n}")


def size(field):
    return lambda n: tenant(f'{field}: "{n}"')


# The command, the file for a figure, the limit, a figure far over it, and the message.
TEXT_LIMITS = {
    "config size": (CONFIG, "version: 1".ljust, MIB, 64 * MIB, "larger than the limit of 1 MiB"),
    "tenants": (CONFIG, tenants, 1024, 10_000, "file:1026: more than 1024 tenants"),
    "name": (CONFIG, lambda n: tenant(name="x" * n), 63, 500_000, "is not 1 to 63 letters"),
    "path": (CONFIG, lambda n: tenant(path="x" * n), 107, 500_000, "is too long for a socket"),
    "objects": (CONFIG, number("objects"), 1 << 24, 2**32 - 1, "is not from 1 to 16777216"),
    "descriptors": (CONFIG, number("descriptors"), 65536, 2**32 - 1, "is not from 1 to 65536"),
    "calls": (CONFIG, number("calls_in_flight"), 1024, 2**32 - 1, "is not from 1 to 1024"),
    "guests": (CONFIG, number("guests"), 1024, 2**32 - 1, "is not from 1 to 1024"),
    "frame": (CONFIG, size("frame_size"), 16 * MIB, 2**40 + 4096, "is not from 4KiB to 16MiB"),
    "size": (CONFIG, size("memory"), 2**63 - 1, 10**400, "is not a size"),
    "profile size": (PROFILE, "".ljust, MIB, 64 * MIB, "larger than the limit of 1 MiB"),
    "gpus": (PROFILE, "gpu{}".__mul__, 32, 20_000, "32 GPUs at most"),
    "processes": (PROFILE, processes, 900, 10_000, "900 processes at most"),
    "gpu name": (PROFILE, lambda n: f'gpu {{ name: "{"x" * n}" }}', 63, 500_000, "1 to 63"),
    "gpu memory": (PROFILE, "gpu {{ memory_mib: {} }}".format, 1 << 21, 2**32 - 1, "1 to 2097152"),
    "minor": (PROFILE, "gpu {{ minor: {} }}".format, 247, 2**32 - 1, "0 to 247"),
}


@pytest.mark.parametrize("name", TEXT_LIMITS)
def test_configuration_and_profile(name):
    command, text, limit, far, message = TEXT_LIMITS[name]
    Path("file").write_text(text(limit))
    run(*command)
    for figure in limit + 1, far:
        Path("file").write_text(text(figure))
        assert message in refusal(*command)


@pytest.mark.parametrize("command", [CONFIG, PROFILE], ids=["config", "profile"])
def test_a_file_that_is_huge_endless_or_nested_deeply(command):
    huge_file("file")
    assert "larger than the limit" in refusal(*command)
    Path("file").write_text("tenant { socket { gpu { fault {" * 30_000)
    assert refusal(*command).startswith("gpukit: file:1: ")
    Path("file").unlink()
    Path("file").symlink_to("/dev/zero")
    assert "larger than the limit" in refusal(*command)


CALL = {"op": "ioctl", "fd": 1, "cmd": 214, "arg_hex": "00" * 8, "result": 0}


def test_trace_line():
    line = json.dumps(CALL | {"note": [0] * 100_000})
    Path("file").write_text(line.ljust(8 * MIB) + "\n")
    assert "NV_ESC_SYS_PARAMS" in run("trace", "show", "file").stdout
    Path("file").write_text(line.ljust(8 * MIB + 1) + "\n")
    for path in "file", huge_file("huge"):
        assert ":1: the line is longer than 8 MiB" in refusal("trace", "show", path, status=1)
    Path("file").write_text("[" * (2 * MIB))
    assert ":1: the line is not a JSON object" in refusal("trace", "show", "file", status=1)


def test_trace_buffers():
    def save(count):
        nested = {"parent": 0, "offset": 0, "before_hex": "00"}
        Path("file").write_text(json.dumps(CALL | {"buffers": [nested] * count}))

    save(255)
    assert "NV_ESC_SYS_PARAMS" in run("trace", "show", "file").stdout
    for count in 256, 100_000:
        save(count)
        assert "fewer than 256" in refusal("trace", "show", "file", status=1)


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(tag, data=b""):
    """Of snapshot.proto."""
    return varint(tag << 3 | 2) + varint(len(data)) + data


def gpus(count):
    return b"".join(field(4, b"\x08" + varint(index)) for index in range(count))


def replay(*frames, **limits):
    """The snapshots of these frames, and whether one was damage. A sound frame after them reads."""
    Path("file").write_bytes(HEADER + b"".join(frames) + frame(field(2, b"last")))
    result = run(
        "--replay", "file", "--count", 0, "--format", "json", "--fields", "index", **limits
    )
    *snapshots, last = map(json.loads, result.stdout.splitlines())
    assert last["host"] == "last"
    return snapshots, result.stderr != ""


def test_recorded_gpus():
    (snapshot,), damaged = replay(frame(gpus(1024)))
    assert len(snapshot["gpus"]) == 1024 and not damaged
    for count in 1025, 100_000:
        assert replay(frame(gpus(count))) == ([], True)


def test_recorded_entries():
    """Two bytes of a file would take hundreds in memory."""
    (_,), damaged = replay(frame(field(4, field(16) * (250_000 - 1))))
    assert not damaged
    for payload in field(4, field(16) * 250_000), field(4) * 2_000_000:
        assert replay(frame(payload)) == ([], True)


def test_recorded_frames():
    # With a field that only a later release knows.
    largest = frame(field(99, (b"x" * 99 + b"\0") * 83_885 + b"x" * 97))
    assert len(largest) == 1 + 8 * MIB + 1
    (_,), damaged = replay(largest)
    assert not damaged
    assert replay(b"\0" + b"\xff" * (64 * MIB) + b"\0", memory=48 * MIB) == ([], True)


def test_what_linux_tells_about_a_card_and_a_process():
    tree = Tree("root")
    device = tree.add_amd()
    process = tree.add_process(900, "job", {5: drm_client(1, memory_vram="1 KiB")})

    def read():
        shown = run("--root", "root", *PATIENT, "--window", 0, "--format", "json").stdout
        (gpu,) = json.loads(shown)["gpus"]
        (one,) = gpu["processes"]
        assert gpu["metrics"]["temperature_celsius"]["value"] == 56
        lengths = [len(one[key]) for key in ("name", "command", "cgroup")]
        return gpu["metrics"]["memory_used_bytes"].get("value"), lengths

    write(device, {"mem_info_vram_used": b"4096".ljust(64 * KIB)})
    write(process, {"comm": b"x" * 256, "cmdline": b"x" * 4096, "cgroup": b"0::" + b"/" * 4096})
    assert read() == (4096, [256, 4096, 4096])
    huge_file(device / "mem_info_vram_used", b"4096")
    for name in "comm", "cmdline", "cgroup":
        huge_file(process / name, b"0::" + b"/" * 100_000)
    assert read() == (None, [256, 4096, 4096])


def test_durations():
    flags = ("--demo", *PATIENT, "--count", 1, "--interval")
    run(*flags, "24h")
    for text in "24h1ms", "9" * 100 + "h", "inf":
        assert re.search("not between 0 and 24h|not a duration", refusal(*flags, text))


def test_hosts(tmp_path):
    def hosts(count):
        (tmp_path / "hosts").write_text("".join(f"127.0.0.1:1/{i}\n" for i in range(count)))
        return "top", "--hosts", tmp_path / "hosts"

    assert "terminal" in refusal(*hosts(1000), status=1)
    assert "line 1000: give at most 1000 hosts" in refusal(*hosts(1000), "--host", "127.0.0.1:1")
    assert "line 1001: give at most 1000 hosts" in refusal(*hosts(10_000))
    assert "larger than 1 MiB" in refusal("top", "--hosts", "/dev/zero")


def test_http_request():
    with started("serve", "--demo", "--listen", "127.0.0.1:0", says="listening") as (_, line):

        def status(target_bytes, headers, header_bytes):
            head = b"GET " + b"/healthz?".ljust(target_bytes, b"a") + b" HTTP/1.0\r\n"
            head += (b"A: ".ljust(header_bytes - 2, b"b") + b"\r\n") * headers + b"\r\n"
            with socket.create_connection(
                ("127.0.0.1", line.rsplit(":")[-1].strip()), 60
            ) as client:
                client.sendall(head)
                return int(client.makefile("rb").readline().split()[1])

        assert status(8 * KIB, 100, 8 * KIB) == 200
        assert status(8 * KIB + 1, 1, 10) == 414
        assert status(100, 101, 10) == 400
        assert status(100, 1, 8 * KIB + 1) == 400
