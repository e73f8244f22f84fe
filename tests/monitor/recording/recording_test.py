"""`gpukit record` and --replay, through the real binary."""

import contextlib
import json
import os
import resource
import signal
import struct
import subprocess
import time
from pathlib import Path

import pytest

from tests.monitor.recording.format import HEADER, HEADER_2, chain, encode, frame, split
from tests.support.gpukit import BINARY, PATIENT, SANITIZED, run, snapshot, values

GOLDEN = Path("tests/monitor/recording/testdata/version1.gpukit")
BUSY = "tests/support/busy_recording/busy_recording"
FRAMES = split(GOLDEN.read_bytes())
DEMO = ("--demo", *PATIENT, "--interval", "1ms")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a recording.gpukit"


def replay(path, *flags, **options):
    """The snapshots and the messages."""
    result = run("--replay", path, "--format", "json", "--count", "0", *flags, **options)
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


def wait_for_size(path, size, recorder):
    deadline = time.monotonic() + 120
    while not path.exists() or path.stat().st_size < size:
        assert recorder.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def recording(path):
    command = [BINARY, "record", path, *DEMO]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as recorder:
        try:
            wait_for_size(path, 5000, recorder)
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


@pytest.mark.parametrize(("version", "count"), [(1, 3), (2, 6)])
def test_a_file_of_each_version_reads_whole(version, count):
    golden = GOLDEN.with_stem(f"version{version}")
    expected = [json.loads(line) for line in golden.with_suffix(".jsonl").read_text().splitlines()]
    snapshots, messages = replay(golden)
    assert len(expected) == count and contains(snapshots, expected) and messages == ""


def test_version_1_is_recorded_on_to_in_its_own_format(path):
    path.write_bytes(GOLDEN.read_bytes())
    assert "stays in format version 1" in run("record", path, *DEMO, "--count", "2").stderr
    frames = split(path.read_bytes())
    assert frames[:3] == FRAMES and [b"Demo NVIDIA" in each for each in frames[3:]] == [True] * 2
    assert len(replay(path)[0]) == 5


def test_a_copy_converts_version_1_and_both_can_be_joined(path):
    run("record", path, "--replay", GOLDEN)
    assert path.read_bytes().startswith(HEADER_2)
    path.write_bytes(path.read_bytes() + GOLDEN.read_bytes() + path.read_bytes())
    assert replay(path) == (replay(GOLDEN)[0] * 3, "")


def test_version_2_reads_as_the_reference_describes_it(path):
    """Numbers that only a later release knows keep their places in the order."""
    key = encode("""
        unix_ms: 5000 host: "a"
        words: ["active", "hwmon", "power_watts", "warp_factor", "tricorder", "fan_rpm"]
        gpus {
          state_word: 1
          metrics { metric_word: 4 number: 9 source_word: 2 }
          metrics { metric_word: 6 source_word: 2 }
          metrics { metric_word: 3 number: 36.5 source_word: 2 }
          sensors { metric_word: 4 name: "aft" number: 9 source_word: 2 }
          sensors { metric_word: 6 name: "fan2" number: 900 source_word: 2 }
          processes { pid: 1 source_word: 5 memory_bytes: 1 }
          processes { pid: 2 source_word: 2 memory_bytes: 1048576 utilization_percent: 1 }
        }
        gpus { index: 3 state_word: 1 metrics { metric_word: 3 number: 1 source_word: 2 } }""")

    def quoted(data):
        return "".join(f"\\{byte:03o}" for byte in data)

    numbers = f"""elapsed_ms: 1500 throttles {{ gpu: 1 known: true reasons: "power" }}
        heads: [{8 + 4}, 6, {8 + 3}, {8 + 1}, 5, {8 + 0}] steps: [1, -125, 1, 2, 25]
        exact: "{quoted(struct.pack("<d", 0.1))}" """

    gpu = quoted(encode('words: "suspended" gpus { index: 3 name: "new" state_word: 1 }'))
    rest = quoted(encode('host: "b"'))
    parts = f'elapsed_ms: -500 gpus: "{gpu}" rest: "{rest}"'
    changes = (encode(text, "Change") for text in (numbers, parts))
    path.write_bytes(HEADER_2 + b"".join(chain(key, *changes)))
    (_, second, third), messages = replay(path)
    assert [each["time"][17:] for each in (second, third)] == ["06.500Z", "06.000Z"]
    one, other = second["gpus"]
    assert values(one) == {"power_watts": 36.375} and one["sensors"][0]["value"] == 2000
    (process,) = one["processes"]
    assert (process["memory_bytes"], process["utilization_percent"]) == (3 << 20, 1.25)
    assert values(other) == {"power_watts": 0.1} and other["throttle_reasons"] == ["power"]
    assert (third["host"], third["gpus"][0], third["gpus"][1]["name"]) == ("b", one, "new")
    assert messages == ""


