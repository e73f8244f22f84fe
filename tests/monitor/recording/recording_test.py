"""`gpukit record` and --replay, through the real binary."""

import contextlib
import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.monitor.recording.format import HEADER, encode, frame, split
from tests.support.gpukit import BINARY, PATIENT, SANITIZED, run, snapshot, values

GOLDEN = Path("tests/monitor/recording/testdata/version1.gpukit")
FRAMES = split(GOLDEN.read_bytes())
DEMO = ("--demo", *PATIENT, "--interval", "1ms")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a recording.gpukit"


def replay(path):
    """The snapshots and the messages."""
    result = run("--replay", path, "--format", "json", "--count", "0")
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def wait_for_size(path, size, recorder):
    deadline = time.monotonic() + 120
    while not path.exists() or path.stat().st_size < size:
        assert recorder.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def recording(path):
    with subprocess.Popen([BINARY, "record", path, *DEMO]) as recorder:
        try:
            wait_for_size(path, 20_000, recorder)
            yield recorder
        finally:
            recorder.kill()


def contains(new, old):
    """Whether `new` is `old`, apart from keys that later releases have added."""
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == old


def test_a_version_1_file_reads_whole():
    expected = [json.loads(line) for line in GOLDEN.with_suffix(".jsonl").read_text().splitlines()]
    snapshots, messages = replay(GOLDEN)
    assert len(expected) == 3 and contains(snapshots, expected) and messages == ""


def test_the_first_snapshot_has_rates_and_later_runs_append(path):
    assert run("record", path, *DEMO, "--count", "2").stdout == ""
    before = path.read_bytes()
    run("record", path, *DEMO, "--count", "3")
    snapshots, messages = replay(path)
    assert len(snapshots) == 5 and messages == "" and path.read_bytes().startswith(before)
    assert snapshots[0]["demo"] and values(snapshots[0]["gpus"][0])["utilization_percent"] > 50


def test_replay_shows_the_first_snapshot_unless_asked_for_more():
    assert snapshot("--replay", GOLDEN) == replay(GOLDEN)[0][0]
    assert len(run("--replay", GOLDEN, "--format=json", "--count=2").stdout.splitlines()) == 2


@pytest.mark.parametrize("name", ["table", "csv", "prometheus"])
def test_replay_feeds_the_other_formats(name):
    mhz = values(snapshot("--replay", GOLDEN)["gpus"][0])["core_clock_mhz"]
    text = run("--replay", GOLDEN, "--format", name, "--fields", "name,core_clock_mhz").stdout
    assert "Demo NVIDIA" in text and str(mhz) in text


def test_doctor_refuses_a_recording():
    assert "--replay" in run("doctor", "--replay", GOLDEN, status=2).stderr


def test_replay_reads_a_pipe():
    command = [BINARY, "--replay", "/dev/stdin", "--format", "json", "--count", "0"]
    data = HEADER + b"".join(FRAMES) * 20
    result = subprocess.run(command, input=data, capture_output=True, check=True)
    assert len(result.stdout.splitlines()) == 60 and result.stderr == b""


def test_record_copies_one_gpu_of_a_recording(path):
    run("record", path, "--replay", GOLDEN, "--gpu", "1")
    assert [s["gpus"] for s in replay(path)[0]] == [s["gpus"][1:2] for s in replay(GOLDEN)[0]]


def test_a_recording_is_not_copied_into_itself(path, tmp_path):
    path.write_bytes(GOLDEN.read_bytes())
    os.link(path, tmp_path / "link")
    assert "would be written" in run("record", path, "--replay", tmp_path / "link", status=2).stderr
    assert path.read_bytes() == GOLDEN.read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_recording_goes_on_after_a_signal(path, stop):
    with recording(path) as recorder:
        recorder.send_signal(stop)
        assert recorder.wait() == (-stop if stop == signal.SIGKILL else 0)
    before, _ = replay(path)
    assert len(before) >= path.read_bytes().count(b"\0\0") > 0
    run("record", path, *DEMO, "--count", "2")
    assert replay(path)[0][:-2] == before


@pytest.mark.parametrize(
    "tail", [FRAMES[0][:500], bytes(4096), FRAMES[0][:500] + bytes(4096)], ids=len
)
def test_recording_goes_on_after_a_torn_or_zeroed_tail(path, tail):
    path.write_bytes(GOLDEN.read_bytes() + tail)
    snapshots, messages = replay(path)
    assert snapshots == replay(GOLDEN)[0]
    assert messages == f"gpukit: {path}: the last {len(tail)} bytes hold no whole snapshot\n"
    run("record", path, *DEMO, "--count", "2")
    assert replay(path)[0][:-2] == snapshots


@pytest.mark.parametrize("filler", [b"\0", b"\1", b"\xff"])
def test_damage_in_the_middle_is_told_and_costs_no_later_snapshot(path, filler):
    damaged = HEADER + FRAMES[0] + FRAMES[1][:100] + filler * 512 + FRAMES[1][612:] + FRAMES[2]
    path.write_bytes(damaged)
    run("record", path, *DEMO, "--count", "1")
    assert path.read_bytes().startswith(damaged)
    snapshots, messages = replay(path)
    assert snapshots[:-1] == replay(GOLDEN)[0][::2]
    where = f"{len(FRAMES[1])} damaged bytes at offset {len(HEADER + FRAMES[0])}"
    assert messages == f"gpukit: {path}: skipped {where}\n"


