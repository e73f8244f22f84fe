"""`gpukit serve` as an HTTP server, with good clients and bad."""

import contextlib
import http.client
import json
import os
import select
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import gpukit
from tests.support.hung_driver import HUNG_DRIVER, hanging
from tests.support.peers import wait_for
from tests.support.prometheus import serve, value
from tests.support.tree import Tree

SERVED, WAITING = 64, 256
GET = b"GET /metrics HTTP/1.1\r\nHost: x\r\n"
SCRAPE = GET + b"\r\n"


@pytest.fixture(scope="module")
def server():
    with serve("--demo") as server:
        yield server


def connect(server, data=b""):
    client = socket.create_connection(server.address, timeout=60)
    client.sendall(data)
    return client


def read_to_end(client):
    received = b""
    with client, contextlib.suppress(ConnectionResetError):
        while part := client.recv(65536):
            received += part
    return received


def status(client):
    """Of the only response, after which the server must close."""
    response = read_to_end(client)
    assert response.count(b"HTTP/1.1 ") == 1, response
    return int(response.split()[1])


def refusals(server, reason):
    return value(server.scrape(), "gpukit_exporter_refusals_total", reason=reason)


def test_routes(server):
    assert server.get("/healthz").text == "ok\n"
    assert "/metrics" in server.get("/").text
    assert server.get("/metric").status == 404
    assert server.get("/metrics?x=1").status == 200
    snapshot = server.get("/snapshot")
    assert snapshot.getheader("Content-Type") == "application/json"
    assert json.loads(snapshot.text)["gpus"][0]["processes"][0]["name"] == "python3"
    head = server.get("/metrics", method="HEAD")
    assert (head.status, head.text) == (200, "")
    assert server.get("/healthz", headers={"Range": "bytes=0-0"}).text == "ok\n"


def test_connection_serves_many_requests(server):
    connection = http.client.HTTPConnection(*server.address, timeout=60)
    ports = set()
    for _ in range(99):
        connection.request("GET", "/healthz")
        assert connection.getresponse().read() == b"ok\n"
        ports.add(connection.sock.getsockname()[1])
    connection.close()
    assert len(ports) == 1
    both = read_to_end(connect(server, SCRAPE + b"GET /healthz HTTP/1.0\r\n\r\n"))
    assert both.count(b"HTTP/1.1 200") == 2


# The endless requests are never finished, so waiting for the rest would count as slow.
BAD_REQUESTS = {
    "long line": (b"GET /" + b"a" * 9000 + b" HTTP/1.0\r\n\r\n", 414, "too_large"),
    "endless header": (GET + b"A: " + b"a" * 40000, 400, "invalid"),
    "endless headers": (GET + b"A: b\r\n" * 4000, 400, "invalid"),
    "body": (GET + b"Content-Length: 99999999999\r\n\r\n", 413, "too_large"),
    "chunks": (GET + b"Transfer-Encoding: chunked\r\n\r\n", 413, "too_large"),
    "request as body": (GET + b"Content-Length: 34\r\n\r\n" + SCRAPE, 413, "too_large"),
    "upload": (b"PUT / HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n\r\n", 405, "invalid"),
    "no host": (b"GET / HTTP/1.1\r\n\r\n", 400, "invalid"),
    "noise": (bytes(range(256)) + b"\r\n\r\n", 400, "invalid"),
    "unfinished headers": (GET, 408, "slow"),
}  # fmt: skip


@pytest.mark.parametrize("name", BAD_REQUESTS)
def test_bad_request_is_refused_and_counted(server, name):
    request, expected, reason = BAD_REQUESTS[name]
    before = refusals(server, reason)
    assert status(connect(server, request)) == expected
    assert refusals(server, reason) == before + 1


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\n\n"])
def test_client_without_a_request_line_is_dropped_and_counted(server, sent):
    before = refusals(server, "slow")
    assert read_to_end(connect(server, sent)) == b""
    wait_for(lambda: refusals(server, "slow") == before + 1)


def test_trickle_does_not_renew_the_deadline(server):
    client = connect(server, GET + b"A: ")
    for _ in range(300):
        if select.select([client], [], [], 0.1)[0]:
            break
        client.send(b"a")
    else:
        pytest.fail("the server let the request go on")
    assert status(client) == 408