def test_a_chain_has_at_most_256_frames(path):
    frames = chain(encode("unix_ms: 1"), *[encode("elapsed_ms: 1", "Change")] * 256)
    path.write_bytes(HEADER_2 + b"".join(frames))
    snapshots, messages = replay(path)
    assert len(snapshots) == 256 and f"the last {len(frames[-1])} bytes" in messages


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
        (b"\x89gpukit recording 3\n" + FRAMES[0], "format version 3; this gpukit knows only"),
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


@pytest.mark.parametrize("content", [b"", HEADER, HEADER_2])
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


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """150 snapshots, a second apart from 2027-01-01T00:00Z."""
    path = tmp_path_factory.mktemp("busy") / "busy.gpukit"
    run(path, 1, 150, 20, binary=BUSY)
    return path


def seconds(path, *flags, **options):
    snapshots, messages = replay(path, "--fields", "index", *flags, **options)
    assert messages == ""
    return [60 * int(each["time"][14:16]) + int(each["time"][17:19]) for each in snapshots]


@pytest.mark.parametrize(
    ("flags", "first", "last"),
    [
        (["--from", "2027-01-01T00:01:05Z", "--to", "2027-01-01T01:02:09.5+01:00"], 65, 129),
        (["--from", "2026-12-31 19:02"], 120, 149),
        (["--from", "19:01", "--to", "19:01:10.5"], 60, 70),
        (["--from", "2026-12-31", "--to", "+9.5s"], 0, 9),
        (["--from", "-1m0.5s"], 89, 149),
    ],
)
def test_from_and_to_choose_a_part(busy, flags, first, last):
    assert seconds(busy, *flags, env={"TZ": "EST5"}) == list(range(first, last + 1))


def test_a_pipe_takes_only_dates(busy):
    def piped(when):
        command = [BINARY, "--replay", "/dev/stdin", "--format", "json", "--from", when]
        return subprocess.run(command, input=busy.read_bytes(), capture_output=True)

    assert json.loads(piped("2027-01-01T00:02Z").stdout)["time"].startswith("2027-01-01T00:02:00")
    assert b"holds no snapshot of that time" in piped("2028-01-01").stderr
    assert b"needs a regular file" in piped("-1m").stderr


def test_wrong_periods_are_explained(busy):
    for when in ("yesterday", "2027-02-30", "25:00", "+", "+-1h", "+1x", "infinite-future"):
        assert "is not a moment" in run("--replay", busy, "--from", when, status=2).stderr
    assert "later than" in run("--replay", busy, "--from", "+9s", "--to", "+1s", status=2).stderr
    assert "give --replay" in run("--demo", "--to", "+1s", status=2).stderr
    message = run("--replay", busy, "--from", "+1d", status=1).stderr
    assert "it goes from 2027-01-01T00:00:00" in message and "to 2027-01-01T00:02:29" in message


def test_a_duration_ends_the_recording_even_within_an_interval(path):
    run("record", path, "--demo", *PATIENT, "--interval", "1h", "--duration", "1s")
    assert len(replay(path)[0]) == 2
    run("record", path, *DEMO, "--duration", "7d", "--count", "1")
    assert "0 and 3650d" in run("record", path, "--duration", "3651d", status=2).stderr
    assert "--to" in run("record", path, "--replay", GOLDEN, "--duration", "1s", status=2).stderr


def test_rotation_by_age_goes_on_from_the_files_first_snapshot(busy, path):
    run("record", path, "--replay", busy, "--to", "+29.5s")
    run("record", path, "--replay", busy, "--from", "+29.5s", "--rotate-age", "59.5s")
    first, second, live = sorted(path.parent.iterdir())
    assert first.name.startswith("a recording-20270101T000000.") and first.suffix == ".gpukit"
    assert live == path
    assert [seconds(each) for each in (first, second, live)] == [
        list(range(start, min(start + 60, 150))) for start in (0, 60, 120)
    ]