@pytest.mark.parametrize("limit", [10, 10_000])
def test_a_file_size_limit_is_an_error_and_leaves_whole_snapshots(path, limit):
    result = subprocess.run(
        [BINARY, "record", path, *DEMO],
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert result.returncode == 1
    assert result.stderr == f"gpukit: cannot write {path}: File too large\n"
    kept = path.read_bytes().count(b"\0") // 2
    assert (kept > 0) == (limit > 10)
    run("record", path, *DEMO, "--count", "1")
    snapshots, messages = replay(path)
    assert len(snapshots) == kept + 1 and messages == ""


def test_a_second_recorder_is_refused_but_a_reader_is_not(path):
    with recording(path) as first:
        assert "another process is writing" in run("record", path, *DEMO, status=1).stderr
        assert snapshot("--replay", path)["demo"] and first.poll() is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"my thesis\n", "is not a gpukit recording"),
        (b"\n", "is not a gpukit recording"),
        (bytes(100), "is not a gpukit recording"),
        (b"\x89PNG\r\n\x1a\n" + FRAMES[0], "is not a gpukit recording"),
        (b"\x89gpukit recording 2\n" + FRAMES[0], "format version 2; this gpukit knows only"),
        (b"\x89gpukit recording 10\n", "format version 10;"),
    ],
    ids=range(6),
)
def test_other_files_are_refused_and_unchanged(path, content, message):
    path.write_bytes(content)
    assert message in run("record", path, *DEMO, status=1).stderr
    assert message in run("--replay", path, status=1).stderr
    assert path.read_bytes() == content


def test_paths_that_are_no_file_are_refused(path, tmp_path):
    assert "is a directory" in run("record", tmp_path, *DEMO, status=1).stderr
    assert "is a directory" in run("--replay", tmp_path, status=1).stderr
    assert "No such file" in run("record", path / "below", *DEMO, status=1).stderr
    assert "No such file" in run("--replay", path, status=1).stderr
    os.mkfifo(path)
    assert "not a regular file" in run("record", path, *DEMO, status=1).stderr


@pytest.mark.parametrize("content", [b"", HEADER])
def test_an_empty_recording_cannot_be_replayed_but_can_go_on(path, content):
    path.write_bytes(content)
    assert "holds no snapshot" in run("--replay", path, status=1).stderr
    run("record", path, *DEMO, "--count", "1")
    assert len(replay(path)[0]) == 1


def test_wrong_usage_leaves_no_file(path):
    assert "missing FILE" in run("record", status=2).stderr
    assert "no GPU has" in run("record", path, *DEMO, "--gpu", "9", status=2).stderr
    for other in (["--demo"], ["--root", "/"]):
        assert "neither" in run("record", path, "--replay", GOLDEN, *other, status=2).stderr
    assert not path.exists()


def test_what_a_later_release_adds_is_left_out(path):
    payload = encode("""
        words: ["active", "hwmon", "power_watts", "warp_factor", "tricorder", "fan_rpm"]
        gpus {
          state_word: 1
          metrics { metric_word: 4 number: 9 source_word: 2 }
          metrics { metric_word: 3 number: 36.5 source_word: 2 }
          metrics { metric_word: 6 number: 900 source_word: 5 }
          sensors { metric_word: 4 name: "aft" number: 9 source_word: 2 }
          processes { pid: 1 source_word: 5 }
        }""")
    unknown_field = b"\xf8\x06\x01"
    path.write_bytes(HEADER + frame(payload + unknown_field))
    (gpu,) = snapshot("--replay", path)["gpus"]
    assert values(gpu) == {"power_watts": 36.5} and gpu["sensors"] == []
    assert gpu["metrics"]["voltage_volts"]["reason"] == "not recorded"
    assert "'tricorder' needs a later gpukit" in gpu["metrics"]["fan_rpm"]["reason"]
    assert "'tricorder' needs a later gpukit" in gpu["processes_reason"]


@pytest.mark.parametrize("number", ["nan", "inf", "1e300"])
def test_an_absurd_number_is_unknown(path, number):
    text = f"""words: ["hwmon", "power_watts"]
        gpus {{ metrics {{ metric_word: 2 number: {number} source_word: 1 }}
                processes {{ source_word: 1 utilization_percent: {number} }} }}"""
    path.write_bytes(HEADER + frame(encode(text)))
    (gpu,) = snapshot("--replay", path)["gpus"]
    assert values(gpu) == {} and "utilization_percent" not in gpu["processes"][0]


@pytest.mark.parametrize(
    "text",
    [
        "gpus { state_word: 9 }",
        "gpus { index: -1 }",
        "gpus { index: 1 } gpus { index: 1 }",
        " ".join(f"gpus {{ index: {i} }}" for i in range(1025)),
        f'words: "{"x" * 10_000}" gpus {{ {"engines { reason_word: 1 }" * 10_000} }}',
    ],
    ids=range(5),
)
def test_a_senseless_snapshot_counts_as_damage(path, text):
    path.write_bytes(HEADER + frame(encode(text)) + FRAMES[0])
    snapshots, messages = replay(path)
    assert len(snapshots) == 1 and "damaged" in messages


def peak_kib(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0])


@pytest.mark.skipif(SANITIZED, reason="a sanitizer holds on to freed memory")
def test_memory_does_not_grow_with_the_file(path, tmp_path):
    padded = frame(encode(f'host: "{"x" * 20_000}"'))
    os.mkfifo(tmp_path / "pipe")
    command = [BINARY, "record", path, "--replay", tmp_path / "pipe"]
    with subprocess.Popen(command) as recorder, open(tmp_path / "pipe", "wb", 0) as pipe:
        pipe.write(HEADER + padded * 50)
        wait_for_size(path, 49 * len(padded), recorder)
        early = peak_kib(recorder.pid)
        pipe.write(padded * 1000)
        wait_for_size(path, 1049 * len(padded), recorder)
        assert peak_kib(recorder.pid) - early < 2048
