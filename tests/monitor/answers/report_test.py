"""`gpukit report`, against figures that are worked out here from the snapshots' JSON."""

import collections
import html.parser
import itertools
import json
import os
import pty
import select
import subprocess
from datetime import datetime
from pathlib import Path

import pytest

from tests.monitor.recording.format import HEADER, encode, frame, split
from tests.support.gpukit import BINARY, PATIENT, SANITIZED, run, values

BUSY = "tests/support/busy_recording/busy_recording"


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """Three GPUs and short jobs, for 400 s, of which 100 in the middle were not recorded."""
    folder = tmp_path_factory.mktemp("busy")
    run(folder / "all", 3, 400, 25, binary=BUSY)
    run("record", folder / "busy", "--replay", folder / "all", "--to", "+150s")
    run("record", folder / "busy", "--replay", folder / "all", "--from", "+250s")
    return folder / "busy"


def report(path, *flags):
    return json.loads(run("report", path, "--format", "json", *flags).stdout)


def intervals(path, *flags):
    """For each GPU and each two snapshots without a gap: the seconds, and the GPU at both ends."""
    lines = run("--replay", path, "--format", "json", "--count", "0", *flags).stdout.splitlines()
    for before, after in itertools.pairwise(map(json.loads, lines)):
        start, end = (datetime.fromisoformat(each["time"]) for each in (before, after))
        seconds = (end - start).total_seconds()
        if seconds <= 10:
            yield from (
                (seconds, *pair) for pair in zip(before["gpus"], after["gpus"], strict=True)
            )


@pytest.mark.parametrize("flags", [(), ("--from", "+100s", "--to", "-1m"), ("--gpu", "1")])
def test_the_figures_agree_with_the_json(busy, flags):
    gpus, owners = (collections.defaultdict(collections.Counter) for _ in range(2))
    for seconds, before, after in intervals(busy, *flags):
        old, new, sums = values(before), values(after), gpus[after["id"]]
        joules, idle = new["energy_joules"] - old["energy_joules"], new["utilization_percent"] < 1
        sums["seconds"] += seconds
        sums["energy_joules"] += joules
        sums["mean_utilization_percent"] += new["utilization_percent"] * seconds
        sums["idle_seconds"] += idle * seconds
        sums["throttled_seconds"] += new["throttled_seconds"] - old["throttled_seconds"]
        for peak in ("memory_bytes", "temperature_celsius"):
            name = peak.replace("memory", "memory_used")
            sums["peak_" + peak] = max(sums["peak_" + peak], old[name], new[name])
        for held in after["allocations"]:
            for owner in (owners[held["user"]], owners["job " + held["job_id"]]):
                owner["held_gpu_hours"] += seconds / 3600
                owner["wasted_gpu_hours"] += idle * seconds / 3600
                owner["used_gpu_hours"] += (not idle) * seconds / 3600
                owner["energy_joules"] += joules

    found = report(busy, *flags)
    assert [gpu["id"] for gpu in found["gpus"]] == list(gpus)
    for gpu, sums in zip(found["gpus"], gpus.values(), strict=True):
        sums["mean_utilization_percent"] /= sums["seconds"]
        sums["mean_power_watts"] = sums["energy_joules"] / sums["seconds"]
        assert {name: gpu[name] for name in sums} == pytest.approx(sums, rel=1e-6)
        assert "partial" not in gpu
    assert found["energy_joules"] == pytest.approx(sum(s["energy_joules"] for s in gpus.values()))
    listed = {each.get("job") or each["user"]: each for each in found["users"] + found["jobs"]}
    assert set(listed) == set(owners) and any(o["wasted_gpu_hours"] for o in owners.values())
    for name, sums in owners.items():
        assert {key: listed[name][key] for key in sums} == pytest.approx(sums, rel=1e-6, abs=1e-8)
    assert [event["code"] for event in found["events"]] == ["gap"]


def test_the_table_fits_and_has_every_part(busy):
    text = run("report", busy).stdout
    for part in ("node17, from 2027-01-01T00:00:00Z", "by user:", "job 4001", "no snapshot for"):
        assert part in text
    assert max(map(len, text.splitlines())) <= 80


def recording(path, *gpus, host="h"):
    """A snapshot a second, each of one GPU with these fields."""
    words = 'words: ["active", "nvml", "power_watts", "ecc_uncorrected_errors"]'
    texts = (
        f'unix_ms: {1000 * n} host: "{host}" {words} gpus {{ id: "a" state_word: 1 {gpu} }}'
        for n, gpu in enumerate(gpus, 1)
    )
    path.write_bytes(HEADER + b"".join(frame(encode(text)) for text in texts))
    return path


def value(word, number):
    return f"metrics {{ metric_word: {word} number: {number} source_word: 2 }}"