def test_rotation_by_size_loses_nothing_and_overwrites_nothing(busy, path):
    for _ in range(2):
        run("record", path, "--replay", busy, "--rotate-size", "4KiB")
        path.rename(path.with_name(f"last{_}"))
    files = list(path.parent.iterdir())
    assert len(files) > 4 and max(each.stat().st_size for each in files) <= 4096
    assert sorted(second for each in files for second in seconds(each)) == sorted([*range(150)] * 2)


def test_rotation_follows_a_link_and_keeps_a_recording_private(tmp_path):
    (tmp_path / "disk").mkdir()
    (tmp_path / "disk/real").touch(0o600)
    (tmp_path / "link").symlink_to("disk/real")
    run("record", tmp_path / "link", "--replay", GOLDEN, "--rotate-size", "1")
    assert [each.stat().st_mode & 0o777 for each in (tmp_path / "disk").iterdir()] == [0o600] * 3
    assert (tmp_path / "link").is_symlink()


def test_recording_goes_on_when_its_folder_is_deleted(tmp_path):
    path = tmp_path / "folder/live"
    path.parent.mkdir()
    with subprocess.Popen([BINARY, "record", path, *DEMO, "--interval", "20ms"]) as process:
        for _ in range(2):
            wait_for_size(path, 100, process)
            path.parent.rename(tmp_path / f"gone{_}")
        process.terminate()
        assert process.wait() == 0


def test_a_report_replaces_no_recording(tmp_path):
    (tmp_path / "other").write_bytes(GOLDEN.read_bytes())
    assert (
        "is a recording" in run("report", GOLDEN, "--output", tmp_path / "other", status=2).stderr
    )
    assert (tmp_path / "other").read_bytes() == GOLDEN.read_bytes()


def test_a_snapshot_larger_than_the_size_gets_a_file_of_its_own(path):
    run("record", path, "--replay", GOLDEN, "--rotate-size", "1")
    assert [len(replay(each)[0]) for each in path.parent.iterdir()] == [1, 1, 1]
    assert "must not be 0" in run("record", path, *DEMO, "--rotate-size", "0", status=2).stderr


@pytest.mark.parametrize(
    ("disturb", "told"),
    [
        (lambda path: os.truncate(path, 0), "was truncated"),
        (lambda path: os.truncate(path, 3000), "was truncated"),
        (Path.unlink, "was deleted or moved"),
        (lambda path: path.rename(path.with_name("moved")), "was deleted or moved"),
    ],
    ids=["emptied", "cut", "deleted", "moved"],
)
def test_recording_goes_on_in_a_sound_file_when_someone_takes_it_away(path, disturb, told):
    with recording(path) as recorder:
        disturb(path)
        assert recorder.stderr.readline() == f"gpukit: {path} {told}; recording goes on in {path}\n"
        wait_for_size(path, 6000, recorder)
        recorder.terminate()
        assert recorder.wait() == 0
    last = path.read_bytes()[3000:].count(b"\0\0")
    assert len(replay(path)[0]) >= last > 0


def test_a_file_that_takes_the_recordings_place_is_left_alone(path):
    other = path.with_name("other")
    other.write_text("my thesis\n")
    with recording(path) as recorder:
        other.rename(path)
        message = recorder.stderr.readline()
        assert "is not a gpukit recording" in message
        spare = Path(message.split("goes on in ")[1].rstrip("\n"))
        wait_for_size(spare, 3000, recorder)
    assert path.read_text() == "my thesis\n" and spare.parent == path.parent
    assert replay(spare)[0]


def peak_kib(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0])


@pytest.mark.skipif(SANITIZED, reason="a sanitizer holds on to freed memory")
def test_memory_does_not_grow_with_the_file(path, tmp_path):
    padded = frame(encode(f'host: "{"x" * 20_000}"'))
    os.mkfifo(tmp_path / "pipe")
    path.write_bytes(HEADER)  # Without compression, its size tells how far the copy has come.
    command = [BINARY, "record", path, "--replay", tmp_path / "pipe"]
    with subprocess.Popen(command) as recorder, open(tmp_path / "pipe", "wb", 0) as pipe:
        pipe.write(HEADER + padded * 50)
        wait_for_size(path, 49 * len(padded), recorder)
        early = peak_kib(recorder.pid)
        pipe.write(padded * 1000)
        wait_for_size(path, 1049 * len(padded), recorder)
        assert peak_kib(recorder.pid) - early < 2048
