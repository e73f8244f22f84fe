"""Runs `gpukit serve` and Prometheus, and reads Prometheus's text format."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import tempfile
import urllib.parse
from pathlib import Path

from tests.support import gpukit
from tests.support.peers import free_port, unpacked, wait_for

LABEL = r'(\w+)="((?:[^"\\\n]|\\[\\"n])*)"'


def parse(text):
    """{name: [(labels, value), ...]}. Checks that each family is typed and has no series twice."""
    families = {}
    for line in text.removesuffix("\n").split("\n"):
        if line.startswith("# TYPE "):
            assert line.split()[2] not in families, line
            families[line.split()[2]] = []
        elif not line.startswith("# HELP "):
            match = re.fullmatch(rf"(\w+)(\{{(?:{LABEL},?)+\}})? (?P<value>\S+)", line)
            assert match, line
            labels = {
                name: re.sub(r"\\(.)", lambda m: m[1].replace("n", "\n"), value)
                for name, value in re.findall(LABEL, match[2] or "")
            }
            assert labels not in [known for known, _ in families[match[1]]], line
            families[match[1]].append((labels, float(match["value"])))
    return families


def value(families, family, /, **labels):
    """Of the one series that has these labels, or None if there is none."""
    found = [v for own, v in families.get(family, []) if labels.items() <= own.items()]
    assert len(found) <= 1, families[family]
    return found[0] if found else None


def promtool(*arguments, stdin=""):
    """Fails the test if promtool does. The test needs `@promtool//:ROOT` as data."""
    command = [unpacked("promtool") / "usr/bin/promtool", *arguments]
    subprocess.run(command, input=stdin, text=True, check=True)


def get(address, path, method="GET", headers=None):
    """The response, with its text in `.text`."""
    with contextlib.closing(http.client.HTTPConnection(*address, timeout=60)) as connection:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


class Server:
    def __init__(self, process, log):
        self.process = process
        self.log = log

        def listening():
            assert process.poll() is None, log.read_text()
            return re.search(r"listening on https?://\[?(.*?)\]?:(\d+)\n", log.read_text())

        host, port = wait_for(listening).groups()
        self.address = (host, int(port))

    def get(self, path, **options):
        return get(self.address, path, **options)

    def scrape(self):
        response = self.get("/metrics")
        assert response.status == 200, response.text
        return parse(response.text)


@contextlib.contextmanager
def serve(*flags, listen="127.0.0.1:0", env=None, patient=True):
    """A running `gpukit serve FLAGS`. Checks that SIGTERM ends it cleanly."""
    with tempfile.NamedTemporaryFile() as log:
        flags = (*gpukit.PATIENT, *flags) if patient else flags
        command = [gpukit.BINARY, "serve", *map(str, flags), "--listen", listen]
        process = subprocess.Popen(command, stderr=log, env=os.environ | (env or {}))
        try:
            yield Server(process, Path(log.name))
        finally:
            process.terminate()
            status = process.wait(60)
        assert status == 0, Path(log.name).read_text()


class Scraper:
    def __init__(self, address):
        self.address = address

    def ask(self, endpoint, parameters):
        response = get(self.address, f"/api/v1/{endpoint}?{urllib.parse.urlencode(parameters)}")
        assert response.status == 200, response.text
        return json.loads(response.text)["data"]

    def query(self, text):
        return [float(one["value"][1]) for one in self.ask("query", {"query": text})["result"]]


@contextlib.contextmanager
def scraper(folder, server, rules=(), **job):
    """A Prometheus that scrapes `server`. The test needs `@prometheus` as data."""
    job |= {
        "job_name": "gpukit",
        "static_configs": [{"targets": ["{}:{}".format(*server.address)]}],
    }
    config = {
        "global": {"scrape_interval": "1s"},
        "rule_files": [str(file) for file in rules],
        "scrape_configs": [job],
    }
    (folder / "config").write_text(json.dumps(config))
    address = ("127.0.0.1", free_port())
    command = ["../prometheus/prometheus", "--config.file", folder / "config", "--log.level=warn"]
    command += [
        "--storage.tsdb.path",
        folder / "data",
        f"--web.listen-address=127.0.0.1:{address[1]}",
    ]

    def ready():
        assert process.poll() is None
        with contextlib.suppress(ConnectionError):
            return get(address, "/-/ready").status == 200

    with subprocess.Popen(command) as process:
        try:
            wait_for(ready)
            yield Scraper(address)
        finally:
            process.kill()
