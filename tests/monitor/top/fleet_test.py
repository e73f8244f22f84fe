"""Many hosts: their file, their rows in `top`, and `gpukit --host`."""

import csv
import json
import re

import pytest

from tests.monitor.top.servers import OK, fake, port, serve
from tests.support.gpukit import run, snapshot


def node(busy=50, **changes):
    """A reply with two GPUs of 100 W and 8 of 16 GiB. `changes` go to the second."""
    values = {
        "utilization_percent": busy,
        "memory_used_bytes": 8 << 30,
        "memory_total_bytes": 16 << 30,
        "power_watts": 100,
        "temperature_celsius": busy,
    }

    def gpu(index, values):
        metrics = {
            name: {"state": "fresh", "source": "nvml", "value": value}
            for name, value in values.items()
            if value is not None
        }
        return {"index": index, "id": f"id{index}", "name": f"Card{busy}", "metrics": metrics}

    gpus = [gpu(0, values), gpu(1, values | changes)]
    for each in gpus:
        each["state"] = "active"
    whole = {"schema": 1, "time": "2026-01-01T00:00:00Z", "host": "same", "gpus": gpus}
    return OK + json.dumps(whole).encode()


def by_path(replies, default=b"HTTP/1.1 503 Busy\r\n\r\n"):
    return fake(lambda request: [replies.get(request.split(b"/")[1].decode(), default)])


def listing(folder, hosts):
    (folder / "hosts").write_text("".join(f"{host}\n" for host in hosts))
    return folder / "hosts"


def test_a_row_for_each_host_with_problems_first_and_totals(terminal):
    replies = {
        "a": node(20),
        "b": node(50, power_watts=None),
        "c": node(80, ecc_uncorrected_errors=3),
    }
    with by_path(replies) as server:
        terminal.resize(119, 24)
        terminal.start("--hosts", listing(terminal.folder, [f"{server}/{name}" for name in "abcd"]))
        screen = terminal.shows(
            r"all +6 +50%\* +48\.0/96\.0 GiB\* +500 W\* +80°C$",
            "Hosts 4  1 DOWN  1 failed  2 ok",
            r"/a +2 +20% +16\.0/32\.0 GiB +200 W +20°C +ok",
            r"/b +2 +50% +16\.0/32\.0 GiB +100 W\* +50°C +ok",
            r"/c +2 +80% .* GPU 1: .*ECC",
            "/d +DOWN: HTTP status 503",
        )
        assert re.findall(r"/([a-d]) ", screen) == list("dcab")
        terminal.resize(80, 24)
        terminal.shows("/c +failed: GPU 1: uncorrected ECC")
        terminal.press("Down", "Down", "Enter")
        terminal.shows("Card20", without="Card[58]0|down")
        terminal.press("Escape")
        terminal.shows("STATE")
        terminal.press("/", "/b", "Enter")
        terminal.shows("1 matching '/b'", "all +2 +50% ", without="/a ")
        terminal.press("f")
        terminal.shows("Card20", "Card50", "Card80")
        terminal.quit()


def test_a_thousand_hosts_under_a_low_limit_on_files(terminal):
    with by_path({"999": b""}, default=node()) as server:
        hosts = listing(terminal.folder, [f"{server}/{i}" for i in range(1000)])
        terminal.start("--hosts", hosts, "--interval", "5s", setup="ulimit -Sn 32")
        screen = terminal.shows("1000 hosts", r"all +1998 +50%\* +15\.6/31\.2 TiB\* +200 kW\*")
        assert "999 DOWN" in screen.splitlines()[4]
        terminal.quit()


def test_one_host_prints_what_it_would_print_itself():
    with serve() as host:
        ours, theirs = snapshot("--demo"), snapshot("--host", host, "--gpu", "1")
        assert [gpu["id"] for gpu in theirs["gpus"]] == [ours["gpus"][1]["id"]]
        assert theirs["demo"] and theirs["host"] == ours["host"]
        assert "Demo Radeon" in run("--host", host).stdout
        assert "gpukit_power_watts{" in run("--host", host, "--format", "prometheus").stdout
        assert "no GPU has" in run("--host", host, "--gpu", "9", status=1).stderr


def test_many_hosts_are_named_and_one_that_fails_costs_only_its_own():
    with by_path({"a": node(20), "b": node(30)}) as server, port(False) as closed:
        a, b = f"{server}/a", f"{server}/b"
        hosts = ("--host", f"{b},{closed},{a}")
        result = run(*hosts, "--format", "json", "--count", "2", "--interval", "1ms", status=1)
        assert [json.loads(line)["host"] for line in result.stdout.splitlines()] == [b, a] * 2
        assert result.stderr == f"gpukit: {closed}: cannot connect\ngpukit: 1 of 3 hosts failed\n"
        flags = ("--host", f"{a},{b}", "--format", "csv", "--fields", "utilization_percent")
        rows = csv.DictReader(run(*flags).stdout.splitlines())
        found = [(row["host"], row["index"], row["utilization_percent"]) for row in rows]
        assert found == [(a, "0", "20"), (a, "1", "20"), (b, "0", "30"), (b, "1", "30")]
        assert re.search(f"(?s)^{a}:\n.*Card20.*\n{b}:\n.*Card30", run(*flags[:2]).stdout)
        assert "only one" in run(*hosts, "--format", "prometheus", status=2).stderr


def test_a_file_as_editors_save_it(tmp_path):
    with by_path({}, default=node()) as server:
        text = f"\ufeff# rack 1\r\n {server}/a\t# new\r\n\r\n# old\r{server}/b\nhttp://{server}/a/"
        (tmp_path / "hosts").write_bytes(text.encode())
        lines = run("--hosts", tmp_path / "hosts", "--format", "json").stdout.splitlines()
        assert [json.loads(line)["host"] for line in lines] == [f"{server}/a", f"{server}/b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# nothing\n", "it names no host"),
        (b"127.0.0.1:1\n\n127.0.0.1 node\x1b\n", r"line 3: '127.0.0.1 node\x1b' is not"),
        ("127.0.0.1".encode("utf-16"), "save it as UTF-8"),
        (None, "No such file"),
    ],
)
def test_a_wrong_file_is_wrong_usage(tmp_path, content, message):
    if content:
        (tmp_path / "hosts").write_bytes(content)
    assert message in run("--hosts", tmp_path / "hosts", status=2).stderr
