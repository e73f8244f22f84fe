#!/usr/bin/env python3
"""Scrapes `gpukit serve` many times, and fails if its descriptors, threads or memory grow.

Each scrape is a new connection and a new sample. Linux only.
Usage: scrape_soak.py [--scrapes N] GPUKIT [FLAGS OF SERVE...]
"""

import argparse
import http.client
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

STEPS = 10
MOST_GROWTH_KIB = 1024
# A connection or a worker may be on its way out when we look.
MOST_GROWTH_IN_HANDLES = 2


class Usage(NamedTuple):
    descriptors: int
    threads: int
    resident_kib: int


def usage(pid: int) -> Usage:
    folder = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    descriptors = len(list((folder / "fd").iterdir()))
    return Usage(descriptors, int(status["Threads"]), int(status["VmRSS"].split()[0]))


def scrape(port: int) -> None:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", "/metrics", headers={"Connection": "close"})
    response = connection.getresponse()
    page = response.read()
    connection.close()
    if response.status != 200 or b"\ngpukit_gpu_info{" not in page:
        sys.exit(f"a scrape gave status {response.status} and no GPU")


def soak(pid: int, port: int, scrapes: int) -> list[Usage]:
    usages = []
    print("scrapes  descriptors  threads  resident KiB")
    for step in range(1, STEPS + 1):
        for _ in range(scrapes // STEPS):
            scrape(port)
        time.sleep(1)
        usages.append(usage(pid))
        print("{:7}  {:11}  {:7}  {:12}".format(step * (scrapes // STEPS), *usages[-1]), flush=True)
    return usages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scrapes", type=int, default=100_000)
    parser.add_argument("gpukit")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    command = [arguments.gpukit, "serve", "--max-age", "0", "--processes", *arguments.flags]
    command += ["--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or ():
                if listening := re.search(r"listening on .*:(\d+)$", line):
                    break
                sys.stderr.write(line)
            else:
                sys.exit("the server did not start")
            first, *_, last = soak(server.pid, int(listening[1]), arguments.scrapes)
        finally:
            server.terminate()
    handles = max(last.descriptors - first.descriptors, last.threads - first.threads)
    if handles > MOST_GROWTH_IN_HANDLES or last.resident_kib - first.resident_kib > MOST_GROWTH_KIB:
        sys.exit(f"grew from {first} to {last}")


if __name__ == "__main__":
    main()
