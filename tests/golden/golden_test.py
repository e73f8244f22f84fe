"""What users rely on, against files that stay as they are. An addition passes; a break does not."""

import csv
import json
import math
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.broker import wire
from tests.support import prometheus
from tests.support.gpukit import BINARY, run, snapshot
from tests.support.pcp import pmcd_with_agent

HERE = Path("tests/golden").absolute()
REPLAY = ("--replay", HERE / "recording.gpukit")
SIM = f"--sim={HERE / 'profile.txtpb'}"


def golden(name):
    return (HERE / name).read_text()


def breaks(new, old, at="$"):
    """Where `new` is not `old` with further keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(new.get(key), value, f"{at}.{key}") for key, value in old.items()]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = [(new[i], value, f"{at}[{i}]") for i, value in enumerate(old)]
    else:
        return [] if (type(new), new) == (type(old), old) else [f"{at} was {old!r}, is {new!r}"]
    return [one for pair in pairs for one in breaks(*pair)]


def test_only_an_addition_is_no_break():
    old = {"a": [{"b": 1}]}
    assert not breaks({"a": [{"b": 1, "c": 2}], "d": 3}, old)
    for inner in [], [{}], [{"b": 2}], [{"b": "1"}], [{"b": 1.0}], [{"b": True}], {"b": 1}:
        assert breaks({"a": inner}, old)


def test_the_recording_gives_the_json():
    assert breaks(snapshot(*REPLAY), json.loads(golden("snapshot.json"))) == []


def test_csv_columns_keep_their_places():
    old = list(csv.reader(golden("snapshot.csv").splitlines()))
    new = csv.reader(run(*REPLAY, "--format", "csv").stdout.splitlines())
    assert [row[: len(old[0])] for row in new] == old


def test_prometheus_names_types_labels_and_units():
    with prometheus.serve(*REPLAY, "--processes") as server:
        text = server.get("/metrics").text
    types = re.findall("^# TYPE .*", golden("metrics.prom"), re.M)
    assert set(types) - set(text.splitlines()) == set()
    new = prometheus.parse(text)
    for family, series in prometheus.parse(golden("metrics.prom")).items():
        for labels, value in series:
            # In the file, the label "*" and the value NaN stand for any.
            fixed = {name: text for name, text in labels.items() if text != "*"}
            found = [
                v
                for own, v in new[family]
                if fixed.items() <= own.items() and labels.keys() <= own.keys()
            ]
            assert len(found) == 1 and (found == [value] or math.isnan(value)), (family, labels)


def describe_agent(pcp):
    """For each metric: name, PMID, type, instance domain, semantics, units and its first value."""
    pattern = (
        r"(\S+) PMID: (\S+)\s+Data Type: (.*?)  InDom: (\S+) \S+\s+Semantics: (\S+)  Units: (.*)"
    )
    values = pcp.fetch("gpukit")
    rows = []
    for row in re.findall(pattern, pcp.ask("pminfo", "-md", "gpukit")):
        first = min(values[row[0]].items(), default=())
        rows.append(" | ".join([*row, " = ".join(str(part) for part in first if part is not None)]))
    return rows


def test_pmids_types_units_and_instance_names():
    with pmcd_with_agent(*REPLAY) as pcp:
        new = describe_agent(pcp)
    old = golden("pmids.txt").splitlines()
    assert old and set(old) - set(new) == set()


def test_the_trace_replays_and_is_written_the_same(tmp_path):
    run("trace", "replay", "--sim", "--direct", HERE / "trace.jsonl", "--output", tmp_path / "new")
    new = [json.loads(line) for line in (tmp_path / "new").read_text().splitlines()]
    old = [json.loads(line) for line in golden("trace.jsonl").splitlines()]
    for line in *old, *new:
        # A replay has descriptors and pointers of its own.
        line |= {key: len(line[key]) for key in ("arg_hex", "arg_after_hex") if key in line}
        line |= {key: line[key] >= 0 for key in ("fd", "result") if key in line}
    assert breaks(new, old) == []


def test_the_configuration_is_accepted_whole():
    listing = run("broker", SIM, "--check", "--config", "tests/golden/config.txtpb").stdout
    assert "CID 3 4 on port 7777" in listing


@pytest.fixture
def broker(tmp_path, monkeypatch):
    """Without the CIDs and owners, which would take the machine's vsock and root."""
    monkeypatch.chdir(tmp_path)
    Path("conf").write_text(re.sub(r'cid: .*|(owner|group): "\w+"', "", golden("config.txtpb")))
    command = [BINARY, "broker", SIM, "--config", "conf"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("serving" in line for line in process.stderr)
            yield
        finally:
            process.terminate()


def test_the_configuration_means_the_same(broker):
    both = ["0000:01:00.0", "0000:0b:00.0"]
    keys = ["gpus", "memory_limit", "pinned_limit", "frame_limit", "object_limit"]
    keys += ["descriptor_limit", "call_limit"]
    assert {name: [*map(one.get, keys)] for name, one in wire.tenants("status").items()} == {
        "alice": [both[1:], 3 << 29, 2 * 10**9, 65536, 1000, 20, 5],
        "defaults": [both, wire.NO_LIMIT, 4 << 30, 1 << 20, 65536, 512, 32],
        "by-index_and.uuid": [both, wire.NO_LIMIT, 4 << 30, 1 << 20, 65536, 512, 32],
    }
    modes = [os.stat(path).st_mode & 0o777 for path in ("status", "alice", "defaults")]
    assert modes == [0o640, 0o660, 0o600]


def hexadecimal(words):
    def one(word):
        text, colon, size = word.rpartition(":")
        return text.encode().ljust(int(size), b"\0").hex() if colon else word.replace("*", ".*")

    return "".join(map(one, words))


def test_frames(broker):
    connections = []
    for line in re.findall(r"^[@<>].*(?:\n .*)*", golden("frames.txt"), re.M):
        action, *words = line.split()
        if action == "@":
            connections.append(wire.Connection(*words))
        elif action == ">":
            connections[-1].send(bytes.fromhex(hexadecimal(words)))
        else:
            frame = connections[-1].read(16)
            frame += connections[-1].read(int.from_bytes(frame[8:12], "little"))
            assert re.fullmatch(hexadecimal(words), frame.hex()), (
                f"{frame[:400].hex(' ', -4)}\n{line}"
            )
    assert connections