def test_a_part_is_marked_and_the_unknown_is_not_0(tmp_path):
    process = 'processes { source_word: 2 user: "ada" }'
    path = recording(tmp_path / "r", value(3, 100), value(3, 100) + process, process)
    found = report(path)
    (gpu,) = found["gpus"]
    assert gpu["energy_joules"] == 100 and gpu["partial"]["energy_joules"] == 1
    assert "energy_joules" not in found and "idle_seconds" not in gpu
    (user,) = found["users"]
    assert user["unknown_gpu_hours"] == user["held_gpu_hours"] > 0
    text = run("report", path).stdout
    assert "at least 100 J" in text and "100 J*" in text and "* Known for only a part" in text


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = collections.Counter(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_the_page_has_plots_and_needs_nothing_else(busy, tmp_path):
    assert run("report", busy, "--output", tmp_path / "r.html").stdout == ""
    text = (tmp_path / "r.html").read_text()
    page = Page(text)
    assert page.tags["svg"] == 3 * 4 and page.tags["table"] == 4
    assert not page.tags["script"] and not page.attributes & {"src", "href"} and "url(" not in text
    # The gap breaks each line in two.
    lines = [part.split('"')[0] for part in text.split('class="line" d="')[1:]]
    assert [line.count("M") for line in lines] == [2] * 12


def test_users_text_stays_text(tmp_path):
    odd = "</title></td><script>&amp;\\033[2J\\377"
    gpu = f"""name: "{odd}" processes_reason: "{odd}"
        processes {{ source_word: 2 user: "{odd}" workload {{ job: "{odd}" }} }}"""
    path = recording(tmp_path / "r", gpu + value(3, 1), gpu + value(4, 2), host=odd)
    page = Page(run("report", path, "--format", "html").stdout)
    assert not page.tags["script"]
    assert page.text.count("</title></td><script>&amp;\\x1b[2J\\xff") == 8
    assert "\x1b" not in run("report", path).stdout
    found = report(path)
    assert found["users"][0]["user"] == "</title></td><script>&amp;\x1b[2J\ufffd"
    assert "ecc_uncorrected" in [event["code"] for event in found["events"]]


def test_hosts_are_kept_apart_and_damage_is_told(tmp_path):
    one, other = (recording(tmp_path / h, *[value(3, 10)] * 3, host=h).read_bytes() for h in "xy")
    (tmp_path / "both").write_bytes(one + other + b"torn")
    result = run("report", tmp_path / "both", "--format", "json")
    found = json.loads(result.stdout)
    assert [(gpu["host"], gpu["energy_joules"]) for gpu in found["gpus"]] == [("x", 20), ("y", 20)]
    assert "the last 4 bytes" in result.stderr and "damaged" in found["notes"][0]


def test_made_up_gpus_are_called_so_and_one_snapshot_has_no_sums(tmp_path):
    run("record", tmp_path / "r", "--demo", *PATIENT, "--count", "1")
    for name in ("table", "html"):
        assert "made up" in run("report", tmp_path / "r", "--format", name).stdout
    found = report(tmp_path / "r")
    assert found["demo"] and found["seconds"] == 0 and "energy_joules" not in found["gpus"][0]


def test_mistakes_change_no_file(busy, tmp_path):
    before, old = busy.read_bytes(), tmp_path / "old"
    old.write_text("kept")
    assert "names the recording" in run("report", busy, "--output", busy, status=2).stderr
    assert "no GPU of" in run("report", busy, "--gpu", "7", "--output", old, status=2).stderr
    assert "not a gpukit recording" in run("report", old, status=1).stderr
    assert "No such file" in run("report", busy, "--output", old.parent / "a/b", status=1).stderr
    (tmp_path / "empty").touch()
    assert "holds no snapshot" in run("report", tmp_path / "empty", status=1).stderr
    assert busy.read_bytes() == before and old.read_text() == "kept"


def test_a_terminal_shows_progress_which_then_goes_away(busy):
    terminal, other_end = pty.openpty()
    command = [BINARY, "report", "/dev/stdin", "--output", os.devnull]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=other_end, bufsize=0) as process:
        process.stdin.write(HEADER)
        key = split(busy.read_bytes())[0]
        while not select.select([terminal], [], [], 0.05)[0]:
            process.stdin.write(key)
        process.stdin.close()
    assert process.returncode == 0
    shown = b""
    while not shown.endswith(b" \r"):
        shown += os.read(terminal, 4096)
    assert shown.startswith(b"\rread ") and b"\n" not in shown


@pytest.mark.skipif(SANITIZED, reason="a sanitizer holds on to freed memory")
def test_memory_does_not_grow_with_the_recording(tmp_path):
    def peak_kib(seconds):
        run(tmp_path / str(seconds), 1, seconds, 1000, binary=BUSY)
        command = [BINARY, "report", tmp_path / str(seconds), "--format", "html"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, pipesize=4096) as process:
            process.stdout.read(1)  # It now waits to write the rest.
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.stdout.read()
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak_kib(12_000) - peak_kib(1200) < 1536  # Under 150 bytes a snapshot.