@pytest.mark.parametrize("start", [b"GET /", GET + b"Content-Length: 99999999999\r\n\r\n"])
def test_endless_request_is_cut_off(server, start):
    client = connect(server, start)
    deadline = time.monotonic() + 30
    with client, pytest.raises(ConnectionError):
        while time.monotonic() < deadline:
            client.sendall(b"a" * 65536)


@pytest.mark.parametrize("count", [SERVED - 1, 2 * SERVED])
@pytest.mark.parametrize("sent", [b"", b"GET /met", SCRAPE], ids=["silent", "stalled", "idle"])
def test_slow_clients_do_not_block_a_scrape(sent, count):
    with serve("--demo") as server, contextlib.ExitStack() as clients:
        for _ in range(count):
            clients.enter_context(connect(server, sent))
        page = server.scrape()
    assert value(page, "gpukit_gpus") == 4
    assert value(page, "gpukit_exporter_refusals_total", reason="busy") == 0


def test_client_that_never_reads_blocks_neither_scrapes_nor_the_exit():
    with socket.socket() as client, serve("--demo") as server:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(server.address)
        client.sendall(SCRAPE * 1000)

        def stuck():
            first, second = (value(server.scrape(), "gpukit_exporter_requests_total") for _ in "12")
            return 10 < first == second - 1

        wait_for(stuck)


def test_connections_are_bounded_while_a_driver_hangs(tmp_path):
    tree = Tree(tmp_path / "root")
    busy = tree.add_amd() / "gpu_busy_percent"
    flags = ("--root", tree.root, "--max-age", "0", "--timeout", "5m")
    with serve(*flags, env=HUNG_DRIVER) as server:
        with hanging(busy):
            request = b"GET /metrics HTTP/1.0\r\n\r\n"
            waiting = [connect(server, request) for _ in range(SERVED - 1)]
            assert server.get("/healthz").status == 200
            waiting += [connect(server, request) for _ in range(WAITING + 9)]
            wait_for(lambda: len(select.select(waiting, [], [], 0)[0]) >= 8)
            assert len(os.listdir(f"/proc/{server.process.pid}/task")) < SERVED + 10
        answers = sorted(read_to_end(client)[:12] for client in waiting)
        assert answers == [b""] * 8 + [b"HTTP/1.1 200"] * (SERVED + WAITING)
        assert refusals(server, "busy") == 8


def test_concurrent_scrapes_all_get_whole_pages():
    with serve("--demo", "--max-age", "0") as server, ThreadPoolExecutor(16) as pool:
        counts = pool.map(lambda _: value(server.scrape(), "gpukit_gpus"), range(100))
        assert list(counts) == [4] * 100


def test_port_in_use_is_an_error_and_is_free_again_after_the_exit():
    with serve("--demo") as first:
        first.get("/healthz", headers={"Connection": "close"})
        port = first.address[1]
        for host in ("127.0.0.1", "localhost"):
            said = gpukit.run("serve", "--demo", "--listen", f"{host}:{port}", status=1).stderr
            assert said == f"gpukit: cannot listen on 127.0.0.1:{port}: Address already in use\n"
    with serve("--demo", listen=f"127.0.0.1:{port}") as second:
        assert second.get("/healthz").status == 200


def test_default_is_loopback():
    command = [gpukit.BINARY, "serve", "--demo"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.readline()
        process.terminate()
    assert "127.0.0.1:9835" in said  # Also if something else has the port.


def test_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with serve("--demo", listen="[::1]:0") as server:
        assert server.address[0] == "::1"
        assert server.get("/healthz").status == 200


@pytest.mark.parametrize(
    "flags, said",
    [
        (("--listen", "9835"), "is not HOST:PORT"),
        (("--listen", "::1:9835"), "is not HOST:PORT"),
        (("--listen", "http://127.0.0.1:9835"), "is not HOST:PORT"),
        (("--listen", "127.0.0.1:65536"), "has no port"),
        (("--listen", "127.0.0.1:"), "has no port"),
        (("--max-age", "soon"), "is not a duration"),
        (("--listen", "127.0.0.1:0", "--gpu", "9"), "no GPU has"),
    ],
)
def test_wrong_usage(flags, said):
    assert said in gpukit.run("serve", "--demo", *gpukit.PATIENT, *flags, status=2).stderr
